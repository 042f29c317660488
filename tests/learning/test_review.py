import numpy as np

from gotlm_core.cli import main
from gotlm_core.inputs.labelled import read_labelled
from gotlm_core.learning import svm
from gotlm_core.learning.methods import Settings
from gotlm_core.learning.review import expected_cost, review_set
from tests import tiny

UNTIDY = tiny.labelled_text() + (
    f"twin\tNucleus\t{tiny.founder('Nucleus')}\n"
    f"rival\tSpot\t{tiny.founder('Plastid')}\n"
    f"twin\tNucleus;Spot\t{tiny.random_sequence(80)}\n"
    "empty\tNucleus\t\n"
)


def review(text, method="default", **more):
    return review_set(read_labelled(text), tiny.ontology(), Settings(method), **more)


def test_a_tidy_set_raises_no_concern():
    found = review(tiny.labelled_text())
    assert not found.concerns and not found.obstacle


def test_an_untidy_set_has_each_fault_named():
    found = review(UNTIDY)
    assert [concern.cases for concern in found.concerns] == [
        ["empty: no sequence (line 149)"],
        ["P00000 = twin"],
        ["P50000 (Plastid) but rival (Spot)"],
        ["twin"],
        ["Spot (2)"],
        ["Spot"],
    ]
    assert found.classes.loc["Spot"].tolist() == [2, 1, ""]


def test_a_map_gives_a_label_its_meaning():
    found = review(UNTIDY, location_map={"Spot": tiny.CILIUM})
    assert found.classes.loc["Spot", "meaning"] == "cilium"


def test_the_size_limit_stops_only_the_papers_methods(monkeypatch):
    monkeypatch.setattr(svm, "MAX_LOCATIVE_PROTEINS", 100)
    assert "exact SVM" in review(UNTIDY, "go-tlm").obstacle
    assert not review(UNTIDY).obstacle


def test_the_grid_costs_time_and_the_largest_svm_fits_in_8_gb():
    labels = np.ones((svm.MAX_LOCATIVE_PROTEINS, 1), bool)
    plain, grid = (expected_cost(labels, Settings("mlmk-tlm", grid=g), 2) for g in (False, True))
    assert plain[0] < grid[0] and plain[1] < 8


def test_the_command_warns_before_it_trains(tiny_lab, tmp_path, capsys):
    (table := tmp_path / "set.tsv").write_text(UNTIDY)
    assert main(["train", str(table), "-o", str(tmp_path / "own"), "--no-language-model"]) == 0
    said = capsys.readouterr().err
    assert said.index("Conflicting labels") < said.index("expect about") < said.index("Wrote")
