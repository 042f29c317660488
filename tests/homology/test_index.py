from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from gotlm_core.homology.index import GROUPS, OFFSETS, SPAN, build_index, open_index
from gotlm_core.homology.search import Searcher
from tests import tiny


@pytest.fixture
def reference(tmp_path):
    with tiny.own_cache(tmp_path):
        yield tiny.open_tiny(tmp_path, tiny.proteins(families=1))


def finds_its_family(reference):
    return len(Searcher(reference).search("query", tiny.founder("Nucleus"))) == 4


def test_every_word_is_indexed_once_at_its_place(reference):
    group_of = {letter: number for number, letters in enumerate(GROUPS) for letter in letters}
    text, expected = reference.residues.tobytes().decode(), []
    for place in range(len(text) - SPAN + 1):
        digits = [group_of.get(text[place + offset]) for offset in OFFSETS]
        if None not in digits:
            expected.append((np.ravel_multi_index(digits, [len(GROUPS)] * len(digits)), place))
    index = build_index(reference.residues, reference.starts)
    ranks = np.arange(len(index.positions), dtype=np.uint32)
    words = index.word_starts.searchsorted(ranks, side="right") - 1
    assert list(zip(words, index.positions, strict=True)) == sorted(expected)


def test_an_interrupted_build_is_done_again(reference):
    def interrupt(stage, done, total):
        if done > total / 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        open_index(reference, interrupt)
    assert finds_its_family(reference)


def test_two_first_uses_at_once_build_one_index(reference):
    reports = []
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(open_index, [reference] * 2, [lambda *r: reports.append(r[1])] * 2))
    assert reports.count(0) == 1
    assert finds_its_family(reference)
