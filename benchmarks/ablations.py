"""The default method with one part taken out at a time. Trained on folds 1-4, scored on fold 0."""

from collections.abc import Callable
from copy import copy
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.scores import CEILINGS, deeploc_training
from gotlm_core.evaluation.measures import set_measures
from gotlm_core.features.evidence import Evidence
from gotlm_core.learning.base import MultiKernelClassifier
from gotlm_core.learning.kernels import Matrix
from gotlm_core.learning.training import TrainingSet

LANGUAGE = ("language_whole", "language_n_terminus", "language_c_terminus")
WITHOUT = {
    "the whole method": (),
    "without the language model": LANGUAGE,
    "without its two terminal kernels": LANGUAGE[1:],
    "without motifs": ("motifs",),
    "homologs alone, as offline": (*LANGUAGE, "motifs"),
    "without function and process terms": ("homolog_F", "homolog_P"),
    "without homologs": ("homolog_C", "homolog_F", "homolog_P"),
}


class FixedWeights(Evidence):
    def _build(self, kind: str, part: str = "", homologs: str = "0") -> Matrix:
        block = super()._build(kind, part, homologs)
        return np.eye(block.shape[1])[np.full(len(block), 1)] if kind == "gates" else block


class BestHomologOnly(Evidence):
    def _terms(self, kind: str, homologs: int) -> Matrix:
        return super()._terms("union", 1)


class NeverSkipped(Evidence):
    def _build(self, kind: str, part: str = "", homologs: str = "0") -> Matrix:
        block = super()._build(kind, part, homologs)
        return np.ones_like(block) if kind == "language_share" else block


def _recast(data: TrainingSet, kind: Callable[..., Evidence]) -> TrainingSet:
    changed = copy(data)
    changed.views = [
        kind(v.reference, v.sequences, v.hits, None, None, v.embeddings, v.language_shares)
        for v in data.views
    ]
    changed.X = changed.views[0].features
    return changed


def ablations(folder: Path) -> dict[str, Any]:
    """One model for each row, trained as the bundled one is, and asked under each ceiling."""
    data = deeploc_training(folder)
    y, folds = data.labelled.labels, data.groups
    train, test = np.flatnonzero(folds != 0), np.flatnonzero(folds == 0)

    def fit(variant: TrainingSet) -> MultiKernelClassifier:
        return variant.fit(train, y[train], folds[train])[0]

    def score(estimator: MultiKernelClassifier, asked: TrainingSet) -> dict[str, Any]:
        pairs = zip(CEILINGS, asked.views, strict=True)
        return {
            str(c): set_measures(y[test], estimator.predict(v.features[test])) for c, v in pairs
        }

    results, whole = {}, fit(data)
    for name, kernels in WITHOUT.items():
        variant = copy(data)
        variant.settings = replace(data.settings, without=kernels)
        results[name] = score(fit(variant) if kernels else whole, data)
    for name, kind in [
        ("the best homolog's plain terms, as in the papers", BestHomologOnly),
        ("the same kernel weights for every protein", FixedWeights),
    ]:
        results[name] = score(fit(variant := _recast(data, kind)), variant)
    variant = copy(data)
    variant.views = data.views[:1]
    results["trained without lower ceilings"] = score(fit(variant), data)
    results["language model never skipped"] = score(whole, always := _recast(data, NeverSkipped))

    skipped = test[data.X[test].block("language_share") == 0]
    skipping = {
        name: set_measures(y[skipped], whole.predict(asked.X[skipped]))["micro_f1"]
        for name, asked in (("skipped", data), ("used", always))
    }
    return {"rows": results, "skipping": skipping | {"share": len(skipped) / len(test)}}
