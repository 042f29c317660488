import pytest

from gotlm_core.reference.store import base_accession
from tests import tiny

SHARED, OTHER, BARE = "MKWVTFISLL", "MADEEKLPPG", "MSTNPKPQRK"


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    human = {"organism": "Homo sapiens", "name": "albumin", "gene": "ALB"}
    members = [
        tiny.protein("Q00001", SHARED, tiny.NUCLEUS, tiny.CYTOSOL),
        tiny.protein("P00001", SHARED, tiny.NUCLEUS, evidence="IDA", **human),
        tiny.protein("P00002", OTHER, tiny.MERGED_INTO_MEMBRANE),
        tiny.protein("P00003", BARE, "GO:0003677"),
    ]
    return tiny.open_tiny(tmp_path_factory.mktemp("store"), members)


def annotations(reference, sequence):
    rows = reference.annotations_of([reference.find_sequence(sequence)])
    return {(reference.ontology.ids[row.term], row.evidence) for row in rows.itertuples()}


def test_identical_proteins_are_one_entry_named_after_the_human_one(reference):
    entry = reference.find_sequence(SHARED)
    assert (len(reference), reference.manifest.proteins) == (3, 4)
    assert reference.find_accession("Q00001") == reference.find_accession("P00001") == entry
    assert reference.describe([entry]).loc[0, ["accession", "gene"]].tolist() == ["P00001", "ALB"]


def test_an_entry_keeps_all_its_proteins_terms_and_evidence(reference):
    expected = {(tiny.NUCLEUS, ""), (tiny.NUCLEUS, "IDA"), (tiny.CYTOSOL, "")}
    assert annotations(reference, SHARED) == expected


def test_a_merged_go_id_is_stored_as_todays(reference):
    assert annotations(reference, OTHER) == {(tiny.MEMBRANE, "")}


def test_only_entries_with_a_component_term_can_speak_for_a_location(reference):
    entries = [reference.find_sequence(sequence) for sequence in (SHARED, OTHER, BARE)]
    assert reference.has_component[entries].tolist() == [True, True, False]


def test_term_rows_follow_the_order_asked_for(reference):
    entries = [reference.find_sequence(sequence) for sequence in (OTHER, SHARED, OTHER)]
    assert reference.term_matrix(entries).sum(axis=1).tolist() == [1, 2, 1]


def test_a_query_without_hits_gets_empty_tables(reference):
    assert reference.term_matrix([]).shape == (0, len(tiny.TERMS))
    assert reference.annotations_of([]).empty
    assert reference.describe([]).empty


def test_own_entries_are_those_of_the_sequence_and_of_the_accession(reference):
    shared, other = reference.find_sequence(SHARED), reference.find_sequence(OTHER)
    assert reference.own_entries("sp|P00002-3|X_HUMAN", SHARED) == [shared, other]
    assert reference.own_entries("P00001", SHARED) == [shared]
    assert reference.own_entries("my protein", SHARED[1:]) == []


@pytest.mark.parametrize(
    ("identifier", "expected"),
    [
        ("sp|P04637-2|P53_HUMAN", "P04637"),
        ("p04637.4", "P04637"),
        ("tr|A0A024R161|A0A024R161_HUMAN", "A0A024R161"),
        ("ENSP00000269305", "ENSP00000269305"),
        ("NP_000537.3", "NP_000537.3"),
    ],
)
def test_an_accession_is_recognised_as_people_write_it(identifier, expected):
    assert base_accession(identifier) == expected
