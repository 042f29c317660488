"""A list of identifiers, bare or as one column of a table."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain, islice, zip_longest

import pandas as pd

from gotlm_core.errors import InputError
from gotlm_core.inputs.identifiers import CONTAMINANT, DECOY, parse_identifier
from gotlm_core.inputs.limits import MAX_TABLE_BYTES, check_table_size
from gotlm_core.inputs.sources import Source, as_seen, open_bytes, open_text
from gotlm_core.inputs.tables import bounded_lines, header_separator, ragged_rows, read_table
from gotlm_core.inputs.workbooks import Row, is_workbook, read_sheets
from gotlm_core.reference.locations import name_key

MAX_HITS = 200_000
ID_COLUMNS = (
    *("Majority protein IDs", "Protein IDs", "Protein ID", "Protein.Group", "PG.ProteinGroups"),
    *("PG.ProteinAccessions", "Master Protein Accessions", "Accession", "Accessions", "Entry"),
    *("UniProt", "UniProt ID", "UniProt accession", "Protein", "Proteins", "Gene names"),
    *("Gene name", "Gene symbol", "Symbol", "Genes", "Gene", "Gene ID", "Ensembl", "RefSeq"),
    *("Identifier", "ID"),
)
"""As MaxQuant, FragPipe, DIA-NN, Spectronaut and people name them, the most exact first."""
_RANK = {name_key(name): rank for rank, name in enumerate(ID_COLUMNS)}
_FLAG_COLUMNS = {
    "potentialcontaminant": CONTAMINANT,
    "contaminant": CONTAMINANT,
    "reverse": DECOY,
    "decoy": DECOY,
    "isdecoy": DECOY,
}
_SET = ("+", "true", "yes", "y", "x", "1", "1.0")
_SAMPLE = 200

Recogniser = Callable[[str], bool]
"""Whether a cell looks like the identifier of a protein."""


@dataclass(frozen=True, eq=False)
class HitList:
    table: pd.DataFrame
    """The user's rows and columns, as text."""
    column: str

    @property
    def cells(self) -> list[str]:
        return self.table[self.column].tolist()

    @property
    def flags(self) -> list[str]:
        """For each row DECOY, CONTAMINANT or nothing, as the search engine's columns say."""
        flags = pd.Series("", self.table.index)
        for name in self.table.columns:
            if flag := _FLAG_COLUMNS.get(_header_key(name)):
                flags[self.table[name].str.lower().isin(_SET)] = flag
        return flags.tolist()


def read_hit_list(
    source: Source,
    recognises: Recogniser,
    *,
    column: str | None = None,
    max_bytes: int = MAX_TABLE_BYTES,
) -> HitList:
    """Unless `column` names it, the identifiers' column is found from what the cells hold."""
    with open_bytes(source, max_bytes=max_bytes) as stream:
        if is_workbook(stream):
            text = _sheet_as_text(read_sheets(stream, max_bytes=max_bytes), recognises)
        else:
            with open_text(stream, max_bytes=max_bytes) as opened:
                text = "".join(bounded_lines(opened))
    if not (lines := _content(text.split("\n"))):
        raise InputError("The list is empty.")
    if re.match(r">.*\n[A-Za-z]{15}", "\n".join(lines[:2])):
        raise InputError("This is FASTA, and a hit list holds identifiers. Use Predict instead.")
    _check_length(len(lines) - _SAMPLE)  # before they are parsed; some may be titles
    table = _without_header(lines, recognises)
    if table is None:
        # R and pandas leave the corner empty, which could make the header pass for a title.
        text = re.sub(r'\A(?:"")?(?=[\t,;][^\t,;\n]+\n)', "identifier", text)
        table = read_table(text.encode(), headers=ID_COLUMNS, max_bytes=max_bytes)
    if table.empty:
        raise InputError("The table has a header, and no rows below it.")
    _check_length(len(table))
    ragged, table.attrs = ragged_rows(table), {}
    table = table.set_axis(_distinct(list(table.columns)), axis=1)
    column = _named(table, column) if column else _id_column(table, recognises)
    if ragged and column != table.columns[0]:  # a shifted cell may name another protein
        table.loc[list(ragged), column] += [f" ({fault})" for fault in ragged.values()]
    return HitList(table.reset_index(drop=True), column)


def _check_length(rows: int) -> None:
    if rows > MAX_HITS:
        raise InputError(f"The list has more than the limit of {MAX_HITS:,} rows.")


def _sheet_as_text(sheets: list[Iterator[Row]], recognises: Recogniser) -> str:
    """The first sheet that names several proteins; a paper's supplement opens with its legend."""
    openings = [[cells for _, cells in islice(rows, _SAMPLE)] for rows in sheets]
    counts = [min(sum(map(recognises, chain(*opening))), 5) for opening in openings]
    text = io.StringIO()
    if sheets:
        best = counts.index(max(counts))
        rest = (cells for _, cells in sheets[best])
        csv.writer(text, delimiter="\t", lineterminator="\n").writerows(chain(openings[best], rest))
    return text.getvalue()


def _content(lines: list[str]) -> list[str]:
    lines = [as_seen(line).rstrip("\r\n") for line in lines]
    return [line for line in lines if line.strip(' \t,;"') and not line.startswith(("# ", "```"))]


def _header_key(name: str) -> str:
    return name_key(re.sub(r"^[CNTM]: ", "", name))  # Perseus puts the column's type in front


def _cells(line: str, separator: str) -> list[str]:
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(f"A line of the list cannot be read: {error}.") from error
    return [cell.strip() for cell in cells]


def _separator(lines: list[str], recognises: Recogniser) -> str | None:
    """What divides the lines into columns, as opposed to the members of a list or a group."""
    for separator in "\t;," if len(lines) > 1 else "":
        rows = [_cells(line, separator) for line in lines]
        width, count = Counter(map(len, rows)).most_common(1)[0]
        if separator == "\t" and 2 * sum(len(row) > 1 for row in rows) >= len(rows):
            return separator
        is_group = separator == ";" and 2 * sum(recognises(r[-1]) for r in rows) > len(rows)
        if width > 1 and count >= 0.6 * len(rows) and not is_group:
            return separator
    return None


def _without_header(lines: list[str], recognises: Recogniser) -> pd.DataFrame | None:
    """The rows of a bare list or a headless table. None if there is a header."""
    opening = lines[:_SAMPLE]
    if any(_header_key(cell) in _RANK for cell in re.split("[\t,;]", lines[0])):
        return None
    separator = _separator(opening, recognises)
    rows = [_cells(line, separator or "\t") for line in opening[:10]]
    # "Rank" is a gene's synonym, so a cell is data only if those below it are identifiers too.
    starts_with_data = any(
        recognises(cell) and any(recognises(row[at]) for row in rows[1:] if at < len(row))
        for at, cell in enumerate(rows[0])
    )
    if not starts_with_data and header_separator(opening, ID_COLUMNS):
        return None
    if separator is None:
        items = [item for line in lines for item in _items(line, recognises, len(lines) == 1)]
        return pd.DataFrame({"identifier": items}, dtype=str)
    has_measure = any(re.fullmatch(r"-?\d+[.,]\d\d+", cell) for cell in rows[0])
    if not starts_with_data and not has_measure:
        return None
    check_table_size(cells=len(lines) * max(line.count(separator) for line in lines))
    columns = zip_longest(*(_cells(line, separator) for line in lines), fillvalue="")
    return pd.DataFrame({f"column {n}": cells for n, cells in enumerate(columns, 1)}, dtype=str)


def _items(line: str, recognises: Recogniser, alone: bool) -> list[str]:
    """A line's identifiers. `;` joins a protein group, except in a lone line of symbols."""
    line = line.strip(' \t"')
    is_list = alone and parse_identifier(line.partition(";")[0]).kind == "symbol"
    words = re.split(r"[,;\s]+" if is_list else r"[,\s]+", re.sub(r"\s*;\s*", ";", line))
    words = [word for word in words if word]
    return words if len(words) == 1 or 2 * sum(map(recognises, words)) > len(words) else [line]


def _distinct(names: list[str]) -> list[str]:
    taken: dict[str, None] = {}
    for number, name in enumerate(names, 1):
        while name in taken:
            name += f" (column {number})"
        taken[name] = None
    return list(taken)


def _named(table: pd.DataFrame, wanted: str) -> str:
    alike = [name for name in table.columns if name_key(name) == name_key(wanted)]
    if not alike:
        found = ", ".join(repr(name[:30]) for name in table.columns[:20])
        raise InputError(f"The table has no {wanted!r} column. Its header reads: {found}.")
    return wanted if wanted in alike else alike[0]


def _id_column(table: pd.DataFrame, recognises: Recogniser) -> str:
    sample = table.iloc[:: len(table) // _SAMPLE + 1]
    counts = {name: sum(map(recognises, sample[name])) for name in table.columns}
    likely = [name for name, count in counts.items() if count >= 0.7 * max(counts.values())]
    return min(likely, key=lambda name: (_RANK.get(_header_key(name), len(_RANK)), -counts[name]))
