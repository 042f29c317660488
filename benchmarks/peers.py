"""The peers, on gotlm's reference. Debian: diamond-aligner, mmseqs2 and ncbi-blast+."""

import hashlib
import os
import subprocess
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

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
    spent["wall_ms"] = round(1000 * (time.perf_counter() - wall) / queries, 2)
    spent["cpu_ms"] = round(1000 * (sum(os.times()[:4]) - cpu) / queries, 2)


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

    database = _database(
        "blast", reference, "makeblastdb -dbtype prot -in entries.fasta -out entries"
    )
    with _query_folder(queries) as folder, stopwatch(len(queries)) as spent:
        _run(
            "blastp -query queries.fasta -outfmt 6 -max_target_seqs 20 "
            f"-evalue {MAX_EVALUE} -num_threads {threads} -db",
            folder,
            database,
        )
    return spent


@contextmanager
def _query_folder(queries: Sequence[str]) -> Iterator[Path]:
    with TemporaryDirectory() as scratch:
        _write_numbered(queries, Path(scratch, "queries.fasta"))
        yield Path(scratch)


def _database(name: str, reference: Reference, *commands: str) -> Path:
    def build(folder: Path) -> None:
        _write_entries(reference, folder / "entries.fasta")
        for command in commands:
            _run(command, folder)
        (folder / "entries.fasta").unlink()

    return cached_folder(f"{name}-{reference.id}", build) / "entries"


def time_diamond(reference: Reference, queries: Sequence[str], threads: int) -> dict[str, float]:
    database = _database(
        "diamond", reference, "diamond makedb --quiet --in entries.fasta -d entries"
    )
    with _query_folder(queries) as folder, stopwatch(len(queries)) as spent:
        _run(
            "diamond blastp --sensitive --quiet -q queries.fasta -o hits.tsv -c 1 -k 20 "
            f"-e {MAX_EVALUE} -p {threads} -d",
            folder,
            database,
        )
    return spent


def time_mmseqs(reference: Reference, queries: Sequence[str], threads: int) -> dict[str, float]:
    """At its default sensitivity, with its index built and memory-mapped."""
    database = _database(
        "mmseqs",
        reference,
        "mmseqs createdb entries.fasta entries",
        "mmseqs createindex entries ../mmseqs-scratch --remove-tmp-files 1",
    )
    with _query_folder(queries) as folder:
        _run("mmseqs createdb queries.fasta queries", folder)
        with stopwatch(len(queries)) as spent:
            settings = f"hits scratch --db-load-mode 2 -e {MAX_EVALUE} --threads {threads}"
            _run("mmseqs search queries", folder, database, *settings.split())
    return spent


def time_esm_650m(queries: Sequence[str], threads: int) -> dict[str, float]:
    """The forward pass alone, on at most 1,022 residues as in DeepLoc 2 Fast. Needs PyTorch."""
    import torch
    from transformers import AutoTokenizer, EsmModel

    torch.set_num_threads(threads)
    name = "facebook/esm2_t33_650M_UR50D"
    model: Any = EsmModel.from_pretrained(name, add_pooling_layer=False)
    tokenizer: Any = AutoTokenizer.from_pretrained(name)
    inputs = [tokenizer(query[:1022], return_tensors="pt") for query in queries]
    with torch.inference_mode():
        model(**inputs[0])
        with stopwatch(len(queries)) as spent:
            for tokens in inputs:
                model(**tokens)
    return spent
