"""The papers' grid as a plain scikit-learn loop that rebuilds its kernels: gotlm's peer."""

from dataclasses import replace

import numpy as np
from sklearn.metrics import accuracy_score, matthews_corrcoef
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.svm import SVC

from gotlm_core.learning import grid
from gotlm_core.learning.training import TrainingSet


def plain_grid_search(data: TrainingSet, rows: np.ndarray) -> grid.Setting:
    """Visits the settings that `GridSearch.best` visits, in the same three steps."""
    proteins, labels = np.nonzero(data.labelled.labels[rows])
    X = data.X[rows[proteins]]

    def held_out(kernel: np.ndarray, C: float, folds: int) -> np.ndarray:
        splits = KFold(folds, shuffle=True, random_state=0)
        return cross_val_predict(SVC(kernel="precomputed", C=C), kernel, labels, cv=splits)

    def accuracy(setting: grid.Setting) -> float:
        total, weights = np.zeros((len(labels),) * 2), 0.0
        for each in replace(data.settings, homologs=setting.homologs).kernels():
            kernel = rbf_kernel(X.block(each.block), gamma=setting.gamma)
            votes = held_out(kernel, setting.C, setting.inner_folds)
            weight = accuracy_score(labels, votes) * max(matthews_corrcoef(labels, votes), 0)
            total, weights = total + weight * kernel, weights + weight
        return accuracy_score(labels, held_out(total / weights, setting.C, 3))

    best = max((grid.Setting(h, 0.125, 8, 3) for h in grid.HOMOLOGS), key=accuracy)
    best = max((best._replace(gamma=g, C=C) for g in grid.GAMMAS for C in grid.COSTS), key=accuracy)
    return max((best._replace(inner_folds=count) for count in grid.FOLD_COUNTS), key=accuracy)
