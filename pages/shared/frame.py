"""What surrounds every page: the navigation, the style and the heading."""

import runpy
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import streamlit as st

from gotlm_core.installed import uses_bundled
from gotlm_core.paths import APP_ROOT, ASSETS
from pages.shared import session, warmup
from pages.shared.text import plain_errors, say


def navigate(pages: Sequence[Any]) -> None:
    warmup.wait_for_imports()
    st.session_state["has_navigation"] = True
    st.set_page_config(page_icon=str(ASSETS / "images" / "icon.svg"), layout="wide")
    page = st.navigation(list(pages), position="top")
    st.set_page_config(page_title=f"{page.title} · gotlm")
    st.logo(str(ASSETS / "images" / "logo.svg"), size="large")
    st.html(Path(__file__).with_name("style.css"))
    try:
        with plain_errors():
            page.run()
    finally:
        warmup.start()  # last, so that the first page does not compete with it


def _model_in_use() -> None:
    is_bundled = uses_bundled()
    if (own := session.own_predictor()) is None:
        which = "the bundled one, for eukaryotes" if is_bundled else "the added reference's default"
        say(f"Model in use: {which}", "model")
    else:
        say(f"Model in use: {own.model.title}", "model")
        label = f"Back to the {'bundled' if is_bundled else 'default'} model"
        st.button(label, on_click=session.use_predictor, args=(None,))


def heading(title: str, lead: str) -> None:
    """Every page begins with this."""
    if "has_navigation" not in st.session_state:
        # If a server's first visit is to a page's own address, Streamlit skips app.py.
        runpy.run_path(str(APP_ROOT / "app.py"))
        st.stop()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(title, anchor=False)
        _model_in_use()
    st.markdown(lead)


def metrics(*cards: tuple[str, str, str | None]) -> None:
    """A row of cards, each with a name, a value and its help."""
    for place, (name, value, about) in zip(st.columns(len(cards), border=True), cards, strict=True):
        place.metric(name, value, help=about)


def chart(figure: Any, key: str) -> None:
    config = {
        "displaylogo": False,
        "modeBarButtons": [["toImage"]],
        "toImageButtonOptions": {"format": "svg", "filename": key},
    }
    st.plotly_chart(figure, key=key, config=config)
