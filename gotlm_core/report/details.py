"""The homologs and GO terms behind scored rows, kept so that an export need not search again."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from gotlm_core.features import transfer
from gotlm_core.features.supplied import SuppliedTerm, TermSource
from gotlm_core.inputs.records import Record
from gotlm_core.learning.model import Model
from gotlm_core.reference.ontology import ASPECTS
from gotlm_core.reference.store import Reference
from gotlm_core.report.rows import Finding, known_locations

DETAILS = ["homologs", "supplied"]
HOMOLOG_TYPE = np.dtype(
    [
        ("entry", "<i4"),
        ("identity", "<f4"),
        ("coverage", "<f4"),
        ("evalue", "<f8"),
        ("weight", "<f4"),
    ]
)
HOMOLOG_COLUMNS = ["id", "homolog", "identity", "coverage", "evalue", "weight", "locations"]
TERM_COLUMNS = ["id", "go_id", "name", "aspect", "support", "source"]


@dataclass(frozen=True, eq=False)
class Scored:
    """Records with their rows, before any threshold."""

    records: Sequence[Record]
    scores: pd.DataFrame
    details: pd.DataFrame | None = None
    """The columns DETAILS, if they were kept."""

    @classmethod
    def split(cls, records: Sequence[Record], table: pd.DataFrame) -> "Scored":
        """From a table of `Predictor.score(..., details=True)`."""
        return cls(records, table.drop(columns=DETAILS), table[DETAILS])

    def take(self, rows: np.ndarray) -> "Scored":
        details = None if self.details is None else self.details.iloc[rows]
        return Scored([self.records[row] for row in rows], self.scores.iloc[rows], details)

    def parts(self, size: int) -> Iterator["Scored"]:
        """At least one, so that an empty table still has its header."""
        rows = np.arange(len(self.records))
        return (self.take(rows[start : start + size]) for start in range(0, len(rows) or 1, size))


def transfers_evenly(model: Model) -> bool:
    """The papers' kernels see one source's terms, so only those are listed as their evidence."""
    return model.settings.method != "default"


def _packed_homologs(finding: Finding, model: Model, reference: Reference) -> bytes:
    hits = transfer.annotated(finding.hits, reference)
    kept = np.zeros(len(hits), HOMOLOG_TYPE)
    for name in ("entry", "identity", "coverage", "evalue"):
        kept[name] = hits[name]
    kept["weight"] = model.settings.homolog_shares(hits)
    return kept.tobytes()


def detail_columns(findings: Sequence[Finding], model: Model, reference: Reference) -> dict:
    return {
        "homologs": [_packed_homologs(finding, model, reference) for finding in findings],
        "supplied": [json.dumps(list(finding.supplied)) for finding in findings],
    }


def supplied_terms(cell: str) -> list[SuppliedTerm]:
    return [SuppliedTerm(*term) for term in json.loads(cell)]


def stored_terms(scored: Scored) -> TermSource | None:
    """The terms that were supplied for these records, if any were, without asking anyone again."""
    if scored.details is None:
        return None
    pairs = zip(scored.records, scored.details["supplied"].tolist(), strict=True)
    if not (cells := {record: cell for record, cell in pairs if cell != "[]"}):
        return None
    return lambda records: [supplied_terms(cells.get(record, "[]")) for record in records]


def _unpacked(details: pd.DataFrame, most: int | None = None) -> tuple[np.ndarray, np.ndarray]:
    """All homologs in one array, and the row of each."""
    each = [np.frombuffer(cell, HOMOLOG_TYPE)[:most] for cell in details["homologs"]]
    owners = np.repeat(np.arange(len(each)), [len(hits) for hits in each])
    return np.frombuffer(b"".join(hits.tobytes() for hits in each), HOMOLOG_TYPE), owners


def homolog_rows(
    ids: Sequence[str],
    details: pd.DataFrame,
    model: Model,
    reference: Reference,
    places: np.ndarray,
    most: int,
) -> Iterator[tuple]:
    """HOMOLOG_COLUMNS for each protein's `most` best annotated homologs."""
    hits, owners = _unpacked(details, most)
    known = known_locations(hits["entry"].tolist(), model.locations, reference, places)
    for owner, hit, locations in zip(owners, hits.tolist(), known, strict=True):
        entry, identity, coverage, evalue, weight = hit
        numbers = round(identity, 1), round(coverage, 1), float(f"{evalue:.2g}"), round(weight, 3)
        yield ids[owner], reference.accession(entry), *numbers, ";".join(locations)


def term_rows(
    ids: Sequence[str], details: pd.DataFrame, model: Model, reference: Reference, most: int
) -> Iterator[tuple]:
    """TERM_COLUMNS for up to `most` terms each: components first, then by their support."""
    hits, owners = _unpacked(details)
    ontology, cells = reference.ontology, (hits["weight"], (owners, np.arange(len(hits))))
    shares = sparse.csr_array(cells, (len(ids), len(hits)))
    support = shares @ reference.term_matrix(hits["entry"], even=transfers_evenly(model))
    for row, (name, supplied) in enumerate(zip(ids, details["supplied"], strict=True)):
        span = slice(support.indptr[row], support.indptr[row + 1])
        terms, values = support.indices[span], support.data[span].astype(float).round(3)
        best = np.lexsort((terms, -values, ontology.aspects[terms] != "C"))[:most]
        found = [
            (term, None, given.source)
            for given in supplied_terms(supplied)
            for term in ontology.resolve(given.go_id)
        ] + [(terms[place], values[place], "homologs") for place in best]
        for term, value, source in found[:most]:
            aspect = ASPECTS[ontology.aspects[term]]
            yield name, ontology.ids[term], ontology.names[term], aspect, value, source
