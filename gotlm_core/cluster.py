"""The pipeline on a Dask cluster: the same rows, in the same order, from many machines."""

import hashlib
import io
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from threading import Lock
from typing import Any

import pandas as pd

from gotlm_core import __version__, pipeline
from gotlm_core.errors import GotlmError, ServiceError
from gotlm_core.features.supplied import TermSource
from gotlm_core.inputs.records import Record
from gotlm_core.learning.model_file import load_model, model_bytes
from gotlm_core.options import Options
from gotlm_core.pipeline import Predictor
from gotlm_core.progress import Progress, silent
from gotlm_core.runner import PREDICTING, Engine, local_engine

try:
    from distributed import Client, Future, KilledWorker, WorkerPlugin, get_worker
except ImportError as error:
    raise GotlmError('A cluster needs Dask: pip install "gotlm[dask]"') from error

CONNECT_SECONDS = 15
_loading = Lock()


class _ModelOnWorker(WorkerPlugin):
    """The scheduler hands it to every worker, also to those that join or restart later."""

    idempotent = True

    def __init__(self, content: bytes) -> None:
        self.content, self.version = content, __version__
        self.name = f"gotlm-{__version__}-{hashlib.sha256(content).hexdigest()[:16]}"
        self._predictor: Predictor | None = None

    def predictor(self) -> Predictor:
        if self.version != __version__:
            raise ServiceError(f"A worker has gotlm {__version__}. Install {self.version} on it.")
        with _loading:
            self._predictor = self._predictor or Predictor(load_model(io.BytesIO(self.content)))
        return self._predictor


class _Batch:
    """Opaque to Dask, which would otherwise search every record for tasks."""

    def __init__(self, records: list[Record], options: Options, source: TermSource | None) -> None:
        self.records, self.options = records, options
        usable = [record for record in records if not record.problem]
        self.terms = None if source is None else source(usable) if usable else []


def _score_batch(plugin: str, batch: _Batch) -> pd.DataFrame:
    holder: Any = get_worker().plugins[plugin]
    predictor, options, terms = holder.predictor(), batch.options, batch.terms
    wants_reader = options.language_model != "never" and predictor.model.uses_language_model
    if wants_reader and predictor.language_model() is None:
        raise ServiceError(
            "A worker cannot get the language model, so its rows would differ from the others'. "
            "Set GOTLM_WEIGHTS on the workers, or pass --language-model never."
        )
    engine = local_engine(predictor, options, None if terms is None else lambda _: terms, threads=1)
    return pd.concat(engine(batch.records, silent), ignore_index=True)


def _results(client: Client, plugin: str, batches: Iterator[_Batch]) -> Iterator[pd.DataFrame]:
    pending: deque[Future] = deque()
    while True:
        # Twice what the cluster can do at once: it stays busy, and memory here stays flat.
        room = 2 * max(sum(client.nthreads().values()), 1) - len(pending)
        for batch in islice(batches, max(room, 0)):
            pending.append(client.submit(_score_batch, plugin, batch, pure=False))
        if not pending:
            return
        try:
            yield pending.popleft().result()
        except KilledWorker as error:
            raise ServiceError(
                "Several workers died on one batch. Give each 2 GB or more, and run again."
            ) from error


@contextmanager
def cluster_engine(
    address: str, predictor: Predictor, options: Options, annotations: TermSource | None = None
) -> Iterator[Engine]:
    """Each of the workers' threads takes a batch. A lost worker's are done again by another."""
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ServiceError(f"No Dask scheduler answers at {address}: {error}") from error
    plugin = _ModelOnWorker(model_bytes(predictor.model))

    def engine(records: Iterable[Record], progress: Progress) -> Iterator[pd.DataFrame]:
        has_reader = predictor.reader_for(options, progress) is not None
        alike = options if has_reader else replace(options, language_model="never")
        waiting, done = iter(records), 0
        groups = iter(lambda: list(islice(waiting, pipeline.BATCH)), [])
        for table in _results(client, plugin.name, (_Batch(g, alike, annotations) for g in groups)):
            progress(PREDICTING, done := done + len(table), 0)
            yield table

    with client:
        client.register_plugin(plugin)
        yield engine
