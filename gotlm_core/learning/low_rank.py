"""The default learner: a low-rank ridge model for each kernel, and a combiner over them."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from joblib import Memory
from scipy.special import expit

from gotlm_core.evaluation.folds import assign_folds
from gotlm_core.features.evidence import Features
from gotlm_core.learning.base import ALL_FOLDS, Kernel, MultiKernelClassifier
from gotlm_core.learning.combiner import Combiner, fit_combiner
from gotlm_core.learning.nystrom import LowRankKernel, Recipe, fit_kernel
from gotlm_core.learning.thresholds import choose_cuts
from gotlm_core.progress import Progress, silent

RECIPES = {
    "homolog_C": Recipe(components=160, landmarks=1200, sharpness=0.7, ridge=1),
    "homolog_F": Recipe(components=128, landmarks=800, sharpness=1, ridge=1),
    "homolog_P": Recipe(components=128, landmarks=800, sharpness=1, ridge=1),
    "language_whole": Recipe(components=256, landmarks=3000, sharpness=1.2, ridge=0.8),
    "language_n_terminus": Recipe(components=192, landmarks=1500, sharpness=1, ridge=0.8),
    "language_c_terminus": Recipe(components=128, landmarks=800, sharpness=1, ridge=1),
    "motifs": Recipe(components=32, landmarks=800, sharpness=1, ridge=1),
}


class Lessons(NamedTuple):
    """Altered copies of training proteins, which teach the combiner alone."""

    X: Features
    y: np.ndarray
    origins: np.ndarray
    """The training row that each was made from."""


def from_homologs(kernel: Kernel) -> bool:
    return kernel.name.startswith("homolog")


class LowRankMultiKernel(MultiKernelClassifier):
    """Gives each location a calibrated probability of its own.

    It has two combiners: one of all the kernels, and one of the homolog kernels alone for when the
    language model is absent or not needed. A protein's `language_share` blends their log-odds.
    """

    def __init__(
        self, kernels: list[Kernel], *, inner_folds: int = 5, memory: str | None = None
    ) -> None:
        """`memory` is a folder that caches each kernel's fit, as in scikit-learn's Pipeline."""
        self.kernels = kernels
        self.memory = memory
        self.inner_folds = inner_folds

    def fit(
        self,
        X: Features,
        y: np.ndarray,
        folds: np.ndarray | None = None,
        progress: Progress = silent,
        *,
        views: Sequence[Features] = (),
        lessons: Lessons | None = None,
    ) -> Self:
        """`views` are the same proteins as `X` under lower identity ceilings."""
        folds = assign_folds(y, None, self.inner_folds) if folds is None else folds
        views, stages = [X, *views], len(self.kernels) + 1
        # Rare locations get more than their share of the landmarks.
        rarity = (y / np.sqrt(y.sum(axis=0).clip(1))).max(axis=1).clip(1e-9)
        order = np.argsort(np.random.default_rng(0).exponential(1 / rarity))
        fit_one = Memory(self.memory, verbose=0).cache(fit_kernel)
        self.fitted_: list[LowRankKernel] = []
        scores = np.empty((len(views), len(y), len(self.kernels), y.shape[1]))
        for number, kernel in enumerate(self.kernels):
            progress("Training", number, stages)
            blocks = [
                view.block(kernel.block) for view in views[: None if from_homologs(kernel) else 1]
            ]
            fitted, held_out = fit_one(
                blocks, y - y.mean(axis=0), folds, order, RECIPES[kernel.name]
            )
            self.fitted_.append(fitted)
            scores[:, :, number] = held_out
        progress("Training", stages - 1, stages)
        scores = np.array(
            [self._muted(view, each) for view, each in zip(views, scores, strict=True)]
        )
        examples = [
            (each, view.block("gates"), y, folds) for view, each in zip(views, scores, strict=True)
        ]
        self._fit_combiners(examples, lessons, folds)
        self._summarize(X, y, scores[0], folds)
        return self

    def _fit_combiners(
        self, examples: list[tuple], lessons: Lessons | None, folds: np.ndarray
    ) -> None:
        def fit(rows: list[tuple], kernels: np.ndarray | slice) -> Combiner:
            scores, gates, y, row_folds = map(np.concatenate, zip(*rows, strict=True))
            return fit_combiner(scores[:, kernels], gates, y, row_folds, folds.max() + 1)

        if lessons is not None and len(lessons.y):
            origins = folds[lessons.origins]
            taught = self.kernel_scores(lessons.X, origins), lessons.X.block("gates")
            examples = [*examples, (*taught, lessons.y, origins)]
        self.homolog_combiner_ = fit(examples, self._homolog_kernels)
        only_homologs = self._homolog_kernels.all()
        self.combiner_ = self.homolog_combiner_ if only_homologs else fit(examples, slice(None))

    def _summarize(self, X: Features, y: np.ndarray, scores: np.ndarray, folds: np.ndarray) -> None:
        parts = self._parts(X, scores, folds)
        self.oof_probabilities_ = self._probabilities(X, parts)
        self.threshold_, self.factors_ = choose_cuts(y, self.oof_probabilities_, per_location=True)
        # A kernel's weight is its share of the log-odds that the kernels move.
        moved = np.abs(parts[:, :-1]).sum(axis=2)
        members = np.column_stack([folds[:, None] == np.arange(folds.max() + 1), folds >= 0])
        self.fold_weights_, self.knot_weights_ = (
            (totals := groups.T @ moved) / totals.sum(axis=1, keepdims=True).clip(1e-12)
            for groups in (members, X.block("gates")[:, :-1])
        )

    @property
    def _homolog_kernels(self) -> np.ndarray:
        return np.array([from_homologs(kernel) for kernel in self.kernels])

    @property
    def reads_sequence(self) -> bool:
        return not self._homolog_kernels.all()

    def language_shares(self, X: Features) -> np.ndarray:
        if self._homolog_kernels.all() or not self._homolog_kernels.any():
            return np.full(len(X), float(self.reads_sequence))
        return X.block("language_share")

    def _muted(self, X: Features, scores: np.ndarray) -> np.ndarray:
        """A homolog kernel without terms has nothing to say."""
        for number in np.flatnonzero(self._homolog_kernels):
            scores[~X.has_any([self.kernels[number].block]), number] = 0
        return scores

    def kernel_scores(self, X: Features, folds: np.ndarray) -> np.ndarray:
        """(proteins, kernels, locations): each kernel's own estimate, less the location's share."""
        scores = np.zeros((len(X), len(self.kernels), self.fitted_[0].duals.shape[2]))
        read = self.language_shares(X) > 0
        for number, (kernel, fitted) in enumerate(zip(self.kernels, self.fitted_, strict=True)):
            wanted = np.flatnonzero(read | from_homologs(kernel))
            for rows in np.array_split(wanted, len(wanted) // 2000 + 1) if len(wanted) else ():
                similarity = fitted.similarity(fitted.project(X[rows].block(kernel.block)))
                for fold in np.unique(folds[rows]):
                    chosen = folds[rows] == fold
                    scores[rows[chosen], number] = similarity[chosen] @ fitted.duals[fold]
        return self._muted(X, scores)

    def _parts(self, X: Features, scores: np.ndarray, folds: np.ndarray) -> np.ndarray:
        gates, shares = X.block("gates"), self.language_shares(X)[:, None, None]
        homolog_parts = np.append(self._homolog_kernels, True)
        parts = np.zeros((len(X), len(self.kernels) + 1, scores.shape[2]))
        for fold in np.unique(folds):
            rows = folds == fold
            blend = shares[rows] * self.combiner_.parts(scores[rows], gates[rows], fold)
            alone = scores[rows][:, self._homolog_kernels]
            blend[:, homolog_parts] += (1 - shares[rows]) * self.homolog_combiner_.parts(
                alone, gates[rows], fold
            )
            parts[rows] = blend
        return parts

    def _probabilities(self, X: Features, parts: np.ndarray) -> np.ndarray:
        probabilities = expit(parts.sum(axis=1))
        no_homolog = X.block("gates")[:, 0] == 1
        probabilities[no_homolog & (self.language_shares(X) == 0)] = np.nan
        return probabilities

    def contributions(self, X: Features, folds: np.ndarray | None = None) -> np.ndarray:
        """(proteins, kernels + 1, locations): parts that sum to the log-odds; the baseline last."""
        folds = np.full(len(X), ALL_FOLDS) if folds is None else folds
        return self._parts(X, self.kernel_scores(X, folds), folds)

    def predict_proba(self, X: Features, folds: np.ndarray | None = None) -> np.ndarray:
        return self._probabilities(X, self.contributions(X, folds))

    def slopes(self, one: Features, fold: int, location: int) -> np.ndarray:
        """(kernels,): how much of each kernel's score for a location reaches one protein's odds."""
        gates, share = one.block("gates")[0], self.language_shares(one)[0]
        slopes = share * self.combiner_.slopes(gates, fold, location)
        slopes[self._homolog_kernels] += (1 - share) * self.homolog_combiner_.slopes(
            gates, fold, location
        )
        return slopes
