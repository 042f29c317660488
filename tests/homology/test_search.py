import random

import numpy as np
import pytest

from gotlm_core.homology.search import ANNOTATED_HITS, UNANNOTATED_HITS
from gotlm_core.parallel import ordered_map
from tests import tiny

NUCLEAR = tiny.founder("Nucleus")
FAMILY = [tiny.accession("Nucleus", 0, member) for member in range(4)]
CONSERVED, UNSTUDIED = tiny.random_sequence(200, "conserved"), tiny.random_sequence(200, "new")
GLUTAMINE_RICH = tiny.random_sequence(80, 1) + "Q" * 60 + tiny.random_sequence(80, 2)
PLAIN = "GS" * 40


@pytest.fixture(scope="module")
def searcher(tmp_path_factory):
    members = [
        *tiny.proteins(),
        *(
            tiny.protein(f"Q1{n:04}", tiny.mutate(CONSERVED, 0.02 + n / 2000, n), tiny.CYTOSOL)
            for n in range(600)
        ),
        tiny.protein("Q20000", tiny.mutate(CONSERVED, 0.5), tiny.NUCLEUS),
        *(tiny.protein(f"Q3{n:04}", tiny.mutate(UNSTUDIED, 0.1, n)) for n in range(100)),
        tiny.protein("Q40000", tiny.mutate(UNSTUDIED, 0.4), tiny.NUCLEUS),
        tiny.protein("Q50000", GLUTAMINE_RICH, tiny.NUCLEUS),
        tiny.protein("Q60000", PLAIN, tiny.NUCLEUS),
    ]
    return tiny.searcher(tmp_path_factory.mktemp("search"), members)


@pytest.fixture
def found(searcher):
    def accessions(sequence, identifier="query", **options):
        hits = searcher.search(identifier, sequence, **options)
        return [searcher.reference.accession(entry) for entry in hits["entry"].tolist()]

    return accessions


def test_a_known_protein_finds_itself_and_then_its_family(searcher, found):
    assert found(NUCLEAR) == FAMILY
    hits = searcher.search("query", NUCLEAR)
    assert hits["identity"] == pytest.approx([100, 90, 70, 50], abs=2.5)
    assert (np.diff(hits["evalue"]) > 0).all()


def test_treating_as_novel_hides_the_same_sequence_under_any_name(found):
    assert found(NUCLEAR, novel=True) == FAMILY[1:]


def test_treating_an_isoform_as_novel_hides_its_canonical_entry(found):
    isoform, name = NUCLEAR[10:], f"sp|{FAMILY[0]}-2|NAME_HUMAN"
    assert found(isoform, name) == FAMILY
    assert found(isoform, name, novel=True) == FAMILY[1:]


@pytest.mark.parametrize(("ceiling", "first"), [(99, 1), (80, 2), (60, 3), (30, 4)])
def test_a_ceiling_hides_closer_relatives(found, ceiling, first):
    assert found(NUCLEAR, ceiling=ceiling) == FAMILY[first:]


def test_a_ceiling_looks_past_hundreds_of_hidden_relatives(found):
    assert len(found(CONSERVED)) == ANNOTATED_HITS
    assert found(CONSERVED, ceiling=60) == ["Q20000"]


def test_several_ceilings_at_once_give_what_each_gives_alone(searcher):
    ceilings = [100, 80, 60, 30]
    together = searcher.search_novel("query", CONSERVED, ceilings)
    for ceiling, hits in zip(ceilings, together, strict=True):
        alone = searcher.search("query", CONSERVED, novel=True, ceiling=ceiling)
        assert hits.tolist() == alone.tolist()


def test_relatives_without_a_location_do_not_crowd_out_one_with(found):
    assert found(UNSTUDIED)[UNANNOTATED_HITS:] == ["Q40000"]


def test_most_distant_relatives_are_found(found):
    queries = [tiny.relative("Nucleus", share=0.6, seed=seed) for seed in range(20)]
    assert sum(FAMILY[0] in found(query) for query in queries) >= 16


def test_shuffled_proteins_have_no_homologs(found):
    rng = random.Random(0)
    for member in tiny.proteins()[::4]:
        assert found("".join(rng.sample(member.sequence, len(member.sequence)))) == []


@pytest.mark.parametrize(
    "query", ["Q" * 200, "GS" * 100, "X" * 50, "M", tiny.random_sequence(90, 3) + "Q" * 60]
)
def test_a_repeat_or_a_scrap_makes_no_homolog(found, query):
    assert found(query) == []


def test_a_repeat_does_not_hide_a_real_relative(found):
    assert found(tiny.mutate(GLUTAMINE_RICH, 0.1)) == ["Q50000"]


def test_a_known_protein_is_recognised_however_plain_it_is(found):
    assert found(PLAIN) == ["Q60000"]


def test_hits_do_not_depend_on_threads_or_on_earlier_queries(searcher):
    queries = [tiny.relative(place, n, 0.4) for place in tiny.LOCATIONS for n in range(3)]

    def search(query):
        return searcher.search("query", query).tolist()

    assert list(ordered_map(search, queries, 4)) == [search(q) for q in queries[::-1]][::-1]
