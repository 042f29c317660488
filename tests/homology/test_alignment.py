import random

import psutil
import pytest
from Bio import Align
from Bio.Align import substitution_matrices
from hypothesis import given, settings
from hypothesis import strategies as st

from gotlm_core.homology import scoring, traceback
from gotlm_core.homology.alignment import MAX_MATRIX_LENGTH, Hit, aligned_rows, format_alignment
from tests import tiny

BLOSUM62 = substitution_matrices.load("BLOSUM62")
BIOPYTHON = Align.PairwiseAligner(
    mode="local", substitution_matrix=BLOSUM62, open_gap_score=-12, extend_gap_score=-1
)
TARGET, GIANT = tiny.random_sequence(300, "target"), tiny.random_sequence(4000, "giant")


@pytest.fixture(scope="module")
def searcher(tmp_path_factory):
    members = [tiny.protein("P00001", TARGET, tiny.NUCLEUS), tiny.protein("P00002", GIANT)]
    return tiny.searcher(tmp_path_factory.mktemp("alignment"), members)


def best_hit(searcher, query):
    return Hit(*searcher.search("query", query)[0].tolist())


def with_indels(sequence, seed, count=3):
    rng = random.Random(seed)
    for _ in range(count):
        place, size = rng.randrange(len(sequence)), rng.randrange(1, 15)
        inserted = "".join(rng.choices(scoring.AMINO_ACIDS, k=size * rng.randrange(2)))
        sequence = sequence[:place] + inserted + sequence[place + (0 if inserted else size) :]
    return sequence


def score_of(top, bottom):
    counts = Align.Alignment(*parsed(top, bottom)).counts(BIOPYTHON)
    return counts.score


def parsed(*rows):
    sequences, coordinates = Align.Alignment.parse_printed_alignment([r.encode() for r in rows])
    return [sequence.decode() for sequence in sequences], coordinates


@pytest.mark.parametrize("seed", range(12))
def test_a_relative_with_gaps_gets_biopythons_score_and_an_alignment_worth_it(searcher, seed):
    query = with_indels(tiny.mutate(TARGET, 0.1 + 0.03 * seed, seed), seed)
    hit = best_hit(searcher, query)
    top, bottom = aligned_rows(query, TARGET, hit)
    assert hit.score == BIOPYTHON.score(query, TARGET) == score_of(top, bottom)
    assert top.replace("-", "") == query[hit.query_start : hit.query_end]
    assert bottom.replace("-", "") == TARGET[hit.target_start : hit.target_end]
    assert hit.identity == pytest.approx(100 * sum(map(str.__eq__, top, bottom)) / len(top))


@settings(deadline=None, derandomize=True)
@given(*[st.text("AWCDEKL", min_size=1, max_size=40)] * 2)
def test_traceback_reaches_the_optimal_score_of_any_pair(query, target):
    query, target = f"W{query}", f"W{target}"
    best = BIOPYTHON.align(query, target)[0]
    ends = best.coordinates[:, -1].tolist()
    score, _ = traceback.trace(*map(scoring.as_bytes, (query, target)), *ends, int(best.score))
    assert score == best.score


def test_a_domain_of_a_long_protein_is_placed_in_it(searcher):
    hit = best_hit(searcher, GIANT[3000:3200])
    assert (hit.target_start, hit.target_end) == (3000, 3200)
    assert (hit.identity, hit.coverage, hit.target_coverage) == (100, 100, 5)


def test_a_giant_query_is_aligned_from_end_to_end(searcher):
    query = with_indels(tiny.mutate(GIANT, 0.2), 0, count=10)
    assert len(query) > MAX_MATRIX_LENGTH
    hit = best_hit(searcher, query)
    assert hit.score == pytest.approx(BIOPYTHON.score(query, GIANT), rel=0.002)
    assert hit.coverage > 99


def test_rare_and_unknown_residues_can_be_searched_and_shown(searcher):
    query = TARGET[:100] + "UOBZJX" + TARGET[106:]
    assert "UOBZJX" in format_alignment(query, TARGET, best_hit(searcher, query))


def test_an_alignment_prints_as_blast_prints_it():
    query, target = "AAWCWHWKWCWYW", "WCWHWGRWCWYW"
    hit = Hit(0, 88, 0, 0, 0, 0, 0, 2, 13, 0, 12)
    assert format_alignment(query, target, hit, width=8).splitlines() == [
        "Query        3 WCWHW-KW 9",
        "               WCWHW +W",
        "Homolog      1 WCWHWGRW 8",
        "",
        "Query       10 CWYW 13",
        "               CWYW",
        "Homolog      9 CWYW 12",
    ]


def test_bit_scores_are_blasts():
    assert scoring.bit_score(100) == pytest.approx(43.1, abs=0.05)


def test_a_repeat_is_masked_and_the_rest_is_not():
    sequence = scoring.AMINO_ACIDS + "Q" * 20 + scoring.AMINO_ACIDS
    masked = scoring.mask_low_complexity(scoring.as_bytes(sequence)).tobytes().decode()
    assert masked[20:40] == "X" * 20
    assert (masked[:14], masked[-12:]) == (sequence[:14], sequence[-12:])


def test_searching_leaks_no_memory(searcher):
    query, process = TARGET + tiny.random_sequence(2000), psutil.Process()
    assert best_hit(searcher, query).score > 255  # past the 8-bit lanes
    before = process.memory_info().rss
    for _ in range(600):
        searcher.search("query", query)
    assert process.memory_info().rss - before < 30e6
