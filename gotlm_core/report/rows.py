"""A result row for each record: its probabilities, and the facts that stand behind them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from gotlm_core.features import closeness, transfer
from gotlm_core.features.supplied import SuppliedTerm
from gotlm_core.inputs.records import Record
from gotlm_core.learning.base import ALL_FOLDS
from gotlm_core.learning.model import Model
from gotlm_core.reference.proteins import evidence_kind
from gotlm_core.reference.store import Reference

OK, NO_HOMOLOG = "ok", "no usable homolog"
PREFIX = "p_"
DECIMALS = 4
HOMOLOG_TERMS = 4
_EVIDENCE_RANK = ("experimental", "high-throughput", "inferred", "not recorded")


@dataclass(eq=False)
class Finding:
    """What the search and the language model found for one record."""

    record: Record
    hits: np.ndarray
    own_entry: int | None = None
    language_share: float = 0.0
    embedding: np.ndarray | None = None
    fold: int = ALL_FOLDS
    supplied: Sequence[SuppliedTerm] = ()


def known_locations(
    entries: Sequence[int], locations: Sequence[str], reference: Reference, places: np.ndarray
) -> list[dict[str, tuple[str, str]]]:
    """For each entry, its annotated locations with the best kind of evidence and its source."""
    rows, owners = reference.annotation_rows(entries)
    table = reference.annotations.take(rows)
    statement, location = np.nonzero(places[table["term"].to_numpy()])
    codes, sources = (table[name].take(statement).to_pylist() for name in ("evidence", "source"))
    found = zip(owners[statement], location, map(evidence_kind, codes), sources, strict=True)
    known: list[dict[str, tuple[str, str]]] = [{} for _ in entries]
    for owner, column, kind, source in sorted(found, key=lambda f: _EVIDENCE_RANK.index(f[2])):
        known[owner].setdefault(locations[int(column)], (kind, source))
    return known


def _homolog_terms(
    findings: Sequence[Finding], reference: Reference, places: np.ndarray
) -> tuple[list[str], np.ndarray]:
    """The homologs' best-supported component terms in words, and their support by location."""
    ontology = reference.ontology
    support = transfer.direct_support([finding.hits for finding in findings], reference)
    words = []
    for first, last in zip(support.indptr, support.indptr[1:], strict=False):
        terms, shares = support.indices[first:last], support.data[first:last]
        ranked = terms[np.lexsort((terms, -shares.round(6)))]
        best = ranked[ontology.aspects[ranked] == "C"][:HOMOLOG_TERMS]
        words.append("; ".join(ontology.names[term] for term in best))
    return words, support @ places


def _basis(finding: Finding, model: Model, has_homolog: bool) -> str:
    used = {
        "homologs": has_homolog,
        "language model": finding.language_share > 0,
        "supplied terms": bool(finding.supplied) and model.uses_supplied_terms,
        "composition": model.settings.method == "go-tlm",
    }
    names = [name for name, is_used in used.items() if is_used]
    return "homologs only" if names == ["homologs"] else " + ".join(names)


def _notes(finding: Finding, model: Model, reference: Reference, row: dict, top: str) -> list[str]:
    """`top` is the most probable location, if the homologs do not bear it out."""
    record, notes = finding.record, list(finding.record.notes)
    if record.problem:
        return notes
    if record.fragment:
        notes.append("seems to be a fragment, so a targeting signal may be missing")
    if finding.own_entry is not None and reference.sequence(finding.own_entry) != record.sequence:
        accession = reference.accession(finding.own_entry)
        notes.append(f"differs from {accession} in the reference, whose annotation is shown")
    if row["status"] == OK and not row["homolog_terms"]:
        notes.append(f"{NO_HOMOLOG}: the call rests on the {row['basis']} alone")
    elif top:
        notes.append(f"its homologs are annotated as {row['homolog_terms']}, and not as {top}")
    if finding.supplied and not model.uses_supplied_terms:
        notes.append("supplied GO terms are not used: this model has no kernels for them")
    return notes


def score_table(
    findings: Sequence[Finding],
    probabilities: np.ndarray,
    model: Model,
    reference: Reference,
    places: np.ndarray,
) -> pd.DataFrame:
    """Every column of the result but those that depend on the threshold."""
    words, support = _homolog_terms(findings, reference, places)
    entries = [finding.own_entry for finding in findings if finding.own_entry is not None]
    known = dict(
        zip(entries, known_locations(entries, model.locations, reference, places), strict=True)
    )
    has_terms, columns = places.sum(axis=0) > 0, defaultdict(list)
    for number, finding in enumerate(findings):
        record, own = finding.record, finding.own_entry
        best = closeness.best_hit(finding.hits, reference)
        is_scored = not np.isnan(probabilities[number, 0])
        is_annotated = own is not None and bool(reference.has_component[own])
        grade = closeness.KNOWN if is_annotated else closeness.grade(finding.hits, reference)
        annotated = {} if own is None else known[own]
        row = {
            "id": record.id,
            "status": record.problem or (OK if is_scored else NO_HOMOLOG),
            "reliability": grade if is_scored else "",
            "basis": _basis(finding, model, best is not None) if is_scored else "",
            "best_homolog": "" if best is None else reference.accession(best["entry"]),
            "identity": np.nan if best is None else round(best["identity"], 1),
            "coverage": np.nan if best is None else round(best["coverage"], 1),
            "evalue": np.nan if best is None else float(f"{best['evalue']:.2g}"),
            "homolog_terms": words[number],
            "known": own is not None,
            "annotated_locations": ";".join(annotated),
            "annotation_evidence": "; ".join(
                f"{name}: {kind} ({source})" for name, (kind, source) in annotated.items()
            ),
            "length": len(record.sequence),
            "fragment": record.fragment and not record.problem,
        }
        top = int(np.nan_to_num(probabilities[number]).argmax())
        unsupported = is_scored and has_terms[top] and support[number, top] < 0.25
        notes = _notes(finding, model, reference, row, model.locations[top] if unsupported else "")
        for name, value in (
            row | {"notes": "; ".join(notes), "description": record.description}
        ).items():
            columns[name].append(value)
    names = [PREFIX + name for name in model.locations]
    scores = dict(zip(names, probabilities.round(DECIMALS).T, strict=True))
    facts = list(columns.items())
    split = list(columns).index("homolog_terms")
    return pd.DataFrame({**dict(facts[:split]), **scores, **dict(facts[split:])})
