"""From what the user gave to results in the session."""

from __future__ import annotations

from itertools import islice
from typing import TYPE_CHECKING

import streamlit as st

from gotlm_core.inputs.limits import MAX_UNPACKED_UPLOAD_BYTES
from gotlm_core.options import Options
from pages.shared import notices, session, warmup
from pages.shared.progress import progress_bar
from pages.shared.terms_form import NO_TERMS, TermChoice
from pages.shared.text import counted, plain_errors, say

if TYPE_CHECKING:
    from gotlm_core.jobs import Job

MOST_ON_PAGE = 500
"""More records than this go to a job, which outlives the tab."""


def start(source: bytes, options: Options, terms: TermChoice, *, translate: bool) -> Job:
    from gotlm_core.inputs.sequences import read_sequences
    from gotlm_core.jobs.proteome import start_proteome

    next(read_sequences(source, max_bytes=MAX_UNPACKED_UPLOAD_BYTES))  # refuses a wrong file now
    model = own.model if (own := session.own_predictor()) else None
    return start_proteome(
        source, options, model, terms.files, translate=translate, ebi=terms.ebi, email=terms.email
    )


def predict(
    source: bytes, options: Options, terms: TermChoice = NO_TERMS, *, translate: bool = False
) -> None:
    """Score `source`. After a fault, its message shows and the earlier results stay."""
    with plain_errors():
        predictor = session.predictor()
        import pandas as pd

        from gotlm_core.inputs.sequences import read_sequences
        from gotlm_core.report.details import Scored

        with progress_bar() as progress, notices.collected() as noticed:
            progress("Reading the input", 0, 0)
            read = read_sequences(source, translate=translate, max_bytes=MAX_UNPACKED_UPLOAD_BYTES)
            records = list(islice(read, MOST_ON_PAGE + 1))
            if len(records) > MOST_ON_PAGE:
                job = start(source, options, terms, translate=translate)
                st.switch_page("pages/proteome.py", query_params={"job": job.token})
            supplied = terms.fetched(records, progress)
            warmup.wait(warmup.finished, progress)
            batches = predictor.score(
                records, options, annotations=supplied, progress=progress, details=True
            )
            scored = Scored.split(records, pd.concat(batches, ignore_index=True))
        session.keep_results(
            session.Results(
                predictor,
                records,
                options,
                scored.scores,
                supplied,
                noticed,
                details=scored.details,
            )
        )
        st.session_state["last_input"] = source, options, terms, translate


def offer_translation(results: session.Results) -> None:
    if not results.dna_count or "last_input" not in st.session_state:
        return
    source, options, terms, translated = st.session_state["last_input"]
    if not translated:
        say(f"DNA or RNA, not protein: {counted(results.dna_count, 'record')}.", "warning")
        if st.button("Translate DNA and predict", help="Uses each longest open reading frame."):
            predict(source, options, terms, translate=True)
            st.rerun()


def offer_language_retry(results: session.Results) -> None:
    if not results.predictor.language_problem:
        return
    say(results.predictor.language_problem, "warning")
    if st.button("Try the language model again", icon=":material/refresh:"):
        results.predictor.language_problem = ""
        if "last_input" in st.session_state:
            source, options, terms, translate = st.session_state["last_input"]
            predict(source, options, terms, translate=translate)
        st.rerun()
