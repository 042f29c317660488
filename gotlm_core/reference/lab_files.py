"""Proteins from a lab's own FASTA file, with the GO terms of its GAF file."""

import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from gotlm_core.errors import InputError, RowsSkipped
from gotlm_core.inputs.gaf import parse_gaf_row
from gotlm_core.inputs.records import Record
from gotlm_core.inputs.sequences import read_sequences
from gotlm_core.progress import Progress, silent
from gotlm_core.reference.proteins import Annotation, Protein
from gotlm_core.reference.source_files import pieces

_UNIPROT_FIELD = re.compile(r" (OS|OX|GN|PE|SV)=")


def _protein(record: Record) -> Protein:
    name, *rest = _UNIPROT_FIELD.split(f" {record.description}")
    fields = dict(zip(rest[::2], rest[1::2], strict=True))
    accession = record.id.split("|")[1] if record.id.startswith(("sp|", "tr|")) else record.id
    return Protein(
        accession, record.sequence, name.strip(), fields.get("GN", ""), fields.get("OS", "")
    )


def _leave_out(count: int, what: str) -> None:
    if count:
        warnings.warn(f"Left out {count:,} {what}", RowsSkipped, stacklevel=2)


def read_lab_files(fasta: Path, gaf: Path, progress: Progress = silent) -> Iterator[Protein]:
    """A GAF row belongs to the protein that its id names; failing that, its symbol or a synonym."""
    proteins: list[Protein] = []
    named: dict[str, list[int]] = defaultdict(list)
    faulty = []
    for record in read_sequences(fasta):
        if record.problem:
            faulty.append(f"{record.id}: {record.problem}")
            continue
        ids = {record.id, *record.id.split("|")[1::2]}  # sp|P04637|P53_HUMAN, gi|1|ref|NP_1.2|
        for name in {*ids, *(re.sub(r"\.\d+$", "", id) for id in ids)} - {""}:
            named[name].append(len(proteins))
        proteins.append(_protein(record))
    _leave_out(len(faulty), f"sequences of {fasta.name}. {'; '.join(faulty[:3])}")

    stated: Counter[tuple[int, str, str]] = Counter()
    strangers, damaged = set(), 0
    for line in pieces(gaf, "\n", progress):
        cells = line.split("\t")
        if (row := parse_gaf_row(cells)) is None:
            damaged += bool(line.strip()) and not line.startswith("!")
        elif row.is_annotation:
            isoform = "".join(cells[16:17]).strip().partition(":")[2]
            names = (isoform, row.id, f"{row.database}:{row.id}", row.symbol, *row.synonyms)
            owners = next((named[name] for name in names if name in named), [])
            if not owners:
                strangers.add(row.id)
            for owner in owners:
                stated[owner, row.go_id, row.evidence] += 1
                protein = proteins[owner]
                protein.gene, protein.name = protein.gene or row.symbol, protein.name or row.name
    if not stated:
        example = f" It names {min(strangers)!r}, for one." if strangers else ""
        raise InputError(
            f"No row of {gaf.name} annotates a protein of {fasta.name}.{example} It should be a "
            "GAF file whose second column has the FASTA file's ids."
        )
    _leave_out(damaged, f"unreadable rows of {gaf.name}.")
    _leave_out(len(strangers), f"proteins of {gaf.name} that have no sequence in {fasta.name}.")
    for (owner, go_id, evidence), records in stated.items():
        proteins[owner].annotations.append(Annotation(go_id, evidence, gaf.name, records))
    yield from proteins
