"""BLOSUM62 scores, and the statistics that tell a homolog from a chance or biased match."""

import math

import numpy as np
from numba import njit
from scoring_matrices import ScoringMatrix

LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
AMINO_ACIDS = "ARNDCQEGHILKMFPSTWYV"
CODES = 32  # a residue's code is its ASCII byte & 31; 0 separates sequences
UNKNOWN = ord("X")
GAP_OPEN, GAP_EXTEND = 12, 1  # BLAST's 11 + 1 for a gap's first residue
# Karlin-Altschul parameters of BLOSUM62 with those gap costs, and without gaps.
LAMBDA, K, ENTROPY, UNGAPPED_LAMBDA = 0.267, 0.041, 0.14, 0.3176


def _score_table() -> np.ndarray:
    blosum = ScoringMatrix.from_name("BLOSUM62")
    scored_as = LETTERS.translate(str.maketrans("JOU", "LKC"))
    table = np.full((CODES, CODES), -100, np.int8)
    table[1:27, 1:27] = [[blosum[a, b] for b in scored_as] for a in scored_as]
    return table


SCORES = _score_table()
MATRIX = ScoringMatrix(SCORES[1:27, 1:27].tolist(), alphabet=LETTERS)


def as_bytes(sequence: str) -> np.ndarray:
    return np.frombuffer(sequence.encode(), np.uint8)


@njit(cache=True, nogil=True)
def mask_low_complexity(sequence: np.ndarray, window: int = 12, bits: float = 1.8) -> np.ndarray:
    """A copy with X over every window whose entropy is under `bits`, as in SEG's first step."""
    masked = sequence.copy()
    counts = np.zeros(CODES, np.int64)
    information = np.zeros(window + 2)
    for count in range(1, window + 2):
        information[count] = -count / window * math.log2(count / window)
    for end in range(len(sequence)):
        counts[sequence[end] & 31] += 1
        if end >= window:
            counts[sequence[end - window] & 31] -= 1
        if end >= window - 1:
            entropy = 0.0
            for seen in counts:
                entropy += information[seen]
            if entropy < bits:
                masked[end - window + 1 : end + 1] = UNKNOWN
    return masked


@njit(cache=True, nogil=True)
def composition_factor(query: np.ndarray, target: np.ndarray) -> float:
    """What a score between stretches of these compositions is worth, from 0 to 1.

    The ratio of the pair's own ungapped lambda to the usual one (Schäffer et al. 2001).
    """
    in_query, in_target = np.zeros(CODES), np.zeros(CODES)
    for residue in query:
        in_query[residue & 31] += 1
    for residue in target:
        in_target[residue & 31] += 1
    in_query[UNKNOWN & 31] = in_target[UNKNOWN & 31] = 0
    chance = np.zeros(16)  # of each score from -4 to 11
    for a in range(1, 27):
        for b in range(1, 27):
            chance[SCORES[a, b] + 4] += in_query[a] * in_target[b]
    low, high, total = 0.0, UNGAPPED_LAMBDA, chance.sum()
    for _ in range(10):
        middle = (low + high) / 2
        step, power, expectation = math.exp(middle), math.exp(-4 * middle), 0.0
        for weight in chance:
            expectation += weight * power
            power *= step
        if expectation < total:
            low = middle
        else:
            high = middle
    return high / UNGAPPED_LAMBDA


def bit_score(score: float) -> float:
    return (LAMBDA * score - math.log(K)) / math.log(2)


def search_space(query_length: int, residues: int) -> float:
    """Cells in which a chance alignment could start: E-value = space × 2^-bits."""
    edge = math.log(K * query_length * residues) / ENTROPY
    return max(query_length - edge, query_length / 2) * residues
