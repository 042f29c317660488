"""Example buttons for the pages that take more than sequences."""

import tomllib
from typing import Any

import streamlit as st

from gotlm_core.paths import ASSETS

EXAMPLES = tomllib.loads((ASSETS / "job_examples.toml").read_text("utf-8"))


def chosen_example(page: str) -> dict[str, Any] | None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("Try an example:", width="content")
        clicked = [e for name, e in EXAMPLES[page].items() if st.button(name, help=e["about"])]
    return clicked[0] if clicked else None


def start_example(page: str, fields: dict[str, str]) -> None:
    """Fill the form, empty its uploaders, and run the page as if its button had been clicked."""
    state = st.session_state
    state.update(fields | {f"{page} example": True, "organism": "animal"})
    state[f"{page} uploads"] = state.get(f"{page} uploads", 0) + 1
    st.rerun()


def example_started(page: str) -> bool:
    return st.session_state.pop(f"{page} example", False)


def uploader_key(page: str, name: str) -> str:
    return f"{name}_{st.session_state.get(f'{page} uploads', 0)}"
