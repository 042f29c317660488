"""A prediction of any size that keeps each finished batch, for the job and for `predict -o`."""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict
from itertools import chain, islice, tee
from pathlib import Path

import pandas as pd

from gotlm_core import __version__, pipeline
from gotlm_core.errors import InputError, StoredDataError
from gotlm_core.features.supplied import TermSource
from gotlm_core.files import sha256_of
from gotlm_core.inputs.records import Record
from gotlm_core.options import Options
from gotlm_core.pipeline import Predictor
from gotlm_core.progress import Progress, silent
from gotlm_core.report import stored
from gotlm_core.report.details import Scored

Engine = Callable[[Iterable[Record], Progress], Iterator[pd.DataFrame]]
"""Records in; tables of `pipeline.BATCH` rows out, in order, as `score(details=True)` gives."""
PREDICTING = "Predicting"


def local_engine(
    predictor: Predictor,
    options: Options,
    annotations: TermSource | None = None,
    threads: int | None = None,
) -> Engine:
    return lambda records, progress: predictor.score(
        records, options, annotations=annotations, threads=threads, progress=progress, details=True
    )


def scored_batches(
    records: Iterable[Record], engine: Engine, progress: Progress, total: int, done: int = 0
) -> Iterator[Scored]:
    """The engine's tables with their records. Its count goes on from `done`."""

    def report(stage: str, count: int, of: int) -> None:
        progress(stage, *((done + count, total) if stage == PREDICTING else (count, of)))

    ahead, behind = tee(records)
    for table in engine(ahead, report):
        yield Scored.split(list(islice(behind, len(table))), table)


def run_key(
    predictor: Predictor,
    model_file: Path,
    options: Options,
    terms: object = None,
    progress: Progress = silent,
) -> str:
    """All that decides a row, apart from its record. `terms` identifies any supplied GO terms."""
    has_reader = predictor.reader_for(options, progress) is not None
    reference = predictor.reference.manifest.files
    facts = [stored.VERSION, __version__, sha256_of(model_file), reference, asdict(options)]
    return json.dumps([*facts, has_reader, terms], sort_keys=True)


class Run:
    """A batch's file is named by a hash of its records and the key, so stale work is never found.

    `read` gives the records afresh each time. The caller sees to it that `folder` has one user.
    """

    def __init__(
        self,
        read: Callable[[], Iterable[Record]],
        folder: Path,
        key: str,
        progress: Progress = silent,
    ) -> None:
        self._read, self._folder, self._key, self._progress = read, folder, key, progress
        self._files: list[Path] = []
        self._missing: set[int] = set()
        self.total = 0
        self.kept = 0
        """How many records an earlier run has done."""
        for number, batch in self._batches():
            self._files.append(self._file(number, batch))
            self.total += len(batch)
            if self._is_whole(self._files[-1]):
                self.kept += len(batch)
            else:
                self._missing.add(number)
            progress("Reading the input", self.total, 0)

    def _batches(self) -> Iterator[tuple[int, list[Record]]]:
        records = iter(self._read())
        return enumerate(iter(lambda: list(islice(records, pipeline.BATCH)), []))

    def _file(self, number: int, records: Sequence[Record]) -> Path:
        digest = hashlib.sha256(f"{self._key}{list(records)!a}".encode()).hexdigest()
        return self._folder / f"{number:06}-{digest[:32]}.parquet"

    @staticmethod
    def _is_whole(path: Path) -> bool:
        with suppress(StoredDataError):
            return stored.read_table(path) is not None
        return False

    def finish(self, engine: Engine) -> None:
        """Score the batches that are not there yet."""
        self._folder.mkdir(exist_ok=True)
        wanted = chain.from_iterable(b for number, b in self._batches() if number in self._missing)
        self._progress(PREDICTING, self.kept, self.total)
        batches = scored_batches(wanted, engine, self._progress, self.total, self.kept)
        for number in sorted(self._missing):
            batch = next(batches, None)
            if batch is None or self._file(number, batch.records) != self._files[number]:
                raise InputError("The input changed while it was being read. Run this again.")
            stored.save_scored([batch], self._files[number])

    def results(self) -> Iterator[Scored]:
        """After `finish`: every batch, in input order."""
        for number, path in enumerate(self._files):
            self._progress("Writing the results", number * pipeline.BATCH, self.total)
            yield stored.load_scored(path)
