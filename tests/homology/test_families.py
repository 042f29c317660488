from gotlm_core.homology.families import homology_groups
from tests import tiny

A, B = tiny.random_sequence(200, "a"), tiny.random_sequence(200, "b")


def test_each_family_is_one_group():
    members = tiny.proteins(families=2)
    groups = homology_groups([member.sequence for member in members])
    pairs = {(member.accession[:-1], group) for member, group in zip(members, groups, strict=True)}
    assert len(pairs) == len(set(groups)) == 12


def test_copies_share_a_group_even_if_too_plain_to_align():
    first, other, second = homology_groups(["Q" * 50, A, "Q" * 50])
    assert first == second != other


def test_a_small_shared_domain_does_not_join_proteins():
    assert len(set(homology_groups([A, A[:60] + B]))) == 2


def test_a_fusion_joins_the_relatives_of_both_its_halves():
    assert len(set(homology_groups([A, B, A[:150] + B[50:]]))) == 1


def test_one_short_peptide_is_one_group():
    assert homology_groups(["MK"]).tolist() == [0]
