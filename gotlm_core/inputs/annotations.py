"""An annotation file of any known format, as a source of each record's GO terms."""

import os
import re
import warnings
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import filterfalse, islice
from pathlib import Path
from typing import TextIO

from gotlm_core.errors import InputError, RowsSkipped
from gotlm_core.inputs import interproscan
from gotlm_core.inputs.annotated import Annotated, Skip, SuppliedTerm, sequence_md5
from gotlm_core.inputs.annotation_tables import (
    EGGNOG,
    GAF,
    INTERPROSCAN,
    find_layout,
    is_comment,
    read_rows,
)
from gotlm_core.inputs.limits import MAX_UNPACKED_BYTES
from gotlm_core.inputs.records import Record
from gotlm_core.inputs.sources import Source, as_seen, open_text

_OPENING_LINES = 50
_UNIPROT_ID = re.compile(r"(?:sp|tr)\|([^|]+)(?:\|.*)?", re.IGNORECASE)
_NO_TERMS = {
    INTERPROSCAN: "Run InterProScan with --goterms. If you did, these proteins have none",
    GAF: "Every row is a NOT or an ND, and those are not annotations",
    EGGNOG: "Run eggNOG-mapper with --go_evidence all. If you did, these proteins have none",
}


def _accession(id: str) -> str:
    found = _UNIPROT_ID.fullmatch(id)
    return found[1] if found else id


class AnnotationFile:
    """Gives each record the terms stated for its sequence or, lacking an MD5, for its id."""

    def __init__(self, statements: Iterable[Annotated], name: str) -> None:
        self.name = name
        # Dictionaries serve as sets that keep the file's order.
        self._by_md5: dict[str, dict[SuppliedTerm, None]] = defaultdict(dict)
        self._by_id: dict[str, dict[SuppliedTerm, None]] = defaultdict(dict)
        self._lengths: dict[str, int] = {}
        self._accessions: dict[str, set[str]] = defaultdict(set)
        self._aliases: dict[str, set[str]] = defaultdict(set)
        for id, terms, md5, length, aliases in statements:
            (self._by_md5[md5.lower()] if md5 else self._by_id[id]).update(dict.fromkeys(terms))
            self._lengths[id] = length
            self._accessions[_accession(id)].add(id)
            for alias in aliases:
                self._aliases[alias].add(id)

    @property
    def is_empty(self) -> bool:
        return not self._lengths

    @property
    def has_terms(self) -> bool:
        return any(self._by_md5.values()) or any(self._by_id.values())

    def _ids_for(self, record: Record) -> set[str]:
        if record.id in self._lengths:
            return {record.id}
        accession = _accession(record.id)
        return self._accessions.get(accession) or self._aliases.get(accession, set())

    def _find(self, record: Record) -> list[SuppliedTerm] | None:
        for scanned in (record.sequence, f"{record.sequence}*"):  # records have lost a final stop
            if (md5 := sequence_md5(scanned)) in self._by_md5:
                return list(self._by_md5[md5])
        if len(ids := self._ids_for(record)) == 1:
            (id,), size = ids, len(record.sequence)
            if id in self._by_id and self._lengths[id] in (0, size, size + 1):
                return list(self._by_id[id])
        return None

    def __call__(self, records: Sequence[Record]) -> list[list[SuppliedTerm]]:
        return [self._find(record) or [] for record in records]

    def check(self, records: Sequence[Record]) -> None:
        """Given all of a run's records: refuse if none is in the file; warn of near misses."""
        records = [record for record in records if not record.problem]
        missed = [record for record in records if self._find(record) is None]
        changed = [record.id for record in missed if len(self._ids_for(record)) == 1]
        unclear = [record.id for record in missed if len(self._ids_for(record)) > 1]
        causes = []
        if changed:
            causes.append(
                f"It was made from other sequences than those given for {_some(changed)}. "
                "Scan the sequences as they are now."
            )
        if unclear:
            causes.append(f"It has several proteins named {_some(unclear)}. Use their accessions.")
        if records and len(missed) == len(records):
            cause = " ".join(causes) or (
                f"It names {_some(list(self._lengths))}, and the input has "
                f"{_some([record.id for record in records])}. Use the file made for these "
                "proteins, with the same ids."
            )
            raise InputError(f"No protein of the input is in {self.name}. {cause}")
        if causes:
            message = f"Some proteins get no terms from {self.name}. {' '.join(causes)}"
            warnings.warn(message, RowsSkipped, stacklevel=2)


def _some(names: Sequence[str]) -> str:
    more = f" and {len(names) - 3:,} more" if len(names) > 3 else ""
    return ", ".join(name[:60] or "an unnamed protein" for name in names[:3]) + more


def _statements(text: TextIO, skip: Skip) -> tuple[str, Iterable[Annotated]]:
    start = text.read(1000).lstrip()
    text.seek(0)
    if re.match(r"\{|\[\s*\{", start):
        return INTERPROSCAN, interproscan.read_json(text, skip)
    if start.startswith("<"):
        return INTERPROSCAN, interproscan.read_xml(text, skip)
    if "##gff-version" in start:
        return INTERPROSCAN, interproscan.read_gff3(map(as_seen, text), skip)
    layout = find_layout(list(islice(filterfalse(is_comment, map(as_seen, text)), _OPENING_LINES)))
    text.seek(0)
    return (layout.tool, read_rows(map(as_seen, text), layout, skip)) if layout else ("", ())


def read_annotations(source: Source, *, max_bytes: int = MAX_UNPACKED_BYTES) -> AnnotationFile:
    """Read InterProScan, GAF or eggNOG-mapper output. The content shows which it is."""
    name = Path(source).name if isinstance(source, os.PathLike) else "the annotation file"
    skipped: list[str] = []
    try:
        with open_text(source, max_bytes=max_bytes) as text:
            tool, statements = _statements(text, skipped.append)
            found = AnnotationFile(statements, name)
    except InputError as error:
        raise InputError(f"Cannot use {name}. {error}") from error
    if found.is_empty:
        raise InputError(
            f"Found no annotated protein in {name}. Give InterProScan output (TSV, JSON, XML or "
            "GFF3), a GAF file or eggNOG-mapper's .annotations file, as the program wrote it."
        )
    if skipped:
        message = f"Left out what could not be read in {name}: {_some(skipped)}."
        warnings.warn(message, RowsSkipped, stacklevel=2)
    if not found.has_terms:
        raise InputError(f"Found no GO terms in {name}. {_NO_TERMS[tool]}: leave the file out.")
    return found
