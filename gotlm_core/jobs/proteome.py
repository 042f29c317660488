"""A large prediction as a job."""

import shutil
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

from gotlm_core.features.term_sources import check_match
from gotlm_core.files import sha256_of
from gotlm_core.inputs.limits import MAX_UNPACKED_UPLOAD_BYTES
from gotlm_core.inputs.records import Record
from gotlm_core.inputs.sequences import read_sequences
from gotlm_core.installed import default_model_path
from gotlm_core.jobs.job import Job, start_job
from gotlm_core.jobs.terms import job_terms, pack_terms
from gotlm_core.learning.model import Model
from gotlm_core.learning.model_file import model_bytes
from gotlm_core.options import Options
from gotlm_core.pipeline import Predictor, open_predictor
from gotlm_core.progress import Progress, silent
from gotlm_core.report.stored import save_scored
from gotlm_core.runner import Run, local_engine, run_key

INPUT, MODEL, BATCHES, RESULTS = "input", "model.gotlm", "batches", "results.parquet"
MAX_PROTEINS = 300_000
"""A page holds all of a job's results in memory. The command has no such limit."""


def start_proteome(
    source: bytes,
    options: Options,
    model: Model | None = None,
    annotations: Sequence[bytes] = (),
    *,
    translate: bool = False,
    ebi: bool = False,
    email: str | None = None,
) -> Job:
    """The job keeps a copy of its model, since the default one may be replaced meanwhile."""
    terms, files = pack_terms(annotations, ebi, email)
    parameters = {"options": asdict(options), "translate": translate, **terms}
    copy = default_model_path().read_bytes() if model is None else model_bytes(model)
    return start_job(predict_proteome, parameters, files | {INPUT: source, MODEL: copy})


def job_options(job: Job) -> Options:
    return Options(**job.parameters["options"])


def job_predictor(job: Job, progress: Progress = silent) -> Predictor:
    """The default one, which all users share, if the job's model is still the same as that."""
    own = job.folder / MODEL
    is_default = own.exists() and sha256_of(own) == sha256_of(default_model_path())
    return open_predictor(None if is_default else own, progress)


def _predict(job: Job, results: Path, progress: Progress) -> None:
    given, options, limit = job.parameters, job_options(job), MAX_UNPACKED_UPLOAD_BYTES

    def read() -> Iterator[Record]:
        source, translate = job.folder / INPUT, given["translate"]
        return read_sequences(
            source, translate=translate, max_records=MAX_PROTEINS, max_bytes=limit
        )

    terms = job_terms(job)
    if given["annotations"]:
        check_match(terms, list(read()))
    progress("Loading the model", 0, 0)
    predictor = job_predictor(job, progress)
    key = run_key(predictor, job.folder / MODEL, options, progress=progress)
    run = Run(read, job.folder / BATCHES, key, progress)
    run.finish(local_engine(predictor, options, terms))
    save_scored(run.results(), results)


def predict_proteome(job: Job, progress: Progress) -> None:
    if not (results := job.folder / RESULTS).exists():
        _predict(job, results, progress)
    shutil.rmtree(job.folder / BATCHES, ignore_errors=True)
    (job.folder / INPUT).unlink(missing_ok=True)  # the results hold the sequences
