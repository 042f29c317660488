"""Smith-Waterman alignment of one query with candidate entries."""

from typing import NamedTuple

import numpy as np
import pyopal

from gotlm_core.homology import scoring, traceback
from gotlm_core.homology.scoring import as_bytes
from gotlm_core.homology.seeds import ENTRY, QUERY_PLACE, TARGET_PLACE, SeedFilter

# A full matrix grows with the square of the length; longer queries extend their best seed instead.
MAX_MATRIX_LENGTH = 2500
SEED_DROP = 60
_ALIGNER = pyopal.Aligner(scoring.MATRIX, gap_open=scoring.GAP_OPEN, gap_extend=scoring.GAP_EXTEND)


class Hit(NamedTuple):
    """Places count from 0, and ends are exclusive. Identity and coverage are percentages."""

    entry: int
    score: int
    bits: float
    evalue: float
    identity: float
    coverage: float
    target_coverage: float
    query_start: int
    query_end: int
    target_start: int
    target_end: int


HIT_TYPE = np.dtype([(n, "i4" if t is int else "f8") for n, t in Hit.__annotations__.items()])


class Ending(NamedTuple):
    score: int
    query_end: int
    target_end: int


class QueryAligner:
    """Aligns one query, and remembers the work so that further passes and ceilings reuse it."""

    def __init__(self, sequence: str, targets: SeedFilter) -> None:
        self.sequence = sequence
        self.targets = targets
        self.residues = as_bytes(sequence)
        self.masked = scoring.mask_low_complexity(self.residues)
        self._space = scoring.search_space(len(sequence), len(targets.residues))
        self._endings: dict[int, Ending] = {}
        self._hits: dict[int, Hit] = {}

    def evalue(self, score: float) -> float:
        return self._space * 2.0 ** -scoring.bit_score(score)

    def _target(self, entry: int) -> np.ndarray:
        starts = self.targets.starts
        return self.targets.residues[starts[entry] : starts[entry + 1] - 1]

    def score(self, candidates: np.ndarray) -> list[int]:
        """The optimal score of each row of the seed filter's matches."""
        seeds = candidates[:, [ENTRY, QUERY_PLACE, TARGET_PLACE]].tolist()
        fresh = [seed for seed in seeds if seed[0] not in self._endings]
        if len(self.sequence) > MAX_MATRIX_LENGTH:
            for entry, place, at in fresh:
                self._endings[entry] = self._extend_seed(entry, place, at)
        elif fresh:
            self._fill_matrices(fresh)
        return [self._endings[entry].score for entry, _, _ in seeds]

    def _fill_matrices(self, seeds: list[list[int]]) -> None:
        length = len(self.sequence)
        # Longest first, so that the SIMD lanes finish together.
        seeds = sorted(seeds, key=lambda seed: -len(self._target(seed[0])))
        margin = 150 + length // 2  # of a long target, only what the query can reach is aligned
        firsts = [max(at - place - margin, 0) for _, place, at in seeds]
        windows = [
            self._target(entry)[first : at - place + length + margin].tobytes()
            for first, (entry, place, at) in zip(firsts, seeds, strict=True)
        ]
        database = pyopal.Database(windows, alphabet=_ALIGNER.alphabet)
        # "buckets" is a little faster, but in pyopal 0.7.3 it leaks memory at every overflow.
        for result in _ALIGNER.align(self.sequence, database, mode="end", overflow="simple"):
            row = result.target_index
            ends = result.query_end + 1, firsts[row] + result.target_end + 1
            self._endings[seeds[row][0]] = Ending(result.score, *ends)

    def _extend_seed(self, entry: int, place: int, at: int) -> Ending:
        query, target = self.residues, self._target(entry)
        score = 0
        for step in (-1, 1):
            sides = (s[p:] if step == 1 else s[:p][::-1] for s, p in ((query, place), (target, at)))
            own, other = map(np.array, sides)
            gain, columns = traceback.extend(own, other, SEED_DROP, traceback.NO_GOAL)
            score += gain
        query_end = place + int((columns != traceback.TARGET_ONLY).sum())
        return Ending(score, query_end, at + int((columns != traceback.QUERY_ONLY).sum()))

    def hit(self, entry: int) -> Hit:
        """The full account of an entry that has been scored."""
        if entry not in self._hits:
            score, query_end, target_end = self._endings[entry]
            query, target = self.residues, self._target(entry)
            _, columns = traceback.trace(query, target, query_end, target_end, score)
            query_start, target_start, identical, unbiased = traceback.summarize(
                query, self.masked, target, query_end, target_end, columns
            )
            self._hits[entry] = Hit(
                entry,
                score,
                scoring.bit_score(unbiased),
                self.evalue(unbiased),
                100 * identical / max(len(columns), 1),
                100 * (query_end - query_start) / len(query),
                100 * (target_end - target_start) / len(target),
                query_start,
                query_end,
                target_start,
                target_end,
            )
        return self._hits[entry]

    def identical_hit(self, entry: int) -> Hit:
        """The hit on the query's own sequence, which counts however plain that sequence is."""
        codes, length = self.residues & 31, len(self.residues)
        score = int(scoring.SCORES[codes, codes].sum(dtype=int))
        self._endings[entry] = Ending(score, length, length)
        whole = {"query_start": 0, "target_start": 0, "coverage": 100.0, "target_coverage": 100.0}
        return self.hit(entry)._replace(identity=100.0, **whole)  # type: ignore[arg-type]


def aligned_rows(query: str, target: str, hit: Hit) -> tuple[str, str]:
    """The aligned parts of both sequences, with `-` for gaps."""
    ends = int(hit.query_end), int(hit.target_end)
    _, columns = traceback.trace(as_bytes(query), as_bytes(target), *ends, int(hit.score))

    def row(sequence: str, end: int, gap: int) -> str:
        residues = iter(sequence[end - int((columns != gap).sum()) : end])
        return "".join("-" if kind == gap else next(residues) for kind in columns)

    return row(query, ends[0], traceback.TARGET_ONLY), row(target, ends[1], traceback.QUERY_ONLY)


def format_alignment(query: str, target: str, hit: Hit, width: int = 60) -> str:
    """The alignment as BLAST prints it."""
    top, bottom = aligned_rows(query, target, hit)
    middle = "".join(
        a if a == b else "+" if "-" not in (a, b) and scoring.MATRIX[a, b] > 0 else " "
        for a, b in zip(top, bottom, strict=True)
    )

    def line(name: str, row: str, end: int, first: int) -> str:
        start = end - len(row[first:].replace("-", ""))
        part = row[first : first + width]
        return f"{name:<8}{start + 1:>6} {part} {start + len(part.replace('-', ''))}"

    return "\n\n".join(
        f"{line('Query', top, hit.query_end, first)}\n{'':15}{middle[first : first + width]}\n"
        f"{line('Homolog', bottom, hit.target_end, first)}"
        for first in range(0, len(top), width)
    )
