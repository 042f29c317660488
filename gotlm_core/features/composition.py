"""Amino-acid and dipeptide composition, at unit length: as frequencies they barely differ."""

import numpy as np

from gotlm_core.homology.scoring import AMINO_ACIDS, CODES, as_bytes

_STANDARD = as_bytes(AMINO_ACIDS) & 31


def _unit(counts: np.ndarray) -> np.ndarray:
    return counts.ravel() / (np.linalg.norm(counts) or 1)


def amino_acid_vector(sequence: str) -> np.ndarray:
    return _unit(np.bincount(as_bytes(sequence) & 31, minlength=CODES)[_STANDARD])


def dipeptide_vector(sequence: str) -> np.ndarray:
    codes = (as_bytes(sequence) & 31).astype(int)
    pairs = np.bincount(codes[:-1] * CODES + codes[1:], minlength=CODES**2).reshape(CODES, CODES)
    return _unit(pairs[np.ix_(_STANDARD, _STANDARD)])
