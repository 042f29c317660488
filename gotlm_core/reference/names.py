"""From identifiers to the reference's proteins. Every choice that is made shows in a note."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
import pyarrow.compute as pc

from gotlm_core.inputs.identifiers import CONTAMINANT, DATE, DECOY, Identifier, parse_group
from gotlm_core.reference.store import Reference, base_accession

FOUND, AMBIGUOUS, ISOFORM, MISSING, EMPTY = "found", "ambiguous", "isoform", "missing", "empty"
HUMAN = "Homo sapiens"
_WHY_NOT = {
    DECOY: "a decoy of the database search",
    CONTAMINANT: "marked as a contaminant",
    DATE: "a date: Excel makes these of symbols such as SEPT2, MARCH1 and DEC1. Restore the symbol",
}


@dataclass(frozen=True, slots=True)
class Match:
    outcome: str
    note: str = ""
    accession: str = ""
    gene: str = ""
    sequence: str = ""
    """Empty if there is no protein to predict."""
    entry: int | None = None
    is_human: bool = False


def with_note(match: Match, note: str) -> Match:
    return replace(match, note="; ".join(filter(None, [note, match.note])))


class Names:
    """The reference's accessions, and its human symbols, synonyms, Ensembl and RefSeq ids."""

    def __init__(self, reference: Reference) -> None:
        self.reference = reference
        is_human = pc.starts_with(reference.entries["organism"].cast("string"), HUMAN)
        self.is_human = is_human.to_numpy(zero_copy_only=False)
        aliases = reference.aliases.filter(pc.field("kind") != "accession")
        aliases = aliases.filter(self.is_human[aliases["entry"].to_numpy()])
        keys = pc.utf8_upper(aliases["alias"].cast("string"))
        order = pc.sort_indices(keys).to_numpy()
        self._keys = keys.take(order).to_pylist()
        self._entries = aliases["entry"].to_numpy()[order]
        self._is_synonym = pc.equal(aliases["kind"], "synonym").to_numpy()[order]

    def _rows(self, key: str) -> slice:
        return slice(bisect_left(self._keys, key), bisect_right(self._keys, key))

    def recognises(self, cell: str) -> bool:
        """Whether the cell has the form of a protein's identifier, or is a known symbol."""
        for member in parse_group(cell[:200])[:3]:
            rows = self._rows(member.key)
            if member.kind not in ("", "number", "symbol", "entry name", DATE):
                return True
            if member.kind != "number" and rows.stop > rows.start:
                return True
        return False

    def resolve(self, cell: str, flag: str = "") -> Match:
        """A protein group is answered by its first member that has a sequence."""
        members = parse_group(cell)
        if flag := flag or (members[0].kind if members and members[0].kind in _WHY_NOT else ""):
            return Match(flag, _WHY_NOT[flag])
        if not members:
            return Match(EMPTY, "the cell is empty")
        for member in members:
            if (match := self._one(member)).sequence:
                return in_group(match, member, members)
        return self._one(members[0])

    def _one(self, member: Identifier) -> Match:
        if member.kind in _WHY_NOT:
            return Match(member.kind, _WHY_NOT[member.kind])
        if member.kind == "isoform":
            return Match(
                ISOFORM,
                "the reference has no isoforms: look it up at UniProt, or write "
                f"{base_accession(member.key)} for the canonical sequence",
            )
        is_accession = member.kind == "accession"
        if is_accession and (entry := self.reference.find_accession(member.key)) is not None:
            return replace(self._match(entry), accession=member.key)
        if member.kind == "number":
            return Match(MISSING, "a number: perhaps an Entrez id, or a date made by Excel")
        # Some symbols, such as P2RX7 and B3GAT1, have the form of an accession.
        rows = self._rows(member.key)
        if rows.stop == rows.start:
            return Match(MISSING, "not in the reference" if member.kind else "not an identifier")
        return self._by_name(member, self._entries[rows], self._is_synonym[rows])

    def _by_name(self, member: Identifier, entries: np.ndarray, is_synonym: np.ndarray) -> Match:
        by_synonym = is_synonym.all()
        entries = np.unique(entries if by_synonym else entries[~is_synonym])
        statements = np.bincount(self.reference.annotation_rows(entries)[1], minlength=len(entries))
        best, *others = (
            self._match(int(e)) for e in entries[np.argsort(-statements, kind="stable")]
        )
        genes = sorted({match.gene for match in (best, *others)})
        if by_synonym and len(genes) > 1:
            return Match(AMBIGUOUS, f"a synonym of {', '.join(genes)}: write the one you mean")
        notes = []
        if by_synonym:
            notes.append(f"a synonym of {best.gene}")
        elif member.kind == "symbol" and member.text not in (member.key, best.gene):
            notes.append(f"read as the human gene {member.key}")
        if member.kind in ("ensembl", "refseq") and not member.key.startswith("ENSG"):
            notes.append("matched by its gene: this canonical sequence may be another isoform")
        if others:
            notes.append(
                f"{len(entries)} proteins have this name: the most annotated is used, "
                f"not {', '.join(match.accession for match in others)}"
            )
        return replace(best, outcome=AMBIGUOUS if others else FOUND, note="; ".join(notes))

    def _match(self, entry: int) -> Match:
        reference = self.reference
        gene = reference.entries["gene"][entry].as_py()
        facts = reference.accession(entry), gene, reference.sequence(entry)
        return Match(FOUND, "", *facts, entry, bool(self.is_human[entry]))


def in_group(match: Match, member: Identifier, members: Sequence[Identifier]) -> Match:
    if len(members) == 1:
        return match
    rule = "its first member" if member == members[0] else "the first that could be resolved"
    return with_note(match, f"a group of {len(members)}: {member.key} is used, {rule}")


@lru_cache(maxsize=2)
def names_of(reference: Reference) -> Names:
    return Names(reference)
