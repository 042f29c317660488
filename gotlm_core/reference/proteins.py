"""A protein and its annotations, as every source of a reference delivers them."""

from dataclasses import dataclass, field
from typing import NamedTuple

EXPERIMENTAL_CODES = frozenset({"EXP", "IDA", "IPI", "IMP", "IGI", "IEP"})
HIGH_THROUGHPUT_CODES = frozenset({"HTP", "HDA", "HMP", "HGI", "HEP"})
CURATED_SOURCE = "Swiss-Prot curated location"
FRAGMENT = " (Fragment)"
"""Ends the name of a protein whose sequence is incomplete, as in UniProt's FASTA files."""


class Annotation(NamedTuple):
    go_id: str
    evidence: str
    """A GO evidence code, or empty where the source gives none."""
    source: str
    """The source's name and date, as shown to the user."""
    records: int = 1
    """How many times the source states it."""


@dataclass(slots=True)
class Protein:
    accession: str
    sequence: str
    name: str = ""
    gene: str = ""
    organism: str = ""
    domain: str = ""
    """Eukaryota, Bacteria, Archaea or Viruses; empty if unknown."""
    annotations: list[Annotation] = field(default_factory=list)
    aliases: list[tuple[str, str]] = field(default_factory=list)
    """(kind, identifier), the kind being accession, symbol, synonym, ensembl or refseq."""


def evidence_kind(code: str) -> str:
    if code in EXPERIMENTAL_CODES:
        return "experimental"
    if code in HIGH_THROUGHPUT_CODES:
        return "high-throughput"
    return "inferred" if code else "not recorded"
