"""Every export of a result. Each is built only when it is clicked."""

from collections.abc import Callable
from functools import partial

import numpy as np
import streamlit as st

from gotlm_core.report import exports, workbook
from gotlm_core.report.exports import Conditions, Scored
from gotlm_core.report.overview import Overview, overview_svg
from gotlm_core.report.table import with_calls
from pages.shared import session

_EXCEL = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


def lazy_download(
    label: str, make: Callable[[], str | bytes], name: str, mime: str, *, wide: bool = False
) -> None:
    """`make` runs in another thread, which has no session."""
    st.download_button(
        label,
        make,
        name,
        mime,
        key=f"download {name}",
        icon=":material/download:",
        on_click="ignore",
        width="stretch" if wide else "content",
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
        lazy_download("Download CSV", table("csv"), f"{name}.csv", "text/csv")
    with st.popover("More exports", icon=":material/file_export:"):
        offer = partial(lazy_download, wide=True)
        if count <= workbook.MAX_ROWS:
            offer("Excel workbook", table("xlsx"), f"{name}.xlsx", _EXCEL)
            is_slow = count > (200 if results.details is None else 2000)
            wait = " At this size it can take a minute or more." * is_slow
            st.caption(f"Predictions, homologs, GO terms and settings.{wait}")
        if model.deeploc_groups():
            offer("CSV in DeepLoc 2's layout", table("deeploc"), f"{name}_deeploc.csv", "text/csv")
        offer("Sequences (FASTA)", table("fasta"), f"{name}.fasta", "text/plain")
        offer("Overview figure (SVG)", figure, f"{name}_overview.svg", "image/svg+xml")
        st.caption("For your methods section:")
        text = exports.methods_text(conditions, set(results.scores["basis"].unique()))
        st.code(text, language=None, wrap_lines=True, width=520)
