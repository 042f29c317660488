"""One protein's call: its locations, how far to trust them, and the cell."""

import pandas as pd
import streamlit as st

from gotlm_core.features.closeness import KNOWN
from gotlm_core.report.cell import cell_svg, drawn_locations
from gotlm_core.report.figures_protein import probability_bars
from gotlm_core.report.rows import OK, PREFIX
from pages.shared import session, validation
from pages.shared.downloads import lazy_download
from pages.shared.frame import chart
from pages.shared.text import chips, say


def calls_in(row: pd.Series) -> list[str]:
    return row["locations"].split(";") if row["locations"] else []


def probabilities_in(results: session.Results, row: pd.Series) -> pd.Series:
    return pd.Series({name: row[PREFIX + name] for name in results.model.locations})


def headline(row: pd.Series) -> None:
    say(row["id"], "name")
    say(
        " · ".join(filter(None, [row["description"][:300], f"{row['length']:,} residues"])), "small"
    )
    if row["status"] == OK:
        chips(calls_in(row))
    else:
        say(f"No prediction: {row['status']}.", "warning")
    if row["uncertain"]:
        say("Uncertain: no location reaches its cut, so this is only the most probable.", "warning")


def _reliability(results: session.Results, row: pd.Series) -> None:
    grade = row["reliability"]
    table = validation.grade_precision(results.model, session.threshold(results.model))
    if grade not in table.index:
        measured = "The validation set has no measurement for this grade."
    else:
        precision, proteins = table.loc[grade, ["precision", "proteins"]]
        outcome = (
            "agreed with the protein's own annotation. That is agreement, not a test of prediction"
            if grade == KNOWN
            else "were right"
        )
        measured = (
            f"On {proteins:,.0f} validation proteins of this grade, "
            f"{precision:.0%} of calls {outcome}."
        )
    st.markdown(f"**Reliability: {grade}.** {measured}")
    st.markdown(f"**Based on:** {row['basis']}.")


def _annotation(results: session.Results, number: int) -> None:
    known = results.explanation(number).annotated_locations()
    if known.empty:
        st.caption("This protein is in the reference, with none of this model's locations.")
        return
    st.markdown("**Already annotated** in the reference, apart from the prediction:")
    st.dataframe(known.rename(columns=str.capitalize), hide_index=True)


def _cell(results: session.Results, row: pd.Series) -> None:
    drawn, probabilities = drawn_locations(results.model), probabilities_in(results, row)
    if 2 * len(drawn) < len(probabilities):
        # The drawing is a eukaryote's, which would mislead for a bacterial model.
        cuts = results.model.cuts(session.threshold(results.model))
        chart(probability_bars(probabilities, cuts, calls_in(row)), "card")
        return
    # st.html would strip the SVG.
    svg = cell_svg(drawn, probabilities.to_dict(), calls_in(row))
    st.markdown(f'<div class="gotlm-cell">{svg}</div>', unsafe_allow_html=True)
    if len(rest := probabilities.drop(list(drawn.values())).sort_values(ascending=False)):
        listed = ", ".join(f"{name} {value:.2f}" for name, value in rest.items())
        say(f"With no part of their own in the cell drawing: {listed}.", "small")
    with st.container(horizontal_alignment="right"):
        lazy_download("SVG", lambda: svg, "cell.svg", type="tertiary", help="Save this drawing.")


def protein_card(results: session.Results, number: int) -> None:
    row = results.table([number]).iloc[0]
    with st.container(border=True):
        words, picture = st.columns([2, 3], gap="large")
        with words:
            headline(row)
            if row["status"] == OK:
                with picture:
                    _cell(results, row)
                say(results.explanation(number).sentence(calls_in(row)[0]), "lead")
                _reliability(results, row)
            if row["notes"]:
                say(f"Note: {row['notes']}.", "note")
            if row["known"]:
                _annotation(results, number)
