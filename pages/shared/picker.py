"""Choosing one protein among the results."""

import numpy as np
import streamlit as st

from pages.shared.session import Results

LISTED = 200


def matching_rows(results: Results, words: str) -> np.ndarray:
    if not words.strip():
        return np.arange(len(results.scores))
    return np.flatnonzero(results.names.str.contains(words.strip().lower(), regex=False))


def protein_picker(results: Results) -> int:
    """The chosen row. Among many, the list holds the first that match a search."""
    records, key = results.records, f"picker {results.key}"
    if len(records) == 1:
        return 0
    with st.container(horizontal=True):
        words = (
            st.text_input(f"Search all {len(records):,}", width=240)
            if len(records) > LISTED
            else ""
        )
        rows = matching_rows(results, words)[:LISTED].tolist()
        if words and rows and words != st.session_state.get(f"{key} words"):
            results.chosen = rows[0]
        st.session_state.update({key: results.chosen, f"{key} words": words})
        st.selectbox(
            "Protein",
            sorted({*rows, results.chosen}),
            format_func=lambda row: f"{row + 1}. {records[row].id} {records[row].description}"[:90],
            key=key,
            on_change=lambda: setattr(results, "chosen", st.session_state[key]),
            width=480,
        )
    return results.chosen
