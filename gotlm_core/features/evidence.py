"""What is known about a list of proteins, and the blocks of features that follow from it.

A block's key is its kind, then for GO terms an aspect and a number of homologs: `union C 1`.

    union          the best homologs' terms
    given          the terms that the user supplied, or else `union`
    own            the protein's own and supplied terms, or else `union`
    given+union    and own+union: both together, as GO-TLM has them
    transfer       the homologs' weighted support for each term and its ancestors
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from threading import RLock
from typing import Any

import numpy as np
from scipy import sparse

from gotlm_core.features import closeness, transfer
from gotlm_core.features.composition import amino_acid_vector, dipeptide_vector
from gotlm_core.features.language import REGIONS
from gotlm_core.features.motifs import motif_vector
from gotlm_core.learning.kernels import Matrix, squared_distances, squared_norms
from gotlm_core.reference.store import Reference

DISTANCE_BYTES = 3_000_000_000
"""Holds the whole grid's distances for 4,500 proteins, and one setting's for 12,000."""
_OF_SEQUENCE = {
    "amino_acids": amino_acid_vector,
    "dipeptides": dipeptide_vector,
    "motifs": motif_vector,
}


@dataclass(eq=False)
class Evidence:
    reference: Reference
    sequences: Sequence[str]
    hits: Sequence[np.ndarray]
    own_terms: sparse.csr_array | None = None
    given_terms: sparse.csr_array | None = None
    embeddings: np.ndarray | None = None
    language_shares: np.ndarray | None = None
    """From 0, where the language model is left out, to 1."""
    _memo: dict[Any, Any] = field(default_factory=dict, init=False, repr=False)
    _distances: dict[tuple, np.ndarray] = field(default_factory=dict, init=False, repr=False)
    _lock: RLock = field(default_factory=RLock, init=False, repr=False)

    @property
    def features(self) -> "Features":
        return Features(self, np.arange(len(self.sequences)))

    def block(self, key: str) -> Any:
        with self._lock:
            if key not in self._memo:
                self._memo[key] = self._build(*key.split())
            return self._memo[key]

    def distances(self, key: str, other_key: str) -> np.ndarray:
        """Between all the proteins, computed once for every fold and setting."""
        with self._lock:
            table = self._distances.pop((key, other_key), None)
            if table is None:
                left, right = self.block(key), self.block(other_key)
                # Between binary vectors they are counts, and fit in half the space.
                table = np.empty((left.shape[0],) * 2, "u2" if sparse.issparse(left) else "f4")
                for first in range(0, len(table), 2000):
                    rows = slice(first, first + 2000)
                    table[rows] = squared_distances(left[rows], right)
            self._distances[key, other_key] = table
            while sum(each.nbytes for each in self._distances.values()) > DISTANCE_BYTES:
                del self._distances[next(iter(self._distances))]  # the one longest unused
            return table

    def notebook(self, key: bytes) -> dict:
        """A place where learners keep what they have worked out about these proteins."""
        return self._memo.setdefault(key, {})

    def _build(self, kind: str, part: str = "", homologs: str = "0") -> Matrix:
        if kind in _OF_SEQUENCE:
            return np.array([_OF_SEQUENCE[kind](sequence) for sequence in self.sequences], "f4")
        if kind == "gates":
            return np.array([closeness.gates(hits, self.reference) for hits in self.hits])
        if kind == "language_share":
            return (
                np.zeros(len(self.hits)) if self.language_shares is None else self.language_shares
            )
        if kind == "language":
            assert self.embeddings is not None
            return self.embeddings[:, REGIONS[part]].reshape(len(self.hits), -1)
        if part == "all":
            return self._terms(kind, int(homologs))
        terms = self.block(f"{kind} all {homologs}").copy()
        terms.data *= (self.reference.ontology.aspects == part)[terms.indices]
        terms.eliminate_zeros()
        terms.sort_indices()
        if kind == "transfer":
            terms.data /= np.repeat(np.sqrt(squared_norms(terms)), np.diff(terms.indptr))
        return terms

    def _terms(self, kind: str, homologs: int) -> sparse.csr_array:
        if kind == "transfer":
            return transfer.weighted_transfer(self.hits, self.reference)
        union = transfer.homolog_union(self.hits, self.reference, homologs)
        direct = sparse.csr_array(union.shape, dtype=bool)
        if kind != "union" and self.given_terms is not None:
            direct += self.given_terms
        if kind.startswith("own") and self.own_terms is not None:
            direct += self.own_terms
        if not kind.endswith("union"):
            union = union * (direct.sum(axis=1) == 0)[:, None]
        return sparse.csr_array(direct + union, dtype=np.float32)


@dataclass(frozen=True, eq=False)
class Features:
    """Some rows of an `Evidence`: the `X` of the estimators, and indexed like an array."""

    evidence: Evidence
    rows: np.ndarray

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def shape(self) -> tuple[int]:
        return (len(self),)

    def __getitem__(self, index: Any) -> "Features":
        return Features(self.evidence, self.rows[index])

    def block(self, key: str) -> Any:
        return self.evidence.block(key)[self.rows]

    def distances(self, key: str, other: "Features", other_key: str) -> np.ndarray:
        """Squared distances to other rows of the same evidence."""
        return self.evidence.distances(key, other_key)[self.rows].take(other.rows, axis=1)

    def has_any(self, keys: Iterable[str]) -> np.ndarray:
        return np.any([squared_norms(self.block(key)) > 0 for key in keys], axis=0)
