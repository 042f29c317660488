"""The homolog search: seeds, then alignment, then a more sensitive pass if nothing is close."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gotlm_core.homology.alignment import HIT_TYPE, Hit, QueryAligner
from gotlm_core.homology.index import open_index
from gotlm_core.homology.seeds import ENTRY, LENGTH, MATCHES, SeedFilter
from gotlm_core.progress import Progress, silent
from gotlm_core.reference.store import Reference

MAX_EVALUE = 1e-3
ANNOTATED_HITS = 15
"""Hits with a cellular-component term kept per query; only these can speak for a location."""
UNANNOTATED_HITS = 5
CLOSE_IDENTITY, CLOSE_COVERAGE = 55, 60
MAX_BATCHES = 8


@dataclass(frozen=True)
class Pass:
    min_odds: float
    max_loss: float
    batch: int


PASSES = (Pass(min_odds=99, max_loss=0, batch=32), Pass(min_odds=22, max_loss=7, batch=64))


class Searcher:
    """Safe to share between threads. A query's hits depend on nothing but the query."""

    def __init__(self, reference: Reference, progress: Progress = silent) -> None:
        self.reference = reference
        index = open_index(reference, progress)
        self._filter = SeedFilter(reference.residues, reference.starts, index)

    def search(
        self, identifier: str, sequence: str, *, novel: bool = False, ceiling: float = 100
    ) -> np.ndarray:
        """Hits, best first, as an array with the fields of `Hit`.

        `novel` hides the query's own entry. A `ceiling` under 100 also hides every entry above
        that percent identity.
        """
        if novel or ceiling < 100:
            return self.search_novel(identifier, sequence, [ceiling])[0]
        aligner = QueryAligner(sequence, self._filter)
        same = self.reference.find_sequence(sequence)
        own = [] if same is None else [aligner.identical_hit(same)]
        return self._search(aligner, {}, [hit.entry for hit in own], 100, own)

    def search_novel(
        self, identifier: str, sequence: str, ceilings: Sequence[float]
    ) -> list[np.ndarray]:
        """The hits under each ceiling, own entry hidden, for little more than the price of one."""
        aligner = QueryAligner(sequence, self._filter)
        hidden = self.reference.own_entries(identifier, sequence)
        matches: dict[Pass, np.ndarray] = {}
        return [self._search(aligner, matches, hidden, ceiling, []) for ceiling in ceilings]

    def _search(
        self,
        aligner: QueryAligner,
        matches: dict[Pass, np.ndarray],
        hidden: list[int],
        ceiling: float,
        own: list[Hit],
    ) -> np.ndarray:
        for search_pass in PASSES:
            if search_pass not in matches:
                matches[search_pass] = self._filter.matches(
                    aligner.masked, search_pass.min_odds, search_pass.max_loss
                )
            candidates = matches[search_pass]
            for entry in hidden:
                candidates = candidates[candidates[:, ENTRY] != entry]
            hits = own + self._align(aligner, candidates, search_pass.batch, ceiling)
            if any(map(self._is_close, hits)):
                break
        return np.array(hits, HIT_TYPE)

    def _is_close(self, hit: Hit) -> bool:
        close = hit.identity >= CLOSE_IDENTITY and hit.coverage >= CLOSE_COVERAGE
        return close and bool(self.reference.has_component[hit.entry])

    def _align(
        self, aligner: QueryAligner, candidates: np.ndarray, batch: int, ceiling: float
    ) -> list[Hit]:
        """Align the most promising candidates, and look further for as long as they are hidden."""
        has_component = self.reference.has_component
        likeness = 100 * (candidates[:, MATCHES] + 8) / (candidates[:, LENGTH] + 40)
        # Gapless stretches overstate identity; those far above the ceiling are not worth aligning.
        waiting = likeness <= ceiling + 18
        hits: list[Hit] = []
        room = {True: ANNOTATED_HITS, False: UNANNOTATED_HITS}
        for _ in range(MAX_BATCHES):
            rows = np.flatnonzero(waiting)
            annotated = has_component[candidates[rows, ENTRY]]
            rows = rows[annotated | (np.arange(len(rows)) < batch // 2)][:batch]
            waiting[: rows.max(initial=-1) + 1] = False
            scores = aligner.score(candidates[rows])
            hidden = []
            for order in np.argsort(np.negative(scores), kind="stable"):
                entry = int(candidates[rows[order], ENTRY])
                if not room[True] or aligner.evalue(scores[order]) > MAX_EVALUE:
                    break
                if not room[usable := bool(has_component[entry])]:
                    continue
                hit = aligner.hit(entry)
                if hit.identity > ceiling:
                    hidden.append(rows[order])
                elif hit.evalue <= MAX_EVALUE:
                    hits.append(hit)
                    room[usable] -= 1
            if not room[True] or len(hidden) < batch // 8:
                break
            if len(hidden) > batch // 2:  # a large family: skip to its less similar members
                waiting &= likeness < np.median(likeness[hidden])
        return sorted(hits, key=lambda hit: (-hit.score, hit.entry))
