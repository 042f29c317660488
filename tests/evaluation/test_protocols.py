import json
import random

import numpy as np
import pytest

import gotlm_core
from gotlm_core.cli import main
from gotlm_core.errors import InputError, RowsSkipped
from gotlm_core.evaluation.validation import Validation
from gotlm_core.learning import grid
from tests import tiny

pytestmark = pytest.mark.usefixtures("tiny_lab")
PAPERS = {"method": "mlmk-tlm"}


def table(label_of, fold_of=lambda _: ""):
    rows = [
        f"{p.accession}\t{label_of(p.accession)}\t{p.sequence}\t{fold_of(p.accession)}\n"
        for p in tiny.proteins()
    ]
    return "".join(["id\tlabels\tsequence\tfold\n", *rows])


def location(accession):
    return list(tiny.LOCATIONS)[int(accession[1])]


def test_the_command_prints_the_measures_beside_both_baselines(tmp_path, capsys):
    (path := tmp_path / "set.tsv").write_text(tiny.labelled_text())
    assert main(["evaluate", str(path), "--method", "mlmk-tlm", "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert [result[name] for name in ("locative_accuracy", "mcc", "micro_f1")] == [1, 1, 1]
    assert len(result["kernel_weights"]) == 6
    assert sum(result["kernel_weights"].values()) == pytest.approx(1)
    assert result["baselines"]["copy the best homolog"]["exact_match"] == 1
    assert result["baselines"]["most common location"]["exact_match"] <= 1 / 6
    assert main(["evaluate", str(path), "--no-language-model"]) == 0
    assert "Kernel weights by fold" in capsys.readouterr().out


def test_families_stay_whole_so_labels_that_only_a_family_shares_cannot_be_learnt():
    arbitrary = table(lambda accession: random.Random(accession[:5]).choice("ABCD"))
    grouped, paper = (
        gotlm_core.evaluate(arbitrary, method="go-tlm", protocol=protocol)
        for protocol in ("grouped", "paper")
    )
    held_out = grouped.validation
    assert (
        len({(name[:5], fold) for name, fold in zip(held_out.ids, held_out.folds, strict=True)})
        == 36
    )
    assert grouped.summary()["locative_accuracy"] < 0.5 < paper.summary()["locative_accuracy"]


def test_a_fold_column_is_obeyed():
    held_out = gotlm_core.evaluate(table(location, lambda a: int(a[4]) % 2), **PAPERS).validation
    assert held_out.folds.tolist() == [int(name[4]) % 2 for name in held_out.ids]


def test_the_paper_s_protocol_and_multi_labelling_test():
    both = table(lambda a: "Nucleus;Cytoplasm" if a[1] == "0" else location(a))
    assert len(gotlm_core.evaluate(both, protocol="paper", **PAPERS).validation.ids) == 144 + 24
    held_out = gotlm_core.evaluate(
        both, protocol="paper", multi_labelling=True, **PAPERS
    ).validation
    assert held_out.hit_table().loc[2, ["proteins", "PLMR"]].tolist() == [24, 1]


def test_a_test_set_with_other_spellings_and_a_protein_without_a_call():
    test = (
        f"id,labels,sequence\na,nuclear,{tiny.relative('Nucleus')}\n"
        f"b,Cell membrane,{tiny.relative('Plasma membrane')}\n"
        f"c,nuclear,{tiny.random_sequence(200, 'orphan')}\n"
        f"d,chloroplast,{tiny.relative('Plastid')}\n"
    )
    result = gotlm_core.evaluate(
        tiny.labelled_text(), test=test, locations=["nucleus", "cell membrane"], **PAPERS
    ).summary()
    assert (result["rows"], result["without_call"]) == (4, 2)
    assert result["locative_accuracy"] == pytest.approx(2 / 3)
    assert result["micro_f1"] == pytest.approx(2 * 2 / (3 + 2))


def test_the_grid_finds_the_number_of_homologs_inside_the_training_folds(monkeypatch):
    monkeypatch.setattr(grid, "GAMMAS", (0.5,))
    monkeypatch.setattr(grid, "COSTS", (1e-6, 8.0))
    monkeypatch.setattr(grid, "FOLD_COUNTS", (3,))
    uneven = table(lambda a: location(a) if a[1] in "01" else "Elsewhere")
    settings = gotlm_core.train(uneven, grid=True, **PAPERS).settings
    assert (settings.homologs, settings.gamma, settings.C) == (1, 0.5, 8)


def test_ids_stand_for_sequences_but_an_isoform_s_does_not():
    rows = "".join(f"{p.accession},{location(p.accession)}\n" for p in tiny.proteins())
    with pytest.warns(RowsSkipped, match="P00000-2: no sequence"):
        result = gotlm_core.evaluate(f"id,labels\n{rows}P00000-2,Nucleus\n", **PAPERS)
    assert len(result.validation.ids) == 144


def test_a_set_that_cannot_be_learnt_from_is_refused():
    with pytest.raises(InputError, match="two locations"):
        gotlm_core.train(table(lambda _: "Nucleus"), **PAPERS)
    with pytest.raises(InputError, match="No location is named 'Moon'"):
        gotlm_core.evaluate(tiny.labelled_text(), locations=["Moon"], **PAPERS)


def test_threshold_curves_and_the_paper_s_table_by_hand():
    truth = np.array([[1, 1, 0], [1, 1, 0], [0, 0, 1]], bool)
    chance = np.array([[0.9, 0.6, 0.1], [0.8, 0.2, 0.4], [0.3, 0.1, 0.2]])
    zeros = np.zeros(3, int)
    held_out = Validation(
        list("ABC"), list("xyz"), zeros, truth, truth, chance, truth, zeros, zeros, {}
    )
    curves = held_out.threshold_curves(np.array([0.15, 0.5]), np.ones(3))
    np.testing.assert_allclose(curves * 3, [[3, 3, 1, 2], [1, 2, 1, 1]])
    two = held_out.at(0.35).hit_table().loc[2]
    assert two[["LHR 1", "LHR 2", "PLMR", "NT-LHR 0", "NT-LHR 1"]].tolist() == [0.5] * 5
    merged = held_out.at(0.5).regrouped({"A or B": ["A", "B"]})
    assert (merged.ids, merged.probabilities.ravel().tolist()) == (["x", "y"], [0.9, 0.8])
