"""What the benchmarks share: their command line, their stored results, and their docs pages."""

import json
import platform
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from string import Template
from typing import Any

from gotlm_core.files import atomic_path
from gotlm_core.inputs.labelled import LabelledSet, read_labelled
from gotlm_core.parallel import all_cores

HERE = Path(__file__).parent
DOCS = HERE.parent / "docs"
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#777777")


def arguments(description: str | None, parts: Iterable[str]) -> Namespace:
    parser = ArgumentParser(description=description)
    parser.add_argument("folder", type=Path, help="holds the benchmark sets")
    parser.add_argument(
        "--only",
        nargs="*",
        choices=(names := list(parts)),
        default=names,
        help="measure just these parts, and take the others from benchmarks/results",
    )
    return parser.parse_args()


def read_set(folder: Path, name: str) -> LabelledSet:
    return read_labelled(folder / f"{name}.tsv.gz")


def hardware() -> str:
    processor = platform.processor() or platform.machine()
    if (facts := Path("/proc/cpuinfo")).exists():
        text = facts.read_text()
        processor = text.partition("model name")[2].partition(":")[2].split("\n")[0].strip()
        processor += " with AVX-512" if "avx512_vnni" in text else ""
    python = f"Python {platform.python_version()}"
    return f"{all_cores()} cores ({processor}), {platform.system()}, {python}"


def measure(name: str, parts: Mapping[str, Callable[[Path], Any]], options: Namespace) -> dict:
    """Every part's result. Each is stored as soon as it is measured."""
    path = HERE / "results" / f"{name}.json"

    def stored() -> dict:
        return json.loads(path.read_bytes()) if path.exists() else {}

    for part in options.only:
        print(f"Measuring {part}", file=sys.stderr, flush=True)
        result = json.loads(
            json.dumps(parts[part](options.folder)), parse_float=lambda x: round(float(x), 5)
        )
        with atomic_path(path) as scratch:
            scratch.write_text(json.dumps(stored() | {part: result}) + "\n")
    if missing := parts.keys() - stored().keys():
        sys.exit(f"The page also needs: {', '.join(sorted(missing))}.")
    return stored()


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def write_page(name: str, **values: object) -> None:
    """Fill benchmarks/pages/NAME.md into docs/NAME.md."""
    template = Template((HERE / "pages" / f"{name}.md").read_text("utf-8"))
    notice = f"<!-- Generated from benchmarks/pages/{name}.md: edit that. -->\n"
    (DOCS / f"{name}.md").write_text(notice + template.substitute(values), "utf-8")


def chart(
    name: str, series: Mapping[str, Mapping[Any, float]], x: str, y: str, *, lines: bool = False
) -> str:
    """Write a grouped bar or line chart, and return its Markdown."""
    import matplotlib as mpl
    import pandas as pd
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7.5, 3.2), layout="constrained")
    axes, frame = figure.subplots(), pd.DataFrame(series)
    style = {"kind": "line", "marker": "o"} if lines else {"kind": "bar", "width": 0.8}
    frame.plot(ax=axes, color=COLOURS, rot=0, xlabel=x, ylabel=y, **style)
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
    with mpl.rc_context({"svg.fonttype": "none", "svg.hashsalt": name}):
        figure.savefig(DOCS / "images" / f"{name}.svg", metadata={"Date": None, "Creator": None})
    return f"![{y} by {x.lower()}](images/{name}.svg)"
