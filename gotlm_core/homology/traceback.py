"""The columns of a local alignment whose end is known, in time linear in its length.

The SIMD library finds optimal scores and ends; its own traceback fills the whole matrix, which is
several times slower and takes gigabytes for titin.
"""

import numpy as np
from numba import njit

from gotlm_core.homology.scoring import GAP_EXTEND, GAP_OPEN, SCORES, UNKNOWN, composition_factor

PAIR, QUERY_ONLY, TARGET_ONLY = 0, 1, 2
_QUERY_GAP_GOES_ON, _TARGET_GAP_GOES_ON = 4, 8
_DEAD = -(1 << 28)
NO_GOAL = 1 << 28


@njit(cache=True, nogil=True)
def extend(query: np.ndarray, target: np.ndarray, drop: int, goal: int) -> tuple[int, np.ndarray]:
    """Best alignment from both sequences' starts: its score, and its columns from the last.

    Cells more than `drop` under the best are abandoned, and so is the search on reaching `goal`.
    """
    width = len(target) + 1
    scores, down = np.full(width + 1, _DEAD, np.int32), np.full(width + 1, _DEAD, np.int32)
    moves = np.empty(64 * len(query) + width, np.uint8)
    row_origins = np.empty(len(query) + 1, np.int64)
    scores[0] = 0
    best = best_row = best_column = used = 0
    first = last = 1  # the columns that the previous row can reach diagonally
    for row in range(1, len(query) + 1):
        if used + width > len(moves):
            moves = np.concatenate((moves, np.empty_like(moves)))
        origin = row_origins[row] = used - first
        against = SCORES[query[row - 1] & 31]
        diagonal, across, left = scores[first - 1], _DEAD, _DEAD
        scores[first - 1] = _DEAD
        column, floor, top = first, best - drop, _DEAD
        while column < width and (column <= last or left >= floor):
            at = np.uint64(column)
            above = scores[at]
            move = _QUERY_GAP_GOES_ON * (down[at] - GAP_EXTEND > above - GAP_OPEN)
            move |= _TARGET_GAP_GOES_ON * (across - GAP_EXTEND > left - GAP_OPEN)
            downward = max(down[at] - GAP_EXTEND, above - GAP_OPEN)
            across = max(across - GAP_EXTEND, left - GAP_OPEN)
            paired = diagonal + against[np.uint64(target[np.uint64(column - 1)] & 31)]
            left = max(paired, downward, across)
            move |= (left != paired) + ((left != paired) & (left != downward))
            moves[np.uint64(origin + column)] = move
            scores[at], down[at], diagonal = left, downward, above
            top = max(top, left)
            column += 1
        used = origin + column
        if top < floor:
            break
        if top > best:
            best, best_row, best_column = top, row, first
            while scores[best_column] != top:
                best_column += 1
            if best >= goal:
                break
        while scores[first] < floor:
            first += 1
        last = column
        while scores[last - 1] < floor:
            last -= 1
            scores[last] = down[last] = _DEAD

    columns = np.empty(best_row + best_column, np.uint8)
    size, row, column, in_gap = 0, best_row, best_column, PAIR
    while row > 0:
        move = moves[row_origins[row] + column]
        kind = in_gap if in_gap != PAIR else move & 3
        goes_on = _QUERY_GAP_GOES_ON if kind == QUERY_ONLY else _TARGET_GAP_GOES_ON
        in_gap = kind if move & goes_on else PAIR
        row -= kind != TARGET_ONLY
        column -= kind != QUERY_ONLY
        columns[size] = kind
        size += 1
    return best, columns[:size]


@njit(cache=True, nogil=True)
def trace(
    query: np.ndarray, target: np.ndarray, query_end: int, target_end: int, goal: int
) -> tuple[int, np.ndarray]:
    """Score and columns of the alignment that ends before these places and scores `goal`."""
    query, target = query[:query_end][::-1].copy(), target[:target_end][::-1].copy()
    drop = 60 if goal == NO_GOAL else 28
    score, columns = extend(query, target, drop, goal)
    while score < goal != NO_GOAL and drop <= goal:
        drop *= 2
        score, columns = extend(query, target, drop, goal)
    return score, columns


@njit(cache=True, nogil=True)
def summarize(
    query: np.ndarray,
    masked: np.ndarray,
    target: np.ndarray,
    query_end: int,
    target_end: int,
    columns: np.ndarray,
) -> tuple[int, int, int, float]:
    """An alignment's starts in query and target, its identical columns, and its unbiased score.

    That score gives no credit for low-complexity stretches, and is corrected for composition.
    """
    place, at = query_end, target_end
    identical = running = best = 0
    previous = PAIR
    for kind in columns[::-1]:
        place -= kind != TARGET_ONLY
        at -= kind != QUERY_ONLY
        if kind == PAIR:
            identical += query[place] == target[at]
            score = SCORES[query[place] & 31, target[at] & 31]
            running += min(score, 0) if masked[place] == UNKNOWN else score
        else:
            running -= GAP_EXTEND if kind == previous else GAP_OPEN
        running, best, previous = max(running, 0), max(best, running), kind
    factor = composition_factor(masked[place:query_end], target[at:target_end])
    # Bias explains a faint likeness, but not a nearly identical sequence.
    factor = max(factor, (identical / max(len(columns), 1)) ** 2)
    # Between two strongly biased sequences, a gapped score grows with length alone.
    drift = (1 - factor) ** 2 * len(columns) / 2
    return place, at, identical, max(best * factor - drift, 0.0)
