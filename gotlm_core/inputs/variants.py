"""A wild type and its variants, given as sequences side by side or as edits."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from os.path import commonprefix
from typing import NamedTuple

from Bio.Align import PairwiseAligner

from gotlm_core.errors import InputError
from gotlm_core.inputs.edits import FORMS, apply_edits
from gotlm_core.inputs.limits import MIN_SEQUENCE_LENGTH
from gotlm_core.inputs.records import Record
from gotlm_core.inputs.residues import clean_record
from gotlm_core.reference.names import ISOFORM, Names

MAX_VARIANTS = 500
MAX_ALIGNED_CELLS = 30_000_000
_NAME = re.compile(r"[\w|.-]{1,40}")
_ALIGNER = PairwiseAligner(
    mode="global", match_score=2, mismatch_score=-1, open_gap_score=-6, extend_gap_score=-0.1
)


class Variant(NamedTuple):
    record: Record
    origins: Sequence[int]
    """Each residue's place in the wild type, from 0; -1 if it has none."""


def named_proteins(text: str, names: Names) -> list[Record]:
    """The reference's proteins, if `text` is identifiers. Empty if it is anything else."""
    words = text.replace(",", " ").split()
    if not words or len(words) > MAX_VARIANTS or not all(map(_NAME.fullmatch, words)):
        return []
    # One word that is too short for a sequence, or has digits, is a mistyped name.
    is_name = len(words) == 1 and (len(words[0]) < MIN_SEQUENCE_LENGTH or not words[0].isalpha())
    if not is_name and not names.recognises(words[0]):
        return []
    records = []
    for word in words:
        match = names.resolve(word)
        if not match.sequence:
            reason = "the reference has no isoforms" if match.outcome == ISOFORM else match.note
            raise InputError(f"{word}: {reason}. Give the sequences instead, as FASTA.")
        record = clean_record(match.accession, match.sequence, match.gene)
        records.append(replace(record, notes=tuple(filter(None, [*record.notes, match.note]))))
    return records


def make_variants(records: Sequence[Record], edits: Iterable[str]) -> list[Variant]:
    """The first record, as wild type; then the other records; then one for each line of edits."""
    wild, lines = records[0], [line.strip() for line in edits if line.strip()]
    if wild.problem:
        raise InputError(f"The wild type, {wild.id}, cannot be used: {wild.problem}.")
    if len(records) + len(lines) < 2:
        raise InputError(f"Give a second sequence to compare, or an edit such as {FORMS}.")
    if len(records) + len(lines) > MAX_VARIANTS + 1:
        raise InputError(
            f"At most {MAX_VARIANTS} variants are compared at once. For unrelated proteins, "
            "use Predict."
        )
    variants = [Variant(each, origins_in(wild.sequence, each.sequence)) for each in records]
    for line in lines:
        sequence, origins = apply_edits(wild.sequence, line)
        variants.append(Variant(clean_record(line, sequence), origins))
    return variants


def origins_in(wild: str, other: str) -> list[int]:
    """`Variant.origins`, by aligning what lies between the two sequences' common ends."""
    head = len(commonprefix([wild, other]))  # noqa: RUF071 (not paths)
    tail = len(commonprefix([wild[head:][::-1], other[head:][::-1]]))  # noqa: RUF071
    old, new = wild[head : len(wild) - tail], other[head : len(other) - tail]
    middle = [-1] * len(new)
    if 0 < len(old) * len(new) <= MAX_ALIGNED_CELLS:
        for (start, end), (first, last) in zip(*_ALIGNER.align(old, new)[0].aligned, strict=True):
            middle[first:last] = range(head + start, head + end)
    return [*range(head), *middle, *range(len(wild) - tail, len(wild))]
