"""Paste proteins, and see where they live."""

import streamlit as st

from pages.shared import running, session
from pages.shared.examples import prediction_examples
from pages.shared.frame import heading
from pages.shared.input_form import options_and_button, sequence_input
from pages.shared.terms_form import NO_TERMS, term_inputs
from pages.shared.text import counted, say

STEPS = {
    ":material/search: Find its relatives": "Each sequence is searched against Swiss-Prot where "
    "this app runs. It goes to no outside service unless you ask.",
    ":material/balance: Weigh the evidence": "The homologs' GO terms count most when they are "
    "close. When they are not, a protein language model reads the sequence itself.",
    ":material/fact_check: See why, and how sure": "Every call comes with its reasons, and with "
    "the precision measured for calls of its kind.",
}


def show_results(results: session.Results) -> None:
    from gotlm_core.report.rows import OK
    from pages.shared.card import protein_card
    from pages.shared.downloads import downloads
    from pages.shared.picker import protein_picker
    from pages.shared.results_table import results_table

    running.offer_language_retry(results)
    running.offer_translation(results)
    for notice in results.notices:
        say(notice, "warning")
    total, predicted = len(results.scores), int((results.scores["status"] == OK).sum())
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.header(f"{predicted:,} of {counted(total, 'protein')} predicted", anchor=False)
        downloads(results)
    results_table(results)
    options = results.options
    settings = [
        f"Threshold {session.threshold(results.model):.2f}",
        f"organism: {options.organism}",
    ]
    settings += ["treated as novel"] * options.hides_own_entry
    settings += ["with supplied GO terms"] * (results.annotations is not None)
    if options.max_identity:
        settings.append(f"homologs up to {options.max_identity:g}% identity")
    st.caption(
        f"{', '.join(settings)}. Shaded cells are probabilities. "
        "Click a row to see its protein, or a heading to sort; scroll right for more."
    )
    protein_card(results, protein_picker(results))
    st.page_link("pages/evidence.py", label="See the evidence", icon=":material/arrow_forward:")


own = session.own_predictor()
scope = (
    "Your model knows only the locations, and the kind of organism, that it was trained on."
    if own
    else "This model is for **eukaryotes**: it means nothing for bacteria or archaea."
)
heading(
    "Where does this protein live?",
    f"Paste sequences to get their subcellular locations, with the evidence. {scope}",
)
with st.container(border=True):
    source = sequence_input()
    terms = term_inputs("predict") if own and own.model.uses_supplied_terms else NO_TERMS
    options, clicked = options_and_button("Predict")
prediction_examples()
with st.container():  # always there, so that the results below keep their place and their state
    if clicked and source.strip():
        running.predict(source, options, terms)
    elif clicked:
        say("Paste a sequence or choose a file first, or try an example.", "note")

if results := session.results():
    show_results(results)
else:
    for column, (title, words) in zip(st.columns(3, border=True), STEPS.items(), strict=True):
        column.markdown(f"#### {title}\n{words}", anchors=False)
