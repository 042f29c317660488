"""The seed index: where each spaced word of a reduced alphabet occurs in the reference."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from numba import njit

from gotlm_core.cache import cached_folder, map_array
from gotlm_core.homology.scoring import CODES
from gotlm_core.progress import Progress, silent
from gotlm_core.reference.store import Reference

GROUPS = ("A", "CU", "DB", "EQZ", "FY", "G", "H", "IV", "KRO", "LMJ", "N", "P", "ST", "W")
BASE = len(GROUPS)
OFFSETS = (0, 1, 3, 5, 8, 9)
SPAN = OFFSETS[-1] + 1
WORDS = BASE ** len(OFFSETS)
BUILD_STEPS = 20
BLOCK_BITS = 7

GROUP_OF = np.full(CODES, -1, np.int8)
for _group, _letters in enumerate(GROUPS):
    GROUP_OF[[ord(letter) & 31 for letter in _letters]] = _group


class SeedIndex(NamedTuple):
    word_starts: np.ndarray
    positions: np.ndarray
    """Places in the reference's residues, grouped by word."""
    block_entries: np.ndarray
    """The entry at the start of every 2^BLOCK_BITS residues: a short cut from place to entry."""


@njit(cache=True, nogil=True)
def _words(residues: np.ndarray) -> np.ndarray:
    """The word at each place, or WORDS where it would hold an X or a separator."""
    groups = GROUP_OF[residues & 31]
    words = np.empty(max(len(residues) - SPAN + 1, 0), np.int32)
    for place in range(len(words)):
        word, lowest = 0, 0
        for offset in OFFSETS:
            word = word * BASE + groups[place + offset]
            lowest = min(lowest, groups[place + offset])
        words[place] = word if lowest == 0 else WORDS
    return words


@njit(cache=True, nogil=True)
def _count(words: np.ndarray, counts: np.ndarray) -> None:
    for word in words:
        counts[word] += 1


@njit(cache=True, nogil=True)
def _place(words: np.ndarray, first: int, cursors: np.ndarray, positions: np.ndarray) -> None:
    for place, word in enumerate(words):
        if word < WORDS:
            positions[cursors[word]] = first + place
            cursors[word] += 1


def build_index(residues: np.ndarray, starts: np.ndarray, progress: Progress = silent) -> SeedIndex:
    stage = "Indexing the reference (first use only)"
    size = len(residues) // BUILD_STEPS + 1
    firsts = range(0, len(residues), size)
    counts = np.zeros(WORDS + 1, np.uint32)
    for step, first in enumerate(firsts):
        progress(stage, step, 2 * len(firsts))
        _count(_words(residues[first : first + size + SPAN - 1]), counts)
    word_starts = np.cumsum(counts, dtype=np.uint32) - counts
    positions, cursors = np.empty(word_starts[-1], np.uint32), word_starts.copy()
    for step, first in enumerate(firsts, len(firsts)):
        progress(stage, step, 2 * len(firsts))
        _place(_words(residues[first : first + size + SPAN - 1]), first, cursors, positions)
    blocks = np.arange(0, len(residues), 1 << BLOCK_BITS)
    entries = np.maximum(starts.searchsorted(blocks, side="right") - 1, 0)
    index = SeedIndex(word_starts, positions, entries.astype(np.int32))
    for array in index:  # as when mapped from the cache, so that one compilation serves both
        array.setflags(write=False)
    progress(stage, 2 * len(firsts), 2 * len(firsts))
    return index


def open_index(reference: Reference, progress: Progress = silent) -> SeedIndex:
    def build(folder: Path) -> None:
        index = build_index(reference.residues, reference.starts, progress)
        for name, array in index._asdict().items():
            np.save(folder / f"{name}.npy", array)

    folder = cached_folder(f"index-1-{reference.id}", build)
    return SeedIndex(*(map_array(folder / f"{name}.npy") for name in SeedIndex._fields))
