"""Which proteins of a set are close homologs of each other, and so must share a fold."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from gotlm_core.homology.alignment import QueryAligner
from gotlm_core.homology.index import build_index
from gotlm_core.homology.search import MAX_EVALUE, PASSES
from gotlm_core.homology.seeds import ENTRY, SeedFilter
from gotlm_core.parallel import ordered_map
from gotlm_core.progress import Progress, silent
from gotlm_core.reference.store import SEPARATOR

MIN_IDENTITY, MIN_COVERAGE = 30, 50
CANDIDATES = 16


def homology_groups(
    sequences: Sequence[str], *, threads: int | None = None, progress: Progress = silent
) -> np.ndarray:
    """A group number per sequence: single linkage at 30% identity over half of both proteins."""
    number_of = {sequence: n for n, sequence in enumerate(dict.fromkeys(sequences))}
    residues = np.frombuffer(SEPARATOR.join([b"", *map(str.encode, number_of), b""]), np.uint8)
    starts = np.flatnonzero(residues == SEPARATOR[0]) + 1
    starts.setflags(write=False)
    targets = SeedFilter(residues, starts, build_index(residues, starts))
    sensitive = PASSES[-1]

    def relatives(sequence: str) -> list[int]:
        aligner = QueryAligner(sequence, targets)
        rows = targets.matches(aligner.masked, sensitive.min_odds, sensitive.max_loss)
        rows = rows[rows[:, ENTRY] != number_of[sequence]][:CANDIDATES]
        scored = zip(rows[:, ENTRY].tolist(), aligner.score(rows), strict=True)
        hits = (aligner.hit(entry) for entry, score in scored if aligner.evalue(score) < MAX_EVALUE)
        return [
            hit.entry
            for hit in hits
            if hit.evalue < MAX_EVALUE
            and hit.identity >= MIN_IDENTITY
            and min(hit.coverage, hit.target_coverage) >= MIN_COVERAGE
        ]

    links = sparse.lil_array((len(number_of), len(number_of)), dtype=bool)
    for number, others in enumerate(ordered_map(relatives, number_of, threads)):
        progress("Grouping related proteins", number + 1, len(number_of))
        links[number, others] = True
    _, groups = connected_components(links, directed=False)
    return groups[[number_of[sequence] for sequence in sequences]]
