"""Figures about one protein."""

from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from scipy.special import expit

from gotlm_core.features.language import HEAD, TAIL
from gotlm_core.features.motifs import Motif
from gotlm_core.report.explanation import CONVERGENT, DIVERGENT, PARTLY, UNANNOTATED
from gotlm_core.report.figures_style import (
    BLUE,
    GREY,
    ORANGE,
    SKY,
    VERMILION,
    figure,
    literal,
    rows_axis,
)

VERDICTS = {
    CONVERGENT: ("Agrees (convergent)", BLUE, "circle"),
    PARTLY: ("Partly agrees", ORANGE, "diamond"),
    DIVERGENT: ("Disagrees (divergent)", VERMILION, "x"),
    UNANNOTATED: ("Unannotated", GREY, "circle-open"),
}
_NO_AGREEMENT = -0.2
"""Where unannotated homologs are drawn, below the scale."""


def probability_bars(
    probabilities: pd.Series, cuts: np.ndarray, calls: Collection[str]
) -> go.Figure:
    """Each location's probability beside its cut, the most probable first."""
    order = np.argsort(-probabilities.to_numpy(), kind="stable")
    ranked = probabilities.iloc[order]
    names = literal(ranked.index)
    bars = go.Bar(
        x=ranked,
        y=names,
        orientation="h",
        marker_color=[BLUE if name in calls else GREY for name in ranked.index],
        name="Probability",
    )
    marks = go.Scatter(
        x=cuts[order],
        y=names,
        mode="markers",
        marker={"symbol": "line-ns", "size": 13, "line": {"width": 2.5, "color": ORANGE}},
        name="Needed for a call",
    )
    xaxis = {"range": [0, 1.01], "hoverformat": ".2f"}
    return figure([bars, marks], 90 + 24 * len(names), xaxis=xaxis, yaxis=rows_axis())


def divergence(homologs: pd.DataFrame) -> go.Figure:
    """Each homolog's identity against its agreement with the call; larger marks weigh more."""
    traces = [
        go.Scatter(
            x=group["identity"],
            y=group["agreement"].fillna(_NO_AGREEMENT),
            mode="markers",
            name=name,
            text=literal(group["accession"] + " " + group["locations"]),
            hovertemplate="%{text}<br>%{x:.0f}% identical<extra></extra>",
            marker={"color": colour, "symbol": symbol, "size": 9 + 22 * np.sqrt(group["weight"])},
        )
        for verdict, (name, colour, symbol) in VERDICTS.items()
        if len(group := homologs[homologs["verdict"] == verdict])
    ]
    return figure(
        traces,
        showlegend=True,
        xaxis={"title": "Identity to this protein", "ticksuffix": "%", "range": [15, 104]},
        yaxis={
            "title": "Agreement with the call",
            "tickvals": [_NO_AGREEMENT, 0, 0.5, 1],
            "ticktext": ["unknown", "none", "half", "full"],
            "range": [-0.32, 1.14],
            "zeroline": False,
        },
    )


def contribution_steps(parts: pd.Series) -> go.Figure:
    """From the baseline, which comes last in `parts`, through each kernel to the score."""
    parts = parts.iloc[np.roll(np.arange(len(parts)), 1)]
    names = [": ".join(filter(None, name)) for name in parts.index]
    total = parts.sum()
    steps = go.Waterfall(
        orientation="h",
        y=[*literal(names), f"<b>Score (probability {expit(total):.2f})</b>"],
        x=[*parts, 0],
        measure=["relative"] * len(parts) + ["total"],
        text=[f"{value:+z.2f}" if value else "not used" for value in (*parts, total)],
        textposition="outside",
        cliponaxis=False,
        hoverinfo="y+text",
        increasing_marker_color=BLUE,
        decreasing_marker_color=ORANGE,
        totals_marker_color=GREY,
        connector_line={"color": GREY, "width": 1},
    )
    reach = np.append(parts.cumsum(), 0)
    room = 0.18 * np.ptp(reach)
    xaxis = {
        "title": "← against · log-odds · for →",
        "range": [reach.min() - room, reach.max() + room],
    }
    return figure([steps], 380, xaxis=xaxis, yaxis=rows_axis())


def sequence_map(sequence: str, motifs: Sequence[Motif], *, is_read: bool) -> go.Figure:
    """Motifs along the sequence, and if `is_read` the stretches that the language model reads."""
    length = len(sequence)
    spans = [("Sequence", 0, length, GREY)]
    if is_read:
        read = [(0, length)] if length <= HEAD + TAIL else [(0, HEAD), (length - TAIL, length)]
        spans += [("Read by the language model", start, end, SKY) for start, end in read]
    spans += [(*motif, ORANGE) for motif in motifs]
    names, starts, ends, colours = zip(*spans, strict=True)
    bars = go.Bar(
        y=names,
        base=starts,
        x=np.subtract(ends, starts),
        orientation="h",
        width=0.5,
        marker={"color": colours, "line": {"color": colours, "width": 1}},
        hovertext=[
            f"{start + 1}–{end} {sequence[start:end] if end - start <= 40 else ''}"
            for start, end in zip(starts, ends, strict=True)
        ],
        hoverinfo="y+text",
    )
    height = 80 + 32 * len(set(names))
    return figure([bars], height, barmode="overlay", xaxis_title="Residue", yaxis=rows_axis())
