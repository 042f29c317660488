"""From each kernel's scores to calibrated log-odds, with weights that follow the evidence.

A location's log-odds are a baseline plus one part per kernel. A kernel's part is its score for
that location and for the strongest rival, each times a weight that the gates mix, plus a little
of its scores for the other locations. `scores` has shape (proteins, kernels, locations), and
`gates` (proteins, gates).
"""

from typing import NamedTuple

import numpy as np
from scipy.special import expit, log_expit

MAX_CROSSED_LOCATIONS = 30
POOLED_SAMPLE = 200_000
# Precisions of the Gaussian priors. A location departs from the weights that all share only as
# far as its own examples justify, so a small set stays steady.
SHARED, BY_GATE, BY_LOCATION, CROSSED = 0.02, 0.3, 0.5, 1.0


class Combiner(NamedTuple):
    gated: np.ndarray
    """(folds + 1, locations, gates, 1 + 2 × kernels)"""
    crossed: np.ndarray
    """(folds + 1, locations, kernels, locations or none)"""

    def parts(self, scores: np.ndarray, gates: np.ndarray, fold: int) -> np.ndarray:
        """(proteins, kernels + 1, locations), the baseline last."""
        weights = np.einsum("ng,lgt->ntl", gates, self.gated[fold])
        terms, kernels = weights * _terms(scores), scores.shape[1]
        crossed = np.einsum("nkj,lkj->nkl", _crossed(scores), self.crossed[fold])
        own, rival = terms[:, 1 : 1 + kernels], terms[:, 1 + kernels :]
        return np.concatenate([own + rival + crossed, terms[:, :1]], axis=1)

    def slopes(self, gates: np.ndarray, fold: int, location: int) -> np.ndarray:
        """(kernels,): one protein's weight on each kernel's score for the location."""
        crossed = self.crossed[fold, location]
        direct = (gates @ self.gated[fold, location])[1 : 1 + len(crossed)]
        return direct + (crossed[:, location] if crossed.size else 0)


def _crossed(scores: np.ndarray) -> np.ndarray:
    return scores if scores.shape[2] <= MAX_CROSSED_LOCATIONS else scores[:, :, :0]


def _terms(scores: np.ndarray) -> np.ndarray:
    """(proteins, 1 + 2 × kernels, locations): one, the scores, and their strongest rivals."""
    ranked = np.sort(scores, axis=2)
    best, second = ranked[:, :, -1:], ranked[:, :, -2:-1]
    ones = np.ones((len(scores), 1, scores.shape[2]))
    return np.concatenate([ones, scores, np.where(scores == best, second, best)], axis=1)


class _Logistic:
    """Logistic regression about a prior mean, with an offset: scikit-learn's has neither."""

    def __init__(self, design: np.ndarray, truth: np.ndarray, offset: np.ndarray | float) -> None:
        self.design, self.truth, self.offset = design.astype(np.float32), truth, offset
        self.curvature = np.empty(0)

    def fit(
        self, prior: np.ndarray, precision: np.ndarray, start: np.ndarray, used: np.ndarray
    ) -> np.ndarray:
        """Newton's method on the rows `used`. Curvature is renewed only when progress slows."""

        def assess(weights: np.ndarray) -> tuple[float, np.ndarray]:
            odds = (self.design @ weights.astype(np.float32)).astype(float) + self.offset
            fit = used @ log_expit(np.where(self.truth, odds, -odds))
            return (weights - prior) @ precision @ (weights - prior) / 2 - fit, expit(odds)

        weights, (loss, chance), gain, stale = start, assess(start), np.inf, not self.curvature.size
        for _ in range(50):
            if stale:
                scaled = self.design * np.sqrt(used * chance * (1 - chance), dtype="f4")[:, None]
                self.curvature = scaled.T @ scaled
            pull = (used * (chance - self.truth)).astype(np.float32) @ self.design
            step = np.linalg.solve(self.curvature + precision, pull + precision @ (weights - prior))
            while (trial := assess(weights - step))[0] > loss + 1e-3:
                step /= 2
            gain, stale = loss - trial[0], loss - trial[0] > min(gain / 4, 100)
            weights, (loss, chance) = weights - step, trial
            if gain < 0.01:
                break
        return weights


def _gated_design(gates: np.ndarray, terms: np.ndarray) -> np.ndarray:
    return (gates[:, :, None].astype("f4") * terms[:, None, :].astype("f4")).reshape(len(gates), -1)


def _precision(gates: int, terms: int, together: float, apart: float) -> np.ndarray:
    """The knots' weights are tied to each other; the last gate's are a change on top of theirs."""
    covariance = np.eye(gates) / apart
    covariance[:-1, :-1] += 1 / together
    covariance[-1, -1] = 1 / together
    return np.kron(np.linalg.inv(covariance), np.eye(terms))


def fit_combiner(
    scores: np.ndarray, gates: np.ndarray, truth: np.ndarray, folds: np.ndarray, count: int
) -> Combiner:
    """From out-of-fold scores: a combiner without each of the `count` folds, then one with all."""
    from scipy.linalg import block_diag

    terms, crossed = _terms(scores), _crossed(scores)
    size, locations = truth.shape
    shape = (gates.shape[1], terms.shape[1])
    prevalence = (truth.sum(axis=0) + 0.5) / (size + 1)
    base = np.log(prevalence / (1 - prevalence))
    everyone = [*(folds != fold for fold in range(count)), np.ones(size, bool)]

    cells = np.random.default_rng(0).permutation(truth.size)[:POOLED_SAMPLE]
    row, column = np.divmod(cells, locations)
    design = _gated_design(gates[row], terms[row, :, column])
    pooled, zero = _Logistic(design, truth[row, column], base[column]), np.zeros(np.prod(shape))
    shared = [zero]
    for used in everyone[::-1]:
        shared.insert(
            0, pooled.fit(zero, _precision(*shape, SHARED, BY_GATE), shared[0], used[row])
        )

    flat = crossed.reshape(size, -1)
    precision = block_diag(
        _precision(*shape, BY_LOCATION / 4, BY_LOCATION), CROSSED * np.eye(flat.shape[1])
    )
    fitted = np.empty((count + 1, locations, len(precision)))
    for location in range(locations):
        design = np.hstack([_gated_design(gates, terms[:, :, location]), flat], dtype="f4")
        problem = _Logistic(design, truth[:, location], base[location])
        for fold in range(count, -1, -1):
            prior = np.concatenate([shared[fold], np.zeros(flat.shape[1])])
            start = prior if fold == count else fitted[count, location]
            fitted[fold, location] = problem.fit(prior, precision, start, everyone[fold])
    gated = fitted[:, :, : len(zero)].reshape(count + 1, locations, *shape)
    gated[:, :, :-1, 0] += base[:, None]
    return Combiner(
        gated, fitted[:, :, len(zero) :].reshape(count + 1, locations, *crossed.shape[1:])
    )
