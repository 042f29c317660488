"""GO-TLM's proposal: a correlated term stands in for one that training never saw."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from benchmarks.publishing import read_set
from gotlm_core.evaluation import measures
from gotlm_core.evaluation.folds import assign_folds
from gotlm_core.features.evidence import Features
from gotlm_core.installed import open_reference
from gotlm_core.learning.methods import Settings
from gotlm_core.learning.training import TrainingSet


@dataclass(frozen=True, eq=False)
class WithStandIns(Features):
    training: Features
    annotated: sparse.csc_array
    """(the reference's entries, terms)"""

    def block(self, key: str) -> sparse.csr_array:
        """Each unseen term becomes the seen one with which it shares most entries, by cosine."""
        terms = super().block(key)
        seen = np.unique(self.training.block(key).indices)
        unseen = np.setdiff1d(terms.indices, seen)
        together = (self.annotated[:, unseen].T @ self.annotated[:, seen]).toarray()
        nearest = seen[(together / np.sqrt(self.annotated[:, seen].sum(axis=0))).argmax(axis=1)]
        renamed = np.arange(terms.shape[1])
        renamed[unseen] = np.where(together.any(axis=1), nearest, unseen)
        moved = sparse.csr_array((terms.data, renamed[terms.indices], terms.indptr), terms.shape)
        moved.sum_duplicates()
        return moved.minimum(1)


def try_stand_ins(folder: Path) -> dict[str, Any]:
    reference = open_reference()
    data = TrainingSet(
        read_set(folder, "hum_mploc2"), reference, Settings("mlmk-tlm", "pessimistic")
    )
    annotated = reference.term_matrix(np.arange(len(reference))).astype(np.float32).tocsc()
    y, folds = data.labelled.labels, assign_folds(data.labelled.labels, data.families, 5)
    right, changed = np.zeros((2, len(y))), np.zeros(len(y), bool)
    for fold in range(5):
        train, test = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
        estimator, _, _ = data.fit(train, y[train], data.families[train])
        queries = data.X[test], WithStandIns(data.views[0], test, data.X[train], annotated)
        for row, X in enumerate(queries):
            top = measures.top_location(estimator.predict_proba(X))
            right[row, test] = (top != measures.NO_CALL) & y[test, top]
        for kernel in estimator.kernels:
            plain, replaced = (X.block(kernel.block) for X in queries)
            changed[test] |= (plain != replaced).sum(axis=1) > 0
    counts, draws = y.sum(axis=1), measures.resampling_weights(len(y))
    return {
        "with_unseen_terms": changed.mean(),
        "without": np.average(right[0], weights=counts),
        "with": np.average(right[1], weights=counts),
        "gain": measures.interval(draws @ (counts * (right[1] - right[0])) / (draws @ counts)),
    }
