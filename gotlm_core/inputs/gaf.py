"""Rows of a GO Annotation File, versions 1 to 2.2."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from gotlm_core.inputs.annotated import GO_ID

_EVIDENCE_CODE = re.compile("[A-Z]{2,3}")


class GafRow(NamedTuple):
    database: str
    id: str
    symbol: str
    qualifiers: tuple[str, ...]
    """In lower case."""
    go_id: str
    evidence: str
    name: str
    synonyms: tuple[str, ...]
    taxon: str
    """The number of the protein's own organism."""

    @property
    def is_annotation(self) -> bool:
        """NOT denies the term, and ND says that nothing is known."""
        return "not" not in self.qualifiers and self.evidence != "ND"


def parse_gaf_row(cells: Sequence[str]) -> GafRow | None:
    """The row with these cells, or None for a comment or a damaged row."""
    if len(cells) < 7 or cells[0].startswith("!"):
        return None
    cells = [cell.strip() for cell in cells] + [""] * 6
    database, id, symbol, qualifiers, go_id, _, evidence, _, _, name, synonyms, _, taxa = cells[:13]
    go_id, evidence = go_id.upper(), evidence.upper()
    if not (id and GO_ID.fullmatch(go_id) and _EVIDENCE_CODE.fullmatch(evidence)):
        return None
    return GafRow(
        database,
        id,
        symbol,
        tuple(re.findall(r"\w+", qualifiers.lower())),
        go_id,
        evidence,
        name,
        tuple(filter(None, map(str.strip, synonyms.split("|")))),
        taxa.partition("|")[0].rpartition(":")[2],
    )
