"""A model's validation figures, computed once and shared between sessions. Read-only."""

from functools import lru_cache

import numpy as np
import pandas as pd

from gotlm_core.evaluation.validation import Validation
from gotlm_core.features.closeness import GRADES, KNOWN
from gotlm_core.learning.model import Model

THRESHOLDS = np.linspace(0, 1, 51)
KNOWN_CAVEAT = (
    "“Known” proteins had their own entry in sight, so their figures show agreement with their "
    "own annotation, not prediction."
)


def source_note(model: Model) -> str:
    return (
        f"Measured on the validation set, not on your queries: {len(model.validation.ids):,} "
        "training proteins, each predicted with its own entry hidden as a homolog, by a model "
        "trained without its family (or its fold, if the training table gave its own folds)."
    )


@lru_cache(maxsize=32)
def grade_precision(model: Model, threshold: float) -> pd.DataFrame:
    return model.grade_precision(threshold)


@lru_cache(maxsize=16)
def subset(model: Model, grade: str | None, size: int | None) -> Validation:
    """The proteins of one reliability grade and number of true locations; None means any."""
    whole = (model.known_validation if grade == KNOWN else None) or model.validation
    chosen = np.ones(len(whole.ids), bool)
    if grade is not None:
        chosen &= whole.grades == GRADES.index(grade)
    if size is not None:
        chosen &= whole.truth.sum(axis=1) == size
    return whole.rows(chosen)


@lru_cache(maxsize=32)
def curves(model: Model, grade: str | None, size: int | None) -> pd.DataFrame:
    return subset(model, grade, size).threshold_curves(THRESHOLDS, model.factors)


@lru_cache(maxsize=8)
def comparison(model: Model, *, deeploc: bool = False) -> pd.DataFrame:
    """A row for the model and for each rival."""
    held_out = model.validation.regrouped(model.deeploc_groups()) if deeploc else model.validation
    return pd.DataFrame.from_dict(held_out.comparison(), orient="index")
