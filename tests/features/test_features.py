import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gotlm_core.features import closeness, composition, language, motifs, transfer
from gotlm_core.homology.alignment import HIT_TYPE
from gotlm_core.homology.search import Searcher
from gotlm_core.memo import remembered
from tests import tiny

PREPROINSULIN = "MALWMRLLPLLALLALWGPDPAAAFVNQHLCGSHLVEALYLVCGERGFFYTPKTRREAEDLQVGQVELGGGPGAGSLQ"


def test_a_homolog_s_vote_falls_with_its_score_coverage_and_rank():
    hits = np.zeros(2, HIT_TYPE)
    hits["bits"], hits["coverage"], hits["target_coverage"] = (200, 100), 100, (100, 25)
    second = 0.5**3 * 0.5 / 2**0.7
    np.testing.assert_allclose(transfer.homolog_weights(hits), np.array([1, second]) / (1 + second))


def test_the_default_transfer_has_ancestors_and_the_papers_union_has_none(tiny_lab):
    hits = [Searcher(tiny_lab).search("q", tiny.relative("Cytoplasm"))]
    (cytoplasm,), (cytosol,) = map(tiny_lab.ontology.resolve, (tiny.CYTOPLASM, tiny.CYTOSOL))
    union, weighted = (
        transfer.homolog_union(hits, tiny_lab, 1),
        transfer.weighted_transfer(hits, tiny_lab),
    )
    assert (union[0, cytosol], union[0, cytoplasm]) == (True, False)
    assert weighted[0, cytoplasm] == weighted[0, cytosol] > 0


def test_the_language_model_is_skipped_only_while_both_ends_match(tiny_lab):
    searcher, whole = Searcher(tiny_lab), tiny.founder("Nucleus")

    def share(sequence):
        return closeness.language_share(sequence, searcher.search("q", sequence), tiny_lab)

    assert share(whole) == share(whole[:70] + "W" + whole[71:]) == 0
    assert 0 < share(whole[:9] + "W" + whole[10:]) < 1
    assert share(whole[25:]) == share(whole + "KDEL") == share(whole[:-1] + "W") == 1


def test_a_lost_start_opens_its_gate_and_an_inner_deletion_does_not(tiny_lab):
    searcher, whole = Searcher(tiny_lab), tiny.founder("Extracellular")
    cut, inner = (
        closeness.gates(searcher.search("q", s), tiny_lab)
        for s in (whole[35:], whole[:60] + whole[70:])
    )
    assert (cut[-1], inner[-1]) == (1, 0)
    assert cut[:-1].sum() == pytest.approx(1)


def test_composition_by_hand():
    assert composition.amino_acid_vector("AAARRRRX")[:2].tolist() == [0.6, 0.8]
    assert composition.dipeptide_vector("AAAARRRRR")[[0, 1, 21]] == pytest.approx(
        np.array([3, 1, 4]) / 26**0.5
    )


@pytest.mark.parametrize(
    ("sequence", "kind"),
    [
        (PREPROINSULIN, "Signal peptide"),
        ("MSDEDSTPPKKKRKVEDPKDF", "Nuclear localization signal"),
        ("MSDEDSTQQSEKDEL", "ER retention (KDEL)"),
        ("MSDEDSTQQKGGKSKL", "Peroxisomal signal (SKL)"),
        ("MSDE" * 10 + "ITLIIFGVMAGVIGTILLISYGI" + "SDE" * 5, "Transmembrane stretch"),
    ],
)
def test_textbook_motifs(sequence, kind):
    assert [motif.kind for motif in motifs.find_motifs(sequence)] == [kind]


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.text("ACDEKLRSVXBUZ", min_size=10, max_size=120))
def test_motifs_lie_inside_any_sequence(sequence):
    assert all(0 <= m.start < m.end <= len(sequence) for m in motifs.find_motifs(sequence))
    assert np.isfinite(motifs.motif_vector(sequence)).all()


def test_the_language_model_reads_both_ends_and_not_the_middle(language_model):
    whole = tiny.random_sequence(600)
    plain = language_model.embed(whole)
    for position in (5, language.HEAD + 20, 598):
        changed = language_model.embed(whole[:position] + "X" + whole[position + 1 :])
        assert (changed != plain).any() == language.is_read(position, 600)


def test_a_memo_computes_once_and_again_when_damaged(tmp_path):
    calls = []

    def run():
        compute = lambda word: calls.append(word) or word.upper().encode()  # noqa: E731
        return list(remembered("words", ["a", "b"], str, compute, 1))

    with tiny.own_cache(tmp_path):
        assert run() == run() == [b"A", b"B"]
        assert calls == ["a", "b"]
        (tmp_path / "cache" / "words.sqlite").write_bytes(b"rubbish" * 999)
        assert run() == [b"A", b"B"]
        assert len(calls) == 4
