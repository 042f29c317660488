"""Real proteins, one click away on every page."""

import tomllib
from typing import Any

import streamlit as st

from gotlm_core.options import Options
from gotlm_core.paths import ASSETS
from pages.shared import running, session

EXAMPLES = tomllib.loads((ASSETS / "examples.toml").read_text("utf-8"))


def chosen_example(page: str) -> dict[str, Any] | None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("Try an example:", width="content")
        clicked = [e for name, e in EXAMPLES[page].items() if st.button(name, help=e["about"])]
    return clicked[0] if clicked else None


def _fill_form(page: str, fields: dict[str, Any]) -> None:
    """The form shows what is run, so that its button gives the same again."""
    st.session_state.update(fields)
    session.clear_uploads(page)
    st.rerun()


def start_example(page: str, fields: dict[str, str]) -> None:
    """Run the page again with these fields, as if its button had been clicked."""
    _fill_form(page, fields | {f"{page} example": True, "organism": "animal"})


def example_started(page: str) -> bool:
    return st.session_state.pop(f"{page} example", False)


def prediction_examples() -> None:
    """They predict on the spot, since Evidence and Threshold offer them too and have no form."""
    if (example := chosen_example("predict")) is None:
        return
    reference, before = session.predictor().reference, session.results()
    text = "".join(
        f">{accession} {name}\n{reference.sequence(entry)}\n"
        for accession, name in example["proteins"].items()
        if (entry := reference.find_accession(accession)) is not None
    )
    if not text:
        st.warning("The reference in use has none of this example's proteins.")
        return
    chosen = {name: example[name] for name in ("organism", "novel")}
    running.predict(text.encode(), Options(**chosen))
    if session.results() is not before:
        _fill_form("predict", chosen | {"pasted": text, "ceiling": 100})
