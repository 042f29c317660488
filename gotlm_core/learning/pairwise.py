"""One-against-one SVMs as plain arrays, and LIBSVM's way from their outputs to probabilities."""

import numpy as np
from scipy.special import expit


def class_pairs(classes: int) -> tuple[np.ndarray, ...]:
    return np.triu_indices(classes, 1)


def fit_pairs(
    kernel: np.ndarray, labels: np.ndarray, classes: int, C: float
) -> tuple[np.ndarray, np.ndarray]:
    """Coefficients (rows, pairs) and intercepts; a positive decision favours a pair's first."""
    from sklearn.svm import SVC  # slow to import, and not needed to predict

    first, second = class_pairs(classes)
    present = np.isin(np.arange(classes), labels)
    coefficients = np.zeros((len(labels), len(first)), np.float32)
    intercepts = present[first].astype(np.float32) - present[second]
    if present.sum() < 2:
        return coefficients, intercepts
    svm = SVC(kernel="precomputed", C=C).fit(kernel, labels)
    sign = -1 if present.sum() == 2 else 1  # scikit-learn flips a two-class problem
    fitted = np.flatnonzero(present[first] & present[second])
    intercepts[fitted] = sign * svm.intercept_
    # A support vector has a coefficient against each other class, in order.
    count = present.sum()
    pair_of = np.zeros((count, count), int)
    pair_of[class_pairs(count)] = fitted
    against = (pair_of + pair_of.T)[~np.eye(count, dtype=bool)].reshape(count, -1)
    pairs = np.repeat(against, svm.n_support_, axis=0)
    coefficients[svm.support_[:, None], pairs] = sign * svm.dual_coef_.T
    return coefficients, intercepts


def vote(decisions: np.ndarray, classes: int) -> np.ndarray:
    first, second = class_pairs(classes)
    identity = np.eye(classes)
    return ((decisions > 0) @ identity[first] + (decisions <= 0) @ identity[second]).argmax(axis=1)


def fit_sigmoids(decisions: np.ndarray, labels: np.ndarray, classes: int) -> np.ndarray:
    """(2, pairs): Platt's slope and offset, from held-out decisions and his softened targets."""
    from sklearn.linear_model import LogisticRegression

    sigmoids = np.zeros((2, decisions.shape[1]))
    for pair, (first, second) in enumerate(zip(*class_pairs(classes), strict=True)):
        members = (labels == first) | (labels == second)
        if not members.any():
            continue
        wins, values = labels[members] == first, decisions[members, pair]
        target = np.where(wins, (wins.sum() + 1) / (wins.sum() + 2), 1 / ((~wins).sum() + 2))
        fit = LogisticRegression(C=1e4).fit(
            np.tile(values, 2)[:, None].astype(float),
            np.repeat([1, 0], len(values)),
            sample_weight=np.concatenate([target, 1 - target]),
        )
        sigmoids[:, pair] = fit.coef_.item(), fit.intercept_.item()
    return sigmoids


def couple(decisions: np.ndarray, sigmoids: np.ndarray, classes: int) -> np.ndarray:
    """Probabilities that sum to one: the second method of Wu, Lin and Weng (2004)."""
    first, second = class_pairs(classes)
    wins = np.zeros((len(decisions), classes, classes))
    wins[:, first, second] = expit(decisions * sigmoids[0] + sigmoids[1]).clip(1e-7, 1 - 1e-7)
    wins[:, second, first] = 1 - wins[:, first, second]
    system = np.ones((len(decisions), classes + 1, classes + 1))
    system[:, :-1, :-1] = -wins * wins.transpose(0, 2, 1)
    system[:, np.arange(classes), np.arange(classes)] = (wins**2).sum(axis=1)
    system[:, -1, -1] = 0
    return np.linalg.solve(system, np.eye(classes + 1)[-1])[:, :-1].clip(0, 1)
