"""From what the user gave to results in the session."""

import streamlit as st

from gotlm_core.inputs.limits import MAX_UNPACKED_UPLOAD_BYTES
from gotlm_core.options import Options
from pages.shared import notices, session, warmup
from pages.shared.progress import progress_bar
from pages.shared.terms_form import NO_TERMS, TermChoice
from pages.shared.text import counted, plain_errors, say


def predict(
    source: bytes, options: Options, terms: TermChoice = NO_TERMS, *, translate: bool = False
) -> None:
    """Score `source`. After a fault, its message shows and the earlier results stay."""
    with plain_errors():
        predictor = session.predictor()
        import pandas as pd

        from gotlm_core.inputs.sequences import read_sequences

        with progress_bar() as progress, notices.collected() as noticed:
            progress("Reading the input", 0, 0)
            records = list(
                read_sequences(source, translate=translate, max_bytes=MAX_UNPACKED_UPLOAD_BYTES)
            )
            supplied = terms.fetched(records, progress)
            warmup.wait(warmup.finished, progress)
            scores = pd.concat(
                predictor.score(records, options, annotations=supplied, progress=progress),
                ignore_index=True,
            )
        session.keep_results(
            session.Results(predictor, records, options, scores, supplied, noticed)
        )
        st.session_state["last_input"] = source, options, terms, translate


def offer_translation(results: session.Results) -> None:
    from gotlm_core.inputs.sequences import DNA_PROBLEM

    count = int(results.scores["status"].str.startswith(DNA_PROBLEM).sum())
    source, options, terms, translated = st.session_state.get(
        "last_input", (None, None, None, True)
    )
    if count and not translated:
        say(f"DNA or RNA, not protein: {counted(count, 'record')}.", "warning")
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
