"""The GO terms that a user supplies to a job: files in its folder, and whether to ask EBI."""

from collections.abc import Sequence
from typing import Any

from gotlm_core.features.supplied import TermSource
from gotlm_core.features.term_sources import Annotations, term_source
from gotlm_core.inputs.annotations import read_annotations
from gotlm_core.inputs.limits import MAX_UNPACKED_UPLOAD_BYTES
from gotlm_core.jobs.job import Job
from gotlm_core.progress import Progress, silent


def pack_terms(
    annotations: Sequence[bytes], ebi: bool, email: str | None
) -> tuple[dict[str, Any], dict[str, bytes]]:
    """The parameters and the files for `start_job`."""
    files = {f"annotations-{number}": content for number, content in enumerate(annotations)}
    return {"annotations": list(files), "ebi": ebi, "email": email}, files


def job_terms(job: Job, progress: Progress = silent) -> TermSource | None:
    given = job.parameters
    files: Annotations = [
        read_annotations((job.folder / name).read_bytes(), max_bytes=MAX_UNPACKED_UPLOAD_BYTES)
        for name in given["annotations"]
    ]
    return term_source(files, ebi=given["ebi"], email=given["email"], progress=progress)
