"""Long work in a process of its own, which outlives the page that started it.

A kind of job is one module-level function, `work(job, progress)`. It reads `job.parameters` and
the files in `job.folder`, and writes its results there. A restart calls it again on that folder.
"""

from gotlm_core.jobs.job import Job, find_job, start_job
from gotlm_core.jobs.status import State, Status

__all__ = ["Job", "State", "Status", "find_job", "start_job"]
