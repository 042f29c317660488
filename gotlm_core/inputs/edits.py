"""Edits to a protein as biologists write them: K128T, p.Lys128Thr, del 1-24, R213*."""

import re
from itertools import pairwise
from typing import NamedTuple

from Bio.Data.IUPACData import protein_letters_3to1

from gotlm_core.errors import InputError

FORMS = "K128T, p.Lys128Thr, R213*, del 1-24, F508del or K10_A11insGG"
STOP = "*"
_LETTERS = {name.upper(): letter for name, letter in protein_letters_3to1.items()}
_LETTERS |= {"TER": STOP, "STOP": STOP, "X": STOP}
_THREE = "|".join(name.upper() for name in protein_letters_3to1)
_RESIDUE = rf"(?:{_THREE}|[ACDEFGHIKLMNPQRSTVWYUO])"
_FIRST = rf"(?P<first>{_RESIDUE})?(?P<start>\d{{1,6}})"
_SPAN = rf"{_FIRST}(?:\s*[-–_]\s*(?P<last>{_RESIDUE})?(?P<end>\d{{1,6}}))?"
_END = r"\)?(?:[\s,;+/\]]+|$)"
_EDITS = [
    re.compile(rf"(?:p\.)?\[?\(?{form}{_END}", re.IGNORECASE)
    for form in (
        rf"(?P<verb>del|delta|Δ|∆)\s*\(?{_SPAN}",
        rf"{_SPAN}(?P<verb>delins|ins)(?P<new>[A-Z]+)",
        rf"{_SPAN}\s?(?P<verb>del|dup)",
        rf"(?P<first>{_RESIDUE})(?P<start>\d{{1,6}})(?P<new>TER|STOP|{_RESIDUE}|[*X=])",
    )
]


class Edit(NamedTuple):
    text: str
    start: int
    """From 0, in the wild type."""
    end: int
    """Exclusive."""
    new: str


def apply_edits(sequence: str, line: str) -> tuple[str, list[int]]:
    """The sequence with all of a line's edits, and each residue's place in the wild type.

    Positions count in the wild type, whatever else is edited. An inserted residue's place is -1.

    >>> apply_edits("MKVLA", "del 1-2 + A5G")
    ('VLG', [2, 3, 4])
    """
    edits = sorted(_parse(sequence, line), key=lambda edit: (edit.start, edit.end))
    for before, after in pairwise(edits):
        if after.start < before.end:
            raise InputError(
                f"{before.text} and {after.text} overlap. Edits on one line are made together; "
                "give each variant its own line."
            )
    letters, origins = list(sequence), list(range(len(sequence)))
    for _, start, end, new in reversed(edits):
        letters[start:end] = new
        if len(new) != end - start:
            origins[start:end] = [-1] * len(new)
    edited = "".join(letters).partition(STOP)[0]
    return edited, origins[: len(edited)]


def _parse(sequence: str, line: str) -> list[Edit]:
    rest, edits = line.strip(), []
    while rest:
        match = next(filter(None, (form.match(rest) for form in _EDITS)), None)
        if match is None:
            if re.match(r"c\.|g\.|\S*\dfs|\S*[a-z]fs", rest, re.IGNORECASE):
                raise InputError(
                    f"{rest[:40]!r} needs the DNA. Give the changed protein's sequence instead."
                )
            raise InputError(f"Cannot read the edit {rest[:40]!r}. Write it like {FORMS}.")
        edits.append(_edit(sequence, match))
        rest = rest[match.end() :]
    return edits


def _edit(sequence: str, match: re.Match) -> Edit:
    text, parts = match[0].strip(" \t,;+/"), match.groupdict()
    start, end = int(parts["start"]), int(parts.get("end") or parts["start"])
    if not 1 <= start <= end <= len(sequence):
        raise InputError(f"{text}: positions run upwards from 1 to {len(sequence):,}.")
    for name, position in ((parts["first"], start), (parts.get("last"), end)):
        if name:
            _check_residue(sequence, position, _letter(name), text)
    verb, new = (parts.get("verb") or "").lower(), parts.get("new") or ""
    if verb == "dup":
        return Edit(text, end, end, sequence[start - 1 : end])
    if verb == "ins":
        if end != start + 1:
            raise InputError(f"{text}: an insertion names its two neighbours, as in K10_A11insGG.")
        return Edit(text, start, start, _inserted(new))
    if verb:
        return Edit(text, start - 1, end, _inserted(new))
    return Edit(text, start - 1, end, sequence[start - 1] if new == "=" else _letter(new))


def _letter(name: str) -> str:
    return _LETTERS.get(name.upper(), name.upper())


def _inserted(text: str) -> str:
    """Only its case tells "AlaGly" from the six residues "ALAGLY"."""
    if re.fullmatch(r"(?:[A-Z][a-z]{2})+", text):
        names = re.findall("...", text.upper())
        if unknown := [name for name in names if name not in _LETTERS]:
            raise InputError(f"{unknown[0].title()} in {text} is not an amino acid.")
        return "".join(map(_letter, names))
    return text.upper()


def _check_residue(sequence: str, position: int, stated: str, text: str) -> None:
    if (actual := sequence[position - 1]) == stated:
        return
    hint = "Check the isoform, and whether the numbering is the mature protein's."
    if sequence[position : position + 1] == stated:
        hint = f"Residue {position + 1} is {stated}: does your numbering leave out the first Met?"
    raise InputError(f"{text}: residue {position} is {actual}, not {stated}. {hint}")
