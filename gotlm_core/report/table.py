"""The result table at a threshold, and its CSV."""

import numpy as np
import pandas as pd

from gotlm_core.learning.model import Model
from gotlm_core.learning.thresholds import call_locations
from gotlm_core.options import check_threshold
from gotlm_core.report.rows import PREFIX


def probabilities_of(table: pd.DataFrame, model: Model) -> np.ndarray:
    return table[[PREFIX + name for name in model.locations]].to_numpy(float)


def calls_of(table: pd.DataFrame, model: Model, threshold: float | None = None) -> np.ndarray:
    """Boolean, (rows, the model's locations)."""
    return call_locations(probabilities_of(table, model), model.cuts(threshold))


def with_calls(scores: pd.DataFrame, model: Model, threshold: float | None = None) -> pd.DataFrame:
    """Add `locations`, `uncertain` and `threshold` to scored rows. Quick enough for a slider."""
    check_threshold(threshold)
    threshold = model.threshold if threshold is None else float(threshold)
    probabilities, cuts = probabilities_of(scores, model), model.cuts(threshold)
    calls = call_locations(probabilities, cuts)
    names, joined = np.array(model.locations, object), np.full(len(calls), "", object)
    ranked = np.argsort(np.where(calls, -probabilities, 1), axis=1, kind="stable")
    sizes = calls.sum(axis=1)
    for rank in range(sizes.max(initial=0)):
        rows = sizes > rank
        joined[rows] += (";" + names if rank else names)[ranked[rows, rank]]
    table = scores.drop(columns=["locations", "uncertain", "threshold"], errors="ignore")
    after = table.columns.get_loc("status") + 1
    table.insert(after, "locations", joined)
    table.insert(after + 1, "uncertain", (sizes > 0) & ~(probabilities >= cuts).any(axis=1))
    table.insert(table.columns.get_loc("homolog_terms"), "threshold", threshold)
    return table


def as_text(cells: pd.Series) -> pd.Series:
    """An apostrophe before whatever a spreadsheet would run as a formula."""
    text = cells.astype(str)
    is_formula = text.str.match(r"\s*[=+\-@]|[\t\r]") & ~text.str.fullmatch(
        r"[+-]?([\d.,]+([eE][+-]?\d+)?)?"
    )
    return cells.mask(is_formula, "'" + text)


def csv_text(table: pd.DataFrame, *, header: bool = True) -> str:
    safe = table.apply(lambda cells: cells if cells.dtype.kind in "biuf" else as_text(cells))
    safe.columns = as_text(table.columns.to_series())
    return safe.to_csv(index=False, header=header, lineterminator="\n")
