"""Train a model on a lab's own proteins, or open one that was saved."""

import streamlit as st

from pages.shared import session
from pages.shared.frame import heading

heading(
    "Train on your own proteins",
    "Give proteins whose locations you know, under any names and from any organism. "
    "You get a model, with a measure of how well it does on families that it has not seen.",
)
reference = session.default_reference()

# Heavy: see `session.predictor`.
from gotlm_core.jobs.training import train_model  # noqa: E402
from pages.shared import job_view, training_form, training_results  # noqa: E402

if job := job_view.current(train_model):
    training_results.training_job(job)
else:
    new, saved = st.tabs(["Train a new model", "Open a saved model"])
    with new:
        training_form.training_form(reference)
    with saved:
        training_results.saved_model()
