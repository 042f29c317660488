"""The Proteome page: its form, and a finished job's overview and table."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import streamlit as st

from gotlm_core.inputs.limits import MAX_UPLOAD_BYTES
from gotlm_core.jobs import Job, proteome
from gotlm_core.learning.model import Model
from gotlm_core.report.details import stored_terms
from gotlm_core.report.overview import GRADE_NAMES, Overview, overview_svg
from gotlm_core.report.stored import load_scored
from gotlm_core.report.table import calls_of
from pages.shared import job_view, running, session
from pages.shared.card import protein_card
from pages.shared.downloads import downloads
from pages.shared.frame import metrics
from pages.shared.input_form import option_inputs
from pages.shared.picker import matching_rows
from pages.shared.results_table import results_table
from pages.shared.terms_form import NO_TERMS, term_inputs
from pages.shared.text import counted, plain_errors, say


def proteome_form(model: Model) -> None:
    with st.container(border=True):
        upload = st.file_uploader("Protein sequences", key="proteome")
        st.caption(
            f"FASTA, gzipped or not, or any file that the Predict page takes: up to "
            f"{proteome.MAX_PROTEINS:,} proteins and {MAX_UPLOAD_BYTES >> 20} MB."
        )
        terms = term_inputs("proteome") if model.uses_supplied_terms else NO_TERMS
        with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
            options = option_inputs()
            translate = st.toggle("Translate DNA", help="Uses each longest open reading frame.")
            st.space("stretch")
            clicked = st.button("Start", type="primary", width=180, disabled=upload is None)
    st.caption(f"You can close the tab while the job runs. {job_view.retention()}")
    if clicked and upload is not None:
        with plain_errors():
            job_view.follow(running.start(upload.getvalue(), options, terms, translate=translate))


@st.cache_resource(max_entries=3, ttl=3600, show_spinner="Opening the results…")
def _stored(token: str, _job: Job) -> session.Results:
    """Shared by every tab that has the link, so it is never changed."""
    scored, options = load_scored(_job.folder / proteome.RESULTS), proteome.job_options(_job)
    predictor, terms = proteome.job_predictor(_job), stored_terms(scored)
    records = list(scored.records)
    return session.Results(
        predictor, records, options, scored.scores, terms, details=scored.details, job=token
    )


def _results(job: Job) -> session.Results:
    """They become the session's, for the Evidence and Threshold pages."""
    results = session.results()
    if results is None or results.job != job.token:
        results = replace(_stored(job.token, job))  # a copy, with this user's own choices
        session.keep_results(results)
    return results


class _Summary(NamedTuple):
    overview: Overview
    calls: np.ndarray
    flags: dict[str, np.ndarray]
    """For each choice of the Flags filter, the rows that it keeps."""


def _summary(results: session.Results) -> _Summary:
    """Made once for each threshold."""
    threshold = session.threshold(results.model)

    def summarize() -> _Summary:
        table, calls = results.table(), calls_of(results.scores, results.model, threshold)
        flags = {
            "Without fragments": ~table["fragment"].to_numpy(),
            "Only fragments": table["fragment"].to_numpy(),
            "Without uncertain calls": calls.any(axis=1) & ~table["uncertain"].to_numpy(),
            "In several locations": calls.sum(axis=1) > 1,
        }
        return _Summary(Overview().add(table), calls, flags)

    return session.remembered("proteome summary", f"{results.key} {threshold}", summarize)


def _overview(results: session.Results) -> None:
    overview = _summary(results).overview
    if dna := results.dna_count:
        say(f"DNA or RNA: {counted(dna, 'record')}. Start anew with Translate DNA on.", "warning")
    facts = {
        "In several locations": (overview.shared.total(), "They count in each compartment."),
        "Uncertain": (overview.uncertain, "No location reaches its cut: the likeliest is counted."),
        "Fragments": (overview.fragments, "An end seems lost, and perhaps a targeting signal."),
        "Not predicted": (overview.total - overview.predicted, "Each one's row says why."),
    }
    metrics(*((name, f"{count:,}", about) for name, (count, about) in facts.items()))
    # st.html would strip the SVG.
    svg = overview_svg(overview)
    st.markdown(f'<div class="gotlm-overview">{svg}</div>', unsafe_allow_html=True)
    options = results.options
    say(
        f"Model: {results.model.title}. Organism: {options.organism}. "
        + "Treated as novel. " * options.hides_own_entry
        + f"Threshold {session.threshold(results.model):.2f}, which the Threshold page moves.",
        "small",
    )


def _filtered_rows(results: session.Results) -> np.ndarray:
    model, scores, summary = results.model, results.scores, _summary(results)
    search, place, closeness, flag = st.columns(4)

    def chosen(name: str) -> dict:
        kept = session.kept(f"{name} {results.key}", [], lambda value: {"default": value})
        return kept | {"placeholder": "Any"}

    words = search.text_input(
        "Search ids and descriptions", **session.kept(f"words {results.key}", "")
    )
    names = place.multiselect("Location", model.locations, **chosen("in"))
    grades = closeness.multiselect(
        "Homologs", list(GRADE_NAMES), format_func=GRADE_NAMES.__getitem__, **chosen("grades")
    )
    flags = flag.multiselect("Flags", list(summary.flags), **chosen("flags"))
    wanted = np.ones(len(scores), bool)
    if names:
        wanted &= summary.calls[:, [model.locations.index(name) for name in names]].any(axis=1)
    if grades:
        wanted &= scores["reliability"].isin(grades).to_numpy()
    for name in flags:
        wanted &= summary.flags[name]
    rows = matching_rows(results, words)
    return rows[wanted[rows]]


@st.fragment
def _browser(results: session.Results) -> None:
    st.subheader("Find proteins", anchor=False)
    rows = _filtered_rows(results)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(
            f"**{len(rows):,} of {len(results.records):,} match.** Exports hold just these."
        )
        downloads(results, rows, name="proteome")
    if not len(rows):
        return
    results_table(results, rows)
    # Only on request, since a card searches again and a filter should not wait for that.
    if results.is_chosen:
        protein_card(results, results.chosen)
        st.page_link("pages/evidence.py", label="See the evidence", icon=":material/arrow_forward:")
    else:
        st.caption("Click a row to open its protein. Shaded cells are probabilities.")


def proteome_job(job: Job) -> None:
    if not job_view.watch(job, "Resume"):
        return
    results = None
    with st.container(horizontal=True, vertical_alignment="center"):
        with plain_errors():
            results = _results(job)
            overview = _summary(results).overview
            total = counted(overview.total, "protein")
            st.header(f"{overview.predicted:,} of {total} predicted", anchor=False)
        job_view.leave_buttons(job, "Another proteome")
    if results is not None:
        _overview(results)
        _browser(results)
    st.caption(f"Keep this page's address: it is the only way back. {job_view.retention()}")
