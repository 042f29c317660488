"""The sections that explain one protein."""

import pandas as pd
import streamlit as st
from streamlit import column_config as column

from gotlm_core.reference.ontology import ASPECTS
from gotlm_core.report import figures_protein as figures
from gotlm_core.report.explanation import Explanation
from gotlm_core.report.rows import OK
from pages.shared import session
from pages.shared.card import calls_in, headline, probabilities_in
from pages.shared.frame import chart
from pages.shared.text import say

UNIPROT, AMIGO = "https://www.uniprot.org/uniprotkb/", "https://amigo.geneontology.org/amigo/term/"
_LAST_PART = r"([^/]+)$"
_GO_LINK = column.LinkColumn("GO term", display_text=_LAST_PART)
_SHARE = column.NumberColumn(
    "Share", format="%.1f%%", help="Of all that training proteins of this location add."
)
_EFFECT = column.NumberColumn(
    "Pull", format="%+.2f", help="On the log-odds, before others pull the opposite way."
)
_HOMOLOG_COLUMNS = {
    "accession": column.LinkColumn("Homolog", display_text=_LAST_PART, pinned=True),
    "aliases": column.TextColumn("Same sequence", width=110, help="Its other accessions."),
    "gene": "Gene",
    "identity": column.NumberColumn("Identity", format="%.0f%%"),
    "coverage": column.NumberColumn("Coverage", format="%.0f%%"),
    "evalue": column.NumberColumn("E-value", format="%.1e"),
    "weight": column.ProgressColumn("Weight", format="%.2f", max_value=1, color="primary"),
    "verdict": "Agreement",
    "locations": column.TextColumn("Annotated locations", width=330),
    "experimental": "Shown by experiment",
    "organism": "Organism",
    "own_entry": "Own entry",
}
_TERM_COLUMNS = {
    "go_id": _GO_LINK,
    "name": "Name",
    "support": column.ProgressColumn(
        "Support",
        format="%.2f",
        max_value=1,
        color="primary",
        help="The weight of the homologs that have the term.",
    ),
    "evidence": "Evidence",
    "homologs": column.TextColumn("From homologs", width="medium"),
    "experimental_in": "By experiment in",
    "source": "Source",
}


def _table(table: pd.DataFrame, columns: dict) -> None:
    """Without the columns that say nothing here."""
    filled = [name for name in columns if not table[name].astype(str).isin(["", "False"]).all()]
    st.dataframe(table[filled], column_config=columns, hide_index=True, placeholder="")


def _influences(explanation: Explanation, location: str) -> None:
    terms, proteins = explanation.influences(location)
    left, right = st.columns(2, gap="large")
    with left:
        st.markdown("**GO terms that counted most**")
        if terms.empty:
            st.caption("No GO term speaks for this location.")
        else:
            _table(
                terms.assign(go_id=AMIGO + terms["go_id"]),
                {"go_id": _GO_LINK, "name": "Name", "effect": _EFFECT},
            )
    with right:
        st.markdown("**Training proteins that counted most**")
        if proteins.empty:
            st.caption("No training protein speaks for this location.")
        else:
            _table(
                proteins.assign(effect=100 * proteins["effect"]),
                {"id": "Protein", "locations": "Locations", "effect": _SHARE},
            )


def _score(results: session.Results, explanation: Explanation, row: pd.Series) -> None:
    model, probabilities = results.model, probabilities_in(results, row)
    ranked = probabilities.sort_values(ascending=False, kind="stable").index
    key = f"explained {results.key} {results.chosen}"
    location = st.selectbox("Location to explain", ranked, key=key, persist_state="page", width=300)
    say(explanation.sentence(location), "note")
    left, right = st.columns([2, 3], gap="large")
    with left:
        st.markdown("**Probability of each location**")
        cuts = model.cuts(session.threshold(model))
        chart(figures.probability_bars(probabilities, cuts, calls_in(row)), "probabilities")
    if explanation.contributions is None:
        right.info(
            "This model is one of the papers' SVMs. Its probabilities are not sums "
            "of parts, so it has no breakdown by kernel."
        )
        return
    with right:
        st.markdown("**How the evidence adds up**", help="Each bar is one kernel's contribution.")
        chart(figures.contribution_steps(explanation.contributions[location]), "contributions")
        if results.options.organism in model.meanings[model.locations.index(location)].never_in:
            st.caption("The organism rules this location out, whatever its score.")
    _influences(explanation, location)


def _homologs(explanation: Explanation, calls: list[str]) -> None:
    homologs = explanation.homologs(calls)
    if homologs.empty:
        st.info("The search found no homolog of this protein in the reference.")
        return
    st.caption(
        "Close relatives do not always live in the same place. Each mark is a homolog, and larger "
        "marks weigh more. Agreement is the share of locations that it and the call have in "
        "common; a homolog with every called location counts as convergent."
    )
    if unmatched := explanation.model.unmatched_locations:
        say(
            f"These match no GO term, so no homolog can agree on them: {', '.join(unmatched)}.",
            "note",
        )
    chart(figures.divergence(homologs), "homologs")
    _table(homologs.assign(accession=UNIPROT + homologs["accession"]), _HOMOLOG_COLUMNS)
    names = [f"{hit.accession} ({hit.identity:.0f}% identical)" for hit in homologs.itertuples()]
    number = st.selectbox(
        "Show the alignment with",
        range(len(names)),
        None,
        format_func=names.__getitem__,
        placeholder="Choose a homolog",
        width=300,
    )
    if number is not None:
        st.code(explanation.alignment(number), language=None)


def _terms(explanation: Explanation) -> None:
    terms = explanation.terms()
    st.caption(
        "The annotations that the homologs hand over, and any that you supplied: see Source. "
        "Evidence is “not recorded” where the reference has no evidence codes."
    )
    for aspect in ASPECTS.values():
        st.markdown(f"**{aspect}**")
        if (group := terms[terms["aspect"] == aspect]).empty:
            st.caption("No term of this aspect was transferred.")
        else:
            _table(group.assign(go_id=AMIGO + group["go_id"]), _TERM_COLUMNS)


def _motifs(explanation: Explanation, row: pd.Series) -> None:
    sequence, motifs = explanation.record.sequence, explanation.motifs
    is_read = "language model" in row["basis"]
    st.subheader("Motif evidence", anchor=False)
    st.caption(
        (
            "Found by simple rules: hints only, as many matches are not functional."
            if motifs
            else "The rules found no targeting motif."
        )
        + ("" if is_read else " The language model was not used for this protein.")
    )
    chart(figures.sequence_map(sequence, motifs, is_read=is_read), "motifs")


def protein_evidence(results: session.Results, number: int) -> None:
    row = results.table([number]).iloc[0]
    with st.container(horizontal=True, vertical_alignment="center", key="headline"):
        headline(row)
    if results.records[number].problem:
        return
    explanation = results.explanation(number)
    names = ["Reasons", "Homologs", "GO terms"]
    reasons, homologs, terms = st.tabs(names, key="evidence tab", on_change="rerun")
    if homologs.open:  # only the open tab is built, which makes the page quicker
        with homologs:
            _homologs(explanation, calls_in(row))
    elif terms.open:
        with terms:
            _terms(explanation)
    else:
        with reasons:
            if row["status"] == OK:
                _score(results, explanation, row)
            _motifs(explanation, row)
