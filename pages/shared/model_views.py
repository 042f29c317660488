"""The sections that describe a model."""

import streamlit as st
from streamlit import column_config as column

from gotlm_core.evaluation.validation import THIS_MODEL
from gotlm_core.features.closeness import KNOWN
from gotlm_core.learning.model import Model
from gotlm_core.reference.manifest import Manifest
from gotlm_core.report import figures_model as figures
from pages.shared import validation
from pages.shared.frame import chart, metrics
from pages.shared.text import counted, say

_MEASURES = {
    "locative_accuracy": ("Top location right", ".0%", "The papers' overall (locative) accuracy."),
    "exact_match": ("Perfect match", ".0%", "All true locations and no others: the paper's PLMR."),
    "micro_f1": ("Micro-F1", ".3f", "The balance of precision and recall over all calls."),
    "macro_f1": ("Macro-F1", ".3f", "The mean F1 of the locations, rare ones counting equally."),
}
_CALL_COLUMNS = {
    "proteins": column.NumberColumn("Proteins", format="localized"),
    "precision": column.NumberColumn("Precision", format="%.2f", help="Calls that are right."),
    "recall": column.NumberColumn("Recall", format="%.2f", help="True locations that are called."),
}


def summary(model: Model) -> None:
    say(
        f"{model.title} · {counted(len(model.locations), 'location')} · "
        f"method: {model.settings.method}",
        "lead",
    )
    say(
        f"{validation.source_note(model)} "
        f"Calls are at the recommended threshold, {model.threshold:.2f}.",
        "note",
    )
    own = validation.comparison(model).loc[THIS_MODEL]
    metrics(
        *((name, format(own[key], form), about) for key, (name, form, about) in _MEASURES.items()),
        (
            "Calibration error",
            f"{model.validation.calibration_error():.3f}",
            "The mean gap between a probability and how often it comes true.",
        ),
    )


def rivals(model: Model) -> None:
    st.header("Against simpler methods", anchor=False)
    left, right = st.columns(2, gap="large")
    with left:
        st.markdown(f"**Validation set, all {len(model.locations)} locations**")
        chart(figures.comparison_bars(validation.comparison(model)), "rivals")
    with right:
        if groups := model.deeploc_groups():
            some = "" if len(groups) == 10 else f"{len(groups)} of "
            st.markdown(
                f"**Validation set, on {some}DeepLoc's ten locations**",
                help="The same predictions, merged into DeepLoc 2's classes. Not its test set.",
            )
            chart(figures.comparison_bars(validation.comparison(model, deeploc=True)), "deeploc")
        else:
            st.info("None of this model's locations matches one of DeepLoc's ten.")


def closeness(model: Model) -> None:
    st.header("With and without a close homolog", anchor=False)
    left, right = st.columns([3, 2], gap="large")
    with left:
        st.markdown("**Validation set, by homolog identity**")
        chart(figures.accuracy_by_identity(model.validation.by_identity()), "identity")
    with right:
        st.markdown("**Validation set, by reliability grade**")
        grades = validation.grade_precision(model, model.threshold)
        st.dataframe(grades[list(_CALL_COLUMNS)].rename_axis("Grade"), column_config=_CALL_COLUMNS)
        if KNOWN in grades.index:
            st.caption(validation.KNOWN_CAVEAT)


def weights(model: Model) -> None:
    st.header("What the model weighs", anchor=False)
    left, right = st.columns(2, gap="large")
    with left:
        st.markdown("**Weight of each kind of evidence**", help="Each kind is a kernel.")
        chart(figures.kernel_weights(model.kernel_weights()), "weights")
        st.caption("Whiskers run from the lowest to the highest weight over the folds.")
    with right:
        st.markdown("**How the weights follow the evidence**")
        if (figure := figures.weights_by_closeness(model)) is None:
            st.info("The papers' methods weigh the kernels alike for every protein.")
        else:
            chart(figure, "closeness")
            st.caption("Each kernel's share of the score, over the validation proteins.")


def locations(model: Model) -> None:
    st.header("Location by location", anchor=False)
    columns = _CALL_COLUMNS | {
        "f1": column.ProgressColumn("F1", format="%.2f", max_value=1, color="primary")
    }
    table = model.validation.per_location().rename_axis("Location")
    papers = {
        name: column.NumberColumn(name.upper(), format="%.2f")
        for name in table.columns.drop(list(columns))
    }
    st.dataframe(table[[*columns, *papers]], column_config=columns | papers, height="content")
    st.caption(
        "On the validation set. SP (precision), SE (sensitivity) and MCC are the papers' "
        "measures, which judge the top location only. They credit a protein to all its true "
        "locations if the top one is any of them, so they can flatter a rare location: see its F1."
    )
    if unmatched := model.unmatched_locations:
        say(f"These locations match no GO term: {', '.join(unmatched)}.", "note")


def reference(manifest: Manifest) -> None:
    st.header("The reference", anchor=False)
    metrics(
        ("Date", manifest.date, None),
        ("Proteins", f"{manifest.proteins:,}", None),
        ("Distinct sequences", f"{manifest.entries:,}", None),
        ("GO annotations", f"{manifest.annotations:,}", None),
    )
    say(f"{manifest.title}. Sources: {'; '.join(manifest.sources)}.", "small")
