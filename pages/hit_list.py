"""From the identifiers of a proteomics experiment to locations and enrichment."""

import streamlit as st

from pages.shared import hit_form, session
from pages.shared.examples import chosen_example, example_started, start_example
from pages.shared.frame import heading
from pages.shared.input_form import options_and_button

heading(
    "Where do my hits live?",
    "Give UniProt accessions, or human gene symbols, Ensembl or RefSeq ids. "
    "You get your rows back with their locations, and the compartments that are enriched.",
)
with st.container(border=True):
    hit_list = hit_form.list_input("hits", "Identifiers")
    with st.expander("Your own background (optional)"):
        st.caption(
            "Every protein that the experiment could have found. All are predicted, which takes "
            "minutes for thousands. Without it, the background is the annotated human proteome."
        )
        background = hit_form.list_input("background", "Background identifiers")
    options, clicked = options_and_button("Locate hits")
if example := chosen_example("hits"):
    listed = "\n".join(example["identifiers"].split())
    start_example("hits", {"hits pasted": listed, "background pasted": ""})
with st.container():  # always there, so that the results below keep their place
    if example_started("hits") or clicked:
        hit_form.locate(hit_list, background, options)

if (hits := st.session_state.get("hits")) and hits.predictor.model is session.predictor().model:
    from pages.shared.hit_views import hit_results

    hit_results(hits)
