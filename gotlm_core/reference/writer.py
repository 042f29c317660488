"""Writing a reference folder. docs/formats.md describes its files."""

import hashlib
import json
from array import array
from collections import defaultdict
from collections.abc import Iterable
from itertools import count
from operator import length_hint
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import zstandard

from gotlm_core.errors import InputError
from gotlm_core.files import atomic_path, sha256_of
from gotlm_core.progress import Progress, silent
from gotlm_core.reference.manifest import FORMAT, MANIFEST, VERSION, WINDOW_LOG
from gotlm_core.reference.ontology import Ontology
from gotlm_core.reference.proteins import Protein

SHARD_RESIDUES = 100_000_000
MAX_RESIDUES = 2_000_000_000  # the seed index holds 32-bit positions
ENTRY_FIELDS = ("accession", "name", "gene", "organism", "domain")


class _Collector:
    """Gathers proteins into entries: one per distinct sequence, with all its proteins' terms."""

    def __init__(self, ontology: Ontology) -> None:
        self.ontology = ontology
        self.entry_of: dict[str, int] = {}
        self.entries: list[tuple[tuple[bool, int], tuple[str, ...]]] = []
        self.aliases: set[tuple[str, str, int]] = set()
        self.origins: dict[tuple[str, str], int] = defaultdict(count().__next__)
        self.annotations = array("i")
        self.proteins = 0
        self.unknown_ids: set[str] = set()

    def add(self, protein: Protein) -> None:
        self.proteins += 1
        entry = self.entry_of.setdefault(protein.sequence, len(self.entries))
        # Among proteins of one sequence, the entry is named after the human or best-studied one.
        standing = (protein.organism.startswith("Homo sapiens"), len(protein.annotations))
        described = (standing, tuple(getattr(protein, name) for name in ENTRY_FIELDS))
        if entry == len(self.entries):
            self.entries.append(described)
        self.entries[entry] = max(self.entries[entry], described)
        for kind, alias in [("accession", protein.accession), *protein.aliases]:
            self.aliases.add((kind, alias, entry))
        for go_id, evidence, source, records in protein.annotations:
            terms = self.ontology.resolve(go_id)
            if not terms:
                self.unknown_ids.add(go_id)
            for term in terms:
                origin = self.origins[evidence, source]
                self.annotations.extend((entry, term, origin, min(records, 255)))

    def annotation_table(self) -> pd.DataFrame:
        rows = np.frombuffer(self.annotations, np.int32).reshape(-1, 4)
        table = pd.DataFrame(rows, columns=["entry", "term", "origin", "records"])
        codes = table.pop("origin").to_numpy()
        for place, name in enumerate(("evidence", "source")):
            table[name] = pd.Categorical([origin[place] for origin in self.origins]).take(codes)
        return table


def _family_order(sequences: list[str], annotations: pd.DataFrame, ontology: Ontology) -> list[int]:
    """Entries with equal function terms and like lengths side by side: relatives compress well."""
    functions = annotations[ontology.aspects[annotations["term"]] == "F"]
    pairs = functions[["entry", "term"]].drop_duplicates().sort_values(["entry", "term"])
    terms = pairs["term"].to_numpy(">i4")
    bounds = np.searchsorted(pairs["entry"], np.arange(len(sequences) + 1))
    return sorted(
        range(len(sequences)),
        key=lambda e: (terms[bounds[e] : bounds[e + 1]].tobytes(), len(sequences[e]), sequences[e]),
    )


def _write_sequences(sequences: list[str], folder: Path, level: int, progress: Progress) -> None:
    settings = zstandard.ZstdCompressionParameters.from_level(
        level, window_log=WINDOW_LOG, enable_ldm=True
    )
    shard_of = np.cumsum([len(sequence) for sequence in sequences]) // SHARD_RESIDUES
    bounds = np.searchsorted(shard_of, np.arange(shard_of[-1] + 2))
    for shard in range(len(bounds) - 1):
        progress("Compressing sequences", shard, len(bounds) - 1)
        text = "".join(f"{s}\n" for s in sequences[bounds[shard] : bounds[shard + 1]])
        packed = zstandard.ZstdCompressor(compression_params=settings).compress(text.encode())
        (folder / f"sequences-{shard:02}.txt.zst").write_bytes(packed)


def write_reference(
    proteins: Iterable[Protein],
    ontology: Ontology,
    folder: Path,
    *,
    title: str,
    date: str,
    sources: list[str],
    level: int = 7,
    progress: Progress = silent,
) -> None:
    """Write `folder`, whole or not at all. The same proteins in any order give the same files."""
    if folder.exists():
        raise InputError(f"{folder} exists already. Name a new folder for the reference.")
    collector = _Collector(ontology)
    for protein in proteins:
        collector.add(protein)
        if collector.proteins % 1000 == 0:
            progress("Collecting proteins", collector.proteins, length_hint(proteins))
    sequences, annotations = list(collector.entry_of), collector.annotation_table()
    if annotations.empty:
        raise InputError("No protein has a GO term that the ontology knows: nothing to transfer.")
    if sum(map(len, sequences)) > MAX_RESIDUES:
        raise InputError(f"A reference holds at most {MAX_RESIDUES:,} residues.")

    order = _family_order(sequences, annotations, ontology)
    renumbered = np.argsort(order).astype(np.int32)
    sequences = [sequences[entry] for entry in order]
    annotations["entry"] = renumbered[annotations["entry"]]
    keys = ["entry", "term", "source", "evidence"]
    annotations = annotations.groupby(keys, observed=True, as_index=False)["records"].max()
    entries = pd.DataFrame([collector.entries[entry][1] for entry in order], columns=ENTRY_FIELDS)
    aliases = pd.DataFrame(list(collector.aliases), columns=["kind", "alias", "entry"])
    aliases["entry"] = renumbered[aliases["entry"]]
    aliases = aliases[aliases["alias"] != entries["accession"].to_numpy()[aliases["entry"]]]
    tables = {
        "entries": entries,
        "annotations": annotations,
        "aliases": aliases.sort_values(["entry", "kind", "alias"]),
    }

    # The id depends on what a model learns from, and not on how a library compresses it.
    content = hashlib.sha256("\n".join([*ontology.ids, *sequences]).encode())
    content.update(pd.util.hash_pandas_object(annotations, index=False).to_numpy("<u8").tobytes())
    content.update(ontology.lineage.indices.astype("<i4").tobytes())

    folder.parent.mkdir(parents=True, exist_ok=True)
    with atomic_path(folder) as scratch:
        scratch.mkdir()
        _write_sequences(sequences, scratch, level, progress)
        stored = {name: pa.Table.from_pandas(t, preserve_index=False) for name, t in tables.items()}
        for name, table in {**stored, "ontology": ontology.table}.items():
            pq.write_table(
                table.replace_schema_metadata(),
                scratch / f"{name}.parquet",
                compression="zstd",
                compression_level=level,
                use_dictionary=["evidence", "source", "kind", "organism", "domain", "aspect"],
            )
        manifest = {
            "format": FORMAT,
            "version": VERSION,
            "id": content.hexdigest()[:16],
            "title": title,
            "date": date,
            "sources": sources,
            "proteins": collector.proteins,
            "entries": len(sequences),
            "residues": sum(map(len, sequences)),
            "annotations": len(annotations),
            "terms": len(ontology),
            "unmapped_go_ids": len(collector.unknown_ids),
            "files": {
                path.name: {"bytes": path.stat().st_size, "sha256": sha256_of(path)}
                for path in sorted(scratch.iterdir())
            },
        }
        (scratch / MANIFEST).write_bytes(json.dumps(manifest, indent=2).encode() + b"\n")
