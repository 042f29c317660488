"""From probabilities to calls: one threshold, and a fixed factor for each location."""

import numpy as np

from gotlm_core.evaluation.measures import NO_CALL, f1, top_location

CUTS = np.round(np.arange(0.04, 0.705, 0.01), 2)
SMOOTHING = 4


def call_locations(probabilities: np.ndarray, cuts: np.ndarray | float) -> np.ndarray:
    """The locations at or above their cut, or else the most probable. A row of NaN gets none."""
    calls = (probabilities >= cuts) & (probabilities > 0)
    top = top_location(probabilities)
    unmet = np.flatnonzero(~calls.any(axis=1) & (top != NO_CALL))
    calls[unmet, top[unmet]] = True
    return calls


def _objective(right: np.ndarray, true: np.ndarray, called: np.ndarray) -> np.ndarray:
    micro = f1(right.sum(axis=-1), true.sum(), called.sum(axis=-1))
    return (micro + f1(right, true, called).mean(axis=-1)) / 2


def choose_cuts(
    truth: np.ndarray, probabilities: np.ndarray, *, per_location: bool
) -> tuple[float, np.ndarray]:
    """The threshold and factors with the best mean of micro- and macro-F1. The top factor is 1."""
    true = truth.sum(axis=0)

    def counts(cuts: np.ndarray | float) -> tuple[np.ndarray, np.ndarray]:
        calls = call_locations(probabilities, cuts)
        return (calls & truth).sum(axis=0), calls.sum(axis=0)

    right, called = map(np.array, zip(*map(counts, CUTS), strict=True))
    chosen = np.full(truth.shape[1], _objective(right, true, called).argmax())
    places = np.arange(truth.shape[1])
    for location in np.tile(places, 2) if per_location else ():
        trials = np.tile(chosen, (len(CUTS), 1))
        trials[:, location] = np.arange(len(CUTS))
        scores = _objective(right[trials, places], true, called[trials, places])
        # A rare location's curve is jagged, and its highest spike is luck.
        padded = np.pad(scores, SMOOTHING, mode="edge")
        chosen[location] = np.convolve(padded, np.ones(2 * SMOOTHING + 1), "valid").argmax()
    threshold = float(CUTS[chosen].max())
    return threshold, np.round(CUTS[chosen] / threshold, 2)
