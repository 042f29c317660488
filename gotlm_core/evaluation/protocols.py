"""Judging a method: nested cross-validation, a separate test set, and the papers' own tests."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from gotlm_core.errors import InputError
from gotlm_core.evaluation.folds import assign_folds
from gotlm_core.evaluation.measures import accuracy_and_mcc
from gotlm_core.evaluation.validation import THIS_MODEL, Validation
from gotlm_core.inputs.labelled import LabelledSet
from gotlm_core.learning.grid import HOMOLOGS
from gotlm_core.learning.methods import Settings
from gotlm_core.learning.svm import InnerFolds
from gotlm_core.learning.thresholds import call_locations
from gotlm_core.learning.training import TrainingSet
from gotlm_core.progress import within

FOLDS = 5
ALWAYS_TRAINS = -1


@dataclass(frozen=True)
class Evaluation:
    protocol: str
    validation: Validation
    settings: list[Settings]
    """Of each outer fold's model."""
    weights: np.ndarray
    """(outer folds, kernels)"""
    cuts: np.ndarray
    """(outer folds, locations)"""

    def restricted(self, locations: Sequence[str]) -> "Evaluation":
        """Scored on these locations alone. Every protein stays, and its calls do not change."""
        held_out = self.validation.regrouped({name: [name] for name in locations}, keep_all=True)
        if not held_out.truth.any():
            raise InputError("No held-out protein has one of the locations to be scored.")
        return replace(self, validation=held_out)

    def summary(self) -> dict[str, Any]:
        """Plain values, ready for JSON."""
        held_out, first = self.validation, self.settings[0]
        rivals = held_out.comparison(intervals=True)
        names = [kernel.name for kernel in first.kernels()]
        return rivals.pop(THIS_MODEL) | {
            "calibration_error": held_out.calibration_error(),
            "kernel_weights": dict(zip(names, self.weights.mean(axis=0).tolist(), strict=True)),
            "per_location": held_out.per_location().to_dict("index"),
            "per_grade": held_out.per_grade().to_dict("index"),
            "baselines": rivals,
            "rows": len(held_out.ids),
            "without_call": int((~held_out.calls.any(axis=1)).sum()),
            "method": first.method,
            "case": first.case,
            "protocol": self.protocol,
            "max_identity": first.max_identity,
            "thresholds": self.cuts.max(axis=1).tolist(),
            "fold_settings": [asdict(settings) for settings in self.settings],
        }


def _run(
    data: TrainingSet,
    protocol: str,
    rows: np.ndarray,
    y: np.ndarray,
    folds: np.ndarray,
    groups: np.ndarray | None,
) -> Evaluation:
    """Hold out each fold in turn. Weights, settings and thresholds come from the other rows."""
    probabilities, calls = np.zeros(y.shape), np.zeros(y.shape, bool)
    chosen, weights, cuts, progress = [], [], [], data.progress
    held_out = np.unique(folds[folds != ALWAYS_TRAINS])
    for number, fold in enumerate(held_out, 1):
        test, train = folds == fold, folds != fold
        data.progress = within(f"Fold {number} of {len(held_out)}", progress)
        estimator, settings, _ = data.fit(
            rows[train], y[train], None if groups is None else groups[train]
        )
        probabilities[test] = estimator.predict_proba(data.X[rows[test]])
        cuts.append(estimator.threshold_ * estimator.factors_)
        calls[test] = call_locations(probabilities[test], cuts[-1])
        chosen.append(settings)
        weights.append(estimator.weights_)
    data.progress = progress
    tested = folds != ALWAYS_TRAINS
    seen = None if tested.all() else y[~tested]
    validation = data.validation(
        rows[tested], y[tested], folds[tested], probabilities[tested], calls[tested], seen
    )
    return Evaluation(protocol, validation, chosen, np.array(weights), np.array(cuts))


def cross_validate(data: TrainingSet, protocol: str = "grouped") -> Evaluation:
    labels, given = data.labelled.labels, data.labelled.folds
    if protocol == "paper":
        rows, location = np.nonzero(labels)
        y = np.eye(labels.shape[1], dtype=bool)[location]
        return _run(data, protocol, rows, y, assign_folds(y, None, FOLDS), None)
    rows = np.arange(len(labels))
    if given is None:
        return _run(
            data, protocol, rows, labels, assign_folds(labels, data.families, FOLDS), data.families
        )
    if given.max() == 0:
        raise InputError("The fold column names one fold. Give it two or more, or remove it.")
    return _run(data, protocol, rows, labels, given, data.groups)


def multi_labelling_test(data: TrainingSet, protocol: str = "grouped") -> Evaluation:
    """MLMK-TLM's: single-location proteins always train, and the others are split five ways."""
    labels = data.labelled.labels
    several = labels.sum(axis=1) > 1
    if several.sum() < FOLDS:
        raise InputError(f"The multi-labelling test needs {FOLDS} proteins with several locations.")
    rows, folds = np.arange(len(labels)), np.full(len(labels), ALWAYS_TRAINS)
    if protocol == "paper":
        folds[several] = assign_folds(labels[several], None, FOLDS)
        return _run(data, protocol, rows, labels, folds, None)
    # A held-out protein's single-location homologs must not train either.
    whole = cross_validate(data)
    return replace(whole, validation=whole.validation.rows(several))


def join_sets(training: LabelledSet, test: LabelledSet, same: Sequence[str]) -> LabelledSet:
    """Both as one set, the test's rows last. `same` renames the test's locations."""
    locations = list(dict.fromkeys([*training.locations, *same]))
    labels = np.zeros((len(training.records) + len(test.records), len(locations)), bool)
    labels[: len(training.records), : len(training.locations)] = training.labels
    for column, name in zip(test.labels.T, same, strict=True):
        labels[len(training.records) :, locations.index(name)] |= column
    folds = training.folds
    if folds is not None:
        folds = np.concatenate([folds, np.zeros(len(test.records), int)])
    return LabelledSet([*training.records, *test.records], locations, labels, folds)


def score_test_set(data: TrainingSet, first_test_row: int) -> Evaluation:
    """Train on the rows of a joined set before `first_test_row`, and score the rest.

    Training proteins that are also in the test set are left out.
    """
    records = data.labelled.records
    tested = {record.sequence for record in records[first_test_row:]}
    is_test = np.arange(len(records)) >= first_test_row
    rows = np.flatnonzero(is_test | [record.sequence not in tested for record in records])
    if len(np.unique(data.groups[rows[~is_test[rows]]])) < 3:
        raise InputError("Too few training proteins are left once the test set's are taken out.")
    folds = np.where(is_test[rows], 0, ALWAYS_TRAINS)
    return _run(data, "test set", rows, data.labelled.labels[rows], folds, data.groups[rows])


def homolog_sweep(data: TrainingSet, protocol: str = "grouped") -> dict[int, float]:
    """Locative accuracy for each H, on five folds with equal kernel weights."""
    y, rows = data.labelled.labels, np.arange(len(data.X))
    if protocol == "paper":
        rows, location = np.nonzero(y)
    folds = assign_folds(y[rows], None if protocol == "paper" else data.groups, FOLDS)
    stands_for = np.eye(y.shape[1], dtype=bool)[location] if protocol == "paper" else y
    inner = InnerFolds(data.X[rows], stands_for, folds, data.threads)
    inner.truth = y[rows][inner.proteins]
    accuracies = {}
    for homologs in HOMOLOGS:
        data.progress("Trying more homologs", homologs - 1, len(HOMOLOGS))
        svm = replace(data.settings, homologs=homologs).estimator()
        equal = np.full(len(svm.kernels), 1 / len(svm.kernels))
        votes = inner.votes(svm.kernels, equal, svm.gamma, [svm.C])[:, 0]
        accuracies[homologs] = accuracy_and_mcc(inner.confusion(votes))[0]
    return accuracies
