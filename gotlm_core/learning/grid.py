"""The papers' grid, searched inside the training set, one setting at a time."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from gotlm_core.evaluation.folds import assign_folds
from gotlm_core.evaluation.measures import accuracy_and_mcc
from gotlm_core.features.evidence import Features
from gotlm_core.learning.base import Kernel
from gotlm_core.learning.svm import InnerFolds
from gotlm_core.progress import Progress, silent

COSTS = tuple(2.0**power for power in range(1, 12))
GAMMAS = tuple(2.0**-power for power in range(1, 5))
FOLD_COUNTS = (3, 5, 10)
HOMOLOGS = tuple(range(1, 8))


class Setting(NamedTuple):
    homologs: int
    gamma: float
    C: float
    inner_folds: int


class GridSearch:
    """Scores settings by locative accuracy out of fold, sharing all the work that they share."""

    def __init__(
        self,
        X: Features,
        y: np.ndarray,
        groups: np.ndarray | None,
        kernels_for: Callable[[int], list[Kernel]],
        threads: int | None = None,
    ) -> None:
        self.kernels_for = kernels_for
        self.inner = {
            count: InnerFolds(X, y, assign_folds(y, groups, count), threads)
            for count in FOLD_COUNTS
        }

    def accuracies(self, setting: Setting, costs: Sequence[float] = ()) -> dict[Setting, float]:
        """Of `setting`, or of its variants with these costs and its kernel weights.

        Every setting is scored on the same three folds, or more folds would win by training on
        more proteins.
        """
        kernels, costs = self.kernels_for(setting.homologs), costs or [setting.C]
        weights = self.inner[setting.inner_folds].weights(kernels, setting.gamma, setting.C)
        judge = self.inner[FOLD_COUNTS[0]]
        votes = judge.votes(kernels, weights, setting.gamma, costs)
        return {
            setting._replace(C=C): accuracy_and_mcc(judge.confusion(column))[0]
            for C, column in zip(costs, votes.T, strict=True)
        }

    def best(
        self, start: Setting, homologs: Sequence[int] = HOMOLOGS, progress: Progress = silent
    ) -> Setting:
        """First H, then γ and C together, then the number of folds that weigh the kernels."""
        best, done = start._replace(inner_folds=FOLD_COUNTS[0]), 0
        stages: list[tuple[str, Sequence, Sequence[float]]] = [
            ("homologs", homologs, ()),
            ("gamma", GAMMAS, COSTS),
            ("inner_folds", FOLD_COUNTS, ()),
        ]
        for field, values, costs in stages:
            scores: dict[Setting, float] = {}
            for value in values:
                progress("Searching the grid", done, sum(len(stage[1]) for stage in stages))
                scores |= self.accuracies(best._replace(**{field: value}), costs)
                done += 1
            best = max(scores, key=scores.__getitem__)
        return best
