"""Many proteins at a glance: counts, and bars drawn as SVG, which needs no browser to save."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from html import escape

import pandas as pd

from gotlm_core.features.closeness import CLOSE, DISTANT, KNOWN, SEQUENCE_ONLY
from gotlm_core.report.figures_style import BLUE, GREEN, GREY, ORANGE, SKY

GRADE_NAMES = {
    KNOWN: "Already annotated",
    CLOSE: "Close homolog",
    DISTANT: "Distant homolog",
    SEQUENCE_ONLY: "No homolog",
    "": "Not predicted",
}
COMBINATIONS = 10
_WIDTH, _ROW, _TOP, _LETTER = 460, 26, 54, 6.6
Bar = tuple[str, Sequence[tuple[int, str]]]
"""A name, and the count and colour of each part."""


@dataclass
class Overview:
    """Grows a table at a time, so that a result of any size fits."""

    combinations: Counter[tuple[str, ...]] = field(default_factory=Counter)
    grades: Counter[str] = field(default_factory=Counter)
    bases: set[str] = field(default_factory=set)
    fragments: int = 0
    uncertain: int = 0

    def add(self, table: pd.DataFrame) -> "Overview":
        """`table` has its calls."""
        for joined, count in table["locations"].value_counts().items():
            if joined:
                self.combinations[tuple(sorted(joined.split(";")))] += int(count)
        self.grades.update(table["reliability"].value_counts().to_dict())
        self.bases.update(table["basis"].unique())
        self.fragments += int(table["fragment"].sum())
        self.uncertain += int(table["uncertain"].sum())
        return self

    @property
    def total(self) -> int:
        return self.grades.total()

    @property
    def predicted(self) -> int:
        return self.combinations.total()

    @property
    def shared(self) -> Counter[tuple[str, ...]]:
        return Counter({names: n for names, n in self.combinations.items() if len(names) > 1})

    @property
    def compartments(self) -> Counter[str]:
        counts: Counter[str] = Counter()
        for names, count in self.combinations.items():
            counts.update(dict.fromkeys(names, count))
        return counts


def _text(words: str, x: float, y: float, more: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y}" {more}>{escape(" ".join(words.split()))}</text>'


def _panel(title: str, legend: str, bars: Sequence[Bar]) -> tuple[str, int]:
    """Its shapes and its height."""
    names = [name if len(name) <= 44 else name[:43] + "…" for name, _ in bars]
    totals = [sum(count for count, _ in parts) for _, parts in bars]
    left = _LETTER * max(map(len, names), default=0) + 12
    scale = (_WIDTH - left - 62) / max([*totals, 1])
    shapes = [
        _text(title, 0, 18, 'font-size="17" font-weight="700"'),
        _text(legend if bars else "None", 0, 38, 'opacity=".75"'),
    ]
    for row, (name, total, (_, parts)) in enumerate(zip(names, totals, bars, strict=True)):
        x, y = left, _TOP + row * _ROW
        shapes.append(_text(name, left - 8, y + 14, 'text-anchor="end"'))
        for count, colour in parts:
            size = f'width="{count * scale:.1f}" height="19"'
            shapes.append(f'<rect x="{x:.1f}" y="{y}" {size} fill="{colour}"/>')
            x += count * scale
        shapes.append(_text(f"{total:,}", x + 6, y + 14))
    return "".join(shapes), _TOP + len(bars) * _ROW


def _panels(overview: Overview) -> list[tuple[str, int]]:
    alone = overview.combinations
    compartments = [
        (name, [(alone[name,], BLUE), (count - alone[name,], SKY)])
        for name, count in _largest(overview.compartments)
    ]
    shared = [(" + ".join(names), [(n, SKY)]) for names, n in _largest(overview.shared)]
    colours = zip(GRADE_NAMES.items(), (GREEN, GREEN, GREEN, ORANGE, GREY), strict=True)
    grades = [(name, [(overview.grades[key], colour)]) for (key, name), colour in colours]
    return [
        _panel("Proteins per compartment", "Dark: only there. Light: also elsewhere", compartments),
        _panel("Shared locations", "The most common combinations", shared[:COMBINATIONS]),
        _panel("Homologs found", "Calls are surer with closer homologs", grades),
    ]


def _largest(counts: Counter) -> list[tuple]:
    return sorted(counts.items(), key=lambda item: (-item[1], item[0]))


def overview_svg(overview: Overview) -> str:
    """One line of SVG, whose text takes the colour of the page around it."""
    panels, step = _panels(overview), _WIDTH + 20
    shapes = "".join(
        f'<g transform="translate({8 + place * step} 6)">{panel}</g>'
        for place, (panel, _) in enumerate(panels)
    )
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="Overview of the proteins" '
        f'viewBox="0 0 {len(panels) * step} {max(height for _, height in panels) + 12}" '
        f'font-family="Helvetica, Arial, sans-serif" font-size="13.5" fill="currentColor">'
        f"{shapes}</svg>"
    )
