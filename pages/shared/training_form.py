"""From a labelled table, through its review, to a training job."""

from dataclasses import asdict
from pathlib import PurePath

import pandas as pd
import streamlit as st
from streamlit import column_config as column
from streamlit.runtime.uploaded_file_manager import UploadedFile

from gotlm_core.features.term_sources import check_method
from gotlm_core.inputs.labelled import LabelledSet, read_labelled
from gotlm_core.jobs.training import start_training
from gotlm_core.learning import svm
from gotlm_core.learning.methods import Settings
from gotlm_core.learning.review import Review, review_set
from gotlm_core.options import CASES
from gotlm_core.paths import ASSETS
from gotlm_core.reference.locations import match_locations, standard_locations
from gotlm_core.reference.store import Reference
from pages.shared import job_view, session
from pages.shared.downloads import lazy_download
from pages.shared.frame import metrics
from pages.shared.input_form import ceiling_slider
from pages.shared.terms_form import NO_TERMS, term_inputs
from pages.shared.text import duration, plain_errors, say

_METHODS = {
    "default": ("Default", "Homologs and a language model. Recommended."),
    "mlmk-tlm": ("MLMK-TLM", "The paper's SVM on own and homologs' GO terms."),
    "go-tlm": ("GO-TLM", "The paper's SVM on GO terms and composition."),
}
_CASES = {
    "optimistic": "Optimistic: in training and prediction",
    "moderate": "Moderate: in training only",
    "pessimistic": "Pessimistic: never",
}


def _table_input() -> UploadedFile | None:
    left, right = st.columns(2, gap="large")
    upload = left.file_uploader("Labelled proteins (CSV, TSV or Excel)", key="labelled")
    right.markdown(
        "One row per protein, with the columns `id`, `labels` and `sequence`. Join several "
        "locations with `;`. Leave the sequence empty where the id is a UniProt accession that "
        "the reference holds."
    )
    with right:
        template = ASSETS / "templates" / "labelled.csv"
        lazy_download("Download a template", template.read_bytes, template.name)
    return upload


def _settings() -> Settings:
    method = st.radio(
        "Method",
        list(_METHODS),
        format_func=lambda name: _METHODS[name][0],
        captions=[about for _, about in _METHODS.values()],
        horizontal=True,
        label_visibility="collapsed",
    )
    with st.expander("Advanced"):
        left, right = st.columns(2, gap="large")
        with left:
            about = "Lower it to train and judge as if the proteins had no close relatives."
            ceiling = ceiling_slider(about, value=100)
        if method == "default":
            reads = right.toggle("Use the language model", True, help="Without it: homologs alone.")
            return Settings(max_identity=ceiling, language_model=reads)
        case = left.selectbox(
            "Use a protein's own GO terms from the reference",
            CASES,
            CASES.index("moderate"),
            format_func=_CASES.__getitem__,
            help="If your labels came from those terms, the optimistic case is circular.",
        )
        grid = right.toggle("Search the grid for H, C, γ and folds", help="Much slower.")
        homologs = right.number_input("Homologs (H)", 0, 15, 1, disabled=grid)
        right.caption(
            f"The exact SVM takes up to {svm.MAX_LOCATIVE_PROTEINS:,} protein-location pairs and "
            f"{svm.MAX_LOCATIONS} locations."
        )
    return Settings(method, case, ceiling, None if grid else homologs, grid)


def _location_map(labelled: LabelledSet, reference: Reference) -> dict[str, str]:
    meanings = match_locations(labelled.locations, reference.ontology)
    if not (unknown := [each.name for each in meanings if not (each.go or each.go_exact)]):
        return {}
    chosen = {}
    with st.expander("Say what your labels mean (optional)"):
        st.caption("Choose a location, or type a GO component's name or id, such as GO:0042597.")
        for number, label in enumerate(unknown, 1):
            left, right = st.columns([2, 3], vertical_alignment="center")
            with left:
                say(label)
            chosen[label] = right.selectbox(
                f"Meaning of label {number}",
                list(standard_locations()),
                None,
                key=f"meaning of {label}",
                placeholder="No match",
                accept_new_options=True,
                label_visibility="collapsed",
            )
    return {label: meaning for label, meaning in chosen.items() if meaning}


def _facts(labelled: LabelledSet, review: Review) -> None:
    rough = "A rough figure, for a machine with nothing else to do."
    metrics(
        ("Proteins", f"{len(labelled.records):,}", None),
        ("Locations", f"{len(labelled.locations):,}", None),
        ("Expected time", duration(review.seconds), rough),
        ("Expected memory", f"about {review.gigabytes:.1f} GB", rough),
    )


def _classes(review: Review) -> None:
    largest = int(review.classes["proteins"].max())
    columns: dict = {
        "location": "Your label",
        "proteins": column.ProgressColumn(
            "Proteins", format="%d", max_value=largest, color="primary"
        ),
        "shared": column.NumberColumn("Also elsewhere", help="Those with another location too."),
        "meaning": "Understood as",
    }
    table = review.classes.reset_index().replace({"meaning": {"": "no match"}})
    st.dataframe(table, column_config=columns, hide_index=True)


def _concerns(review: Review) -> None:
    if not review.concerns:
        st.success("No skipped rows, duplicates, conflicting labels or locations too small.")
    for concern in review.concerns:
        say(str(concern), "warning")
    if any(len(concern.cases) > 5 for concern in review.concerns):
        rows = [(each.title, case) for each in review.concerns for case in each.cases]
        with st.expander("The full list"):
            st.dataframe(pd.DataFrame(rows, columns=["Concern", "Case"]), hide_index=True)


def training_form(reference: Reference) -> None:
    if (upload := _table_input()) is None:
        st.session_state.pop("labelled set", None)
        return
    with plain_errors():
        labelled = session.remembered(
            "labelled set",
            upload.file_id,
            lambda: read_labelled(upload.getvalue(), lookup=reference.sequence_for),
        )
        st.subheader("Method", anchor=False)
        settings = _settings()
        terms = term_inputs("train") if settings.takes_supplied_terms else NO_TERMS

        st.subheader("Before you train", anchor=False)
        facts, (left, right) = st.container(), st.columns(2, gap="large")
        concerns = right.container()
        with right:
            location_map = _location_map(labelled, reference)
        review = review_set(labelled, reference.ontology, settings, location_map)
        with facts:
            _facts(labelled, review)
        with left:
            _classes(review)
        with concerns:
            if review.obstacle:
                say(review.obstacle, "error")
            _concerns(review)

        with st.container(horizontal=True, vertical_alignment="bottom"):
            name = PurePath(upload.name.removesuffix(".gz")).stem[:80]
            title = st.text_input("Name of the model", name, max_chars=80, width=360)
            clicked = st.button("Train", type="primary", width=180, disabled=bool(review.obstacle))
        if clicked:
            if terms.checked(labelled.records) is not None:
                check_method(settings.method)
            job = start_training(
                upload.getvalue(),
                terms.files,
                ebi=terms.ebi,
                email=terms.email,
                title=title.strip() or "Own model",
                location_map=location_map,
                **asdict(settings),
            )
            job_view.follow(job)
