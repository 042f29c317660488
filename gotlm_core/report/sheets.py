"""Rows for openpyxl's write-only sheets, in which a user's text stays text."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_WIDE = {"id", "locations", "name", "aspect", "reliability", "basis", "setting", "value", "notes"}


def _cell(sheet: Any, value: Any) -> Any:
    if not isinstance(value, str):
        return None if pd.isna(value) else value
    text = _NOT_IN_XML.sub(" ", value)
    if not text.startswith(("=", "#")):
        return text or None
    cell = WriteOnlyCell(sheet, text)
    cell.data_type, cell.quotePrefix = "s", True  # or it would be a formula or an error
    return cell


def append_rows(sheet: Any, rows: Iterable[Sequence]) -> None:
    for row in rows:
        sheet.append([_cell(sheet, value) for value in row])


def write_header(sheet: Any, columns: Sequence[str]) -> None:
    sheet.freeze_panes = "B2"
    cells = [WriteOnlyCell(sheet, _NOT_IN_XML.sub(" ", name)) for name in columns]
    for number, (name, cell) in enumerate(zip(columns, cells, strict=True), 1):
        cell.font, cell.data_type = Font(bold=True), "s"
        width = 28 if name in _WIDE else max(len(name) + 2, 12)
        sheet.column_dimensions[get_column_letter(number)].width = width
    sheet.append(cells)
