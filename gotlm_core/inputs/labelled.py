"""Proteins with known locations, read from a table for training or evaluation."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from gotlm_core.errors import InputError
from gotlm_core.inputs.columns import FOLD_HEADERS, ID_HEADERS, LABEL_HEADERS, SEQUENCE_HEADERS
from gotlm_core.inputs.limits import MAX_LABELLED_PROTEINS, MAX_LOCATIONS, MAX_TABLE_BYTES
from gotlm_core.inputs.records import Record
from gotlm_core.inputs.residues import clean_record
from gotlm_core.inputs.sources import Source
from gotlm_core.inputs.tables import cells_of, find_column, ragged_rows, read_table, require_column

_PLACEHOLDERS = {"", "-", "–", "—", "?", "na", "n/a", "#n/a", "nan", "null", "\\n"}


@dataclass(frozen=True, eq=False)
class LabelledSet:
    records: list[Record]
    locations: list[str]
    labels: np.ndarray
    """Boolean, proteins × locations."""
    folds: np.ndarray | None = None
    """Each protein's fold, counted from 0, if the table gives folds."""
    skipped: list[tuple[str, str]] = field(default_factory=list)
    """The id of each row left out, and why."""
    merged: list[str] = field(default_factory=list)
    """The id and line of each row that was joined to an earlier one of the same protein."""

    def subset(self, rows: Sequence[int] | np.ndarray | slice) -> LabelledSet:
        """The proteins at the given positions or mask, with all the same locations."""
        chosen = np.arange(len(self.records))[list(rows) if isinstance(rows, tuple) else rows]
        return replace(
            self,
            records=[self.records[row] for row in chosen],
            labels=self.labels[chosen],
            folds=None if self.folds is None else self.folds[chosen],
        )

    def as_tsv(self) -> str:
        names = np.array(self.locations, object)
        pairs = zip(self.records, self.labels, strict=True)
        rows = (
            f"{record.id}\t{';'.join(names[own])}\t{record.sequence}\n" for record, own in pairs
        )
        return "".join(["id\tlabels\tsequence\n", *rows])


@dataclass
class _Protein:
    record: Record
    fold: str
    labels: list[str] = field(default_factory=list)


def read_labelled(
    source: Source,
    *,
    lookup: Callable[[str], str | None] | None = None,
    max_bytes: int = MAX_TABLE_BYTES,
) -> LabelledSet:
    """Read a table of `id`, `labels` (joined by ";"), `sequence` and, optionally, `fold`.

    `lookup` gives the sequence for an id that has none. Rows with the same id and sequence
    are one protein with all their labels.
    """
    headers = (*ID_HEADERS, *LABEL_HEADERS, *SEQUENCE_HEADERS, *FOLD_HEADERS)
    table = read_table(source, headers=headers, max_bytes=max_bytes)
    require_column(table, LABEL_HEADERS)
    if lookup is None or find_column(table, ID_HEADERS) is None:
        require_column(table, SEQUENCE_HEADERS)
    ids, label_cells, sequences, folds = (
        cells_of(table, names)
        for names in (ID_HEADERS, LABEL_HEADERS, SEQUENCE_HEADERS, FOLD_HEADERS)
    )
    has_folds = not all(map(_is_blank, folds))
    folds = _fold_names(folds)

    proteins: dict[tuple[str, str], _Protein] = {}
    skipped, merged, ragged = [], [], ragged_rows(table)
    rows = zip(table.index, ids, label_cells, sequences, folds, strict=True)
    for line, id, label_cell, sequence, fold in rows:
        if _is_blank(sequence):
            sequence = (lookup(id) if lookup and id else None) or ""
        record = clean_record(id or f"line_{line}", sequence)
        labels = [" ".join(part.split()) for part in re.split("[;\n]", label_cell)]
        labels = [label for label in labels if not _is_blank(label)]
        protein = proteins.get((id, record.sequence), _Protein(record, fold))
        if line in ragged:
            reason = ragged[line]
        elif not sequence:
            reason = "no sequence" + (", and none was found for this id" if lookup else "")
        elif record.problem or not labels:
            reason = record.problem or "no label"
        elif has_folds and _is_blank(fold):
            reason = "no readable fold"
        elif has_folds and fold != protein.fold:
            reason = f"in fold {fold} here but in fold {protein.fold} above"
        else:
            if protein.labels:
                merged.append(f"{record.id} (line {line})")
            protein.labels += labels
            proteins[id, record.sequence] = protein
            if len(proteins) > MAX_LABELLED_PROTEINS:
                raise InputError(
                    f"The table has more than the limit of {MAX_LABELLED_PROTEINS:,} proteins. "
                    "Train on a sample of them."
                )
            continue
        skipped.append((record.id, f"{reason} (line {line})"))

    if not proteins:
        example = " The first, {}: {}.".format(*skipped[0]) if skipped else ""
        raise InputError(f"The table has no usable row.{example}")
    kept = list(proteins.values())
    locations, matrix = _label_matrix([protein.labels for protein in kept])
    fold_numbers = _number_folds([protein.fold for protein in kept]) if has_folds else None
    records = [each.record for each in kept]
    return LabelledSet(records, locations, matrix, fold_numbers, skipped, merged)


def _is_blank(cell: str) -> bool:
    return len(cell) < 5 and cell.lower() in _PLACEHOLDERS


def _label_key(label: str) -> str:
    return "".join(label.split()).casefold()


def _label_matrix(labels: list[list[str]]) -> tuple[list[str], np.ndarray]:
    written = {_label_key(label) for row in labels for label in row}

    def unjoined(label: str) -> list[str]:
        # A name may hold a comma, so it joins labels only if each part also stands alone.
        parts = [part.strip() for part in re.split("[,|]", label) if part.strip()]
        return parts if parts and written.issuperset(map(_label_key, parts)) else [label]

    labels = [[part for label in row for part in unjoined(label)] for row in labels]
    spellings: dict[str, str] = {}
    for label, _ in Counter(label for row in labels for label in row).most_common():
        spellings.setdefault(_label_key(label), label)
    if len(spellings) > MAX_LOCATIONS:
        raise InputError(
            f"The table has {len(spellings):,} different labels, and the limit is {MAX_LOCATIONS}. "
            "Check that the labels column holds location names joined by ';'."
        )
    locations = sorted(spellings.values())
    columns = {_label_key(location): column for column, location in enumerate(locations)}
    matrix = np.zeros((len(labels), len(locations)), dtype=bool)
    for protein, row in enumerate(labels):
        matrix[protein, [columns[_label_key(label)] for label in row]] = True
    return locations, matrix


def _fold_names(cells: list[str]) -> list[str]:
    """One spelling for 1, 01 and 1.0. Among numbered folds, other text is a slip, not a fold."""
    numbers = [re.fullmatch(r"([+-]?\d{1,9})([.,]0*)?", cell) for cell in cells]
    if 2 * sum(map(bool, numbers)) > len(cells):
        return [str(int(number[1])) if number else "" for number in numbers]
    return [_label_key(cell) for cell in cells]


def _number_folds(names: list[str]) -> np.ndarray:
    in_order = sorted(set(names), key=lambda name: (len(name), name))  # 2 comes before 10
    numbers = {name: number for number, name in enumerate(in_order)}
    return np.array([numbers[name] for name in names])
