"""The rows of an Excel workbook, as the text a user sees in its cells."""

import datetime
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

from gotlm_core.errors import InputError
from gotlm_core.inputs.limits import check_table_size
from gotlm_core.inputs.sources import check_size, first_bytes

Row = tuple[int, list[str]]
"""A line number, counted from 1, and that line's cells."""

_CELL_CAPACITY = 32_767


def is_workbook(stream: BinaryIO) -> bool:
    if not first_bytes(stream).startswith(b"PK\x03\x04"):
        return False
    with _damage_reported(), zipfile.ZipFile(stream) as archive:
        return "xl/workbook.xml" in archive.namelist()


def read_sheets(stream: BinaryIO, *, max_bytes: int) -> list[Iterator[Row]]:
    """The rows of each visible sheet, read as they are asked for."""
    import openpyxl

    with _damage_reported(), warnings.catch_warnings(action="ignore"):  # about styles
        with zipfile.ZipFile(stream) as archive:
            check_size(sum(part.file_size for part in archive.infolist()), max_bytes)
        workbook = openpyxl.load_workbook(stream, read_only=True, data_only=True)
    visible = (sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible")
    return [_rows(sheet, max_bytes) for sheet in visible]


def _rows(sheet: Any, max_bytes: int) -> Iterator[Row]:
    sheet.reset_dimensions()  # some writers state a wrong size, which would drop rows
    count = size = 0
    with _damage_reported():
        for line, values in enumerate(sheet.iter_rows(values_only=True), 1):
            # A small file can name a far cell on every row, or one long text in every cell.
            cells = ["" if value is None else _as_text(value) for value in values]
            count, size = count + len(cells), size + sum(map(len, cells))
            check_table_size(rows=line, cells=count)
            check_size(size, max_bytes)
            yield line, cells


def _as_text(value: object) -> str:
    if isinstance(value, datetime.datetime):
        return value.isoformat().removesuffix("T00:00:00")
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, str):
        # Excel cuts longer text without a word; the mark keeps it from passing as a sequence.
        mark = "[cut off by Excel]" if len(value) == _CELL_CAPACITY else ""
        return value.replace("_x000D_", "") + mark
    return str(value)


@contextmanager
def _damage_reported() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # the ZIP and XML layers raise a dozen unrelated classes
        raise InputError(
            "This Excel, Word or ZIP file is truncated or damaged. Save it again."
        ) from error
