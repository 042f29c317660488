"""Figures about a model, from its validation set."""

import pandas as pd
import plotly.graph_objects as go

from gotlm_core.evaluation.validation import CURVES, IDENTITY_BANDS, THIS_MODEL
from gotlm_core.features.closeness import KNOTS
from gotlm_core.learning.low_rank import LowRankMultiKernel
from gotlm_core.learning.model import Model
from gotlm_core.report.figures_style import (
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    PALETTE,
    PURPLE,
    SYMBOLS,
    figure,
    literal,
    rows_axis,
    share_axis,
)

CURVE_LINES = dict(
    zip(
        CURVES,
        [(BLUE, "solid"), (GREEN, "dot"), (ORANGE, "dashdot"), (PURPLE, "dash")],
        strict=True,
    )
)
_SOURCE_SHADES = ("#2185C5", "#56B4E9", "#A6D5F2", "#D55E00", "#E69F00", "#F2CE7E", "#009E73")


def threshold_curves(curves: pd.DataFrame, threshold: float, recommended: float) -> go.Figure:
    lines = [
        go.Scatter(
            x=curves.index,
            y=curves[name],
            name=name,
            mode="lines",
            line={"color": colour, "dash": dash, "width": 2.5},
        )
        for name, (colour, dash) in CURVE_LINES.items()
    ]
    upright = {"type": "line", "yref": "paper", "y0": 0, "y1": 1}
    return figure(
        lines,
        380,
        hovermode="x unified",
        xaxis={"title": "Threshold", "range": [0, 1]},
        yaxis=share_axis("Validation proteins"),
        shapes=[
            upright
            | {"x0": recommended, "x1": recommended, "line": {"color": GREY, "dash": "dot"}},
            upright
            | {
                "x0": threshold,
                "x1": threshold,
                "line": {"color": BLUE, "width": 9},
                "opacity": 0.3,
            },
        ],
        annotations=[
            {
                "x": recommended,
                "y": 0,
                "text": "recommended",
                "showarrow": False,
                "xanchor": "left",
                "xshift": 5,
                "yanchor": "bottom",
            }
        ],
    )


def comparison_bars(comparison: pd.DataFrame) -> go.Figure:
    """`comparison` has a row for each predictor."""
    ranked = comparison.sort_values("micro_f1", ascending=False)
    bars = [
        go.Bar(
            y=literal(ranked.index),
            x=ranked[column],
            name=name,
            orientation="h",
            texttemplate="%{x:.3f}",
            textposition="outside",
            cliponaxis=False,
        )
        for column, name in (("micro_f1", "Micro-F1"), ("macro_f1", "Macro-F1"))
    ]
    return figure(
        bars,
        90 + 48 * len(ranked),
        xaxis={"range": [0, 1.05], "hoverformat": ".3f"},
        yaxis=rows_axis(),
    )


def accuracy_by_identity(table: pd.DataFrame) -> go.Figure:
    """`table` is from `Validation.by_identity`."""
    sizes = dict(zip(table["band"], table["proteins"], strict=True))
    ticks = {band: f"{band}<br>n = {sizes[band]:,}" for band in IDENTITY_BANDS if band in sizes}
    lines = [
        go.Scatter(
            x=group["band"].map(ticks),
            y=group["micro_f1"],
            name=literal([name])[0],
            mode="lines+markers",
            line_width=4 if name == THIS_MODEL else 1.5,
            marker={"symbol": SYMBOLS[number % len(SYMBOLS)], "size": 9},
        )
        for number, (name, group) in enumerate(table.groupby("predictor", sort=False))
    ]
    yaxis = {"title": "Micro-F1", "range": [-0.03, 1], "hoverformat": ".3f"}
    return figure(
        lines,
        400,
        hovermode="x unified",
        xaxis_title="Identity to the best annotated homolog",
        yaxis=yaxis,
    )


def kernel_weights(weights: pd.DataFrame) -> go.Figure:
    """`weights` is from `Model.kernel_weights`. Whiskers span the folds."""
    bars = [
        go.Bar(
            y=literal(group["source"] + ": " + group["aspect"]),
            x=group["weight"],
            name=source,
            orientation="h",
            marker_color=PALETTE[number],
            error_x={
                "array": group["highest"] - group["weight"],
                "arrayminus": group["weight"] - group["lowest"],
                "color": GREY,
            },
        )
        for number, (source, group) in enumerate(weights.groupby("source", sort=False))
    ]
    xaxis = {"title": "Weight", "tickformat": ".0%", "hoverformat": ".1%"}
    return figure(bars, 400, barmode="overlay", xaxis=xaxis, yaxis=rows_axis())


def weights_by_closeness(model: Model) -> go.Figure | None:
    """None for the papers' methods, whose weights are the same for every protein."""
    if not isinstance(model.estimator, LowRankMultiKernel):
        return None
    kernels = model.kernel_weights()
    bars = [
        go.Bar(x=[f"{knot}%" if knot else "no homolog" for knot in KNOTS], y=shares, name=name)
        for name, shares in zip(
            kernels["source"] + ": " + kernels["aspect"],
            model.estimator.knot_weights_.T,
            strict=True,
        )
    ]
    return figure(
        bars,
        400,
        barmode="stack",
        barcornerradius=0,
        colorway=_SOURCE_SHADES,
        legend={},
        xaxis={"title": "Closest homolog (identity × coverage)", "type": "category"},
        yaxis=share_axis("Weight"),
    )
