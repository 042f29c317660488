"""The results of a hit list."""

import pandas as pd
import streamlit as st
from streamlit import column_config as column

from gotlm_core.hits import Hits
from gotlm_core.reference.names import FOUND
from gotlm_core.report import figures_hits
from gotlm_core.report.hit_exports import hits_workbook
from gotlm_core.report.rows import OK
from gotlm_core.report.table import csv_text
from pages.shared import session
from pages.shared.downloads import downloads, lazy_download
from pages.shared.frame import chart
from pages.shared.progress import progress_bar
from pages.shared.text import counted, plain_errors, say

_ROW_COLUMNS: dict = {
    "given": column.TextColumn("You gave", width=190),
    "match": "Match",
    "matched_accession": "Protein",
    "matched_gene": "Gene",
    "locations": column.TextColumn("Predicted locations", width=270),
    "reliability": column.TextColumn(
        "Reliability", help="“Known”: the protein is annotated, and the call largely repeats that."
    ),
    "match_note": column.TextColumn("Notes", width=560),
}
_TEST_COLUMNS: dict = {
    "location": "Location",
    "hits": "Hits",
    "background": column.NumberColumn("Background", format="localized"),
    "fold": column.NumberColumn("Fold", format="%.2f"),
    "p_value": column.NumberColumn("P", format="%.1e"),
    "fdr": column.NumberColumn("FDR", format="%.1e"),
    "verdict": "At 5% FDR",
}


def _as_results(hits: Hits) -> session.Results:
    """The hits' distinct proteins, as the other pages and the exports take them."""
    sequences = list(dict.fromkeys(match.sequence for match in hits.hit_matches if match.sequence))
    scores = hits.scores.loc[sequences].reset_index(drop=True)
    records = [hits.records[sequence] for sequence in sequences]
    return session.Results(hits.predictor, records, hits.options, scores)


def _offer_uniprot(hits: Hits) -> None:
    if hits.asked_uniprot or not (wanted := hits.unresolved()):
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        clicked = st.button("Look up the rest at UniProt", icon=":material/travel_explore:")
        st.caption(
            f"Sends the identifiers of {counted(len(wanted), 'row')} that the reference lacks, "
            "and nothing else, to UniProt."
        )
    if clicked:
        with plain_errors():
            with progress_bar() as progress:
                hits.ask_uniprot(progress)
            st.rerun()


def _rows(hits: Hits, results: pd.DataFrame) -> None:
    table = results.assign(given=hits.hit_list.cells).reindex(columns=list(_ROW_COLUMNS))
    if "status" in results:
        failed = (results["matched_accession"] != "") & (results["status"] != OK)
        table["locations"] = results["locations"].str.replace(";", ", ")
        table.loc[failed, "locations"] = "none: " + results["status"]
        table.loc[results["uncertain"].fillna(False), "locations"] += " (uncertain)"
        notes = results["match_note"] + "; " + results["notes"]
        table["match_note"] = notes.str.strip("; ")
    table.index += 1
    doubtful = table[table["match"] != FOUND]
    tabs = {f"All rows ({len(table):,})": table, f"To check ({len(doubtful):,})": doubtful}
    for tab, rows in zip(st.tabs(list(tabs)), tabs.values(), strict=True):
        if rows.empty:
            tab.caption(
                "No row is ambiguous, missing, an isoform, a decoy, a contaminant or a date."
            )
        else:
            tab.dataframe(rows, column_config=_ROW_COLUMNS, placeholder="")


def _overview(hits: Hits, threshold: float) -> None:
    left, right = st.columns([2, 3], gap="large")
    with left:
        st.subheader("Predicted compartments", anchor=False)
        chart(figures_hits.count_bars(hits.counts(threshold)), "compartments")
        st.caption(f"At threshold {threshold:.2f}. A protein counts in each of its locations.")
    tests, words = hits.enrichment(threshold)
    with right:
        if hits.background is None:
            st.subheader(
                "Enrichment of annotated locations, against the human proteome", anchor=False
            )
        else:
            st.subheader("Enrichment of predicted locations, against your background", anchor=False)
        if tests is None:
            say(words, "warning")
            return
        chart(figures_hits.enrichment_bars(tests), "enrichment")
        is_flat = (tests["verdict"] == "").all()
        say("No location differs significantly at 5% FDR. " * int(is_flat) + words, "note")
        with st.expander("Fisher's exact tests, two-sided, with Benjamini-Hochberg FDR"):
            st.dataframe(tests[list(_TEST_COLUMNS)], column_config=_TEST_COLUMNS, hide_index=True)
            lazy_download("Download the tests", lambda: csv_text(tests), "tests.csv")


def hit_results(hits: Hits) -> None:
    with plain_errors(), progress_bar() as progress:
        hits.predict(progress=progress)  # what UniProt has added
    threshold = session.threshold(hits.predictor.model)
    results, has_calls = hits.results(threshold), not hits.counts(threshold).empty
    located = int((results["status"] == OK).sum()) if has_calls else 0
    for warning in filter(None, [hits.species_warning(), hits.predictor.language_problem]):
        say(warning, "warning")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.header(f"{located:,} of {counted(len(results), 'row')} located", anchor=False)
        lazy_download("Your rows as CSV", lambda: csv_text(hits.table(threshold)), "hits.csv")
        lazy_download("Your rows as Excel", lambda: hits_workbook(hits, threshold), "hits.xlsx")
        if has_calls:
            downloads(_as_results(hits), name="hit_proteins", csv=False)
    if (results["match"] != FOUND).any():
        outcomes = results["match"].value_counts()
        say(" · ".join(f"{count:,} {outcome}" for outcome, count in outcomes.items()))
    _offer_uniprot(hits)
    _rows(hits, results)
    if has_calls:
        _overview(hits, threshold)
        replaces = "They take the place of the results on Predict."
        if st.button("See the evidence for these proteins", help=replaces):
            session.keep_results(_as_results(hits))
            st.switch_page("pages/evidence.py")
