"""Training as a job."""

from collections.abc import Sequence
from typing import Any

from gotlm_core.api import save_model, term_source, train
from gotlm_core.jobs.job import Job, start_job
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
    files = {f"annotations-{number}": content for number, content in enumerate(annotations)}
    parameters = {"options": options, "annotations": list(files), "ebi": ebi, "email": email}
    return start_job(train_model, parameters, files | {TABLE: table})


def train_model(job: Job, progress: Progress) -> None:
    given = job.parameters
    terms = term_source(
        [(job.folder / name).read_bytes() for name in given["annotations"]],
        ebi=given["ebi"],
        email=given["email"],
        progress=progress,
    )
    table = (job.folder / TABLE).read_bytes()
    model = train(table, annotations=terms, progress=progress, **given["options"])
    save_model(model, job.folder / MODEL)
