"""A hit list's figures."""

import pandas as pd
import plotly.graph_objects as go

from gotlm_core.report.figures_style import BLUE, GREY, figure, literal, rows_axis


def count_bars(counts: pd.Series) -> go.Figure:
    bars = go.Bar(
        x=counts,
        y=literal(counts.index),
        orientation="h",
        text=counts,
        textposition="outside",
        cliponaxis=False,
        hoverinfo="skip",
        marker_color=BLUE,
    )
    axis = {"title": "Distinct proteins", "range": [0, 1.1 * counts.max()]}
    return figure([bars], 110 + 30 * len(counts), xaxis=axis, yaxis=rows_axis())


def enrichment_bars(tests: pd.DataFrame) -> go.Figure:
    """Each location's share of the hits beside its share of the background."""
    tests = tests.sort_values("hits", ascending=False, kind="stable")
    verdicts = [
        f"{test.verdict}, {test.fold:.2g}×" if test.verdict else "" for test in tests.itertuples()
    ]
    shares = {side: tests[side] / tests[f"{side}_total"] for side in ("hits", "background")}
    common = {"y": literal(tests["location"]), "orientation": "h", "hovertemplate": "%{x:.1%}"}
    marks = {"text": verdicts, "textposition": "outside", "constraintext": "none"}
    bars = [
        go.Bar(x=shares["hits"], name="Your hits", marker_color=BLUE, **common, **marks),
        go.Bar(x=shares["background"], name="Background", marker_color=GREY, **common),
    ]
    widest = max(share.max() for share in shares.values())
    axis = {"title": "Share of proteins", "tickformat": ".0%", "range": [0, 1.3 * widest]}
    return figure(bars, 110 + 30 * len(tests), xaxis=axis, yaxis=rows_axis())
