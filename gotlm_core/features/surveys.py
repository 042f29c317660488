"""The slow facts about a labelled set, cached so that trying another method costs no search."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from gotlm_core import __version__
from gotlm_core.cache import cached_folder
from gotlm_core.homology.alignment import HIT_TYPE
from gotlm_core.homology.families import homology_groups
from gotlm_core.homology.search import Searcher
from gotlm_core.inputs.records import Record
from gotlm_core.memo import remembered
from gotlm_core.progress import Progress, silent
from gotlm_core.reference.store import Reference


def novel_hits(
    reference: Reference,
    records: Sequence[Record],
    ceilings: Sequence[float],
    *,
    threads: int | None = None,
    progress: Progress = silent,
) -> list[list[np.ndarray]]:
    """For each ceiling, every protein's hits with its own entry hidden."""
    searcher = Searcher(reference, progress)
    settings = " ".join(f"{ceiling:g}" for ceiling in ceilings)

    def key(record: Record) -> str:
        return f"{settings} {reference.own_entries(record.id, record.sequence)} {record.sequence}"

    def search(record: Record) -> bytes:
        found = searcher.search_novel(record.id, record.sequence, ceilings)
        return bytes(map(len, found)) + b"".join(hits.tobytes() for hits in found)

    views: list[list[np.ndarray]] = [[] for _ in ceilings]
    memo = f"hits-{__version__}-{reference.id}"
    for number, packed in enumerate(remembered(memo, records, key, search, threads), 1):
        progress("Searching for homologs", number, len(records))
        hits, first = np.frombuffer(packed[len(ceilings) :], HIT_TYPE), 0
        for view, size in zip(views, packed, strict=False):
            view.append(hits[first : first + size])
            first += size
    return views


def families(
    records: Sequence[Record], *, threads: int | None = None, progress: Progress = silent
) -> np.ndarray:
    """A number per protein, shared with its close homologs in the set."""
    sequences = [record.sequence for record in records]

    def group(folder: Path) -> None:
        groups = homology_groups(sequences, threads=threads, progress=progress)
        np.save(folder / "groups.npy", groups)

    digest = hashlib.sha256(" ".join([__version__, *sequences]).encode()).hexdigest()[:20]
    return np.load(cached_folder(f"families/{digest}", group) / "groups.npy")
