"""Figures about how a training went."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from gotlm_core.evaluation.validation import Validation
from gotlm_core.report.figures_style import BLUE, figure, literal, rows_axis


def confusion_matrix(validation: Validation) -> go.Figure:
    """Counts, shaded by their share of the row so that a small location shows as well."""
    counts, names = validation.confusion(), literal(validation.locations)
    counts = counts if counts[:, -1].any() else counts[:, :-1]
    cells = go.Heatmap(
        z=counts / np.maximum(counts.sum(axis=1, keepdims=True), 1),
        x=[*names, "(no call)"][: counts.shape[1]],
        y=names,
        text=[[f"{count:,.0f}" if count else "" for count in row] for row in counts],
        texttemplate="%{text}" if len(names) <= 25 else "",
        hovertemplate="%{z:.0%} of %{y} called %{x}<extra></extra>",
        colorscale=["#EEF4F9", "#0B5C94"],
        zmin=0,
        zmax=1,
        xgap=2,
        ygap=2,
        colorbar={"tickformat": ".0%", "thickness": 12, "title": "Of row"},
    )
    return figure(
        [cells],
        min(max(400, 160 + 30 * len(names)), 1200),
        xaxis={"title": "Top predicted location", "type": "category", "dtick": 1},
        yaxis=rows_axis(title="True location", showgrid=False),
    )


def homolog_sweep(accuracies: Sequence[float]) -> go.Figure:
    """`accuracies` are for 1, 2, ... homologs."""
    line = go.Scatter(
        x=list(range(1, len(accuracies) + 1)),
        y=list(accuracies),
        mode="lines+markers",
        line_color=BLUE,
        marker_size=9,
        hovertemplate="H = %{x}: %{y:.1%}<extra></extra>",
    )
    # A wide margin, so that a protein or two does not look like a trend.
    span = [max(min(accuracies) - 0.05, 0), min(max(accuracies) + 0.05, 1.01)]
    return figure(
        [line],
        380,
        xaxis={"title": "Homologs whose terms are taken (H)", "dtick": 1},
        yaxis={"title": "Top location right", "tickformat": ".0%", "range": span},
    )
