"""What all figures share: Okabe and Ito's colours, which suit a light and a dark page alike."""

from collections.abc import Iterable
from html import escape
from typing import Any

import plotly.graph_objects as go

BLUE, ORANGE, GREEN, VERMILION = "#2185C5", "#E69F00", "#009E73", "#D55E00"
PURPLE, SKY, GREY = "#CC79A7", "#56B4E9", "#8A99A6"
PALETTE = (BLUE, ORANGE, GREEN, PURPLE, VERMILION, SKY, GREY)
SYMBOLS = ("circle", "square", "diamond", "triangle-up", "x", "cross", "star")


def literal(texts: Iterable[object]) -> list[str]:
    """Plotly reads tags in any text, links among them."""
    return [escape(str(text), quote=False) for text in texts]


def figure(traces: Iterable[Any], height: int = 340, **layout: Any) -> go.Figure:
    defaults = {
        "height": height,
        "margin": {"l": 8, "r": 16, "t": 16, "b": 8},
        "legend": {"orientation": "h", "y": 1.02, "yanchor": "bottom", "traceorder": "normal"},
        "colorway": PALETTE,
        "barcornerradius": 3,
        "dragmode": False,
    }
    return go.Figure(list(traces), defaults | layout)


def rows_axis(**more: Any) -> dict[str, Any]:
    """Names from the top down, every one shown, even if they look like numbers."""
    return {"type": "category", "autorange": "reversed", "dtick": 1, "automargin": True} | more


def share_axis(title: str) -> dict[str, Any]:
    return {"title": title, "range": [0, 1.03], "tickformat": ".0%", "hoverformat": ".1%"}
