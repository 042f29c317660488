"""A result as CSV, Excel, DeepLoc's CSV or FASTA: the one writer of the app and the command."""

import io
from collections.abc import Iterable, Sequence
from typing import BinaryIO

import numpy as np
import pandas as pd

from gotlm_core.errors import InputError
from gotlm_core.learning.model import Model
from gotlm_core.options import check_choice
from gotlm_core.reference.locations import name_key
from gotlm_core.report import workbook
from gotlm_core.report.details import Scored
from gotlm_core.report.methods_text import Conditions, methods_text
from gotlm_core.report.table import calls_of, csv_text, probabilities_of, with_calls

__all__ = ["Conditions", "Scored", "export_bytes", "methods_text", "write_export"]

DEEPLOC_CLASSES = (
    "Cytoplasm",
    "Nucleus",
    "Extracellular",
    "Cell membrane",
    "Mitochondrion",
    "Plastid",
    "Endoplasmic reticulum",
    "Lysosome/Vacuole",
    "Golgi apparatus",
    "Peroxisome",
)
FASTA_WIDTH, PART = 60, 2000


def check_format(kind: str, model: Model, total: int) -> None:
    """Refuse, before any work is spent, an export that cannot be written."""
    check_choice("format", kind, ("csv", "xlsx", "deeploc", "fasta"))
    if kind == "xlsx":
        workbook.check_fits(total)
    if kind == "deeploc" and not model.deeploc_groups():
        raise InputError("None of this model's locations matches a class of DeepLoc. Use CSV.")


def location_columns(names: Iterable[str], model: Model) -> list[int]:
    """The model's locations of these names or their synonyms, in any case."""
    known = {
        name_key(name): column
        for column, meaning in enumerate(model.meanings)
        for name in (meaning.name, *meaning.synonyms)
    } | {name_key(name): column for column, name in enumerate(model.locations)}
    try:
        return [known[name_key(name)] for name in names]
    except KeyError as error:
        listed = ", ".join(model.locations)
        raise InputError(f"No location is named {error}. There are: {listed}.") from None


def called_in(batch: Scored, columns: Sequence[int], conditions: Conditions) -> Scored:
    """The proteins called in any of these locations; with none named, all."""
    if not columns:
        return batch
    calls = calls_of(batch.scores, conditions.model, conditions.threshold)
    return batch.take(np.flatnonzero(calls[:, columns].any(axis=1)))


def deeploc_table(scores: pd.DataFrame, model: Model, threshold: float | None) -> pd.DataFrame:
    """A class takes the highest probability of its locations, and is blank if it has none.

    `Signals` stays empty: gotlm's motifs are hints from rules, not DeepLoc's predicted signals.
    """
    probabilities, calls = probabilities_of(scores, model), calls_of(scores, model, threshold)
    groups, joined = model.deeploc_groups(), np.full(len(scores), "", object)
    classes = {}
    for name in DEEPLOC_CLASSES:
        columns = [model.locations.index(each) for each in groups.get(name, [])]
        classes[name] = probabilities[:, columns].max(axis=1) if columns else np.nan
        joined[calls[:, columns].any(axis=1)] += f"|{name}"
    first = {"Protein_ID": scores["id"].tolist(), "Localizations": [each[1:] for each in joined]}
    return pd.DataFrame(first | {"Signals": ""} | classes)


def fasta_text(batch: Scored) -> str:
    """Under the user's own headers. A faulty record has no sequence to give."""
    lines = []
    for record in batch.records:
        if not record.problem:
            lines.append(">" + " ".join(f"{record.id} {record.description}".split()))
            starts = range(0, len(record.sequence), FASTA_WIDTH)
            lines += (record.sequence[start : start + FASTA_WIDTH] for start in starts)
    return "\n".join([*lines, ""])


def _text(kind: str, batch: Scored, conditions: Conditions, *, header: bool) -> str:
    if kind == "fasta":
        return fasta_text(batch)
    tabulate = deeploc_table if kind == "deeploc" else with_calls
    return csv_text(tabulate(batch.scores, conditions.model, conditions.threshold), header=header)


def write_export(
    stream: BinaryIO, kind: str, batches: Iterable[Scored], conditions: Conditions, total: int
) -> None:
    """`kind` is csv, xlsx, deeploc or fasta. `total` is at least the number of rows to come."""
    check_format(kind, conditions.model, total)
    if kind == "xlsx":
        workbook.write_workbook(stream, batches, conditions, total)
        return
    for number, batch in enumerate(batches):
        stream.write(_text(kind, batch, conditions, header=number == 0).encode())
        stream.flush()


def export_bytes(kind: str, scored: Scored, conditions: Conditions) -> bytes:
    write_export(stream := io.BytesIO(), kind, scored.parts(PART), conditions, len(scored.records))
    return stream.getvalue()
