"""A hit list from start to finish: its proteins, their locations, and what is enriched."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from gotlm_core.inputs.hit_lists import HitList
from gotlm_core.inputs.identifiers import Identifier, parse_group
from gotlm_core.inputs.records import Record
from gotlm_core.inputs.residues import clean_record
from gotlm_core.options import Options
from gotlm_core.pipeline import Predictor
from gotlm_core.progress import Progress, silent
from gotlm_core.reference import names
from gotlm_core.reference.labels import best_supported
from gotlm_core.reference.names import Match, names_of
from gotlm_core.reference.proteins import HIGH_THROUGHPUT_CODES
from gotlm_core.report.enrichment import enrichment_table
from gotlm_core.report.rows import OK
from gotlm_core.report.table import calls_of, with_calls
from gotlm_core.services import uniprot

CLASH_PREFIX = "gotlm_"
_FROM_UNIPROT = "sequence from UniProt"


class Enrichment(NamedTuple):
    table: pd.DataFrame | None
    words: str
    """What was compared with what, or else why nothing could be."""


@dataclass(eq=False)
class Hits:
    """A hit list's rows, and optionally a background's, each matched to a protein if possible."""

    predictor: Predictor
    options: Options
    hit_list: HitList
    background: HitList | None = None
    matches: list[Match] = field(init=False)
    """The hit list's rows, then the background's."""
    records: dict[str, Record] = field(init=False, default_factory=dict)
    scores: pd.DataFrame = field(init=False, default_factory=pd.DataFrame)
    """Like `records`, by sequence: a protein that several rows name is predicted once."""
    asked_uniprot: bool = field(init=False, default=False)

    def __post_init__(self) -> None:
        lists = [self.hit_list, *([self.background] if self.background else [])]
        self._cells = [cell for each in lists for cell in each.cells]
        flags = [flag for each in lists for flag in each.flags]
        self.matches = list(map(names_of(self.predictor.reference).resolve, self._cells, flags))

    @property
    def hit_matches(self) -> list[Match]:
        return self.matches[: len(self.hit_list.table)]

    def unresolved(self) -> dict[int, list[Identifier]]:
        """By row, the identifiers that `ask_uniprot` would send."""
        wanted = {
            row: list(filter(uniprot.can_look_up, parse_group(self._cells[row])))
            for row, match in enumerate(self.matches)
            if match.outcome in (names.MISSING, names.ISOFORM)
        }
        return {row: members for row, members in wanted.items() if members}

    def ask_uniprot(self, progress: Progress = silent) -> None:
        """The only step that uses the network. Call `predict` after it."""
        wanted = self.unresolved()
        found = uniprot.look_up((m for members in wanted.values() for m in members), progress)
        for row, members in wanted.items():
            member = next((m for m in members if len(found[m.key]) == 1), members[0])
            match = self._fetched(member, found[member.key])
            if match.sequence:
                match = names.in_group(match, member, parse_group(self._cells[row]))
            elif match.outcome == names.MISSING:
                match = replace(match, outcome=self.matches[row].outcome)
            self.matches[row] = match
        self.asked_uniprot = True

    def _fetched(self, member: Identifier, entries: Sequence[uniprot.Entry]) -> Match:
        if not entries:
            return Match(names.MISSING, "neither in the reference nor found at UniProt")
        if len(entries) > 1:
            listed = ", ".join(entry.accession for entry in entries[:8])
            return Match(names.AMBIGUOUS, f"UniProt has {listed}: write the one you mean")
        accession, gene, organism, sequence = entries[0]
        note = _FROM_UNIPROT
        if member.kind in ("ensembl", "refseq"):
            note += ": the canonical one, which may be another isoform"
        entry = self.predictor.reference.find_accession(accession)
        is_human = organism.startswith(names.HUMAN)
        return Match(names.FOUND, note, accession, gene, sequence, entry, is_human)

    def predict(self, threads: int | None = None, progress: Progress = silent) -> None:
        """Score the proteins that have not been scored yet."""
        new = {
            match.sequence: clean_record(match.accession, match.sequence)
            for match in reversed(self.matches)
            if match.sequence and match.sequence not in self.records
        }
        if new:
            batches = self.predictor.score(
                list(new.values()), self.options, threads=threads, progress=progress
            )
            self.scores = pd.concat([self.scores, pd.concat(batches).set_axis(list(new))])
            self.records |= new

    def results(self, threshold: float | None = None) -> pd.DataFrame:
        """gotlm's own columns, a row for each row of the hit list."""
        matches = self.hit_matches
        table = pd.DataFrame(
            [(m.outcome, m.note, m.accession, m.gene) for m in matches],
            columns=["match", "match_note", "matched_accession", "matched_gene"],
        )
        if self.scores.empty:
            return table
        calls = with_calls(self.scores, self.predictor.model, threshold).convert_dtypes()
        calls = calls.drop(columns=["id", "description"]).reindex([m.sequence for m in matches])
        calls = calls.fillna({"status": "not predicted"})
        calls = calls.fillna(dict.fromkeys(calls.select_dtypes("string").columns, ""))
        return table.join(calls.reset_index(drop=True))

    def table(self, threshold: float | None = None) -> pd.DataFrame:
        """The user's table as it was, then `results`. If a name clashes, ours gives way."""
        theirs, ours = self.hit_list.table, self.results(threshold)
        taken = {name.casefold() for name in theirs.columns}

        def free(name: str) -> str:
            return free(CLASH_PREFIX + name) if name.casefold() in taken else name

        return theirs.join(ours.rename(columns=free))

    def _calls(self, sequences: Iterable[str], threshold: float | None) -> np.ndarray:
        """(distinct predicted proteins, locations)"""
        if self.scores.empty:
            return np.zeros((0, len(self.predictor.model.locations)), bool)
        chosen = self.scores.index.isin(set(sequences)) & (self.scores["status"] == OK)
        return calls_of(self.scores[chosen], self.predictor.model, threshold)

    def counts(self, threshold: float | None = None) -> pd.Series:
        """Distinct proteins predicted in each location, the commonest first."""
        calls = self._calls((match.sequence for match in self.hit_matches), threshold)
        counts = pd.Series(calls.sum(axis=0), self.predictor.model.locations, name="proteins")
        return counts[counts > 0].sort_values(ascending=False, kind="stable")

    def species_warning(self) -> str:
        """Symbols are read as human, and mouse or fly symbols often spell a human gene."""
        symbols = [
            c for c in self.hit_list.cells if (g := parse_group(c)) and g[0].kind == "symbol"
        ]
        if 2 * sum(cell[:1].isupper() and cell[1:3].islower() for cell in symbols) > max(
            len(symbols), len(self.hit_matches) / 2
        ):
            return (
                "These symbols are spelt like a mouse's or rat's (Actb, not ACTB), but are matched "
                "to human proteins. For another species, give UniProt accessions."
            )
        return ""

    def enrichment(self, threshold: float | None = None) -> Enrichment:
        if self.background is None:
            return self._against_human()
        hits = {match.sequence for match in self.hit_matches if match.sequence}
        given = {m.sequence for m in self.matches[len(self.hit_list.table) :] if m.sequence}
        inside, outside = self._calls(hits, threshold), self._calls(given - hits, threshold)
        if not len(inside) or not len(outside):
            return Enrichment(
                None, "No test: it needs predicted hits, and background proteins that are not hits."
            )
        words = (
            f"The predicted locations of {len(inside):,} distinct hits, against those of your "
            f"background's {len(inside) + len(outside):,} proteins."
        )
        if added := len(hits - given):
            words += f" The background lacked {added:,} of the hits, which were added to it."
        if lost := sum(not m.sequence for m in self.matches[len(self.hit_list.table) :]):
            words += f" {lost:,} of its rows gave no protein."
        return Enrichment(enrichment_table(inside, outside, self.predictor.model.locations), words)

    def _against_human(self) -> Enrichment:
        """Annotations on both sides: predicting every human protein would take minutes."""
        found = {match.sequence: match for match in self.hit_matches if match.sequence}.values()
        if self.species_warning() or 2 * sum(match.is_human for match in found) < len(found):
            return Enrichment(
                None,
                "No test: most of this list is not known to be human, and the default background "
                "is. Give your own background, such as every protein that the experiment detected.",
            )
        human, places = _human_locations(self.predictor)
        is_hit = np.isin(human, [match.entry for match in found if match.entry is not None])
        inside, outside = (places[rows & places.any(axis=1)] for rows in (is_hit, ~is_hit))
        if not len(inside) or not len(outside):
            return Enrichment(
                None,
                "No test: it needs human proteins with an annotated location, both in the list "
                "and outside it. Give your own background to compare predictions instead.",
            )
        words = (
            f"Well-supported annotations, not predictions, on both sides: {len(inside):,} of your "
            f"{len(found):,} distinct proteins, against all {len(inside) + len(outside):,} human "
            "proteins that have any in the reference. Mass spectrometry favours abundant proteins, "
            "so everything that your experiment detected is a fairer background."
        )
        return Enrichment(enrichment_table(inside, outside, self.predictor.model.locations), words)


@lru_cache(maxsize=2)
def _human_locations(predictor: Predictor) -> tuple[np.ndarray, np.ndarray]:
    """The human entries, and their best-supported annotated locations.

    Taking every annotation would put most abundant proteins in the nucleus, on the strength of
    one high-throughput list.
    """
    human = np.flatnonzero(names_of(predictor.reference).is_human)
    rows = predictor.reference.annotations_of(human)
    rows = rows[~rows["evidence"].isin(HIGH_THROUGHPUT_CODES)]
    cells = rows["records"].to_numpy(int), (rows["place"], rows["term"])
    statements = sparse.csr_array(cells, (len(human), len(predictor.places))) @ predictor.places
    return human, best_supported(statements)
