"""Rerun both papers' experiments, and write docs/papers.md."""

import tomllib
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks import publishing
from benchmarks.publishing import chart, read_set, table
from benchmarks.stand_ins import try_stand_ins
from gotlm_core.evaluation import protocols
from gotlm_core.evaluation.baselines import COPY_HOMOLOG, MOST_COMMON
from gotlm_core.inputs.labelled import LabelledSet
from gotlm_core.installed import open_reference
from gotlm_core.learning.methods import Settings
from gotlm_core.learning.training import TrainingSet
from gotlm_core.options import CASES, PROTOCOLS
from gotlm_core.reference.locations import match_labels

PUBLISHED = tomllib.loads((publishing.HERE / "published" / "mlmk_tlm.toml").read_text("utf-8"))
GO_TLM_SETS = {
    "MultiLoc plant": ("multiloc", ["lysosomal"], "96.55"),
    "MultiLoc animal": ("multiloc", ["chloroplast", "vacuolar"], "not in the text"),
    "Euk-mPLoc 2.0": ("euk_mploc2", [], "80.38"),
}
"""The file, the locations dropped, and the paper's accuracy."""
GO_TLM_RUNS: dict[str, tuple[str, dict[str, Any]]] = {
    "own terms, paper": ("paper", {"case": "optimistic"}),
    "own terms, no C": ("paper", {"case": "optimistic", "without": ("go_C",)}),
    "homologs, paper": ("paper", {"case": "pessimistic"}),
    "homologs, grouped": ("grouped", {"case": "pessimistic"}),
    "own terms, grouped": ("grouped", {"case": "optimistic"}),
}


def _summary(evaluation: protocols.Evaluation) -> dict[str, Any]:
    kept = ("locative_accuracy", "mcc", "intervals", "kernel_weights", "per_location", "rows")
    whole = evaluation.summary()
    baselines = {name: each["locative_accuracy"] for name, each in whole["baselines"].items()}
    return {key: whole[key] for key in kept} | {"baselines": baselines}


def _hit_rows(evaluation: protocols.Evaluation) -> dict[str, Any]:
    held_out = evaluation.validation
    rates = held_out.rows(held_out.truth.sum(axis=1) > 1).hit_table().fillna(0)
    return {"rows": rates.to_numpy().tolist(), "threshold": evaluation.cuts.mean()}


def mlmk_tlm(folder: Path) -> dict[str, Any]:
    data = TrainingSet(read_set(folder, "hum_mploc2"), open_reference(), Settings("mlmk-tlm"))
    results: dict[str, Any] = {}
    for case in CASES:
        data.settings = Settings("mlmk-tlm", case)
        runs = {protocol: protocols.cross_validate(data, protocol) for protocol in PROTOCOLS}
        results[case] = {protocol: _summary(run) for protocol, run in runs.items()}
        results[case]["paper"]["hits"] = _hit_rows(protocols.multi_labelling_test(data, "paper"))
        results[case]["grouped"]["hits"] = _hit_rows(runs["grouped"])
        for protocol in PROTOCOLS:
            results[case][protocol]["sweep"] = protocols.homolog_sweep(data, protocol)
    return results


def _single_location(labelled: LabelledSet, dropped: list[str]) -> LabelledSet:
    wanted = [name not in dropped for name in labelled.locations]
    chosen = labelled.subset((labelled.labels.sum(1) == 1) & labelled.labels[:, wanted].any(axis=1))
    present = np.flatnonzero(chosen.labels.sum(axis=0))
    return replace(
        chosen, locations=[chosen.locations[c] for c in present], labels=chosen.labels[:, present]
    )


def go_tlm(name: str, folder: Path) -> dict[str, Any]:
    file, dropped, _ = GO_TLM_SETS[name]
    labelled = _single_location(read_set(folder, file), dropped)
    data, results = TrainingSet(labelled, open_reference(), Settings("go-tlm")), {}
    for run, (protocol, settings) in GO_TLM_RUNS.items():
        data.settings = Settings("go-tlm", **settings)
        results[run] = _summary(protocols.cross_validate(data, protocol))
    return results


def _percent(fraction: float) -> str:
    return f"{100 * fraction:.1f}"


def _accuracy(result: dict[str, Any]) -> str:
    low, high = map(_percent, result["intervals"]["locative_accuracy"])
    return f"{_percent(result['locative_accuracy'])} ({low}-{high})"


def _overall(ours: dict[str, Any]) -> str:
    rows = []
    for number, case in reversed(list(enumerate(CASES))):
        cells = [f"{100 * PUBLISHED['accuracy'][number]:.2f}", f"{PUBLISHED['mcc'][number]:.3f}"]
        for protocol in ("paper", "grouped"):
            cells += [_accuracy(ours[case][protocol]), f"{ours[case][protocol]['mcc']:.3f}"]
        rows.append([case, *cells])
    for name in (COPY_HOMOLOG, MOST_COMMON):
        paper, grouped = (
            _percent(ours[CASES[0]][p]["baselines"][name]) for p in ("paper", "grouped")
        )
        rows.append([f"baseline: {name}", "", "", paper, "", grouped, ""])
    return table(
        ["Case", "Paper, %", "MCC", "Ours, `paper`", "MCC", "Ours, `grouped`", "MCC"], rows
    )


def _per_location(ours: dict[str, Any], case: str) -> str:
    measured = [ours[case][protocol]["per_location"] for protocol in ("paper", "grouped")]
    labels = match_labels(
        list(PUBLISHED["locations"]), list(measured[0]), open_reference().ontology
    )
    rows = []
    for (name, published), label in zip(PUBLISHED["locations"].items(), labels, strict=True):
        triples = [published[CASES.index(case)]]
        triples += [[each[label][key] for key in ("sp", "se", "mcc")] for each in measured]
        cells = (" / ".join(f"{value:.2f}" for value in triple) for triple in triples)
        rows.append([name, measured[0][label]["proteins"], *cells])
    return table([case.capitalize(), "Proteins", "Paper", "Ours, `paper`", "Ours, `grouped`"], rows)


def _multi_labelling(ours: dict[str, Any], case: str) -> str:
    rows = []
    for number, (size, *theirs) in enumerate(PUBLISHED["multi_labelling"][case]):
        lines = {
            ("paper", PUBLISHED["threshold"][CASES.index(case)]): [*theirs[:8], sum(theirs[8:])]
        }
        for protocol in ("paper", "grouped"):
            hits = ours[case][protocol]["hits"]
            rates = [100 * rate for rate in hits["rows"][number][1:]]
            lines[f"ours, `{protocol}`", hits["threshold"]] = rates[:6] + rates[7:]
        for (source, threshold), values in lines.items():
            rows.append(
                [
                    f"{number + 2} ({size})",
                    source,
                    f"{threshold:.2f}",
                    *(f"{v:.1f}" for v in values),
                ]
            )
    header = [f"{case.capitalize()}: locations (proteins)", "", "Threshold"]
    return table([*header, "LHR 0", "1", "2", "3", "4", "PLMR", "NT-LHR 1", "2", "3+"], rows)


def _go_tlm_table(results: dict[str, Any]) -> str:
    def row(title: str, cell: Any) -> list[str]:
        return [title, *(cell(name) for name in GO_TLM_SETS)]

    def run(key: str) -> Any:
        return lambda name: _accuracy(results[name][key])

    def baseline(key: str) -> Any:
        return lambda name: _percent(results[name]["homologs, grouped"]["baselines"][key])

    rows = [
        row("Proteins", lambda name: f"{results[name]['homologs, paper']['rows']:,}"),
        row("Paper (InterProScan terms)", lambda name: GO_TLM_SETS[name][2]),
        row("Homolog terms only, `paper`", run("homologs, paper")),
        row("Homolog terms only, `grouped`", run("homologs, grouped")),
        row("Own and homolog terms, `paper`", run("own terms, paper")),
        row("Own and homolog terms, `grouped`", run("own terms, grouped")),
        row("Own and homolog terms without the C kernel, `paper`", run("own terms, no C")),
        *(row(f"Baseline: {name}", baseline(name)) for name in (COPY_HOMOLOG, MOST_COMMON)),
    ]
    return table(["Accuracy, %", *GO_TLM_SETS], rows)


def publish(results: dict[str, Any]) -> None:
    ours, stand_ins = results["mlmk-tlm"], results["stand-ins"]
    sweeps = {
        f"{case}, {protocol}": {
            h: 100 * value for h, value in ours[case][protocol]["sweep"].items()
        }
        for protocol in ("paper", "grouped")
        for case in CASES
    }
    ablation = {
        title: {name: 100 * results[name][run]["locative_accuracy"] for name in GO_TLM_SETS}
        for title, run in (("five kernels", "own terms, paper"), ("without C", "own terms, no C"))
    }
    mlmk_weights = {case: ours[case]["paper"]["kernel_weights"] for case in CASES}
    go_weights = {name: results[name]["own terms, paper"]["kernel_weights"] for name in GO_TLM_SETS}
    publishing.write_page(
        "papers",
        overall=_overall(ours),
        per_location="\n\n".join(_per_location(ours, case) for case in CASES),
        multi_labelling="\n\n".join(_multi_labelling(ours, case) for case in CASES),
        sweep=chart("homolog-sweep", sweeps, "Homologs (H)", "Locative accuracy, %", lines=True),
        mlmk_weights=chart("mlmk-weights", mlmk_weights, "Kernel", "Weight"),
        go_tlm=_go_tlm_table(results),
        go_weights=chart("go-tlm-weights", go_weights, "Kernel", "Weight"),
        ablation=chart("go-tlm-ablation", ablation, "Set", "Accuracy, %"),
        stand_in_proteins=_percent(stand_ins["with_unseen_terms"]),
        stand_in_without=_percent(stand_ins["without"]),
        stand_in_with=_percent(stand_ins["with"]),
        stand_in_interval=" to ".join(f"{100 * bound:+.1f}" for bound in stand_ins["gain"]),
    )


PARTS: dict[str, Any] = {"mlmk-tlm": mlmk_tlm, "stand-ins": try_stand_ins}
PARTS |= {name: partial(go_tlm, name) for name in GO_TLM_SETS}

if __name__ == "__main__":
    publish(publishing.measure("papers", PARTS, publishing.arguments(__doc__, PARTS)))
