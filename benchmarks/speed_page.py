"""docs/speed.md, from the stored results."""

from typing import Any

from benchmarks import publishing
from benchmarks.publishing import table


def _ratios(results: dict[str, Any]) -> str:
    whole, search, grid = results["whole"], results["search"], results["grid"]
    ours, finding = whole["gotlm"]["wall_ms"], search["gotlm"]["wall_ms"]
    predicting, searching = "Whole prediction, 2,000 proteins", "Search alone, 20,000 proteins"
    rows = [
        (
            predicting,
            "ESM-2 650M forward pass in PyTorch",
            ours,
            whole["esm"]["wall_ms"],
            "ms",
            150,
        ),
        (predicting, "`blastp` search alone", ours, whole["blastp"]["wall_ms"], "ms", 30),
        (searching, "DIAMOND `--sensitive`", finding, search["diamond"]["wall_ms"], "ms", 2),
        (searching, "MMseqs2, prebuilt index", finding, search["mmseqs"]["wall_ms"], "ms", 2),
        (
            "Search alone, one protein, warm",
            "MMseqs2, prebuilt index",
            search["gotlm one"],
            search["mmseqs one"],
            "ms",
            10,
        ),
        (
            "Five folds with the papers' grid, 800 proteins",
            "a plain scikit-learn loop",
            grid["gotlm"],
            grid["plain"],
            "s",
            5,
        ),
    ]
    return table(
        ["Work", "Peer", "gotlm", "The peer", "Ratio", "Goal"],
        (
            [
                work,
                peer,
                f"{own:,.1f} {unit}",
                f"{theirs:,.1f} {unit}",
                f"**{theirs / own:.1f}×**",
                f"{goal}×",
            ]
            for work, peer, own, theirs, unit, goal in rows
        ),
    )


def _process(result: dict[str, float]) -> str:
    return f"{result['seconds']:,.1f} s, {result['gigabytes']:.2f} GB"


def _interfaces(results: dict[str, Any]) -> str:
    interfaces, pasted = results["interfaces"], results["app"]["paste"]
    commands = interfaces["command"] | {"20000": results["proteome"]}
    api = interfaces["api"] | {"2000": 2 * results["whole"]["gotlm"]["wall_ms"]}
    return table(
        ["Proteins", "Command, whole process", "API, warm", "App, warm"],
        (
            [
                f"{int(size):,}",
                _process(run),
                *(
                    f"{each[size]:.2f} s" if size in each else "not measured"
                    for each in (api, pasted)
                ),
            ]
            for size, run in commands.items()
        ),
    )


def _waits(results: dict[str, Any]) -> str:
    interfaces, app = results["interfaces"], results["app"]
    seconds = {
        "`gotlm --help`": interfaces["help"],
        "The app's server starts": app["server"],
        "Its first page, from then": app["first page"],
        **{f"With 20,000 results: {action}": wait for action, wait in app["clicks"].items()},
        "One protein pasted while a proteome job runs": app["beside a job"],
        "The slowest of ten simultaneous single queries (API)": interfaces["ten users"],
        "Titin (API)": interfaces["titin"],
        "100 poly-Q sequences of 500 residues (API)": interfaces["poly-Q"],
        "Five folds of Hum-mPLoc 2.0 with MLMK-TLM, search included": results["evaluation"][
            "seconds"
        ],
    }
    return table(["", "Seconds"], ([name, f"{wait:.2f}"] for name, wait in seconds.items()))


def publish(results: dict[str, Any], recall: dict[str, Any]) -> None:
    whole, sameness = results["whole"], results["sameness"]
    core_hours = 1e8 * whole["gotlm"]["cpu_ms"] / 3.6e6
    publishing.write_page(
        "speed",
        hardware=whole["hardware"],
        ratios=_ratios(results),
        language_share=f"{whole['language share']:.0%}",
        homologs_only=f"{whole['homologs only']['wall_ms']:.1f}",
        homologs_only_ratio=f"{whole['esm']['wall_ms'] / whole['homologs only']['wall_ms']:.0f}",
        recall=table(
            ["Identity of DIAMOND's best hit", "Queries", "Found"],
            (
                [band, each["queries"], f"{each['recall']:.1%}"]
                for band, each in recall["recall"].items()
            ),
        ),
        false_hits=sum(each["with_a_hit"] for each in recall["false_hits"].values()),
        decoys=sum(each["queries"] for each in recall["false_hits"].values()),
        than_blastp=recall["times_faster_than_blastp"]["wall"],
        interfaces=_interfaces(results),
        waits=_waits(results),
        app_memory=f"{results['app']['gigabytes']:.2f}",
        small=_process(results["scale"]["20000"]),
        large=_process(results["scale"]["200000"]),
        cpu_gap=f"{sameness['cpu']:g}",
        mean_gap=f"{sameness['mean']:.3f}",
        largest_gap=f"{sameness['most']:.2f}",
        core_ms=f"{whole['gotlm']['cpu_ms']:.0f}",
        core_hours=f"{round(core_hours, -2):,.0f}",
        cluster_hours=f"{core_hours / 400:.1f}",
    )
