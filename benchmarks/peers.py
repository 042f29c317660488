"""Other search programs, run on gotlm's reference. Debian: diamond-aligner and ncbi-blast+."""

import hashlib
import os
import subprocess
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from gotlm_core.cache import cached_folder
from gotlm_core.homology.search import MAX_EVALUE
from gotlm_core.reference.store import Reference

COLUMNS = {"qseqid": "query", "sseqid": "entry", "pident": "identity", "bitscore": "bits"}


@contextmanager
def stopwatch(queries: int) -> Iterator[dict[str, float]]:
    """Milliseconds per query, set when the block ends. CPU time includes child processes."""
    spent: dict[str, float] = {"queries": queries}
    wall, cpu = time.perf_counter(), sum(os.times()[:4])
    yield spent
    spent["wall_ms"] = round(1000 * (time.perf_counter() - wall) / queries, 1)
    spent["cpu_ms"] = round(1000 * (sum(os.times()[:4]) - cpu) / queries, 1)


def version(program: str) -> str:
    option = "-version" if program == "blastp" else "--version"
    return subprocess.check_output([program, option], text=True).splitlines()[0].split()[-1]


def _run(command: str, folder: Path, *paths: str | Path) -> None:
    subprocess.run([*command.split(), *paths], cwd=folder, check=True, stdout=subprocess.DEVNULL)


def _write_numbered(sequences: Iterable[str], path: Path) -> None:
    with path.open("w") as fasta:
        fasta.writelines(f">{number}\n{sequence}\n" for number, sequence in enumerate(sequences))


def _write_entries(reference: Reference, path: Path) -> None:
    _write_numbered(map(reference.sequence, range(len(reference))), path)


def diamond_hits(reference: Reference, queries: Sequence[str], threads: int) -> pd.DataFrame:
    """Hits of `--sensitive`, best first for each query's number. Cached: a run takes minutes."""

    def search(folder: Path) -> None:
        _write_entries(reference, folder / "entries.fasta")
        _write_numbered(queries, folder / "queries.fasta")
        _run(
            "diamond blastp --sensitive --quiet -d entries.fasta -q queries.fasta -o hits.tsv "
            f"-c 1 -e {MAX_EVALUE} -p {threads} --outfmt 6 {' '.join(COLUMNS)}",
            folder,
        )
        (folder / "entries.fasta").unlink()

    digest = hashlib.sha256(" ".join([version("diamond"), *queries]).encode()).hexdigest()[:12]
    folder = cached_folder(f"diamond-{reference.id}-{digest}", search)
    return pd.read_table(folder / "hits.tsv", names=list(COLUMNS.values()))


def time_blastp(reference: Reference, queries: Sequence[str], threads: int) -> dict[str, float]:
    """What `blastp` spends per query, with its database built and as many hits as gotlm keeps."""

    def build(folder: Path) -> None:
        _write_entries(reference, folder / "entries.fasta")
        _run("makeblastdb -dbtype prot -in entries.fasta -out entries", folder)
        (folder / "entries.fasta").unlink()

    database = cached_folder(f"blast-{reference.id}", build)
    with TemporaryDirectory() as scratch:
        _write_numbered(queries, fasta := Path(scratch, "queries.fasta"))
        with stopwatch(len(queries)) as spent:
            _run(
                f"blastp -db entries -outfmt 6 -max_target_seqs 20 -evalue {MAX_EVALUE} "
                f"-num_threads {threads} -query",
                database,
                fasta,
            )
    return spent
