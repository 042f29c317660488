"""The seed filter: from a query to the few entries worth aligning.

Words like the query's are looked up in the index; a second hit on one diagonal is extended without
gaps; and an entry's stretches are summed into a rough score.
"""

import threading

import numpy as np
from numba import njit

from gotlm_core.homology.index import BASE, BLOCK_BITS, GROUP_OF, GROUPS, OFFSETS, SPAN, SeedIndex
from gotlm_core.homology.scoring import AMINO_ACIDS, CODES, SCORES

# Percentages in Swiss-Prot, in the order of AMINO_ACIDS.
_ABUNDANCE = [8.3, 5.5, 4.1, 5.5, 1.4, 3.9, 6.7, 7.1, 2.3, 5.9]
_ABUNDANCE += [9.7, 5.8, 2.4, 3.9, 4.7, 6.6, 5.3, 1.1, 2.9, 6.9]
MAX_OCCURRENCES = 3000  # a commoner word is a repeat, and says little
UNGAPPED_DROP = 20
MIN_STRETCH_SCORE = 36
JOIN_COST = 24
RECENT_DIAGONALS = 1 << 14
CHUNK = 1 << 12
MAX_DIAGONAL_BITS = 26
ENTRY, SCORE, QUERY_PLACE, TARGET_PLACE, MATCHES, LENGTH = range(6)


def _group_odds() -> np.ndarray:
    """(code, group): half-bits by which a residue's homolog is likelier in a group than chance."""
    odds = np.full((CODES, BASE), -50.0)
    for group, letters in enumerate(GROUPS):
        members = [letter for letter in letters if letter in AMINO_ACIDS]
        shares = [_ABUNDANCE[AMINO_ACIDS.index(letter)] for letter in members]
        scores = SCORES[:, [ord(letter) & 31 for letter in members]]
        odds[:, group] = 2 * np.log2(np.average(2 ** (scores / 2), axis=1, weights=shares))
    return odds


_ODDS = _group_odds()
RANKED_GROUPS = np.argsort(-_ODDS, axis=1, kind="stable")
RANKED_ODDS = np.take_along_axis(_ODDS, RANKED_GROUPS, axis=1)


@njit(cache=True, nogil=True)
def similar_words(query: np.ndarray, min_odds: float, max_loss: float) -> np.ndarray:
    """(2, n): query places, and the words likely to stand at them in a homolog.

    A place gives its own word, and those that score `min_odds` within `max_loss` of that one.
    """
    limit = 256
    found = np.empty((2, 16 * len(query) + limit), np.int32)
    words, slack = np.empty(limit, np.int32), np.empty(limit)
    total = 0
    for place in range(len(query) - SPAN + 1):
        best, usable = 0.0, True
        for offset in OFFSETS:
            best += RANKED_ODDS[query[place + offset] & 31, 0]
            usable &= GROUP_OF[query[place + offset] & 31] >= 0
        if not usable:
            continue
        words[0], slack[0], size = 0, min(best - min_odds, max_loss), 1
        for offset in OFFSETS:
            code = query[place + offset] & 31
            for prefix in range(size):
                stem = words[prefix] * BASE
                words[prefix] = stem + RANKED_GROUPS[code, 0]
                for rank in range(1, BASE):
                    left = slack[prefix] - RANKED_ODDS[code, 0] + RANKED_ODDS[code, rank]
                    if left < 0 or size == limit:
                        break
                    words[size], slack[size] = stem + RANKED_GROUPS[code, rank], left
                    size += 1
        if total + size > found.shape[1]:
            found = np.concatenate((found, np.empty_like(found)), axis=1)
        for word in words[:size]:
            found[0, total], found[1, total] = place, word
            total += 1
    return found[:, :total].copy()


@njit(cache=True, nogil=True)
def second_hits(
    words: np.ndarray, word_starts: np.ndarray, positions: np.ndarray, seen: np.ndarray
) -> np.ndarray:
    """Hits on a diagonal that was hit before, as query place << 32 | reference place.

    `seen` is a bit per diagonal, its length a power of two, and is clear before and after. Each
    loop does one kind of random access and has no branch on it, so that the misses overlap.
    """
    firsts, lasts = word_starts[words[1]], word_starts[words[1] + 1]
    chunk = np.empty(CHUNK + MAX_OCCURRENCES, np.uint64)
    found = np.empty(4 * len(chunk), np.uint64)
    mask, low = np.uint64(len(seen) * 8 - 1), np.uint64(0xFFFFFFFF)
    one, three, seven, high = np.uint64(1), np.uint64(3), np.uint64(7), np.uint64(32)
    total, size = np.uint64(0), np.uint64(0)
    for word in range(len(firsts)):
        if lasts[word] - firsts[word] <= MAX_OCCURRENCES:
            place = np.uint64(words[0, word]) << high
            for at in range(np.uint64(firsts[word]), np.uint64(lasts[word])):
                chunk[size] = place | positions[at]
                size += one
        if size < CHUNK and word < len(firsts) - 1:
            continue
        if total + size > len(found):
            found = np.concatenate((found, np.empty_like(found)))
        for at in range(size):
            hit = chunk[at]
            diagonal = ((hit & low) - (hit >> high)) & mask
            byte = seen[diagonal >> three]
            seen[diagonal >> three] = byte | (one << (diagonal & seven))
            found[total] = hit
            total += (byte >> (diagonal & seven)) & one
        size = np.uint64(0)
    seen[:] = 0
    return found[:total].view(np.int64)


@njit(cache=True, nogil=True, inline="always")
def _extend(
    profile: np.ndarray, residues: np.ndarray, place: int, at: int, step: int
) -> tuple[int, int]:
    """Best score and length from a place, one way. Separators stop it at every sequence's end."""
    score = best = length = best_length = 0
    while score > best - UNGAPPED_DROP:
        score += profile[np.uint64(place), np.uint64(residues[np.uint64(at)] & 31)]
        place, at, length = place + step, at + step, length + 1
        best_length = length if score > best else best_length
        best = max(best, score)
        if residues[np.uint64(at - step)] & 31 == 0 or place < 0 or place == len(profile):
            break
    return best, best_length


@njit(cache=True, nogil=True)
def rough_matches(
    query: np.ndarray,
    hits: np.ndarray,
    residues: np.ndarray,
    starts: np.ndarray,
    block_entries: np.ndarray,
    row_of: np.ndarray,
) -> np.ndarray:
    """A row per entry: ENTRY, SCORE, the middle of its best stretch, and MATCHES in LENGTH.

    `row_of` has a zero for each entry, before and after.
    """
    profile = SCORES[query & 31]
    recent = np.full((RECENT_DIAGONALS, 2), -(1 << 20), np.int32)  # diagonal, and end reached
    rows = np.zeros((min(len(hits), len(row_of)) + 1, 9), np.int32)
    best_stretch, covered, touched = 6, 7, 8
    total = 0
    for number, hit in enumerate(hits):
        if number % 32 == 0:  # read ahead, so that 32 cache misses overlap
            for later in hits[number : number + 32]:
                rows[0, touched] += residues[np.uint64(later & 0xFFFFFFFF)]
        place, at = hit >> 32, hit & 0xFFFFFFFF
        slot = (at - place) & (RECENT_DIAGONALS - 1)
        if recent[slot, 0] == at - place and place < recent[slot, 1]:
            continue
        right_score, right = _extend(profile, residues, place + 1, at + 1, 1)
        left_score, left = _extend(profile, residues, place, at, -1)
        score, length = left_score + right_score, left + right
        first, end = place + 1 - left, place + 1 + right
        recent[slot, 0], recent[slot, 1] = at - place, end + SPAN
        if score < MIN_STRETCH_SCORE:
            continue
        entry = block_entries[at >> BLOCK_BITS]
        while starts[entry + 1] <= at:
            entry += 1
        if row_of[entry] == 0:
            total += 1
            row_of[entry] = total
        row = rows[row_of[entry]]
        # Only the part of a stretch past those counted adds: repeats would count many times.
        fresh = max(end - max(first, row[covered]), 0) / length
        row[ENTRY], row[covered] = entry, max(row[covered], end)
        row[SCORE] = max(row[SCORE] + max(int(fresh * score) - JOIN_COST, 0), score)
        if score > row[best_stretch]:
            middle = (first + end) // 2
            row[best_stretch], row[QUERY_PLACE] = score, middle
            row[TARGET_PLACE] = at - place + middle - starts[entry]
        if fresh > 0.5:
            stretch, matches = residues[at - place + first : at - place + end], 0
            own = query[first:end]
            for i in range(length):
                matches += own[i] == stretch[i]
            row[MATCHES] += matches
            row[LENGTH] += length
    for row in rows[1 : total + 1]:
        row_of[row[ENTRY]] = 0
    return rows[1 : total + 1, :6].copy()


class SeedFilter:
    """The three steps over one set of sequences. Safe to share between threads."""

    def __init__(self, residues: np.ndarray, starts: np.ndarray, index: SeedIndex) -> None:
        self.residues, self.starts, self.index = residues, starts, index
        self._scratch = threading.local()

    def matches(self, masked_query: np.ndarray, min_odds: float, max_loss: float) -> np.ndarray:
        """The rows of `rough_matches`, best first."""
        index, scratch = self.index, self._scratch
        if not hasattr(scratch, "seen"):
            bits = min(len(self.residues).bit_length() + 3, MAX_DIAGONAL_BITS)
            scratch.seen = np.zeros(1 << (bits - 3), np.uint8)
            scratch.row_of = np.zeros(len(self.starts), np.int32)
        words = similar_words(masked_query, float(min_odds), float(max_loss))
        hits = second_hits(words, index.word_starts, index.positions, scratch.seen)
        rows = rough_matches(
            masked_query, hits, self.residues, self.starts, index.block_entries, scratch.row_of
        )
        return rows[np.argsort(-rows[:, SCORE], kind="stable")]
