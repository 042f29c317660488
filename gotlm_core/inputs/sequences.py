"""Whatever holds a user's proteins, read as one record each."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from itertools import accumulate, islice
from typing import TYPE_CHECKING, TextIO, cast

from gotlm_core.errors import InputError
from gotlm_core.inputs.columns import DESCRIPTION_HEADERS, ID_HEADERS, SEQUENCE_HEADERS
from gotlm_core.inputs.limits import MAX_RECORDS, MAX_TABLE_BYTES, MAX_UNPACKED_BYTES
from gotlm_core.inputs.records import Record
from gotlm_core.inputs.residues import DNA_PROBLEM
from gotlm_core.inputs.sequence_formats import (
    FASTA_HEADER,
    FLAT_FILE_START,
    Entry,
    parse_bare,
    parse_fasta,
    parse_flat_file,
    unnamed_id,
)
from gotlm_core.inputs.sources import Source, as_seen, open_bytes, open_text
from gotlm_core.inputs.tables import (
    cells_of,
    find_column,
    header_separator,
    ragged_rows,
    read_table,
    require_column,
)
from gotlm_core.inputs.workbooks import is_workbook

if TYPE_CHECKING:
    from Bio.SeqRecord import SeqRecord

__all__ = ["DNA_PROBLEM", "read_sequences"]

_OPENING_LINES = 200
_OTHER_FORMATS = {
    r"@.*\n.*\n\+": "a FASTQ file of sequencing reads",
    r"CLUSTAL |# STOCKHOLM|#NEXUS": "an alignment in Clustal, Stockholm or NEXUS format",
    r"HEADER   |ATOM  +\d|data_\w+\n": "a structure file",
    r"(?i)<!doctype html|<html": "a web page",
    r"<\?xml": "an XML file",
}


def read_sequences(
    source: Source | SeqRecord | Iterable[SeqRecord | Record],
    *,
    translate: bool = False,
    max_records: int = MAX_RECORDS,
    max_bytes: int = MAX_UNPACKED_BYTES,
) -> Iterator[Record]:
    """Yield one record per input record, in order, with duplicates kept.

    Reads FASTA, GenPept and UniProt flat files, bare sequences, tables with a sequence column
    and Biopython records. A faulty record has a `problem` and does not stop the rest. With
    `translate`, DNA or RNA gives the protein of its longest open reading frame.

    >>> [record.id for record in read_sequences(">a\\nMKVLAAGIVG\\n>a\\nMKV")]
    ['a', 'a']
    """
    items: Iterable[Entry | Record]
    is_stream_or_frame = hasattr(source, "read") or hasattr(source, "columns")
    if isinstance(source, str | bytes | os.PathLike) or is_stream_or_frame:
        items = _file_entries(cast(Source, source), max_records, max_bytes)
    else:
        is_one = hasattr(source, "seq") or not isinstance(source, Iterable)
        items = _object_entries([source] if is_one else cast(Iterable, source))
    count = 0
    for count, item in enumerate(items, 1):
        _check_count(count, max_records)
        yield item if isinstance(item, Record) else item.to_record(translate=translate)
    if count == 0:
        raise InputError("No protein sequences found in the input.")


def _check_count(count: int, max_records: int) -> None:
    if count > max_records:
        raise InputError(
            f"The input has more than the limit of {max_records:,} records. "
            "Split it into smaller files."
        )


def _object_entries(objects: Iterable[object]) -> Iterator[Entry | Record]:
    for number, item in enumerate(objects, 1):
        if isinstance(item, Record):
            yield item
        elif hasattr(item, "seq"):
            yield _biopython_entry(cast("SeqRecord", item), number)
        else:
            raise InputError(
                f"Item {number} is of type {type(item).__name__}. "
                "Pass a path, FASTA text, a DataFrame or Biopython SeqRecords."
            )


def _biopython_entry(record: SeqRecord, number: int) -> Entry:
    id = record.id if record.id and record.id != "<unknown id>" else unnamed_id(number)
    description = record.description.replace("<unknown description>", "")
    if description.split()[:1] == [id]:  # Biopython keeps the whole FASTA header
        description = description.replace(id, "", 1).strip()
    is_defined = record.seq is not None and getattr(record.seq, "defined", True)
    return Entry(id, description, [str(record.seq)] if is_defined else [])


def _file_entries(source: Source, max_records: int, max_bytes: int) -> Iterator[Entry]:
    with open_bytes(source, max_bytes=max_bytes) as stream:
        if not is_workbook(stream):
            with open_text(stream, max_bytes=max_bytes) as text:
                if not _is_table(text):
                    yield from _text_entries(text, max_records)
                    return
        yield from _table_entries(stream, min(max_bytes, MAX_TABLE_BYTES))


def _line_starts(text: TextIO) -> Iterator[str]:
    text.seek(0)
    return (as_seen(line[:10_000]) for line in text if not line.isspace())


def _is_table(text: TextIO) -> bool:
    above: list[str] = []
    for line in islice(_line_starts(text), _OPENING_LINES):
        if FLAT_FILE_START.match(line):
            return False
        if FASTA_HEADER.match(line):  # either FASTA below a note, or a cell starting with ">"
            separator = header_separator(above, SEQUENCE_HEADERS)
            return separator is not None and separator in line
        above.append(line)
    return header_separator(above, SEQUENCE_HEADERS) is not None


def _text_entries(text: TextIO, max_records: int) -> Iterator[Entry]:
    opening = "".join(islice(_line_starts(text), 3)).lstrip()
    for pattern, name in _OTHER_FORMATS.items():
        if re.match(pattern, opening):
            raise InputError(f"This is {name}. Export its proteins as FASTA.")
    parse = parse_bare
    for line in _line_starts(text):
        if FASTA_HEADER.match(line) or FLAT_FILE_START.match(line):
            parse = parse_fasta if FASTA_HEADER.match(line) else parse_flat_file
            break
    if parse is parse_fasta:  # counting takes seconds where parsing would take minutes
        text.seek(0)
        blocks = iter(lambda: text.read(2**20), "")
        for count in accumulate(block.count("\n>") for block in blocks):
            _check_count(count, max_records)
    text.seek(0)
    return parse(map(as_seen, text))


def _table_entries(source: Source, max_bytes: int) -> Iterator[Entry]:
    headers = (*SEQUENCE_HEADERS, *ID_HEADERS, *DESCRIPTION_HEADERS)
    table = read_table(source, headers=headers, max_bytes=max_bytes)
    sequences = table[require_column(table, SEQUENCE_HEADERS)]
    # With no usual name for the ids, the first column is the user's name for each row.
    first_column = table.columns[0] if table.columns[0] != sequences.name else None
    column = find_column(table, ID_HEADERS) or first_column
    ids = table[column] if column and table.columns.is_unique else cells_of(table, ID_HEADERS)
    ragged = ragged_rows(table)
    rows = zip(table.index, ids, cells_of(table, DESCRIPTION_HEADERS), sequences, strict=True)
    for number, (line, id, description, sequence) in enumerate(rows, 1):
        id = id.removeprefix(">") or unnamed_id(number)
        problem = f"{ragged[line]} (line {line})" if line in ragged else ""
        yield Entry(id, description, [sequence], problem=problem)
