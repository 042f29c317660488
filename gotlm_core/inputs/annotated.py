"""What an annotation file says about one protein, whatever the file's format."""

import hashlib
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

GO_ID = re.compile(r"\bGO:\d{7}\b")
MD5 = re.compile("[0-9a-fA-F]{32}")
ELECTRONIC = "IEA"

Skip = Callable[[str], None]
"""Called by a reader with the place, such as "line 7", of each part that it cannot read."""


class SuppliedTerm(NamedTuple):
    go_id: str
    source: str
    """As shown to the user, such as "InterProScan: PF00069 Protein kinase domain"."""
    evidence: str = ""


class Annotated(NamedTuple):
    """One statement. A protein may have many, and one with no terms still shows it was seen."""

    id: str
    terms: Sequence[SuppliedTerm]
    md5: str = ""
    length: int = 0
    aliases: Sequence[str] = ()


def sequence_md5(sequence: str) -> str:
    return hashlib.md5(sequence.upper().encode(), usedforsecurity=False).hexdigest()


def inferred_terms(go_ids: Iterable[str], tool: str, *basis: str | None) -> list[SuppliedTerm]:
    """Terms that a program inferred from `basis`: a signature and its name, or an ortholog."""
    source = " ".join([f"{tool}:", *(part for part in basis if part and part != "-")])
    return [SuppliedTerm(sys.intern(go_id), source, ELECTRONIC) for go_id in go_ids]
