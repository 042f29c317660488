"""What the estimators share: how a kernel is named, and how probabilities become calls."""

from typing import NamedTuple

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin

from gotlm_core.features.evidence import Features
from gotlm_core.learning.thresholds import call_locations

ALL_FOLDS = -1
"""In place of a fold's number: the model that was trained on every protein."""


class Kernel(NamedTuple):
    name: str
    block: str
    """The key of the features that training proteins are compared by."""
    query_block: str
    """The key of a query's features, which in the moderate case are not the same."""


class MultiKernelClassifier(ClassifierMixin, BaseEstimator):
    """`X` is a `Features`, and `y` is boolean, (proteins, locations).

    Attributes
    ----------
    fold_weights_ : (folds + 1, kernels), summing to one; the last row is the final model's.
    threshold_, factors_ : a location's cut is the threshold times its factor.
    oof_probabilities_ : (proteins, locations), each from the fold's model that never saw it.
    """

    kernels: list[Kernel]
    fold_weights_: np.ndarray
    threshold_: float
    factors_: np.ndarray
    oof_probabilities_: np.ndarray

    @property
    def weights_(self) -> np.ndarray:
        return self.fold_weights_[ALL_FOLDS]

    @property
    def classes_(self) -> np.ndarray:
        return np.arange(len(self.factors_))

    def predict_proba(self, X: Features, folds: np.ndarray | None = None) -> np.ndarray:
        """(proteins, locations); NaN for a protein without evidence.

        `folds` names, for each protein, the fold whose model scores it.
        """
        raise NotImplementedError

    def predict(self, X: Features) -> np.ndarray:
        return call_locations(self.predict_proba(X), self.threshold_ * self.factors_)
