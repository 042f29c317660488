"""What a cell of a hit list names: proteins, a decoy, a contaminant, or a date made by Excel."""

import re
from itertools import pairwise
from typing import NamedTuple

from gotlm_core.reference.store import ACCESSION

DECOY, CONTAMINANT, DATE = "decoy", "contaminant", "date"
_MARKS = {
    DECOY: re.compile(r"(?i)(?:^|\|)(?:(?:rev|reversed?|decoy|xxx|random)_|##)"),
    CONTAMINANT: re.compile(r"(?i)(?:^|\|)(?:con|cont|contam|contaminant|crap\d*)[_-]"),
}
_MONTH = "jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec|mrz|mär|okt|dez"
_DATE = re.compile(
    rf"\d\d?[-./ ]+(?:{_MONTH})\.?(?:[-/ ]\d+)?|(?:{_MONTH})[-/ ]\d\d"
    r"|\d{4}-\d\d-\d\d(?:[T ].*)?|\d\d?[-./]\d\d?[-./]\d{2,4}",
    re.IGNORECASE,
)
# These patterns also decide what may be sent to UniProt, so none admits a quote or a space.
KINDS = {
    kind: re.compile(pattern, re.ASCII)
    for kind, pattern in {
        "accession": rf"({ACCESSION.pattern})(?:\.\d+)?",
        "isoform": rf"((?:{ACCESSION.pattern})-\d+)",
        "ensembl": r"(ENS[A-Z]{0,3}[GTP]\d{11})(?:\.\d+)?",
        "refseq": r"([NXY][MP]_\d{6,9})(?:\.\d+)?",
        "entry name": r"([A-Z\d]{1,10}_[A-Z\d]{3,5})",
        "number": r"([-+]?[\d.,]+(?:E[-+]?\d+)?)",
        "symbol": r"([A-Z\d][A-Z\d._-]{0,29})",
    }.items()
}
_DATABASES = {"SP", "TR", "REF", "UNIPROT", "UNIPROTKB"}


class Identifier(NamedTuple):
    text: str
    """As it was written."""
    kind: str
    """One of KINDS, DECOY, CONTAMINANT or DATE; empty for anything else."""
    key: str
    """In capitals, without its version or database."""


def parse_identifier(text: str) -> Identifier:
    """One identifier, bare or as the start of a FASTA header.

    >>> parse_identifier("sp|P04637-2|P53_HUMAN Cellular tumor antigen")[1:]
    ('isoform', 'P04637-2')
    """
    text = text.strip(" \"'>")
    if _DATE.fullmatch(text):
        return Identifier(text, DATE, text)
    for mark, pattern in _MARKS.items():
        if pattern.search(text):
            return Identifier(text, mark, text)
    parts = re.split(r"[|:]", text.upper())
    key = next((after for before, after in pairwise(parts) if before in _DATABASES), None)
    key = key or (parts[0] if "|" in text else text.upper())
    for kind, pattern in KINDS.items():
        if match := pattern.fullmatch(key):
            return Identifier(text, kind, match[1])
    return Identifier(text, "", key)


def parse_group(cell: str) -> list[Identifier]:
    """The members of a protein group, leading protein first."""
    if "|" in cell or _DATE.fullmatch(cell):  # a FASTA header's description has commas and spaces
        members = cell.split(";")
    else:
        members = re.split(r"[;,]|///", cell)
    return [parse_identifier(member) for member in members if member.strip(" \"'")]
