"""The Excel workbook, streamed row by row so that memory stays flat."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, BinaryIO

import pandas as pd
from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter

from gotlm_core.errors import InputError
from gotlm_core.report import details
from gotlm_core.report.details import Scored
from gotlm_core.report.methods_text import Conditions, methods_text, settings_rows
from gotlm_core.report.table import with_calls

MAX_ROWS = 2**20 - 1
DETAIL_ROWS = 180_000
"""Shared among the proteins on each sheet of details, or a proteome would take many minutes."""
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_WIDE = {"id", "locations", "name", "aspect", "reliability", "basis", "setting", "value", "notes"}


def check_fits(proteins: int) -> None:
    if proteins > MAX_ROWS:
        raise InputError(
            f"An Excel sheet holds {MAX_ROWS:,} proteins, and there are {proteins:,}. Use CSV."
        )


def _cell(sheet: Any, value: Any) -> Any:
    if not isinstance(value, str):
        return None if pd.isna(value) else value
    text = _NOT_IN_XML.sub(" ", value)
    if not text.startswith(("=", "#")):
        return text or None
    cell = WriteOnlyCell(sheet, text)
    cell.data_type, cell.quotePrefix = "s", True  # or it would be a formula or an error
    return cell


def _append(sheet: Any, rows: Iterable[Sequence]) -> None:
    for row in rows:
        sheet.append([_cell(sheet, value) for value in row])


def _begin(sheet: Any, columns: Sequence[str]) -> None:
    sheet.freeze_panes = "B2"
    cells = [WriteOnlyCell(sheet, _NOT_IN_XML.sub(" ", name)) for name in columns]
    for number, (name, cell) in enumerate(zip(columns, cells, strict=True), 1):
        cell.font, cell.data_type = Font(bold=True), "s"
        width = 28 if name in _WIDE else max(len(name) + 2, 12)
        sheet.column_dimensions[get_column_letter(number)].width = width
    sheet.append(cells)


def _details(batch: Scored, conditions: Conditions) -> pd.DataFrame:
    if batch.details is not None:
        return batch.details
    search_only = replace(conditions.options, language_model="never")
    return pd.concat(conditions.predictor.score(batch.records, search_only, details=True))


def write_workbook(
    stream: BinaryIO, batches: Iterable[Scored], conditions: Conditions, total: int
) -> None:
    check_fits(total)
    predictor, most = conditions.predictor, max(DETAIL_ROWS // max(total, 1), 1)
    model, reference = predictor.model, predictor.reference
    book, bases = Workbook(write_only=True), set()
    predictions, homologs, terms, settings = (
        book.create_sheet(name) for name in ("Predictions", "Homologs", "GO terms", "Settings")
    )
    _begin(homologs, details.HOMOLOG_COLUMNS)
    _begin(terms, details.TERM_COLUMNS)
    _begin(settings, ["setting", "value"])
    for number, batch in enumerate(batches):
        table = with_calls(batch.scores, model, conditions.threshold)
        if number == 0:
            _begin(predictions, list(table))
        if table.empty:
            continue
        _append(predictions, table.to_numpy(object).tolist())
        ids, kept = table["id"].tolist(), _details(batch, conditions)
        _append(homologs, details.homolog_rows(ids, kept, model, reference, predictor.places, most))
        _append(terms, details.term_rows(ids, kept, reference, most))
        bases.update(table["basis"])
    _append(settings, settings_rows(conditions))
    limit = ("Homologs and terms listed", f"up to {most:,} of each for a protein, best first")
    _append(settings, [limit, ("Methods", methods_text(conditions, bases))])
    book.save(stream)
