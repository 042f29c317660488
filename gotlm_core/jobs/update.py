"""Updating the reference as a job."""

from gotlm_core.installed import check_not_shared
from gotlm_core.jobs.job import Job, start_job
from gotlm_core.progress import Progress


def start_update() -> Job:
    check_not_shared()
    return start_job(update_reference)


def update_reference(job: Job, progress: Progress) -> None:
    from gotlm_core.reference.update import update  # heavy, and only the worker needs it

    update(progress=progress)
