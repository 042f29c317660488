"""One sequence as it was typed or copied, made into residues or given a reason why not."""

import re
import statistics
import unicodedata

from gotlm_core.inputs.limits import (
    MAX_RECORD_CHARACTERS,
    MAX_SEQUENCE_LENGTH,
    MIN_SEQUENCE_LENGTH,
)
from gotlm_core.inputs.records import Record
from gotlm_core.inputs.sources import as_seen

DNA_PROBLEM = "DNA or RNA, not protein"

_TOO_LONG = f"too long: the limit is {MAX_SEQUENCE_LENGTH:,} residues"
# Digits between two letters are not numbering: they belong to an id or a modification.
_NUMBERING = re.compile(r"(?<![A-Za-z0-9])[0-9]+|(?<![0-9])[0-9]+(?![A-Za-z0-9])")
_GAPS = re.compile("[-.~\u2010-\u2015\u2212]+")
_NOT_A_LETTER = re.compile("[^A-Za-z]")
_THREE_LETTER_CODES = re.compile(
    "(?:ALA|ARG|ASN|ASP|CYS|GLN|GLU|GLY|HIS|ILE|LEU|LYS|MET|PHE|PRO|SER|THR|TRP|TYR|VAL"
    "|SEC|PYL|ASX|GLX|XAA){4,}"
)
_FRAGMENT_HEADER = re.compile(
    r"\(Fragments?\)"  # UniProt
    r"|, partial\b|\bpartial ?(\[|$)|\bpartial=[35]'"  # NCBI
    r"|\bpartial=(10|01|11)\b"  # Prodigal
    r"|[35]prime_partial|\btype:internal\b",  # TransDecoder
    re.IGNORECASE,
)


def clean_record(
    id: str, raw_sequence: str, description: str = "", *, translate: bool = False
) -> Record:
    """Drop spacing, numbering, gaps and a final stop; name any fault in `problem`.

    >>> clean_record("p1", "1 mkv-laagivg ll*").sequence
    'MKVLAAGIVGLL'
    """
    if len(raw_sequence) > MAX_RECORD_CHARACTERS:
        is_dna = _is_nucleotide(_NOT_A_LETTER.sub("", raw_sequence[:100_000]).upper())
        problem = f"{DNA_PROBLEM}, and too long to translate as one gene" if is_dna else _TOO_LONG
        return Record(id, "", description, problem)

    symbols = strip_layout(raw_sequence)
    sequence = _NOT_A_LETTER.sub("", symbols).upper()
    notes: tuple[str, ...] = ()
    fragment = bool(_FRAGMENT_HEADER.search(description))

    if len(sequence) >= MIN_SEQUENCE_LENGTH and _is_nucleotide(sequence):
        if not translate:
            problem = f"{DNA_PROBLEM}: translate it to predict its longest open reading frame"
            return Record(id, sequence, description, problem)
        sequence, place, has_stop = _longest_reading_frame(sequence)
        if len(sequence) < MIN_SEQUENCE_LENGTH:
            problem = f"no open reading frame of {MIN_SEQUENCE_LENGTH} codons in this DNA or RNA"
            return Record(id, "", description, problem)
        problem, notes = "", (f"translated: longest open reading frame, {place}",)
        fragment = fragment or not has_stop
    elif _THREE_LETTER_CODES.fullmatch(sequence):
        from Bio.SeqUtils import seq1

        sequence, problem, notes = seq1(sequence), "", ("read as three-letter codes",)
    else:
        problem = _words_problem(raw_sequence) or _symbol_problem(symbols)
        if re.search(r"[A-Z]\.[A-Z]", raw_sequence) and "-" not in raw_sequence:
            notes = ("'.' inside the sequence was read as a gap, though some tools mean a stop",)

    problem = problem or _length_problem(sequence)
    return Record(id, sequence, description, problem, notes, fragment or sequence[:1] != "M")


def strip_layout(text: str) -> str:
    """Remove spacing, numbering, gaps and a final stop, which are not part of a protein."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", as_seen(text))  # a PDF's "ﬁ" is F, I
    joined = "".join(text.split())
    if joined.isalpha():
        return joined
    return _GAPS.sub("", "".join(_NUMBERING.sub("", text).split())).rstrip("/").rstrip("*")


def reads_as_words(line: str) -> bool:
    """Whether a line is prose. Nearly every letter is also a residue, so letters cannot tell."""
    if " " not in line.strip():
        return False
    *words, last = re.findall("[A-Za-z]+", line) or [""]
    if not 2 <= statistics.median(map(len, words or [last])) < 10:  # residues come in 1s or 10s
        return False
    rare_residues = bool(words) and re.search("[BJOUZbjouz]", line)
    return bool(rare_residues or re.search(r"\b[A-Z][a-z]{2,8}\b", line))


def _words_problem(raw_sequence: str) -> str:
    if " " in raw_sequence:
        for line in filter(reads_as_words, raw_sequence.splitlines()):
            return f"words inside the sequence: {line.strip()[:40]!r}"
    return ""


def _symbol_problem(symbols: str) -> str:
    fault = _NOT_A_LETTER.search(symbols)
    if fault is None:
        return ""
    cause = "internal stop (*)" if fault[0] == "*" else f"unexpected character {fault[0]!r}"
    return f"{cause} at position {fault.end()}"


def _length_problem(sequence: str) -> str:
    if not sequence:
        return "empty sequence"
    if len(sequence) < MIN_SEQUENCE_LENGTH:
        return f"too short: length {len(sequence)}, the minimum is {MIN_SEQUENCE_LENGTH} residues"
    if len(sequence) > MAX_SEQUENCE_LENGTH:
        return f"{_TOO_LONG}, and this has {len(sequence):,}"
    if not sequence.strip("X"):
        return "every residue is unknown (X)"
    return ""


def _is_nucleotide(sequence: str) -> bool:
    bases = sum(map(sequence.count, "ACGTUN"))
    if bases < 0.85 * len(sequence) or not sequence:
        return False
    # Silk and other repeats are rich in A and G too, but lack some of the four bases.
    return bases == len(sequence) or set("ACGT") <= set(sequence.replace("U", "T"))


def _longest_reading_frame(nucleotides: str) -> tuple[str, str, bool]:
    """The longest protein from an ATG in six frames, where it lies, and whether a stop ends it."""
    from Bio.Seq import reverse_complement, translate

    forward = re.sub("[^ACGT]", "N", nucleotides.replace("U", "T"))
    best = ("", "", False)
    for strand, bases in (("forward", forward), ("reverse", reverse_complement(forward))):
        for frame in range(3):
            residues = translate(bases[frame : frame + (len(bases) - frame) // 3 * 3])
            for found in re.finditer("M[^*]*", residues):
                if len(found[0]) > len(best[0]):
                    first, last = frame + 3 * found.start() + 1, frame + 3 * found.end()
                    if strand == "reverse":
                        first, last = len(bases) + 1 - first, len(bases) + 1 - last
                    place = f"bases {first}-{last} on the {strand} strand"
                    best = (found[0], place, found.end() < len(residues))
    return best
