"""The homolog search against DIAMOND for recall, blastp for speed, and decoys for false hits."""

import argparse
import json
import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import pyopal

from benchmarks import peers
from gotlm_core.homology import scoring
from gotlm_core.homology.search import Searcher
from gotlm_core.inputs.labelled import read_labelled
from gotlm_core.inputs.records import Record
from gotlm_core.installed import open_reference
from gotlm_core.parallel import all_cores, ordered_map
from gotlm_core.reference.store import Reference

RESULTS = Path(__file__).parent / "results" / "search_recall.json"
SAMPLE, BLASTP_SAMPLE, DECOYS = 1000, 20, 200
REPORTED_SEED, TUNING_SEED = 1, 77
BANDS = {"under 30%": 0.75, "30-40%": 0.90, "40-60%": 0.96, "over 60%": 0.98}
"""Identity of DIAMOND's best hit, and the recall aimed at."""


def sample_with_best_hits(
    folder: Path, reference: Reference, seed: int, threads: int
) -> tuple[list[Record], pd.DataFrame]:
    """The queries, and DIAMOND's best hit other than the own entry for those that have one."""
    records = read_labelled(folder / "deeploc2_swissprot.tsv.gz").records
    seeds = [REPORTED_SEED, TUNING_SEED]
    samples = [random.Random(each).sample(records, SAMPLE) for each in seeds]
    # One call for both samples, because DIAMOND's time goes into indexing the reference.
    hits = peers.diamond_hits(reference, [r.sequence for s in samples for r in s], threads)
    queries = samples[seeds.index(seed)]
    hits["query"] -= SAMPLE * seeds.index(seed)
    hits = hits[hits["query"].between(0, SAMPLE - 1)]
    own = [reference.own_entries(query.id, query.sequence) for query in queries]
    hits = hits[[hit.entry not in own[hit.query] for hit in hits.itertuples()]]
    best = hits.drop_duplicates("query").copy()
    # DIAMOND adjusts its scores for composition, so they cannot be compared as they are.
    aligner = pyopal.Aligner(
        scoring.MATRIX, gap_open=scoring.GAP_OPEN, gap_extend=scoring.GAP_EXTEND
    )
    best["score"] = [
        aligner.align(
            queries[hit.query].sequence,
            pyopal.Database([reference.sequence(hit.entry)], aligner.alphabet),
        )[0].score
        for hit in best.itertuples()
    ]
    return queries, best


def search_all(searcher: Searcher, queries: Sequence[Record], threads: int) -> list[np.ndarray]:
    return list(
        ordered_map(lambda r: searcher.search(r.id, r.sequence, novel=True), queries, threads)
    )


def recall_by_band(best: pd.DataFrame, found: Sequence[np.ndarray]) -> dict[str, dict[str, float]]:
    recalled = pd.Series(
        [
            any((found[hit.query]["entry"] == hit.entry) | (found[hit.query]["score"] >= hit.score))
            for hit in best.itertuples()
        ],
        best.index,
    )
    bands = pd.cut(best["identity"], [0, 30, 40, 60, 100], labels=list(BANDS))
    return {
        band: {"queries": len(rows), "recall": round(rows.mean(), 3), "target": BANDS[band]}
        for band, rows in recalled.groupby(bands, observed=True)
    }


def decoys(queries: Sequence[Record]) -> dict[str, list[Record]]:
    """Sequences with no relatives: real ones shuffled, and draws from one to four residues."""
    rng = random.Random(0)
    shuffled = [rng.sample(query.sequence, len(query.sequence)) for query in queries[:DECOYS]]
    plain = [
        rng.choices(rng.sample(scoring.AMINO_ACIDS, 1 + number % 4), k=rng.randrange(50, 600))
        for number in range(DECOYS)
    ]
    return {
        kind: [Record("decoy", "".join(letters)) for letters in sequences]
        for kind, sequences in (("shuffled", shuffled), ("low_complexity", plain))
    }


def measure(folder: Path, seed: int, threads: int) -> dict[str, object]:
    reference = open_reference()
    queries, best = sample_with_best_hits(folder, reference, seed, threads)
    searcher = Searcher(reference)
    false_hits = {  # first, so that compilation and the index's first reading are not timed
        kind: {"queries": DECOYS, "with_a_hit": sum(len(hits) > 0 for hits in found)}
        for kind, records in decoys(queries).items()
        for found in [search_all(searcher, records, threads)]
    }
    with peers.stopwatch(len(queries)) as ours:
        found = search_all(searcher, queries, threads)
    # One query from each twentieth by length, since time follows length.
    step = SAMPLE // BLASTP_SAMPLE
    typical = sorted((query.sequence for query in queries), key=len)[step // 2 :: step]
    blastp = peers.time_blastp(reference, typical, threads)
    return {
        "reference": reference.id,
        "seed": seed,
        "threads": threads,
        "versions": {program: peers.version(program) for program in ("diamond", "blastp")},
        "recall": recall_by_band(best, found),
        "false_hits": false_hits,
        "per_query": {"gotlm": ours, "blastp": blastp},
        "times_faster_than_blastp": {
            clock: round(blastp[f"{clock}_ms"] / ours[f"{clock}_ms"]) for clock in ("wall", "cpu")
        },
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds deeploc2_swissprot.tsv.gz")
    parser.add_argument("--threads", type=int, default=all_cores())
    parser.add_argument("--tuning", action="store_true", help="use another sample; save nothing")
    options = parser.parse_args()
    seed = TUNING_SEED if options.tuning else REPORTED_SEED
    print(text := json.dumps(measure(options.folder, seed, options.threads), indent=2))
    if not options.tuning:
        RESULTS.write_text(f"{text}\n")


if __name__ == "__main__":
    main()
