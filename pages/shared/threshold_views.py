"""The threshold slider and all that moves with it."""

import numpy as np
import pandas as pd
import streamlit as st
from streamlit import column_config as column

from gotlm_core.evaluation.validation import CURVES
from gotlm_core.features.closeness import KNOWN
from gotlm_core.learning.model import Model
from gotlm_core.report.figures_model import threshold_curves
from gotlm_core.report.table import calls_of, csv_text, with_calls
from pages.shared import session, validation
from pages.shared.downloads import lazy_download
from pages.shared.examples import prediction_examples
from pages.shared.frame import chart
from pages.shared.results_table import calls_in_words
from pages.shared.text import counted

SHOWN = 200
_PAPER_TERMS = (
    "Every true location is called. In the paper, LHR(N).",
    "At least one true location is called. In the paper, 1 − LHR(0).",
    "The true locations are called, and no others. In the paper, PLMR.",
    "At least one wrong location is called. In the paper, 1 − NT-LHR(0).",
)


def _slider(model: Model) -> float:
    left, right = st.columns([4, 1], vertical_alignment="center", gap="large")
    threshold = left.slider(
        "Threshold", 0.0, 1.0, step=0.01, **session.kept("threshold", model.threshold)
    )
    right.button(
        f"Use recommended: {model.threshold:.2f}",
        help="It gives the best mean of micro- and macro-F1 on the validation set.",
        on_click=session.set_threshold,
        args=(None,),
        disabled=threshold == model.threshold,
    )
    return threshold


def _curves(model: Model, threshold: float) -> str | None:
    """Returns the chosen grade."""
    st.subheader("On the validation set", anchor=False)
    grades = validation.grade_precision(model, model.threshold).index
    sizes = range(1, model.validation.truth.sum(axis=1).max() + 1)
    left, right = st.columns(2)
    grade = left.selectbox("Reliability grade", grades, None, placeholder="All but known")
    size = right.selectbox("Number of true locations (N)", sizes, None, placeholder="Any")
    proteins = validation.subset(model, grade, size)
    if not proteins.ids:
        st.info("The validation set has no such proteins.")
        return grade
    now = proteins.threshold_curves(np.array([threshold]), model.factors).iloc[0]
    for place, name, meaning in zip(st.columns(len(CURVES)), CURVES, _PAPER_TERMS, strict=True):
        place.metric(name, f"{now[name]:.0%}", help=meaning)
    chart(
        threshold_curves(validation.curves(model, grade, size), threshold, model.threshold),
        "curves",
    )
    size_note = f"These curves: {counted(len(proteins.ids), 'protein')}. " if grade or size else ""
    st.caption(
        size_note + (validation.KNOWN_CAVEAT if grade == KNOWN else validation.source_note(model))
    )
    return grade


def _own_calls(results: session.Results, threshold: float) -> None:
    model = results.model
    before, now = calls_of(results.scores, model), calls_of(results.scores, model, threshold)
    changed = (before != now).any(axis=1)
    st.markdown(
        f"At {threshold:.2f}, **{changed.sum():,} of {len(changed):,}** differ from "
        "their calls at the recommended threshold."
    )
    rows, names = np.argsort(~changed, kind="stable")[:SHOWN], np.array(model.locations, object)
    changes = [
        ", ".join([*("+ " + names[new & ~old]), *("− " + names[old & ~new])])
        for old, new in zip(before[rows], now[rows], strict=True)
    ]
    table = results.table(rows)
    shown = {"Protein": table["id"], "Change": changes, "Locations": calls_in_words(table)}
    widths = {"Change": column.TextColumn(width=170)}
    st.dataframe(pd.DataFrame(shown), column_config=widths, hide_index=True)
    if len(changed) > SHOWN:
        st.caption(f"The first {SHOWN}, changed ones first. The CSV has them all.")
    lazy_download(
        "Download CSV", lambda: csv_text(with_calls(results.scores, model, threshold)), "gotlm.csv"
    )


def _hit_table(model: Model, threshold: float, grade: str | None) -> None:
    st.subheader("By number of true locations", anchor=False)
    table = validation.subset(model, grade, None).at(model.cuts(threshold)).hit_table()
    rates = table.columns.drop("proteins")
    table[rates] *= 100
    columns = {name: column.NumberColumn(format="%.0f%%") for name in rates}
    columns["proteins"] = column.NumberColumn(format="localized")
    st.dataframe(table, column_config=columns, placeholder="")
    st.caption(
        "The paper's table, for the validation proteins of the chosen grade. LHR n: n true "
        "locations are called. PLMR: a perfect match. NT-LHR n: n wrong locations are called."
    )


def _cuts(model: Model, threshold: float) -> None:
    st.subheader("Each location's cut", anchor=False)
    table = pd.DataFrame([model.cuts(threshold), model.factors], ["Cut", "Factor"], model.locations)
    st.dataframe(table, column_config={name: column.NumberColumn(format="%.2f") for name in table})
    st.caption(
        "A location is called when its probability reaches its cut: the threshold × a fixed "
        "factor. If none does, the most probable is given and marked uncertain."
    )


@st.fragment
def threshold_explorer(model: Model, results: session.Results | None) -> None:
    with st.container(border=True):
        threshold = _slider(model)
    left, right = st.columns([3, 2], gap="large")
    with left:
        grade = _curves(model, threshold)
    with right:
        st.subheader("Your proteins", anchor=False)
        if results:
            _own_calls(results, threshold)
        else:
            st.info("Once you have predicted proteins, the calls that change show here.")
            prediction_examples()
    _hit_table(model, threshold, grade)
    _cuts(model, threshold)
