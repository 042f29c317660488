"""Measure the default method on DeepLoc's sets and Hum-mPLoc 2.0, and write docs/accuracy.md."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks import accuracy_page, publishing
from benchmarks.ablations import ablations
from benchmarks.language_models import compare_language_models
from benchmarks.publishing import read_set
from benchmarks.scores import CEILINGS, HPA_LOCATIONS, deeploc_training, scores_of
from gotlm_core.api import evaluate, predict
from gotlm_core.evaluation import measures, protocols
from gotlm_core.evaluation.validation import Validation
from gotlm_core.features.surveys import families
from gotlm_core.inputs.labelled import LabelledSet
from gotlm_core.installed import BUNDLED_MODEL, open_reference
from gotlm_core.learning.methods import Settings
from gotlm_core.learning.model_file import load_model
from gotlm_core.learning.thresholds import call_locations
from gotlm_core.learning.training import TrainingSet
from gotlm_core.reference.labels import registry_training_set
from gotlm_core.reference.locations import match_labels, standard_locations

SECRETED_SAMPLE = 300


def swissprot(folder: Path) -> dict[str, Any]:
    results = {}
    for ceiling in CEILINGS:
        held_out = protocols.cross_validate(deeploc_training(folder).under(ceiling)).validation
        results[str(ceiling)] = scores_of(held_out) | {
            "fold_0": scores_of(held_out.rows(held_out.folds == 0)),
            "per_grade": held_out.per_grade().to_dict("index"),
            "per_location": held_out.per_location()["f1"].to_dict(),
        }
    return results


def _peer_on_hpa(folder: Path, name: str) -> dict[str, float]:
    hpa = read_set(folder, "deeploc2_hpa")
    output = pd.read_csv(folder / f"deeploc2_hpa_peer_{name}.csv.gz", index_col="Protein_ID")
    called = output.loc[[record.id for record in hpa.records], "Localizations"].str.split("|")
    calls = np.array([[place in each for place in HPA_LOCATIONS] for each in called])
    truth = hpa.labels[:, [hpa.locations.index(place) for place in HPA_LOCATIONS]]
    return measures.set_measures(truth, calls)


def hpa(folder: Path) -> dict[str, Any]:
    training, test = (read_set(folder, f"deeploc2_{name}") for name in ("swissprot", "hpa"))
    results: dict[str, Any] = {name: _peer_on_hpa(folder, name) for name in ("accurate", "fast")}
    for ceiling in CEILINGS[1:]:
        result = evaluate(training, test=test, locations=HPA_LOCATIONS, max_identity=ceiling)
        results[str(ceiling)] = scores_of(result.validation)
    return results


def hum_mploc(folder: Path) -> dict[str, Any]:
    labelled = read_set(folder, "hum_mploc2")
    return {
        f"{method} {ceiling}": scores_of(
            evaluate(labelled, method=method, max_identity=ceiling).validation
        )
        for method in ("default", "mlmk-tlm")
        for ceiling in (100, 30)
    }


@cache
def _registry_and_tests(folder: Path) -> tuple[LabelledSet, np.ndarray]:
    """The bundled model's proteins, DeepLoc's fold 0 and HPA as one set; and each row's origin."""
    reference = open_reference()
    archives = sorted(Path.cwd().glob("p_scldata-*.tar.gz"))
    if not archives:
        raise SystemExit("Download p-scldata into the current folder, as docs/data.md shows.")
    whole, swiss = (
        registry_training_set(reference, archives[0]),
        read_set(folder, "deeploc2_swissprot"),
    )
    origins = [0] * len(whole.records)
    for number, test in enumerate(
        [swiss.subset(np.flatnonzero(swiss.folds == 0)), read_set(folder, "deeploc2_hpa")], 1
    ):
        same = match_labels(test.locations, whole.locations, reference.ontology)
        whole = protocols.join_sets(whole, test, same)
        origins += [number] * len(test.records)
    return whole, np.array(origins)


def _on_deeploc_classes(held_out: Validation, names: Sequence[str]) -> Validation:
    places = standard_locations().values()
    return held_out.regrouped(
        {n: [p.name for p in places if p.deeploc == n] for n in names}, keep_all=True
    )


def bundled(folder: Path) -> dict[str, Any]:
    """The bundled model's recipe, without each test set's proteins and their families."""
    whole, origins = _registry_and_tests(folder)
    data, groups = TrainingSet(whole, open_reference(), Settings()), families(whole.records)
    ten = read_set(folder, "deeploc2_swissprot").locations
    results: dict[str, Any] = {}
    for number, (name, classes) in enumerate([("swissprot", ten), ("hpa", HPA_LOCATIONS)], 1):
        test = np.flatnonzero(origins == number)
        train = np.flatnonzero((origins == 0) & ~np.isin(groups, groups[test]))
        estimator, _, _ = data.fit(train, whole.labels[train], groups[train])
        results[name] = {"trained_on": len(train)}
        for ceiling in CEILINGS[number - 1 :]:
            lower = data.under(ceiling)
            chances = estimator.predict_proba(lower.X[test])
            calls = call_locations(chances, estimator.threshold_ * estimator.factors_)
            held_out = lower.validation(
                test, whole.labels[test], 0 * test, chances, calls, whole.labels[train]
            )
            results[name][str(ceiling)] = scores_of(_on_deeploc_classes(held_out, classes))
    return results


def shipped(folder: Path) -> dict[str, Any]:
    """The bundled model as it ships: its own folds, and real secreted proteins cut short."""
    model, swiss = load_model(BUNDLED_MODEL), read_set(folder, "deeploc2_swissprot")
    secreted = swiss.subset(
        swiss.labels[:, swiss.locations.index("Extracellular")] & (swiss.labels.sum(1) == 1)
    )
    whole = [r for r in secreted.records if len(r.sequence) >= 150 and not r.fragment]
    sample = [
        whole[row] for row in np.random.default_rng(0).permutation(len(whole))[:SECRETED_SAMPLE]
    ]
    edits = {
        "whole": lambda s: s,
        "start": lambda s: s[35:],
        "inner": lambda s: s[: len(s) // 2] + s[len(s) // 2 + 35 :],
    }
    truncation = {
        f"{name} {'novel' if novel else 'known'}": predict(
            [replace(r, sequence=edit(r.sequence)) for r in sample],
            novel=novel,
            language_model="always",
        )["p_Extracellular"].mean()
        for name, edit in edits.items()
        for novel in (False, True)
    }
    return {
        "proteins": len(model.validation.ids),
        "all": model.validation.comparison(),
        "ten": model.validation.regrouped(model.deeploc_groups()).comparison(),
        "grades": model.grade_precision().to_dict("index"),
        "calibration": model.validation.calibration_error(),
        "truncation": truncation,
    }


PARTS = {
    "swissprot": swissprot,
    "ablations": ablations,
    "hum-mploc": hum_mploc,
    "language-models": compare_language_models,
    "shipped": shipped,
    "bundled": bundled,
    "hpa": hpa,
}

if __name__ == "__main__":
    accuracy_page.publish(
        publishing.measure("accuracy", PARTS, publishing.arguments(__doc__, PARTS))
    )
