"""Time gotlm and its peers in turn, on the same proteins and cores, and write docs/speed.md."""

import json
import os
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest import mock

import numpy as np
import psutil

from benchmarks import peers, publishing, speed_page
from benchmarks.app_speed import time_app
from benchmarks.plain_grid import plain_grid_search
from benchmarks.publishing import read_set
from benchmarks.search_recall import search_all
from gotlm_core.api import predict
from gotlm_core.evaluation.protocols import FOLDS, cross_validate
from gotlm_core.features.language import LanguageModel
from gotlm_core.inputs.records import Record
from gotlm_core.learning.methods import Settings
from gotlm_core.learning.training import TrainingSet
from gotlm_core.options import Options
from gotlm_core.parallel import all_cores
from gotlm_core.paths import cache_folder
from gotlm_core.pipeline import open_predictor
from gotlm_core.report.rows import PREFIX

TITIN = "Q8WZ42"


@cache
def proteins(folder: Path) -> list[Record]:
    records = read_set(folder, "deeploc2_swissprot").records
    return random.Random(2).sample(records, 20_000)


def spread(records: Sequence[Record], count: int) -> list[str]:
    """For a slow peer: sequences at even quantiles of length, so that few stand for all."""
    ordered = sorted((record.sequence for record in records), key=len)
    return [ordered[(2 * place + 1) * len(ordered) // (2 * count)] for place in range(count)]


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    def once() -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return statistics.median(once() for _ in range(repeats))


def whole_prediction(folder: Path) -> dict[str, Any]:
    sample, reference = proteins(folder)[:2000], open_predictor().reference
    predict(proteins(folder)[-5:], novel=True)
    with peers.stopwatch(len(sample)) as ours:
        table = predict(sample, novel=True)
    with peers.stopwatch(len(sample) // 4) as alone:
        predict(sample[::4], novel=True, language_model="never")
    return {
        "hardware": publishing.hardware(),
        "gotlm": ours,
        "homologs only": alone,
        "language share": table["basis"].str.contains("language").mean(),
        "esm": peers.time_esm_650m(spread(sample, 10), all_cores()),
        "blastp": peers.time_blastp(reference, spread(sample, 20), all_cores()),
    }


def search(folder: Path) -> dict[str, Any]:
    sample, predictor, cores = proteins(folder), open_predictor(), all_cores()
    reference, singles = predictor.reference, spread(sample, 9)
    search_all(predictor.searcher, sample[:5], cores)
    with peers.stopwatch(len(sample)) as ours:
        search_all(predictor.searcher, sample, cores)
    one = [seconds(lambda s=s: predictor.searcher.search("", s, novel=True)) for s in singles]  # type: ignore[misc]
    diamond = peers.time_diamond(reference, [record.sequence for record in sample], cores)
    mmseqs = peers.time_mmseqs(reference, spread(sample, 1000), cores)
    their_one = [peers.time_mmseqs(reference, [each], cores)["wall_ms"] for each in singles]
    return {
        "gotlm": ours,
        "diamond": diamond,
        "mmseqs": mmseqs,
        "gotlm one": 1000 * statistics.mean(one),
        "mmseqs one": statistics.mean(their_one),
    }


def grid(folder: Path) -> dict[str, float]:
    labelled = read_set(folder, "hum_mploc2")
    sample = labelled.subset(np.random.default_rng(0).permutation(len(labelled.records))[:800])
    data = TrainingSet(sample, open_predictor().reference, Settings("mlmk-tlm", grid=True))
    ours = seconds(lambda: cross_validate(data, "paper"))
    training = np.flatnonzero(np.arange(len(sample.records)) % FOLDS)
    return {"gotlm": ours, "plain": FOLDS * seconds(lambda: plain_grid_search(data, training))}


def command(*arguments: str, sequences: Sequence[Record] = ()) -> dict[str, float]:
    """Seconds of a whole process, and its peak resident memory, with the mapped index."""
    with TemporaryDirectory() as scratch:
        Path(scratch, "in.fasta").write_text("".join(f">{r.id}\n{r.sequence}\n" for r in sequences))
        start, peak, quiet = time.perf_counter(), 0, subprocess.DEVNULL
        line = [sys.executable, "-m", "gotlm_core", *arguments]
        process = psutil.Popen(line, cwd=scratch, stdout=quiet, stderr=quiet)
        while process.poll() is None:
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.02)
        if process.returncode:
            raise RuntimeError(f"gotlm {' '.join(arguments)} failed")
        return {"seconds": time.perf_counter() - start, "gigabytes": peak / 1e9}


def _predict_command(sequences: Sequence[Record], *options: str) -> dict[str, float]:
    return command("predict", "in.fasta", "-o", "out.csv", "--novel", *options, sequences=sequences)


def interfaces(folder: Path) -> dict[str, Any]:
    sample, reference = proteins(folder), open_predictor().reference
    predict(sample[-5:], novel=True)

    def api(records: Sequence[Record]) -> float:
        return seconds(lambda: predict(records, novel=True))

    with ThreadPoolExecutor(10) as users:
        ten = list(users.map(lambda record: api([record]), sample[100:110]))
    return {
        "help": seconds(lambda: command("--help"), 5),
        "command": {str(size): _predict_command(sample[:size]) for size in (1, 100, 2000)},
        "api": {"1": statistics.median(api([r]) for r in sample[:21]), "100": api(sample[:100])},
        "titin": api([Record("titin", reference.sequence_for(TITIN) or "")]),
        "poly-Q": api([Record(str(n), "M" + "Q" * (450 + n)) for n in range(100)]),
        "ten users": max(ten),
    }


def proteome(folder: Path) -> dict[str, float]:
    return _predict_command(proteins(folder))


def scale(folder: Path) -> dict[str, Any]:
    """Pieces of 40 residues without the language model, since only the count matters here."""
    pieces = [
        Record(f"{record.id}_{start}", record.sequence[start : start + 40])
        for record in proteins(folder)
        for start in range(0, len(record.sequence) - 40, 40)
    ]
    random.Random(0).shuffle(pieces)
    return {
        str(size): _predict_command(pieces[:size], "--language-model", "never")
        for size in (20_000, 200_000)
    }


def evaluation(folder: Path) -> dict[str, float]:
    """Hum-mPLoc 2.0 with nothing cached but the index."""
    with TemporaryDirectory() as scratch:
        for built in cache_folder().iterdir():
            if built.is_dir() and built.name.startswith(("reference-", "index-")):
                Path(scratch, built.name).symlink_to(built)
        with mock.patch.dict(os.environ, GOTLM_CACHE=scratch):
            table = str((folder / "hum_mploc2.tsv.gz").absolute())
            return command("evaluate", table, "--method", "mlmk-tlm")


def sameness(folder: Path) -> dict[str, float]:
    """Other threads and neighbours on the CPU; and full precision, as on a GPU, against 8 bits."""
    sample, predictor, options = proteins(folder)[:200], open_predictor(), Options(novel=True)
    usual = predict(sample, novel=True).filter(like=PREFIX).to_numpy()
    alone = [predict([record], novel=True, threads=1).filter(like=PREFIX) for record in sample[:50]]
    exact = LanguageModel(quantize=False)
    findings = [predictor.examine(record, options, exact) for record in sample]
    gaps = np.abs(predictor.tabulate(findings, options).filter(like=PREFIX).to_numpy() - usual)
    return {
        "cpu": np.abs(np.concatenate(alone) - usual[:50]).max(),
        "mean": gaps.mean(),
        "most": gaps.max(),
    }


PARTS: dict[str, Callable[[Path], Any]] = {
    "whole": whole_prediction,
    "search": search,
    "grid": grid,
    "interfaces": interfaces,
    "evaluation": evaluation,
    "proteome": proteome,
    "sameness": sameness,
    "scale": scale,
    "app": lambda folder: time_app(proteins(folder)),
}

if __name__ == "__main__":
    results = publishing.measure("speed", PARTS, publishing.arguments(__doc__, PARTS))
    recall = json.loads((publishing.HERE / "results" / "search_recall.json").read_bytes())
    speed_page.publish(results, recall)
