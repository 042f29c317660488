"""Annotation files with a row per statement: InterProScan TSV, GAF and eggNOG-mapper."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from gotlm_core.inputs.annotated import GO_ID, MD5, Annotated, Skip, SuppliedTerm, inferred_terms
from gotlm_core.inputs.gaf import parse_gaf_row

INTERPROSCAN, GAF, EGGNOG = "InterProScan", "GAF", "eggNOG-mapper"

_SEPARATORS = "\t,;"  # the last two, once a spreadsheet has saved the file
_NUMBER = re.compile(r"\d[\d.,]*([eE][-+]?\d+)?")


def _go_ids(cells: Sequence[str]) -> list[str]:
    """Found by content: the column moves between versions, and prose may mention a term."""
    lists = (cell.upper() for cell in cells if cell[:3].upper() == "GO:")
    return [go_id for cell in lists for go_id in GO_ID.findall(cell)]


def _interproscan_row(cells: Sequence[str]) -> Annotated | None:
    if len(cells) < 11 or not MD5.fullmatch(cells[1]):
        return None
    description = cells[5].strip("-") or "".join(cells[12:13])
    terms = inferred_terms(_go_ids(cells[11:]), INTERPROSCAN, cells[4], description)
    return Annotated(cells[0], terms, cells[1])


def _gaf_row(cells: Sequence[str]) -> Annotated | None:
    if (row := parse_gaf_row(cells)) is None:
        return None
    name = f"{row.database}:{row.id}"
    terms = [SuppliedTerm(row.go_id, f"{GAF}: {name}", row.evidence)] if row.is_annotation else []
    return Annotated(row.id, terms, aliases=(name, row.symbol, *row.synonyms))


def _eggnog_row(cells: Sequence[str]) -> Annotated | None:
    if len(cells) < 10 or not cells[0] or MD5.fullmatch(cells[1]):
        return None
    if not any(map(_NUMBER.fullmatch, cells[2:4])):  # a spreadsheet may restyle E-value or score
        return None
    return Annotated(cells[0], inferred_terms(_go_ids(cells[4:]), EGGNOG, "ortholog", cells[1]))


_ROW_READERS = {INTERPROSCAN: _interproscan_row, GAF: _gaf_row, EGGNOG: _eggnog_row}


class Layout(NamedTuple):
    tool: str
    separator: str
    read_row: Callable[[Sequence[str]], Annotated | None]


def is_comment(line: str) -> bool:
    return line.lstrip('" \t,;\n')[:1] in {"", "#", "!"}


def _cells(line: str, separator: str) -> list[str]:
    # Line by line, so that a stray quote cannot swallow the rows below it.
    if separator == "\t":
        return [cell.strip().strip('"').strip() for cell in line.split("\t")]
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error:
        return []
    return [cell.strip() for cell in cells]


def find_layout(opening: Sequence[str]) -> Layout | None:
    """The layout that reads most of these lines, if any reads one."""

    def rows_read(layout: Layout) -> int:
        return sum(bool(layout.read_row(_cells(line, layout.separator))) for line in opening)

    layouts = [Layout(tool, s, read) for s in _SEPARATORS for tool, read in _ROW_READERS.items()]
    best = max(layouts, key=rows_read)
    return best if rows_read(best) else None


def read_rows(lines: Iterable[str], layout: Layout, skip: Skip) -> Iterator[Annotated]:
    in_heading = True
    for number, line in enumerate(lines, 1):
        if is_comment(line):
            continue
        if row := layout.read_row(_cells(line, layout.separator)):
            in_heading = False
            yield row
        elif not in_heading or "GO:" in line:
            skip(f"line {number}")
