"""A variant against its wild type. Both figures take `Comparison.changes`."""

import pandas as pd
import plotly.graph_objects as go

from gotlm_core.report.figures_style import BLUE, GREEN, GREY, ORANGE, figure, literal, rows_axis


def _bars(changes: pd.DataFrame, series: dict[str, tuple[str, str]], **layout: object) -> go.Figure:
    traces = [
        go.Bar(
            x=changes[column],
            y=literal(changes.index),
            name=name,
            orientation="h",
            marker_color=colour,
            hovertemplate="%{x:.2f}",
        )
        for column, (name, colour) in series.items()
    ]
    return figure(traces, 120 + 38 * len(changes), yaxis=rows_axis(), **layout)


def before_and_after(changes: pd.DataFrame) -> go.Figure:
    series = {"wild_type": ("Wild type", GREY), "variant": ("Variant", BLUE)}
    return _bars(changes, series, xaxis={"title": "Probability", "range": [0, 1.03]})


def change_parts(changes: pd.DataFrame) -> go.Figure:
    series = {"homologs": ("From homologs", GREEN), "sequence": ("From the sequence", ORANGE)}
    # A floor on the scale keeps a trifling change from filling the figure.
    reach = 1.08 * max(0.25, changes[list(series)].abs().sum(axis=1).max())
    axis = {"title": "Change in probability", "range": [-reach, reach], "zeroline": True}
    return _bars(changes, series, xaxis=axis, barmode="relative")
