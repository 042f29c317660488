"""Training as a job."""

from collections.abc import Sequence
from typing import Any

from gotlm_core.api import save_model, train
from gotlm_core.jobs.job import Job, start_job
from gotlm_core.jobs.terms import job_terms, pack_terms
from gotlm_core.progress import Progress

TABLE, MODEL = "table", "model.gotlm"


def start_training(
    table: bytes,
    annotations: Sequence[bytes] = (),
    *,
    ebi: bool = False,
    email: str | None = None,
    **options: Any,
) -> Job:
    """`options` are those of `api.train`. The finished job's folder holds MODEL."""
    terms, files = pack_terms(annotations, ebi, email)
    return start_job(train_model, {"options": options, **terms}, files | {TABLE: table})


def train_model(job: Job, progress: Progress) -> None:
    table, terms = (job.folder / TABLE).read_bytes(), job_terms(job, progress)
    model = train(table, annotations=terms, progress=progress, **job.parameters["options"])
    save_model(model, job.folder / MODEL)
