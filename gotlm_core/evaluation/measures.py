"""The papers' measures, and the usual multi-label ones.

`truth` and `calls` are boolean arrays of shape (proteins, locations).
"""

import numpy as np

NO_CALL = -1
BOOTSTRAP_ROUNDS = 500


def ratio(numerator: np.ndarray, denominator: np.ndarray) -> np.ndarray:
    """The quotient, or 0 where there is nothing to divide by."""
    return np.divide(numerator, np.where(denominator == 0, np.inf, denominator))


def top_location(probabilities: np.ndarray) -> np.ndarray:
    """The most probable location of each row, or NO_CALL for a row of NaN."""
    silent = np.isnan(probabilities).all(axis=1)
    return np.where(silent, NO_CALL, np.nan_to_num(probabilities, nan=-1).argmax(axis=1))


def locative_confusion(
    truth: np.ndarray, top: np.ndarray, stands_for: np.ndarray | None = None
) -> np.ndarray:
    """MLMK-TLM's confusion matrix, (locations, locations + 1); the last column is "no call".

    A protein counts once per true location (or per location it `stands_for`), and is right each
    time if its top prediction is any of its true locations.
    """
    protein, location = np.nonzero(truth if stands_for is None else stands_for)
    called = top[protein]
    right = (called != NO_CALL) & truth[protein, called]
    matrix = np.zeros((truth.shape[1], truth.shape[1] + 1), int)
    np.add.at(matrix, (location, np.where(right, location, called)), 1)
    return matrix


def _pqrs(matrix: np.ndarray) -> np.ndarray:
    """True positives, true negatives, false positives and false negatives: GO-TLM's equation 3."""
    p = matrix.diagonal()
    r, s = matrix.sum(axis=0)[: len(p)] - p, matrix.sum(axis=1) - p
    return np.array([p, matrix.sum() - p - r - s, r, s], float)


def _mcc(p: np.ndarray, q: np.ndarray, r: np.ndarray, s: np.ndarray) -> np.ndarray:
    return ratio(p * q - r * s, np.sqrt((p + r) * (p + s) * (q + r) * (q + s)))


def accuracy_and_mcc(matrix: np.ndarray) -> tuple[float, float]:
    """Overall SE and MCC: GO-TLM's equation 4."""
    return float(ratio(matrix.trace(), matrix.sum())), float(_mcc(*_pqrs(matrix).sum(axis=1)))


def location_measures(matrix: np.ndarray) -> dict[str, np.ndarray]:
    """SP (which in the papers is precision), SE and MCC of each location."""
    p, q, r, s = _pqrs(matrix)
    return {"sp": ratio(p, p + r), "se": ratio(p, p + s), "mcc": _mcc(p, q, r, s)}


def f1(right: np.ndarray, true: np.ndarray, called: np.ndarray) -> np.ndarray:
    return ratio(2 * right, true + called)


def call_measures(truth: np.ndarray, calls: np.ndarray) -> dict[str, np.ndarray]:
    """Precision, recall and F1 of each location's calls."""
    right, true, called = (truth & calls).sum(axis=0), truth.sum(axis=0), calls.sum(axis=0)
    return {
        "precision": ratio(right, called),
        "recall": ratio(right, true),
        "f1": f1(right, true, called),
    }


def _weighted_set_measures(
    truth: np.ndarray, calls: np.ndarray, weights: np.ndarray
) -> dict[str, np.ndarray]:
    both, either = truth & calls, (truth | calls).sum(axis=1)
    right, true, called = weights @ both, weights @ truth, weights @ calls
    total = weights.sum(axis=-1)
    occurs = true > 0
    return {
        "exact_match": ratio(weights @ (truth == calls).all(axis=1), total),
        "jaccard": ratio(weights @ (ratio(both.sum(axis=1), either) + (either == 0)), total),
        "micro_f1": f1(right.sum(axis=-1), true.sum(axis=-1), called.sum(axis=-1)),
        "macro_f1": ratio(f1(right, true, called).sum(axis=-1), occurs.sum(axis=-1)),
    }


def set_measures(truth: np.ndarray, calls: np.ndarray) -> dict[str, float]:
    """Exact match, Jaccard, micro-F1, and macro-F1 over the locations that occur."""
    measures = _weighted_set_measures(truth, calls, np.ones(len(truth)))
    return {name: float(value) for name, value in measures.items()}


def resampling_weights(size: int) -> np.ndarray:
    """(rounds, size): how often each protein is drawn in each bootstrap round."""
    rng = np.random.default_rng(0)
    return rng.multinomial(size, np.full(size, 1 / size), BOOTSTRAP_ROUNDS).astype(np.float32)


def interval(samples: np.ndarray) -> list[float]:
    return np.percentile(samples, [2.5, 97.5]).tolist()


def set_intervals(truth: np.ndarray, calls: np.ndarray) -> dict[str, list[float]]:
    """95% bootstrap intervals of `set_measures`."""
    samples = _weighted_set_measures(truth, calls, resampling_weights(len(truth)))
    return {name: interval(values) for name, values in samples.items()}


def hit_rates(truth: np.ndarray, calls: np.ndarray) -> dict[str, np.ndarray]:
    """MLMK-TLM's equation 12: LHR and NT-LHR, each indexed by the number of hits, and PLMR."""
    size, total = truth.shape[1] + 1, max(len(truth), 1)
    return {
        "lhr": np.bincount((truth & calls).sum(axis=1), minlength=size) / total,
        "nt_lhr": np.bincount((calls & ~truth).sum(axis=1), minlength=size) / total,
        "plmr": (truth == calls).all(axis=1).sum() / total,
    }


def calibration_error(truth: np.ndarray, probabilities: np.ndarray, bins: int = 10) -> float:
    """Expected calibration error over every protein and location, in bins of equal width."""
    scored = ~np.isnan(probabilities)
    chance, happened = probabilities[scored], truth[scored]
    gaps = np.bincount(np.minimum(chance * bins, bins - 1).astype(int), happened - chance)
    return float(ratio(np.abs(gaps).sum(), scored.sum()))
