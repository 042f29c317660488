"""A model that was trained or uploaded: how it did, and how to take it into use."""

import re
from functools import partial

import streamlit as st

from gotlm_core.jobs import Job
from gotlm_core.jobs.training import MODEL
from gotlm_core.learning.model import Model
from gotlm_core.learning.model_file import load_model
from gotlm_core.pipeline import open_predictor
from gotlm_core.report import figures_model, figures_training
from gotlm_core.report.table import csv_text
from pages.shared import job_view, model_views, session, validation
from pages.shared.downloads import lazy_download
from pages.shared.frame import chart
from pages.shared.progress import progress_bar
from pages.shared.text import plain_errors, say


def _use_button(model: Model) -> None:
    own = session.own_predictor()
    if own is not None and own.model is model:
        st.page_link("pages/predict.py", label="Predict with it", icon=":material/arrow_forward:")
    elif st.button("Use this model", type="primary", help="On every page. It clears your results."):
        with progress_bar() as progress:
            session.use_predictor(open_predictor(model, progress))
        st.rerun()


def _errors(model: Model) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        st.subheader("Against simpler methods", anchor=False)
        chart(figures_model.comparison_bars(validation.comparison(model)), "rivals")
        if unmatched := model.unmatched_locations:
            say(
                f"Copying the best homolog cannot call {', '.join(unmatched)}, for want of a "
                "matching GO term. That baseline therefore looks worse than it is.",
                "note",
            )
    with right:
        st.subheader("Confusion matrix", anchor=False)
        chart(figures_training.confusion_matrix(model.validation), "confusion")
        st.caption(
            "A protein counts once for each true location, and is on the diagonal if its top "
            "location is any of them."
        )


def _tuning(model: Model) -> None:
    weights, sweep = st.columns(2, gap="large")
    with weights:
        st.subheader("Kernel weights", anchor=False)
        chart(figures_model.kernel_weights(model.kernel_weights()), "weights")
        st.caption("Each kernel is a kind of evidence. Whiskers span the folds.")
    with sweep:
        st.subheader("Threshold curves", anchor=False)
        curves = validation.curves(model, None, None)
        chart(figures_model.threshold_curves(curves, model.threshold, model.threshold), "curves")
    st.subheader("Number of homologs", anchor=False)
    if model.homolog_sweep:
        with st.columns(2, gap="large")[0]:
            chart(figures_training.homolog_sweep(model.homolog_sweep), "sweep")
        used = 1 if model.settings.homologs is None else model.settings.homologs
        st.caption(
            "The sweep weighs all kernels equally, so compare its points with each other and not "
            f"with the figures above. This model uses H = {used}; Advanced sets it before training."
        )
    elif model.settings.method == "default":
        st.info(
            "The sweep over H belongs to the papers' methods. The default method has no H to "
            "choose: it weighs each homolog by how close it is."
        )
    else:
        st.info("This model takes no terms from homologs, so there is no sweep over H.")


def _matches(model: Model) -> None:
    st.header("Protein by protein", anchor=False)
    table = model.validation.matches()
    columns = {"id": "Protein", "true": "True locations", "predicted": "Predicted"}
    kinds = {"Perfect": table["perfect"], "Imperfect": ~table["perfect"]}
    for place, (kind, rows) in zip(st.columns(2, gap="large"), kinds.items(), strict=True):
        listed = table.loc[rows, list(columns)]
        place.markdown(f"**{kind} matches: {len(listed):,}**")
        place.dataframe(listed, column_config=columns, hide_index=True, height=280)
        with place:
            label, name = f"Download {kind.lower()} matches", f"{kind.lower()}_matches.csv"
            lazy_download(label, partial(csv_text, listed), name, disabled=listed.empty)


def _report(model: Model) -> None:
    model_views.summary(model)
    if model.settings.case == "optimistic":
        say(
            "In the optimistic case, a protein's own GO terms are part of the evidence. These "
            "figures do not hold for proteins that nobody has annotated.",
            "warning",
        )
    _errors(model)
    model_views.locations(model)
    _tuning(model)
    _matches(model)


def training_job(job: Job) -> None:
    if not job_view.watch(job):
        return
    path, model = job.folder / MODEL, None
    with st.container(horizontal=True, vertical_alignment="center"):
        st.header("Your model is ready", anchor=False)
        with plain_errors():
            model = session.remembered("trained model", job.token, lambda: load_model(path))
            _use_button(model)
        if model is not None:
            stem = re.sub(r"[^\w-]+", "_", model.title) or "model"
            lazy_download("Download the model", path.read_bytes, f"{stem}.gotlm")
        job_view.leave_buttons(job, "Train or open another")
    if model is not None:
        _report(model)


def saved_model() -> None:
    upload = st.file_uploader(
        "A model file (.gotlm), from this page or from `gotlm train`", key="model_file"
    )
    if upload is not None:
        with plain_errors():
            model = session.remembered("uploaded model", upload.file_id, lambda: load_model(upload))
            _use_button(model)
            _report(model)
