"""Scored records in a Parquet file: a run's batches and a job's results. See docs/formats.md."""

import json
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from gotlm_core.errors import StoredDataError
from gotlm_core.files import atomic_path
from gotlm_core.inputs.records import Record
from gotlm_core.report.details import Scored

FORMAT, VERSION = b"gotlm-scores", 1
_RECORD = "record"


def _arrow(batch: Scored) -> pa.Table:
    rest = [json.dumps([r.sequence, r.problem, r.notes, r.fragment]) for r in batch.records]
    table = pd.concat([batch.scores, batch.details], axis=1).assign(**{_RECORD: rest})
    plain = pa.Table.from_pandas(table, preserve_index=False)
    return plain.replace_schema_metadata({FORMAT: str(VERSION)})


def save_scored(batches: Iterable[Scored], path: Path) -> None:
    with atomic_path(path) as scratch, ExitStack() as stack:
        writer = None
        for table in map(_arrow, batches):
            writer = writer or stack.enter_context(
                pq.ParquetWriter(
                    scratch, table.schema, compression="zstd", write_page_checksum=True
                )
            )
            writer.write_table(table)


def read_table(path: Path) -> pa.Table:
    try:
        with pq.ParquetFile(path, page_checksum_verification=True) as file:
            if int(file.schema_arrow.metadata[FORMAT]) > VERSION:
                raise StoredDataError("A newer gotlm made these results. Upgrade gotlm.")
            return file.read(use_threads=False)
    except (OSError, ValueError, LookupError, TypeError, pa.ArrowException) as error:
        raise StoredDataError("The stored results are damaged. Predict again.") from error


def load_scored(path: Path) -> Scored:
    table = read_table(path)
    columns = (table[name].to_pylist() for name in ("id", "description", _RECORD))
    records = []
    for name, description, rest in zip(*columns, strict=True):
        sequence, problem, notes, fragment = json.loads(rest)
        records.append(Record(name, sequence, description, problem, tuple(notes), fragment))
    return Scored.split(records, table.drop_columns(_RECORD).combine_chunks().to_pandas())
