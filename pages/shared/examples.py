"""Real proteins, one click away on every page."""

import tomllib
from typing import Any

import streamlit as st

from gotlm_core.options import Options
from gotlm_core.paths import ASSETS
from pages.shared import running, session

EXAMPLES = tomllib.loads((ASSETS / "examples.toml").read_text("utf-8"))


def _run(example: dict[str, Any]) -> None:
    reference = session.predictor().reference
    text = "".join(
        f">{accession} {name}\n{reference.sequence(entry)}\n"
        for accession, name in example["proteins"].items()
        if (entry := reference.find_accession(accession)) is not None
    )
    if not text:
        st.warning("The reference in use has none of this example's proteins.")
        return
    state, before = st.session_state, session.results()
    running.predict(text.encode(), Options(example["organism"], example["novel"]))
    if session.results() is not before:
        # The form shows what was run, so that Predict gives the same again.
        state.update(pasted=text, organism=example["organism"], novel=example["novel"], ceiling=100)
        state["uploader"] = state.get("uploader", 0) + 1
        st.rerun()


def example_buttons() -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("Try an example:", width="content")
        clicked = [each for name, each in EXAMPLES.items() if st.button(name, help=each["about"])]
    if clicked:
        _run(clicked[0])
