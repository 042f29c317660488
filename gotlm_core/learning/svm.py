"""The papers' learner: an exact SVM on a sum of Gaussian kernels, weighted by SE·MCC."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Self

import numpy as np
from threadpoolctl import ThreadpoolController

from gotlm_core.errors import InputError
from gotlm_core.evaluation.folds import assign_folds
from gotlm_core.evaluation.measures import accuracy_and_mcc, locative_confusion
from gotlm_core.features.evidence import Features
from gotlm_core.learning import pairwise
from gotlm_core.learning.base import ALL_FOLDS, Kernel, MultiKernelClassifier
from gotlm_core.learning.kernels import Matrix, gaussian, squared_distances
from gotlm_core.learning.thresholds import choose_cuts
from gotlm_core.parallel import all_cores, ordered_map
from gotlm_core.progress import Progress, silent

MAX_LOCATIVE_PROTEINS = 12_000
MAX_LOCATIONS = 40
"""There is an SVM for every pair."""
_WORKING_BYTES = 2_500_000_000


def check_size(y: np.ndarray) -> None:
    if y.sum() > MAX_LOCATIVE_PROTEINS or y.shape[1] > MAX_LOCATIONS:
        raise InputError(
            f"The papers' exact SVM takes up to {MAX_LOCATIVE_PROTEINS:,} protein-location pairs "
            f"and {MAX_LOCATIONS} locations; this set has {y.sum():,} and {y.shape[1]}. "
            "Use the default method."
        )


def se_mcc_weights(confusions: Iterable[np.ndarray]) -> np.ndarray:
    """GO-TLM's equation 2, from each kernel's confusion matrix. Negative MCC gets no weight."""
    merits = np.array([se * max(mcc, 0) for se, mcc in map(accuracy_and_mcc, confusions)])
    return merits / merits.sum() if merits.any() else np.full(len(merits), 1 / len(merits))


class InnerFolds:
    """Cross-validation inside a training set, whose rows here are its locative proteins."""

    def __init__(self, X: Features, y: np.ndarray, folds: np.ndarray, threads: int | None) -> None:
        check_size(y)
        self.proteins, self.labels = np.nonzero(y)
        self.X, self.truth, self.folds = X[self.proteins], y[self.proteins], folds[self.proteins]
        self.count, self.classes = folds.max() + 1, y.shape[1]
        fitting_at_once = max(_WORKING_BYTES // (20 * len(self.labels) ** 2), 1)
        # More threads than cores, or the last of three folds would leave one of two cores idle.
        self._threads = min(threads or 2 * all_cores(), fitting_at_once)
        self._blas = ThreadpoolController()
        # Shared through the evidence, so that other cases and ablations on these rows reuse them.
        split = np.concatenate([self.X.rows, self.labels, self.folds]).tobytes()
        self._votes: dict[tuple, np.ndarray] = X.evidence.notebook(split)

    def each(self, work: Callable[[Any], Any], items: Iterable) -> Iterator:
        # The fits have the cores, and the library's idle threads would spin against them.
        with self._blas.limit(limits=1, user_api="blas"):
            yield from ordered_map(work, items, self._threads)

    def fit_fold(
        self,
        fold: int,
        kernels: Sequence[Kernel],
        weights: Sequence[float] | np.ndarray,
        gamma: float,
        costs: Sequence[float],
    ) -> list[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """For each cost: coefficients, intercepts, and decisions on the fold's own rows."""
        held = self.folds == fold
        train, test = self.X[~held], self.X[held]

        def mixed(left: Features, as_query: bool) -> np.ndarray:
            shares: dict[tuple[str, str], float] = {}
            for (_, block, query_block), weight in zip(kernels, weights, strict=True):
                key = (query_block if as_query else block, block)
                shares[key] = shares.get(key, 0) + weight
            total = np.zeros((len(left), len(train)))
            for (own, other), share in shares.items():
                part = gaussian(left.distances(own, train, other), gamma)
                total += np.multiply(part, share, out=part)
            return total

        square, across = mixed(train, False), mixed(test, True)
        fits = (pairwise.fit_pairs(square, self.labels[~held], self.classes, C) for C in costs)
        return [(duals, offsets, across @ duals + offsets) for duals, offsets in fits]

    def pooled(self, per_fold: Iterable[np.ndarray]) -> np.ndarray:
        """The folds' rows, back in their places."""
        return np.concatenate(list(per_fold))[np.argsort(np.argsort(self.folds, kind="stable"))]

    def confusion(self, votes: np.ndarray, without: int = ALL_FOLDS) -> np.ndarray:
        kept = self.folds != without
        stands_for = np.eye(self.classes, dtype=bool)[self.labels[kept]]
        return locative_confusion(self.truth[kept], votes[kept], stands_for)

    def votes(
        self,
        kernels: Sequence[Kernel],
        weights: Sequence[float] | np.ndarray,
        gamma: float,
        costs: Sequence[float],
    ) -> np.ndarray:
        """(rows, costs): the location that each row gets out of fold."""

        def fold_votes(fold: int) -> np.ndarray:
            fits = self.fit_fold(fold, kernels, weights, gamma, costs)
            return np.column_stack([pairwise.vote(fit[-1], self.classes) for fit in fits])

        return self.pooled(self.each(fold_votes, range(self.count)))

    def weights(
        self, kernels: Sequence[Kernel], gamma: float, C: float, without: int = ALL_FOLDS
    ) -> np.ndarray:
        """From each kernel's merit alone, on the rows outside the fold `without`."""
        confusions = []
        for kernel in kernels:
            key = (kernel.block, kernel.query_block, gamma, C)
            if key not in self._votes:
                self._votes[key] = self.votes([kernel], [1], gamma, [C])[:, 0]
            confusions.append(self.confusion(self._votes[key], without))
        return se_mcc_weights(confusions)


class MultiKernelSVM(MultiKernelClassifier):
    """GO-TLM or MLMK-TLM, by the choice of kernels. A protein's probabilities sum to one."""

    def __init__(
        self,
        kernels: list[Kernel],
        *,
        C: float = 8.0,
        gamma: float = 0.125,
        inner_folds: int = 3,
        threads: int | None = None,
    ) -> None:
        self.kernels = kernels
        self.C = C
        self.gamma = gamma
        self.inner_folds = inner_folds
        self.threads = threads

    def fit(
        self,
        X: Features,
        y: np.ndarray,
        folds: np.ndarray | None = None,
        progress: Progress = silent,
    ) -> Self:
        """`folds` gives each protein's inner fold; without it they are drawn at random."""
        folds = assign_folds(y, None, self.inner_folds) if folds is None else folds
        inner = InnerFolds(X, y, folds, self.threads)
        for done, kernel in enumerate(self.kernels):
            progress("Weighing the kernels", done, len(self.kernels))
            inner.weights([kernel], self.gamma, self.C)
        models = [*range(inner.count), ALL_FOLDS]
        self.fold_weights_ = np.array(
            [inner.weights(self.kernels, self.gamma, self.C, fold) for fold in models]
        )

        def fit_fold(fold: int) -> tuple[np.ndarray, ...]:
            weights = self.fold_weights_[fold]
            return inner.fit_fold(fold, self.kernels, weights, self.gamma, [self.C])[0]

        pairs = len(pairwise.class_pairs(inner.classes)[0])
        self.duals_ = np.zeros((len(models), len(y), pairs), np.float32)
        self.intercepts_ = np.zeros((len(models), pairs))
        held_out = []
        for fold, (duals, offsets, decided) in enumerate(inner.each(fit_fold, models)):
            progress("Training", fold + 1, len(models))
            np.add.at(self.duals_[fold], inner.proteins[inner.folds != models[fold]], duals)
            self.intercepts_[fold] = offsets
            held_out.append(decided)
        decisions = inner.pooled(held_out)
        self.sigmoids_ = pairwise.fit_sigmoids(decisions, inner.labels, inner.classes)
        self.training_blocks_: dict[str, Matrix] = {k.block: X.block(k.block) for k in self.kernels}
        self.factors_ = np.ones(inner.classes)
        first_copies = np.searchsorted(inner.proteins, np.arange(len(y)))
        self.oof_probabilities_ = self._probabilities(X, decisions[first_copies])
        self.threshold_, _ = choose_cuts(y, self.oof_probabilities_, per_location=False)
        return self

    def _probabilities(self, X: Features, decisions: np.ndarray) -> np.ndarray:
        probabilities = pairwise.couple(decisions, self.sigmoids_, len(self.factors_))
        probabilities[~X.has_any(kernel.query_block for kernel in self.kernels)] = np.nan
        return probabilities

    def predict_proba(self, X: Features, folds: np.ndarray | None = None) -> np.ndarray:
        folds = np.full(len(X), ALL_FOLDS) if folds is None else folds
        decisions = self.intercepts_[folds]
        for number, (_, block, query_block) in enumerate(self.kernels):
            distances = squared_distances(X.block(query_block), self.training_blocks_[block])
            similarity = gaussian(distances.astype(float), self.gamma)
            for fold in np.unique(folds):
                weight, rows = self.fold_weights_[fold, number], folds == fold
                decisions[rows] += weight * (similarity[rows] @ self.duals_[fold])
        return self._probabilities(X, decisions)
