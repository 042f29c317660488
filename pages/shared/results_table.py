"""The results as a table with a heat map."""

from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from gotlm_core.report.rows import PREFIX
from gotlm_core.report.table import probabilities_of
from pages.shared import session
from pages.shared.picker import matching_rows

PAGE = 100
_SHORT = {
    "Cytoplasm": "Cytopl.",
    "Extracellular": "Extrac.",
    "Plasma membrane": "PM",
    "Mitochondrion": "Mito.",
    "Endoplasmic reticulum": "ER",
    "Golgi apparatus": "Golgi",
    "Lysosome/Vacuole": "Lyso.",
    "Endosome": "Endos.",
    "Peroxisome": "Perox.",
    "Cytoskeleton": "Cytosk.",
    "Centrosome": "Centros.",
}
_FIRST = {
    "id": st.column_config.TextColumn("Protein", pinned=True, width=150),
    "locations": st.column_config.TextColumn("Predicted locations", width=220),
    "reliability": st.column_config.TextColumn("Reliability", width=104),
}
_LAST: dict[str, Any] = {
    "best_homolog": "Best homolog",
    "identity": st.column_config.NumberColumn("Identity", format="%.0f%%"),
    "basis": "Based on",
    "annotated_locations": "Annotated locations",
    "notes": "Notes",
}


def calls_in_words(table: pd.DataFrame) -> pd.Series:
    """Each row's locations, or why it has none."""
    called = table["locations"].str.replace(";", ", ")
    called = called.mask(table["uncertain"], called + " (uncertain)")
    return called.mask(called == "", "— " + table["status"])


def _shade(probability: float) -> str:
    # Translucent, to suit a light and a dark page.
    opacity = probability * 0.75 if probability > 0 else 0  # NaN too
    return f"background-color: rgba(33, 133, 197, {opacity:.2f})"


def _page_of(results: session.Results, rows: np.ndarray | None) -> np.ndarray:
    """The rows on show. The browser sorts only what it has, so long tables are sorted here."""
    scores = results.scores
    if len(scores if rows is None else rows) <= PAGE:
        return np.arange(len(scores)) if rows is None else rows
    if rows is None:
        search, order, page = st.columns([3, 2, 1])
        rows = matching_rows(results, search.text_input("Filter by id or description"))
    else:
        order, page, _ = st.columns([2, 1, 5])
    by = order.selectbox(
        "Sort all by probability of", results.model.locations, None, placeholder="Input order"
    )
    if by is not None:
        rows = rows[np.argsort(-scores[PREFIX + by].to_numpy()[rows], kind="stable")]
    pages = max(-(-len(rows) // PAGE), 1)
    number = page.number_input(f"Page, of {pages:,}", 1, pages)
    return rows[(number - 1) * PAGE : number * PAGE]


def results_table(results: session.Results, rows: np.ndarray | None = None) -> None:
    """Selecting a row chooses its protein. With `rows`, the caller has done the filtering."""
    rows = _page_of(results, rows)
    table = results.table(rows)
    table["id"] = (table["id"] + " " + table["description"].str[:200]).str.strip()
    table["locations"] = calls_in_words(table)
    table["locations"] = np.where(table["fragment"], "(fragment) ", "") + table["locations"]
    # The likeliest locations first, since a small screen does not hold them all.
    totals = np.nansum(probabilities_of(results.scores, results.model), axis=0)
    ranked = [results.model.locations[place] for place in np.argsort(-totals, kind="stable")]
    heat = {
        PREFIX + name: st.column_config.NumberColumn(
            _SHORT.get(name, name),
            format="%.2f",
            help=name if name in _SHORT else None,
            width=63 if len(_SHORT.get(name, name)) < 9 else None,
        )
        for name in ranked
    }
    columns, key = _FIRST | heat | _LAST, f"table {results.key} {hash(rows.tobytes())}"

    def choose() -> None:
        for row, _ in st.session_state[key]["selection"]["cells"]:
            results.chosen, results.is_chosen = int(rows[row]), True

    st.dataframe(
        table[list(columns)].style.map(_shade, subset=list(heat)),
        column_config=columns,
        hide_index=True,
        placeholder="",
        key=key,
        on_select=choose,
        selection_mode="single-cell",
    )
