"""Targeting motifs found by simple rules. They are hints: many matches are not functional."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from gotlm_core.homology.scoring import AMINO_ACIDS, CODES, as_bytes

SIGNAL_PEPTIDE = "Signal peptide"
TRANSMEMBRANE = "Transmembrane stretch"
PRESEQUENCE = "Mitochondrial presequence"
PATTERNS = {
    "Nuclear localization signal": re.compile(
        r"[KR]{2}.{10,12}(?:[KR]{3}|[KR].[KR]{2}|[KR]{2}.[KR])|K[KR][^DE][KR][KR]|P.?K[KR][^DE][KR]"
        r"|[KR]K[KR][^DE][KR]"
    ),
    "ER retention (KDEL)": re.compile(r"[KRHQSA][DENQ]EL$"),
    "ER retrieval (KKxx)": re.compile(r"K(?:K|.K)..$"),
    "Peroxisomal signal (SKL)": re.compile(r"[SAC][KRH][LM]$|S[KR]I$|PRL$"),
    "Prenylation site (CaaX)": re.compile(r"C[^DENQKR][LIVMF].$"),
}
KINDS = (SIGNAL_PEPTIDE, TRANSMEMBRANE, PRESEQUENCE, *PATTERNS)
HELIX, CORE = 19, 9
# Kyte and Doolittle's scale, in the order of AMINO_ACIDS.
_SCALE = [1.8, -4.5, -3.5, -3.5, 2.5, -3.5, -3.5, -0.4, -3.2, 4.5]
_SCALE += [3.8, -3.9, 1.9, 2.8, -1.6, -0.8, -0.7, -0.9, -1.3, 4.2]
_STANDARD = as_bytes(AMINO_ACIDS) & 31
_HYDROPATHY = np.zeros(CODES)
_HYDROPATHY[_STANDARD] = _SCALE
_CLEAVAGE = re.compile(r"(?=[AVSGTC][^P][AGS][^P])")


class Motif(NamedTuple):
    kind: str
    start: int
    """From 0."""
    end: int
    """Exclusive."""


def _hydropathy(sequence: str, window: int) -> np.ndarray:
    """The mean over each window, by its first residue."""
    sums = np.concatenate([[0], np.cumsum(_HYDROPATHY[as_bytes(sequence) & 31])])
    return (sums[window:] - sums[:-window]) / window


def _signal_peptide(sequence: str) -> Motif | None:
    """A hydrophobic core near the start, then small residues at -3 and -1 (von Heijne's rule)."""
    cores = _hydropathy(sequence[:28], CORE)
    if not len(cores) or cores.max() < 2.2:
        return None
    after = int(cores.argmax()) + CORE
    site = _CLEAVAGE.search(sequence, max(after - 1, 12), after + 14)
    return Motif(SIGNAL_PEPTIDE, 0, site.start() + 3) if site else None


def _presequence(sequence: str) -> Motif | None:
    """An arginine-rich start without acidic residues."""
    start = re.split("[DE]", sequence[:40], maxsplit=1)[0]
    mild = sum(map(start.count, "LASVF")) >= 0.35 * len(start)
    if len(start) >= 20 and start.count("R") >= 3 and mild:
        return Motif(PRESEQUENCE, 0, len(start))
    return None


def _helices(sequence: str, first: int) -> Iterator[Motif]:
    means = _hydropathy(sequence, HELIX)
    for start in np.flatnonzero(means >= 1.7).tolist():
        if start >= first and means[start] >= means[start : start + 8].max():
            first = start + HELIX + 2
            yield Motif(TRANSMEMBRANE, start, start + HELIX)


def find_motifs(sequence: str) -> list[Motif]:
    leader = _signal_peptide(sequence) or _presequence(sequence)
    motifs = [leader] if leader else []
    motifs += _helices(sequence, leader.end if leader else 0)
    for kind, pattern in PATTERNS.items():
        first = len(sequence) - 5 if pattern.pattern.endswith("$") else 0
        motifs += (Motif(kind, *match.span()) for match in pattern.finditer(sequence, first))
    return sorted(motifs, key=lambda motif: motif.start)


def motif_vector(sequence: str) -> np.ndarray:
    """Motif counts, hydrophobic peaks, length and composition, of the whole sequence."""
    kinds = [motif.kind for motif in find_motifs(sequence)]
    peaks = [
        _hydropathy(part, window).max(initial=-1)
        for part, window in ((sequence[:35], CORE), (sequence[35:], HELIX), (sequence[-35:], HELIX))
    ]
    counts = np.bincount(as_bytes(sequence) & 31, minlength=CODES)[_STANDARD]
    return np.concatenate(
        [
            np.log1p([kinds.count(kind) for kind in KINDS]),
            peaks,
            [np.log(len(sequence))],
            np.sqrt(counts / len(sequence)),
        ]
    )
