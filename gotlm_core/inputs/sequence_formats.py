"""Parsers of FASTA, flat files and bare sequences.

Biopython's parsers stop at the first faulty entry and hold a record of any size in memory;
these give every entry a record.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from gotlm_core.errors import InputError
from gotlm_core.inputs.limits import MAX_RECORD_CHARACTERS, MIN_SEQUENCE_LENGTH
from gotlm_core.inputs.records import Record
from gotlm_core.inputs.residues import clean_record, reads_as_words, strip_layout

COMMENT_MARKS = ("#", ";", "!", "```")
# The quote is left by passing through a spreadsheet.
FASTA_HEADER = re.compile(r'\s*("?)>(.*)')
FLAT_FILE_START = re.compile(r"\s*(?:LOCUS|ID)\s+([^\s;]++).*\s(\d{1,12}) (?i:aa|bp)\b")

_HEADER_AFTER_RESIDUES = re.compile(r"([A-Za-z*.-]+)(>.+)")
_PIR_HEADER = re.compile("[PF]1;")
_USUAL_LINE_WIDTHS = (50, 60, 70, 80, 100)
_NO_SEQUENCES = "No protein sequences found"


@dataclass
class Entry:
    """A record as written, before its residues are checked."""

    id: str
    description: str = ""
    lines: list[str] = field(default_factory=list)
    stated_length: int | None = None
    problem: str = ""
    characters: int = 0

    def add(self, line: str) -> None:
        if self.characters <= MAX_RECORD_CHARACTERS:  # past it, the record is refused anyway
            self.lines.append(line)
            self.characters += len(line)

    def to_record(self, *, translate: bool) -> Record:
        if self.problem:
            return Record(self.id, "", self.description, self.problem)
        written = "\n".join(self.lines)
        record = clean_record(self.id, written, self.description, translate=translate)
        if self.stated_length is None or record.problem:
            return record
        length = len(strip_layout(written))
        if length == self.stated_length:
            return record
        problem = f"incomplete entry: it states length {self.stated_length} but holds {length}"
        return replace(record, problem=problem)


def unnamed_id(number: int) -> str:
    return f"sequence_{number}"


def parse_fasta(lines: Iterable[str]) -> Iterator[Entry]:
    entry, number, title_follows = None, 0, False
    for line in lines:
        line = line.strip()
        if not line or line.startswith(COMMENT_MARKS):
            continue
        if ">" in line:
            if entry and (joined := _HEADER_AFTER_RESIDUES.fullmatch(line)):
                entry.add(joined[1])  # files joined without a final line break
                line = joined[2]
            if header := FASTA_HEADER.match(line):
                if entry:
                    yield entry
                number += 1
                title = header[2].removesuffix('"').replace('""', '"') if header[1] else header[2]
                id, *description = title.split(maxsplit=1) or [unnamed_id(number)]
                entry = Entry(id, "".join(description).strip())
                title_follows = bool(_PIR_HEADER.match(id))
                continue
        if entry and title_follows:
            entry.description, title_follows = line, False
        elif entry:
            entry.add(line)
    if entry:
        yield entry


def parse_flat_file(lines: Iterable[str]) -> Iterator[Entry]:
    """GenPept, GenBank, UniProt and EMBL entries, named by their accessions."""
    entry, section, named = None, "", False
    for line in lines:
        if start := FLAT_FILE_START.match(line):
            if entry:
                yield _with_plain_title(entry)
            entry, section, named = Entry(start[1], stated_length=int(start[2])), "", False
            continue
        if entry is None or section == "//" or not line.strip():
            continue
        keyword, *values = line.split()
        if section in {"ORIGIN", "SQ"} and keyword != "//":
            entry.add(line)
            continue
        if line[:5].isspace():  # continues the section above
            values.insert(0, keyword)
        else:
            section = keyword
        if section in {"DEFINITION", "DE"} and len(entry.description) < 100_000:
            entry.description += " " + " ".join(values)
        elif section in {"VERSION", "AC"} and values and not named:
            entry.id, named = values[0].rstrip(";") or entry.id, True
    if entry:
        yield _with_plain_title(entry)


def _with_plain_title(entry: Entry) -> Entry:
    """Cut UniProt's list of names down to what its FASTA header would say."""
    title = entry.description.strip().removesuffix(".")
    if name := re.search("Full=([^;{]+)", title):
        is_fragment = "Fragment" in title.partition("Flags:")[2]
        title = name[1].strip() + (" (Fragment)" if is_fragment else "")
    return replace(entry, description=title)


def parse_bare(lines: Iterable[str]) -> Iterator[Entry]:
    """Text with no header: one wrapped sequence, or one protein on each line."""
    whole = Entry(unnamed_id(1))
    for line in map(str.strip, lines):
        if line.startswith(COMMENT_MARKS) or line in {"", "ORIGIN", "//"}:
            continue
        whole.add(line)
        if whole.characters > MAX_RECORD_CHARACTERS:
            raise InputError(
                f"{_NO_SEQUENCES}: the text has no '>' header and is too long to be one protein."
            )
    written = [(line, symbols) for line in whole.lines if (symbols := strip_layout(line))]
    if not written:
        raise InputError(f"{_NO_SEQUENCES}: the input is empty or has no letters.")

    widths = [len(re.sub(r"[\s\d]", "", line)) for line, _ in written]
    is_wrapped_once = (
        len(widths) == 2 and widths[0] in _USUAL_LINE_WIDTHS and widths[1] <= widths[0]
    )
    in_three_letter_codes = "read as three-letter codes" in whole.to_record(translate=False).notes
    for line, symbols in written:
        is_residues = re.fullmatch("[A-Za-z*]+", symbols) and not reads_as_words(line)
        if not (is_residues or in_three_letter_codes):
            raise InputError(
                f"{_NO_SEQUENCES}: {line[:40]!r} is not a sequence, a FASTA header starting "
                "with '>', or a table's header with a 'sequence' column."
            )
    if len(widths) > 1 and max(widths) < MIN_SEQUENCE_LENGTH:
        raise InputError(f"{_NO_SEQUENCES}: this looks like a list of names or identifiers.")
    if all(symbols[0] in "Mm" for _, symbols in written) and not is_wrapped_once:
        for number, (line, _) in enumerate(written, 1):
            yield Entry(unnamed_id(number), lines=[line])
    elif all(width >= 0.7 * max(widths) for width in widths[:-1]):  # a PDF wraps unevenly
        yield whole
    else:
        raise InputError(
            "The lines differ in length, so they may be one sequence or several. "
            "Put a header line such as '>name' above each sequence."
        )
