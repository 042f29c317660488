"""Variants beside their wild type."""

import pandas as pd
import streamlit as st
from streamlit import column_config as column

from gotlm_core.report import figures_variants as figures
from gotlm_core.report.exports import Scored, fasta_text
from gotlm_core.report.table import csv_text
from gotlm_core.variants import Comparison, describe_motifs
from pages.shared import session
from pages.shared.downloads import lazy_download
from pages.shared.frame import chart
from pages.shared.results_table import calls_in_words
from pages.shared.text import counted, say

FEWEST_SHOWN, WORTH_SHOWING = 4, 0.1
_SUMMARY_COLUMNS: dict = {
    "id": "Sequence",
    "length": "Residues",
    "locations": "Predicted locations",
    "change": "Largest changes",
    "motifs_lost": "Motifs lost",
    "motifs_gained": "Motifs gained",
}
_CHANGE_COLUMNS: dict = {
    "wild_type": column.NumberColumn("Wild type", format="%.3f"),
    "variant": column.NumberColumn("Variant", format="%.3f"),
    "change": column.NumberColumn("Change", format="%+.3f"),
    "homologs": column.NumberColumn("From homologs", format="%+.3f"),
    "sequence": column.NumberColumn("From the sequence", format="%+.3f"),
}


def _summary(comparison: Comparison, table: pd.DataFrame) -> None:
    wild, *others = table["id"]
    name = " ".join(filter(None, [wild, table["description"][0][:30], "(wild type)"]))
    shown = table.assign(
        id=[name, *others],
        locations=calls_in_words(table),
        change=["", *(comparison.sentence(row, with_cause=False) for row in table.index[1:])],
    )
    st.dataframe(shown[list(_SUMMARY_COLUMNS)], column_config=_SUMMARY_COLUMNS, hide_index=True)
    for note in comparison.notes(0):
        say(f"Wild type: {note}.", "note")


def _one_variant(comparison: Comparison, row: int) -> None:
    say(comparison.sentence(row), "lead")
    for note in comparison.notes(row):
        say(f"{note[0].upper()}{note[1:]}.", "note")
    changes = comparison.changes(row)
    if changes["change"].isna().all():
        return
    highest = changes[["wild_type", "variant"]].max(axis=1).sort_values(ascending=False)
    shown = changes.loc[highest.index[: max(FEWEST_SHOWN, (highest >= WORTH_SHOWING).sum())]]
    left, right = st.columns(2, gap="large")
    with left:
        st.markdown("**Before and after**")
        chart(figures.before_and_after(shown), "variant_probabilities")
    with right:
        st.markdown("**Where the change comes from**")
        if changes["homologs"].isna().all():
            st.info("This model is one of the papers' SVMs, whose changes cannot be split.")
        else:
            chart(figures.change_parts(shown), "variant_change")
    gained, lost = (describe_motifs(each) or "none" for each in comparison.motif_changes(row))
    st.markdown(f"**Motifs lost:** {lost}. **Motifs gained:** {gained}.")
    st.caption(
        "Motifs come from simple rules, and many matches are not functional. A lost one has the "
        "wild type's positions, a gained one the variant's; one that only shifted is not listed."
    )
    with st.expander("Every location, in numbers"):
        st.dataframe(changes.loc[highest.index], column_config=_CHANGE_COLUMNS, placeholder="")


def variant_results(comparison: Comparison) -> None:
    predictor, records = comparison.predictor, [each.record for each in comparison.variants]
    threshold = session.threshold(predictor.model)
    table = comparison.table(threshold)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.header(f"{counted(len(table) - 1, 'variant')} compared", anchor=False)
        lazy_download("Download CSV", lambda: csv_text(table), "variants.csv")
        sequences = Scored(records, comparison.scores, None)
        lazy_download("Sequences (FASTA)", lambda: fasta_text(sequences), "variants.fasta")
    _summary(comparison, table)
    for caveat in filter(None, [predictor.language_problem, *comparison.caveats()]):
        say(caveat, "warning")
    with st.container(border=True):
        row = st.selectbox(
            "Variant in detail",
            range(1, len(records)),
            format_func=lambda row: f"{row}. {records[row].id}",
            width=360,
        )
        _one_variant(comparison, row)
