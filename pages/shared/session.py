"""One user's model, results, threshold and chosen protein, kept from page to page."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any, TypeVar
from uuid import uuid4

import streamlit as st

from gotlm_core.options import Options
from pages.shared import warmup
from pages.shared.progress import progress_bar

if TYPE_CHECKING:
    import pandas as pd

    from gotlm_core.features.supplied import TermSource
    from gotlm_core.inputs.records import Record
    from gotlm_core.learning.model import Model
    from gotlm_core.pipeline import Predictor
    from gotlm_core.reference.store import Reference
    from gotlm_core.report.explanation import Explanation

EXPLANATIONS_KEPT = 8
T = TypeVar("T")


@dataclass(eq=False)
class Results:
    """Scored records, with what is needed to explain them. No threshold is applied."""

    predictor: Predictor
    records: list[Record]
    options: Options
    scores: pd.DataFrame
    annotations: TermSource | None = None
    notices: list[str] = field(default_factory=list)
    """Warnings about the input."""
    chosen: int = 0
    """The row of the protein on show."""
    key: str = field(default_factory=lambda: uuid4().hex)
    """For widgets that must start afresh with new results."""
    details: pd.DataFrame | None = None
    """As in `report.details.Scored`. Without them, the workbook searches again."""
    job: str | None = None
    """The token of the job that they come from."""
    is_chosen: bool = False
    """Whether the user has clicked a row."""

    @property
    def model(self) -> Model:
        return self.predictor.model

    @cached_property
    def names(self) -> pd.Series:
        """What a search looks in."""
        return (self.scores["id"] + " " + self.scores["description"]).str.lower()

    def table(self, rows: Any = slice(None)) -> pd.DataFrame:
        """These rows, called at the session's threshold."""
        from gotlm_core.report.table import with_calls

        return with_calls(self.scores.iloc[rows], self.model, threshold(self.model))

    @cached_property
    def dna_count(self) -> int:
        from gotlm_core.inputs.sequences import DNA_PROBLEM

        return int(self.scores["status"].str.startswith(DNA_PROBLEM).sum())

    @cached_property
    def explanation(self) -> Callable[[int], Explanation]:
        """Of a row. The latest are kept, since each is a search."""
        from gotlm_core.report.explanation import Explanation

        @lru_cache(EXPLANATIONS_KEPT)
        def explain(row: int) -> Explanation:
            return Explanation(self.predictor, self.records[row], self.options, self.annotations)

        return explain


def own_predictor() -> Predictor | None:
    """None while the default model is in use. It loads nothing."""
    return st.session_state.get("predictor")


def default_reference() -> Reference:
    """The one that new models are trained on. Like `predictor`, it waits for the core to load."""
    with progress_bar() as progress:
        warmup.wait(warmup.opened, progress)
        from gotlm_core.installed import open_reference

        return open_reference(progress=progress)


def predictor() -> Predictor:
    """The predictor in use. Import the core's heavy modules only after a call to this."""
    if (own := own_predictor()) is not None:
        return own
    with progress_bar() as progress:
        warmup.wait(warmup.opened, progress)
        from gotlm_core.pipeline import open_predictor

        return open_predictor(progress=progress)


def use_predictor(own: Predictor | None) -> None:
    """Switch this session to another model, or with None to the default. Old results go."""
    st.session_state.update(predictor=own, results=None, threshold=None)


def results() -> Results | None:
    return st.session_state.get("results")


def keep_results(new: Results) -> None:
    st.session_state["results"] = new
    st.session_state.pop("last_input", None)


def threshold(model: Model) -> float:
    chosen = st.session_state.get("threshold")
    return model.threshold if chosen is None else chosen


def set_threshold(value: float | None) -> None:
    """None stands for the model's recommended value."""
    st.session_state["threshold"] = value


def remembered(name: str, source: str, make: Callable[[], T]) -> T:
    """What `make` gives, made again only when `source` changes."""
    if st.session_state.get(name, [None])[0] != source:
        st.session_state[name] = source, make()
    return st.session_state[name][1]


def kept(
    name: str, default: Any, start: Callable[[Any], dict] = lambda value: {"value": value}
) -> dict[str, Any]:
    """Arguments that tie a widget to `st.session_state[name]`, which outlives the page.

    `start` gives the widget's own argument for its first value. The state alone is not enough: a
    widget that the browser loads after a second run misses it, and reports its first option.
    """
    state, key = st.session_state, f"{name} widget"
    value = default if state.get(name) is None else state[name]
    if state.get(key, value) != value:
        state[key] = value
    return start(value) | {"key": key, "on_change": lambda: state.update({name: state[key]})}


def uploader_key(page: str, name: str) -> str:
    return f"{name}_{st.session_state.get(f'{page} uploads', 0)}"


def clear_uploads(page: str) -> None:
    """Only a new key empties an uploader."""
    st.session_state[f"{page} uploads"] = st.session_state.get(f"{page} uploads", 0) + 1
