"""Every export of a result. Each is built only when it is clicked."""

from collections.abc import Callable
from functools import partial
from pathlib import PurePath
from typing import Any

import numpy as np
import streamlit as st

from gotlm_core.report import exports, workbook
from gotlm_core.report.exports import Conditions, Scored
from gotlm_core.report.overview import Overview, overview_svg
from gotlm_core.report.table import with_calls
from pages.shared import session

_MEDIA_TYPES = {
    ".csv": "text/csv",
    ".fasta": "text/plain",
    ".gotlm": "application/octet-stream",
    ".svg": "image/svg+xml",
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
"""Not from `mimetypes`, whose answers depend on the machine."""


def lazy_download(label: str, make: Callable[[], str | bytes], name: str, **style: Any) -> None:
    """`make` runs in another thread, which has no session. `style` goes to Streamlit's button."""
    st.download_button(
        label,
        make,
        name,
        _MEDIA_TYPES[PurePath(name).suffix],
        key=f"download {name}",
        icon=":material/download:",
        on_click="ignore",
        **style,
    )


def downloads(
    results: session.Results,
    rows: np.ndarray | None = None,
    *,
    name: str = "gotlm",
    csv: bool = True,
) -> None:
    """A CSV button and a menu of the rest, for these `rows` (positions) or for all.

    `name` is the files' stem, and differs between two uses on one page.
    """
    model, count = results.model, len(results.records if rows is None else rows)
    conditions = Conditions(results.predictor, results.options, session.threshold(model))

    def subset() -> Scored:
        whole = Scored(results.records, results.scores, results.details)
        return whole if rows is None else whole.take(rows)

    def table(kind: str) -> Callable[[], bytes]:
        return lambda: exports.export_bytes(kind, subset(), conditions)

    def figure() -> str:
        return overview_svg(Overview().add(with_calls(subset().scores, model, conditions.cut)))

    if csv:
        lazy_download("Download CSV", table("csv"), f"{name}.csv")
    with st.popover("More exports", icon=":material/file_export:"):
        offer = partial(lazy_download, width="stretch")
        if count <= workbook.MAX_ROWS:
            offer("Excel workbook", table("xlsx"), f"{name}.xlsx")
            is_slow = count > (200 if results.details is None else 2000)
            wait = " At this size it can take a minute or more." * is_slow
            st.caption(f"Predictions, homologs, GO terms and settings.{wait}")
        if model.deeploc_groups():
            offer("CSV in DeepLoc 2's layout", table("deeploc"), f"{name}_deeploc.csv")
        offer("Sequences (FASTA)", table("fasta"), f"{name}.fasta")
        offer("Overview figure (SVG)", figure, f"{name}_overview.svg")
        st.caption("For your methods section:")
        text = exports.methods_text(conditions, set(results.scores["basis"].unique()))
        st.code(text, language=None, wrap_lines=True, width=520)
