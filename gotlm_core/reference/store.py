"""A reference opened for use: sequences, annotations and names, memory-mapped from the cache."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import zstandard
from scipy import sparse

from gotlm_core.cache import cached_folder, map_array
from gotlm_core.progress import Progress, silent
from gotlm_core.reference.manifest import read_manifest, verify_files
from gotlm_core.reference.ontology import ASPECTS, Ontology

SEPARATOR = b"@"  # the letter before A, so that `byte & 31` numbers it 0 and A to Z 1 to 26
ACCESSION = re.compile(r"[OPQ]\d[A-Z\d]{3}\d|[A-NR-Z]\d(?:[A-Z][A-Z\d]{2}\d){1,2}")
_ACCESSION_IN_ID = re.compile(rf"(?<![A-Z\d])({ACCESSION.pattern})(?![A-Z\d])")


def base_accession(identifier: str) -> str:
    """The UniProt accession in `sp|P04637-2|P53_HUMAN` and the like, or else the identifier."""
    match = _ACCESSION_IN_ID.search(identifier.upper())
    return match[1] if match else identifier


def digest_of(text: bytes) -> int:
    return int.from_bytes(hashlib.blake2b(text, digest_size=8).digest(), signed=True)


def _save_lookup(path: Path, keys: Iterable[bytes], entries: np.ndarray) -> None:
    digests = np.fromiter(map(digest_of, keys), np.int64)
    order = np.argsort(digests, kind="stable")
    np.save(path, np.stack([digests[order], entries[order]]))


def _look_up(lookup: np.ndarray, key: str) -> int | None:
    digest = digest_of(key.encode())
    place = lookup[0].searchsorted(digest)
    return int(lookup[1, place]) if place < lookup.shape[1] and lookup[0, place] == digest else None


class Reference:
    """Annotated proteins. An *entry* is one distinct sequence, numbered from 0."""

    def __init__(self, folder: Path, progress: Progress = silent) -> None:
        self.folder = folder
        self.manifest = read_manifest(folder)
        self.id = self.manifest.id
        # Names and aliases are outside the id, and so part of the cache's name.
        files = hashlib.sha256(str(self.manifest.files).encode()).hexdigest()[:8]
        self._cache = cached_folder(
            f"reference-1-{self.id}-{files}", partial(self._unpack, progress=progress)
        )
        self.residues = map_array(self._cache / "residues.npy")
        """All sequences in ASCII, each with a separator before and after."""
        self.starts = map_array(self._cache / "starts.npy")
        self.has_component = map_array(self._cache / "has_component.npy")
        self._annotation_starts = map_array(self._cache / "annotation_starts.npy")
        self._by_sequence = map_array(self._cache / "by_sequence.npy")
        self._by_accession = map_array(self._cache / "by_accession.npy")
        self.entries = self._table("entries")
        self.aliases = self._table("aliases")
        self.annotations = self._table("annotations")
        self.ontology = Ontology(self._table("ontology"))

    def _table(self, name: str) -> pa.Table:
        return pa.ipc.open_file(pa.memory_map(str(self._cache / f"{name}.arrow"))).read_all()

    def _unpack(self, cache: Path, progress: Progress) -> None:
        stage = "Unpacking the reference (first use only)"
        progress(stage, 0, 3)
        verify_files(self.folder, self.manifest)
        tables = {}
        for name in ("entries", "aliases", "annotations", "ontology"):
            table = pq.ParquetFile(self.folder / f"{name}.parquet").read()
            tables[name] = table.unify_dictionaries().combine_chunks()
            with pa.ipc.new_file(cache / f"{name}.arrow", table.schema) as writer:
                writer.write_table(tables[name])
        progress(stage, 1, 3)
        shards = sorted(name for name in self.manifest.files if name.startswith("sequences-"))
        text = b"".join(zstandard.decompress((self.folder / name).read_bytes()) for name in shards)
        residues = np.frombuffer(SEPARATOR + text.replace(b"\n", SEPARATOR), np.uint8)
        np.save(cache / "residues.npy", residues)
        np.save(cache / "starts.npy", np.flatnonzero(residues == SEPARATOR[0]) + 1)
        progress(stage, 2, 3)
        every = np.arange(tables["entries"].num_rows)
        _save_lookup(cache / "by_sequence.npy", text.split(), every)
        others = tables["aliases"].filter(pc.equal(tables["aliases"]["kind"], "accession"))
        accessions = tables["entries"]["accession"].to_pylist() + others["alias"].to_pylist()
        owners = np.concatenate([every, others["entry"].to_numpy()])
        _save_lookup(cache / "by_accession.npy", map(str.encode, accessions), owners)
        entry, term = (tables["annotations"][name].to_numpy() for name in ("entry", "term"))
        np.save(cache / "annotation_starts.npy", entry.searchsorted(np.arange(len(every) + 1)))
        is_component = Ontology(tables["ontology"]).aspects[term] == "C"
        np.save(cache / "has_component.npy", np.isin(every, entry[is_component]))
        progress(stage, 3, 3)

    def __len__(self) -> int:
        return self.entries.num_rows

    def sequence(self, entry: int) -> str:
        return self.residues[self.starts[entry] : self.starts[entry + 1] - 1].tobytes().decode()

    def accession(self, entry: int) -> str:
        return self.entries["accession"][entry].as_py()

    def describe(self, entries: Sequence[int] | np.ndarray) -> pd.DataFrame:
        """Accession, name, gene, organism and domain of life, a row for each of `entries`."""
        return self.entries.take(np.asarray(entries, np.int64)).to_pandas()

    def other_accessions(self, entries: Sequence[int]) -> list[str]:
        """Identical sequences share one entry, which goes by just one of their accessions."""
        wanted = pc.field("entry").isin(pa.array(entries, pa.int32()))
        found = self.aliases.filter(wanted & (pc.field("kind") == "accession")).to_pandas()
        return [", ".join(found["alias"][found["entry"] == entry]) for entry in entries]

    def find_sequence(self, sequence: str) -> int | None:
        return _look_up(self._by_sequence, sequence)

    def find_accession(self, identifier: str) -> int | None:
        return _look_up(self._by_accession, base_accession(identifier))

    def sequence_for(self, identifier: str) -> str | None:
        """The sequence of an accession. The reference has no isoforms, so theirs is None."""
        entry = self.find_accession(identifier)
        isoform = re.search(rf"{re.escape(base_accession(identifier))}-\w", identifier.upper())
        return None if entry is None or isoform else self.sequence(entry)

    def own_entries(self, identifier: str, sequence: str) -> list[int]:
        """The entries with this very sequence or this base accession, in that order."""
        found = (self.find_sequence(sequence), self.find_accession(identifier))
        return [entry for entry in dict.fromkeys(found) if entry is not None]

    def annotation_rows(
        self, entries: Sequence[int] | np.ndarray, *, even: bool = False
    ) -> tuple[np.ndarray, np.ndarray]:
        """Rows of `annotations` for `entries`, and for each row its entry's place in `entries`.

        `even` keeps to the reference's first source wherever it has terms of an aspect. A source
        for one species would otherwise set that species' binary vectors far from all others.
        """
        entries = np.asarray(entries, np.int64)
        first = self._annotation_starts[entries]
        sizes = self._annotation_starts[entries + 1] - first
        place = np.repeat(np.arange(len(entries)), sizes)
        rows = first[place] + np.arange(len(place)) - (np.cumsum(sizes) - sizes)[place]
        if not even:
            return rows, place
        sources = self.annotations["source"].take(rows)
        is_first = pc.equal(sources, self.manifest.sources[0]).to_numpy()
        aspects = np.searchsorted(
            list(ASPECTS), self.ontology.aspects[self._annotation_terms[rows]]
        )
        groups = place * len(ASPECTS) + aspects
        kept = is_first | ~np.isin(groups, groups[is_first])
        return rows[kept], place[kept]

    def annotations_of(
        self, entries: Sequence[int] | np.ndarray, *, even: bool = False
    ) -> pd.DataFrame:
        """Columns entry, term, source, evidence, records, and `place` in `entries`."""
        rows, place = self.annotation_rows(entries, even=even)
        return self.annotations.take(rows).to_pandas().assign(place=place)

    def term_matrix(
        self, entries: Sequence[int] | np.ndarray, *, even: bool = False
    ) -> sparse.csr_array:
        """(entries, terms), true where the entry is annotated with the term."""
        rows, place = self.annotation_rows(entries, even=even)
        cells = (np.ones(len(rows), bool), (place, self._annotation_terms[rows]))
        return sparse.csr_array(cells, (len(entries), len(self.ontology)))

    def terms_of(self, entries: Sequence[int | None]) -> sparse.csr_array:
        """Own terms for the papers' kernels: an even `term_matrix`, with None for an empty row."""
        present = np.array([entry is not None for entry in entries])[:, None]
        return sparse.csr_array(
            self.term_matrix([entry or 0 for entry in entries], even=True) * present
        )

    @cached_property
    def _annotation_terms(self) -> np.ndarray:
        return self.annotations["term"].to_numpy()

    def fasta_records(self) -> Iterator[str]:
        columns = (self.entries[name].to_pylist() for name in ("accession", "name"))
        for entry, (accession, name) in enumerate(zip(*columns, strict=True)):
            yield f">{accession} {name}".rstrip() + f"\n{self.sequence(entry)}\n"
