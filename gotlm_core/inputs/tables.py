"""Tables as people save them, read as text cells under their header."""

from __future__ import annotations

import csv
import re
import statistics
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import TYPE_CHECKING

from gotlm_core.errors import InputError
from gotlm_core.inputs.limits import MAX_RECORD_CHARACTERS, MAX_TABLE_BYTES, check_table_size
from gotlm_core.inputs.sources import Source, as_seen, open_bytes, open_text
from gotlm_core.inputs.workbooks import Row, is_workbook, read_sheets

if TYPE_CHECKING:
    import pandas as pd

_SEPARATORS = "\t,;| "
_OPENING_ROWS = 200
_LONE_COMMENT = re.compile(r"```|#(?![A-Z/0]+[!?]?$)")  # but not Excel's #N/A or #REF!

csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD_CHARACTERS))


def read_table(
    source: Source, *, headers: Collection[str] = (), max_bytes: int = MAX_TABLE_BYTES
) -> pd.DataFrame:
    """Read delimited text or an Excel sheet as strings, indexed by line number in the file.

    `headers` are names that the caller expects. They help to find the header row among title
    rows, and the sheet among sheets. Empty rows, comments and repeats of the header are left out.
    A row with too many cells is kept, with the surplus in its last cell: see `ragged_rows`.
    """
    with open_bytes(source, max_bytes=max_bytes) as stream:
        if is_workbook(stream):
            sheets = [_filled(rows) for rows in read_sheets(stream, max_bytes=max_bytes)]
            openings = [list(islice(rows, _OPENING_ROWS)) for rows in sheets]
            if not any(openings):
                raise InputError("The workbook is empty.")
            best = max(
                (sheet for sheet, opening in enumerate(openings) if opening),
                key=lambda sheet: _find_header(openings[sheet], headers)[1],
            )
            return _to_frame(chain(openings[best], sheets[best]), headers)
        with open_text(stream, max_bytes=max_bytes) as text:
            opening = list(islice(bounded_lines(text), _OPENING_ROWS))
            separator = _best_separator(opening, headers)[0]
            return _to_frame(_split(chain(opening, bounded_lines(text)), separator), headers)


def find_column(table: pd.DataFrame, names: Iterable[str]) -> str | None:
    """The column with the first of `names` that the table has, ignoring case and spacing."""
    for name in names:
        columns = [column for column in table.columns if _key(column) == _key(name)]
        if len(columns) > 1:
            raise InputError(f"{len(columns)} columns are named {name!r}. Rename all but one.")
        if columns:
            return columns[0]
    return None


def require_column(table: pd.DataFrame, names: Collection[str]) -> str:
    column = find_column(table, names)
    if column is None:
        found = ", ".join(repr(name[:30]) for name in table.columns[:12])
        usual = "sequence" if "sequence" in names else next(iter(names))
        raise InputError(f"The table has no {usual!r} column. Its header reads: {found}.")
    return column


def cells_of(table: pd.DataFrame, names: Iterable[str]) -> list[str]:
    """The cells of an optional column, all empty if the table lacks it."""
    column = find_column(table, names)
    return [""] * len(table) if column is None else table[column].tolist()


def ragged_rows(table: pd.DataFrame) -> dict[int, str]:
    """The fault of each line whose cells may stand under the wrong names."""
    return table.attrs.get("ragged", {})


def header_separator(lines: list[str], headers: Collection[str]) -> str | None:
    """The separator under which one of the lines holds one of `headers`, if there is any."""
    separator, matches = _best_separator(lines, headers)
    return separator if matches else None


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", name).casefold()


def bounded_lines(lines: Iterable[str]) -> Iterator[str]:
    for number, line in enumerate(lines, 1):
        check_table_size(rows=number)
        if len(line) > MAX_RECORD_CHARACTERS:
            raise InputError(f"A row is over the limit of {MAX_RECORD_CHARACTERS:,} characters.")
        yield as_seen(line)


def _filled(rows: Iterable[Row]) -> Iterator[Row]:
    """Rows that hold something, without padding or empty cells at their ends."""
    for line, cells in rows:
        cells = [as_seen(cell).strip() for cell in cells]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield line, cells


def _split(lines: Iterable[str], separator: str) -> Iterator[Row]:
    def rows() -> Iterator[Row]:
        # Strict, because an unclosed quote would otherwise swallow the rows below it.
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
        line = 1
        try:
            for cells in reader:
                yield line, cells
                line = reader.line_num + 1
        except csv.Error as error:
            raise InputError(
                f'Line {line} has a quotation mark (") that does not enclose a whole cell. '
                "Remove it, or save the table from a spreadsheet."
            ) from error

    # Spaces after a closing quote are padding, which strict reading would refuse.
    if separator != " ":
        padded_quote = re.compile(f'(?<=[^"{separator} ]") +(?=[{separator}\n]|$)')
        lines = (padded_quote.sub("", line) if '" ' in line else line for line in lines)
    return _filled(rows())


def _best_separator(lines: list[str], headers: Collection[str]) -> tuple[str, int]:
    """The separator that shows the most expected headers, and then fits the most rows."""
    scores = {"\t": (0, 0.0)}
    for separator in _SEPARATORS:
        rows: list[Row] = []
        with suppress(InputError):  # the opening may end inside a quoted cell
            rows.extend(_split(lines, separator))
        if not rows:
            continue
        position, matches = _find_header(rows, headers)
        width = len(rows[position][1])
        fit = statistics.fmean(len(cells) == width > 1 for _, cells in rows[position:])
        # Prose has spaces too, so they separate columns only if every row agrees.
        if separator != " " or (fit == 1 and matches > 1 and position < len(rows) - 1):
            scores[separator] = (matches, fit)
    best = max(scores, key=scores.__getitem__)
    return best, scores[best][0]


def _find_header(rows: list[Row], headers: Collection[str]) -> tuple[int, int]:
    """The header's position among the rows, and how many expected names it has."""
    expected = set(map(_key, headers))
    matches = [
        len(expected.intersection(_key(cell) for cell in cells if len(cell) < 100))
        for _, cells in rows
    ]
    widths = [sum(map(bool, cells)) for _, cells in rows]
    if most := max(matches):
        candidates = [position for position, count in enumerate(matches) if count == most]
        return max(candidates, key=lambda position: widths[position] > 1), most
    # A title fills fewer cells than the rows below; a header may leave its corner empty.
    usual = statistics.median_high(widths)
    enough = usual - 1 if usual > 3 else usual
    return next(position for position, width in enumerate(widths) if width >= enough), 0


def _to_frame(rows: Iterator[Row], headers: Collection[str]) -> pd.DataFrame:
    import pandas as pd

    opening = list(islice(rows, _OPENING_ROWS))
    if not opening:
        raise InputError("The table is empty.")
    position, _ = _find_header(opening, headers)
    header = opening[position][1]
    body: dict[int, list[str]] = {}
    ragged: dict[int, str] = {}
    width = len(header)
    for line, cells in chain(opening[position + 1 :], rows):
        is_comment = _LONE_COMMENT.match(cells[0]) if len(cells) == 1 else cells[0][:2] == "# "
        if is_comment or cells == header:
            continue
        if len(cells) > width:
            ragged[line] = f"{len(cells)} cells, but the header has {width}"
            cells = [*cells[: width - 1], " ".join(cells[width - 1 :])]
        body[line] = cells + [""] * (width - len(cells))
        check_table_size(cells=len(body) * width)
    if 2 * len(ragged) > len(body):  # then the fault is the header's
        raise InputError(
            f"Line {min(ragged)} has {ragged[min(ragged)]}. "
            "Give every column a name, and put quotes around a cell that holds the separator."
        )
    names = [name or f"column {number}" for number, name in enumerate(header, 1)]
    table = pd.DataFrame(list(body.values()), index=list(body), columns=names, dtype=str)
    is_used = [bool(name) or (table.iloc[:, at] != "").any() for at, name in enumerate(header)]
    table = table.loc[:, is_used]
    table.attrs["ragged"] = ragged
    return table
