"""How close a protein's best homolog is, which decides how far each kind of evidence is trusted.

Everything here changes gradually with the alignment, so that a mutant stays near its wild type.
"""

import numpy as np

from gotlm_core.features.transfer import annotated
from gotlm_core.homology.search import CLOSE_COVERAGE, CLOSE_IDENTITY
from gotlm_core.reference.store import Reference

KNOWN, CLOSE, DISTANT, SEQUENCE_ONLY = GRADES = (
    "known",
    "close homolog",
    "distant homolog",
    "sequence only",
)
KNOTS = (0, 12, 30, 55, 100)
"""Likenesses (identity × coverage, in percent) at which the kernels have weights of their own."""
LOST_START = len(KNOTS)
"""The place of `lost_start` among the gates."""
N_TERMINUS, C_TERMINUS = 30, 10


def best_hit(hits: np.ndarray, reference: Reference) -> np.void | None:
    usable = annotated(hits, reference)
    return usable[0] if len(usable) else None


def grade(hits: np.ndarray, reference: Reference) -> str:
    """The reliability grade of a protein that is not itself known."""
    usable = annotated(hits, reference)
    if ((usable["identity"] >= CLOSE_IDENTITY) & (usable["coverage"] >= CLOSE_COVERAGE)).any():
        return CLOSE
    return DISTANT if len(usable) else SEQUENCE_ONLY


def _ramp(value: float, zero: float, one: float) -> float:
    return min(max((value - zero) / (one - zero), 0.0), 1.0)


def lost_start(hit: np.void) -> float:
    """From 0 to 1: how plainly the protein is its homolog without the first residues."""
    missing = _ramp(hit["target_start"] - hit["query_start"], 8, 18)
    return missing * _ramp(hit["query_start"], 20, 6) * _ramp(hit["identity"], 35, 65)


def gates(hits: np.ndarray, reference: Reference) -> np.ndarray:
    """A share for each of KNOTS, summing to one; then `lost_start`."""
    usable = annotated(hits, reference)
    likeness = (usable["identity"] * usable["coverage"]).max(initial=0) / 100
    shares = [np.interp(likeness, KNOTS, peak) for peak in np.eye(len(KNOTS))]
    return np.array([*shares, lost_start(usable[0]) if len(usable) else 0])


def language_share(sequence: str, hits: np.ndarray, reference: Reference) -> float:
    """How far the language model is needed: 0 if a near-identical homolog has the same ends."""
    hit = best_hit(hits, reference)
    if hit is None:
        return 1.0
    homolog = reference.sequence(hit["entry"])
    if sequence[-4:] != homolog[-4:]:  # one residue makes or breaks KDEL and SKL
        return 1.0
    ends = (each[:N_TERMINUS] + each[-C_TERMINUS:] for each in (sequence, homolog))
    changes = sum(own != other for own, other in zip(*ends, strict=False))
    likeness = hit["identity"] * min(hit["coverage"], hit["target_coverage"]) / 100
    return max(_ramp(changes, 0, 3), _ramp(likeness, 90, 80))
