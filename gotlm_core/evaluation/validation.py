"""Held-out predictions, and every figure that is drawn from them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from gotlm_core.evaluation import measures
from gotlm_core.features.closeness import GRADES
from gotlm_core.learning.thresholds import call_locations

THIS_MODEL = "this model"
IDENTITY_BANDS = {
    "none": 0,
    "up to 30%": 30,
    "30-40%": 40,
    "40-60%": 60,
    "60-80%": 80,
    "over 80%": 100,
}
CURVES = ("All true locations hit", "At least one hit", "Perfect match", "A non-target hit")


def scores_to_calls(scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A rival's calls and top location."""
    calls = scores > 0
    return calls, np.where(calls.any(axis=1), scores.argmax(axis=1), measures.NO_CALL)


def calls_to_scores(calls: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
    """The compact form in which a rival is kept: its calls, ranked by probability."""
    return np.where(calls, 1 + np.nan_to_num(probabilities) * 100, 0).astype(np.int16)


@dataclass(frozen=True, eq=False)
class Validation:
    """A row per protein; under the paper protocol, per locative protein."""

    locations: list[str]
    ids: list[str]
    folds: np.ndarray
    truth: np.ndarray
    stands_for: np.ndarray
    """The true locations that the row counts for: all, or under the paper protocol one."""
    probabilities: np.ndarray
    calls: np.ndarray
    identity: np.ndarray
    """To the best annotated homolog; 0 without one."""
    grades: np.ndarray
    """Places in GRADES."""
    rivals: dict[str, np.ndarray]
    """Other predictors' scores on the same rows. See `scores_to_calls`."""

    def rows(self, chosen: np.ndarray) -> "Validation":
        arrays = {k: v[chosen] for k, v in vars(self).items() if isinstance(v, np.ndarray)}
        return replace(
            self,
            ids=np.array(self.ids, object)[chosen].tolist(),
            rivals={name: scores[chosen] for name, scores in self.rivals.items()},
            **arrays,
        )

    def regrouped(
        self, groups: Mapping[str, Sequence[str]], *, keep_all: bool = False
    ) -> "Validation":
        """Scored on other classes, each the union of some locations.

        Proteins in none of them are left out, unless `keep_all`.
        """

        def merge(matrix: np.ndarray) -> np.ndarray:
            columns = ([self.locations.index(name) for name in names] for names in groups.values())
            return np.column_stack([matrix[:, each].max(axis=1) for each in columns])

        names = ("truth", "stands_for", "probabilities", "calls")
        merged: dict[str, Any] = {name: merge(getattr(self, name)) for name in names}
        rivals = {name: merge(scores) for name, scores in self.rivals.items()}
        whole = replace(self, locations=list(groups), rivals=rivals, **merged)
        return whole if keep_all else whole.rows(whole.stands_for.sum(axis=1) > 0)

    def at(self, cuts: np.ndarray | float) -> "Validation":
        return replace(self, calls=call_locations(self.probabilities, cuts))

    def _predictors(self) -> dict[str, tuple[np.ndarray, np.ndarray]]:
        own = self.calls, measures.top_location(self.probabilities)
        return {THIS_MODEL: own} | {name: scores_to_calls(s) for name, s in self.rivals.items()}

    def confusion(self) -> np.ndarray:
        """The multi-label confusion matrix; its last column is "no call"."""
        top = measures.top_location(self.probabilities)
        return measures.locative_confusion(self.truth, top, self.stands_for)

    def comparison(self, *, intervals: bool = False) -> dict[str, dict[str, Any]]:
        """The overall measures of this model and of each rival."""
        table: dict[str, dict[str, Any]] = {}
        for name, (calls, top) in self._predictors().items():
            matrix = measures.locative_confusion(self.truth, top, self.stands_for)
            accuracy, mcc = measures.accuracy_and_mcc(matrix)
            table[name] = {"locative_accuracy": accuracy, "mcc": mcc}
            table[name] |= measures.set_measures(self.truth, calls)
            if intervals:
                counts = self.stands_for.sum(axis=1)
                right = (top != measures.NO_CALL) & self.truth[np.arange(len(top)), top]
                draws = measures.resampling_weights(len(top))
                table[name]["intervals"] = measures.set_intervals(self.truth, calls) | {
                    "locative_accuracy": measures.interval(
                        measures.ratio(draws @ (counts * right), draws @ counts)
                    )
                }
        return table

    def per_location(self) -> pd.DataFrame:
        """SP, SE and MCC of the top location, and precision, recall and F1 of the calls."""
        columns = {"proteins": self.stands_for.sum(axis=0)}
        columns |= measures.location_measures(self.confusion())
        columns |= measures.call_measures(self.truth, self.calls)
        return pd.DataFrame(columns, pd.Index(self.locations, name="location"))

    def per_grade(self) -> pd.DataFrame:
        """For each grade that occurs: proteins, and their calls' precision, recall and F1."""
        rows = {}
        for number in np.unique(self.grades):
            truth, calls = self.truth[self.grades == number], self.calls[self.grades == number]
            pooled = measures.call_measures(truth.reshape(-1, 1), calls.reshape(-1, 1))
            rows[GRADES[number]] = {"proteins": len(truth)} | {
                k: v.item() for k, v in pooled.items()
            }
        return pd.DataFrame.from_dict(rows, orient="index")

    def by_identity(self) -> pd.DataFrame:
        """Columns band, predictor, proteins and micro_f1."""
        bands = np.searchsorted(list(IDENTITY_BANDS.values()), self.identity)
        return pd.DataFrame(
            {
                "band": band,
                "predictor": name,
                "proteins": int(inside.sum()),
                "micro_f1": measures.set_measures(self.truth[inside], calls[inside])["micro_f1"],
            }
            for name, (calls, _) in self._predictors().items()
            for number, band in enumerate(IDENTITY_BANDS)
            if (inside := bands == number).any()
        )

    def calibration_error(self) -> float:
        return measures.calibration_error(self.truth, self.probabilities)

    def threshold_curves(self, thresholds: np.ndarray, factors: np.ndarray) -> pd.DataFrame:
        """CURVES by threshold. In the paper's terms: LHR(N), 1 − LHR(0), PLMR, 1 − NT-LHR(0)."""
        rows = []
        for threshold in thresholds:
            calls = call_locations(self.probabilities, threshold * factors)
            complete, stray = (calls >= self.truth).all(axis=1), (calls > self.truth).any(axis=1)
            outcomes = complete, (calls & self.truth).any(axis=1), complete & ~stray, stray
            rows.append([each.sum() / max(len(calls), 1) for each in outcomes])
        return pd.DataFrame(rows, pd.Index(thresholds, name="threshold"), CURVES)

    def hit_table(self) -> pd.DataFrame:
        """MLMK-TLM's Tables 2-4: by number of true locations, LHR(n), PLMR and NT-LHR(n).

        LHR(n) is NaN where n exceeds that number; the last NT-LHR column is "3 or more".
        """
        sizes, rows = self.truth.sum(axis=1), {}
        for size in np.unique(sizes).tolist():
            rates = measures.hit_rates(self.truth[sizes == size], self.calls[sizes == size])
            rows[size] = {
                "proteins": int((sizes == size).sum()),
                **{
                    f"LHR {n}": rates["lhr"][n] if n <= size else np.nan
                    for n in range(sizes.max() + 1)
                },
                "PLMR": rates["plmr"],
                **{f"NT-LHR {n}": rates["nt_lhr"][n : n + 1].sum() for n in range(3)},
                "NT-LHR 3+": rates["nt_lhr"][3:].sum(),
            }
        return pd.DataFrame.from_dict(rows, orient="index").rename_axis("true locations")

    def matches(self) -> pd.DataFrame:
        """Each protein's true and predicted locations, and whether they match perfectly."""
        names = np.array(self.locations, object)
        return pd.DataFrame(
            {
                "id": self.ids,
                "true": [";".join(names[row]) for row in self.truth],
                "predicted": [";".join(names[row]) for row in self.calls],
                "perfect": (self.truth == self.calls).all(axis=1),
            }
        )
