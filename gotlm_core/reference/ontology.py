"""The Gene Ontology: terms, their parents, and what retired ids stand for today."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
from scipy import sparse

ASPECTS = {"C": "Cellular component", "F": "Molecular function", "P": "Biological process"}


@dataclass(frozen=True)
class Term:
    id: str
    name: str
    aspect: str
    parents: Sequence[str] = ()
    """By `is_a` and `part_of`."""


class Ontology:
    """Terms are numbered by row; everything outside `reference` uses those numbers."""

    def __init__(self, table: pa.Table) -> None:
        self.table = table

    @classmethod
    def from_terms(cls, terms: Iterable[Term], retired: Mapping[str, Sequence[str]]) -> "Ontology":
        """`retired` maps each merged or obsolete id to the live ids that replace it."""
        ordered = sorted(terms, key=lambda term: term.id)
        row_of = {term.id: row for row, term in enumerate(ordered)}
        former: list[list[str]] = [[] for _ in ordered]
        for old, replacements in sorted(retired.items()):
            for new in replacements:
                if new in row_of and old not in row_of:
                    former[row_of[new]].append(old)
        parents = [sorted({row_of[p] for p in term.parents if p in row_of}) for term in ordered]
        columns = {
            "id": [term.id for term in ordered],
            "name": [term.name for term in ordered],
            "aspect": [term.aspect for term in ordered],
            "parents": pa.array(parents, pa.list_(pa.int32())),
            "former_ids": pa.array(former, pa.list_(pa.string())),
        }
        return cls(pa.table(columns))

    def __len__(self) -> int:
        return self.table.num_rows

    @cached_property
    def ids(self) -> list[str]:
        return self.table["id"].to_pylist()

    @cached_property
    def names(self) -> list[str]:
        return self.table["name"].to_pylist()

    @cached_property
    def aspects(self) -> np.ndarray:
        return np.array(self.table["aspect"].to_pylist())

    @cached_property
    def _rows_by_former_id(self) -> dict[str, tuple[int, ...]]:
        rows: dict[str, tuple[int, ...]] = {}
        former = self.table["former_ids"].combine_chunks()
        owners = former.value_parent_indices().to_pylist()
        for old, row in zip(former.flatten().to_pylist(), owners, strict=True):
            rows[old] = (*rows.get(old, ()), row)
        return rows

    def resolve(self, go_id: str) -> tuple[int, ...]:
        """The live terms that an id stands for; none if the ontology does not know it."""
        row = bisect_left(self.ids, go_id)
        if self.ids[row : row + 1] == [go_id]:
            return (row,)
        return self._rows_by_former_id.get(go_id, ())

    @cached_property
    def lineage(self) -> sparse.csr_array:
        """(terms, terms), true where the column is the row's term or one of its ancestors."""
        parents = self.table["parents"].combine_chunks()
        columns = parents.flatten().to_numpy()
        edges = (np.ones(len(columns), bool), columns, parents.offsets.to_numpy())
        size = len(self)
        reach = sparse.csr_array(edges, (size, size)) + sparse.eye_array(size, dtype=bool)
        while (further := reach @ reach).nnz > reach.nnz:
            reach = further
        return reach.sorted_indices()
