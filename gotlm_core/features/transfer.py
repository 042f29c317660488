"""GO terms carried over from homologs, as sparse rows with a column for every term."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from gotlm_core.homology.alignment import HIT_TYPE
from gotlm_core.reference.proteins import evidence_kind
from gotlm_core.reference.store import Reference

SHARPNESS, RANK_DECAY = 3, 0.7
STRENGTHS = {"not recorded": 0.33, "experimental": 0.25, "high-throughput": 0.1, "inferred": 0.1}
"""What one statement of a term counts for. Those without a code are Swiss-Prot's own."""


def annotated(hits: np.ndarray, reference: Reference) -> np.ndarray:
    """The hits that have a cellular-component term, and so can speak for a location."""
    return hits[reference.has_component[hits["entry"]]]


def homolog_weights(hits: np.ndarray) -> np.ndarray:
    """Each hit's share of the vote: near the best in score, and alike over its whole length."""
    quality = (hits["bits"] / hits["bits"].max(initial=1)) ** SHARPNESS
    quality *= np.sqrt(hits["coverage"] * hits["target_coverage"])
    quality /= np.arange(1, len(hits) + 1) ** RANK_DECAY  # a crowd of orthologs is not many votes
    return quality / (quality.sum() or 1)


def _by_entry(
    hits: Sequence[np.ndarray], weights: Sequence[np.ndarray]
) -> tuple[sparse.csr_array, np.ndarray]:
    """(proteins, distinct entries) of weights, and those entries."""
    every = np.concatenate([np.empty(0, HIT_TYPE), *hits])["entry"]
    entries, columns = np.unique(every, return_inverse=True)
    starts = np.cumsum([0, *map(len, hits)])
    cells = (np.concatenate([[], *weights]), columns, starts)
    return sparse.csr_array(cells, (len(hits), len(entries))), entries


def homolog_union(hits: Sequence[np.ndarray], reference: Reference, count: int) -> sparse.csr_array:
    """The papers' transfer: every term of each protein's `count` best homologs."""
    best = [annotated(each, reference)[:count] for each in hits]
    members, entries = _by_entry(best, [np.ones(len(each)) for each in best])
    return (members @ reference.term_matrix(entries, even=True)).astype(bool)


def _shares(
    hits: Sequence[np.ndarray], reference: Reference
) -> tuple[sparse.csr_array, np.ndarray]:
    usable = [annotated(each, reference) for each in hits]
    return _by_entry(usable, list(map(homolog_weights, usable)))


def direct_support(hits: Sequence[np.ndarray], reference: Reference) -> sparse.csr_array:
    """The weighted share of each protein's homologs that have a term."""
    shares, entries = _shares(hits, reference)
    return shares @ reference.term_matrix(entries)


def weighted_transfer(hits: Sequence[np.ndarray], reference: Reference) -> sparse.csr_array:
    """The default transfer: the homologs' weighted support, 0 to 1, for terms and ancestors."""
    shares, entries = _shares(hits, reference)
    rows, place = reference.annotation_rows(entries)
    table = reference.annotations.take(rows)
    codes = table["evidence"].combine_chunks()
    strength = np.array([STRENGTHS[evidence_kind(code)] for code in codes.dictionary.to_pylist()])
    stated = strength[codes.indices.to_numpy()] * table["records"].to_numpy()
    shape = (len(entries), len(reference.ontology))
    direct = sparse.csr_array((stated, (place, table["term"].to_numpy())), shape)
    # Each further statement of a term, or of one below it, adds less.
    return shares @ -(-direct @ reference.ontology.lineage).expm1()
