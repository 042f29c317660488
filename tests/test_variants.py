import io

import numpy as np
import pandas as pd
import pytest

from gotlm_core.cli import main
from gotlm_core.features.differences import motif_changes, unread_note
from gotlm_core.inputs.edits import apply_edits
from gotlm_core.inputs.records import Record
from gotlm_core.inputs.variants import make_variants
from gotlm_core.options import Options
from gotlm_core.pipeline import open_predictor
from gotlm_core.variants import _examine_alike, compare, share_of_change
from tests import tiny

SIGNALS = "MSTE" * 5 + "PKKKRKV" + "GSTE" * 5 + "KDEL"


@pytest.mark.parametrize(
    ("line", "gained", "lost"),
    [
        ("del 2-9", [], []),
        ("K23T", [], ["Nuclear localization signal"]),
        ("D49_L51delinsSKL", ["Peroxisomal signal (SKL)"], ["ER retention (KDEL)"]),
    ],
)
def test_a_shifted_motif_is_neither_gained_nor_lost(line, gained, lost):
    changes = motif_changes(SIGNALS, *apply_edits(SIGNALS, line))
    assert [[motif.kind for motif in each] for each in changes] == [gained, lost]


@pytest.mark.parametrize(
    ("line", "ending"),
    [
        ("del 384", ""),
        ("del 1-500", ""),
        ("del 600-1000", ""),
        ("del 385-872", "see this change"),
        ("del 5 + del 600", "see part of this change"),
    ],
)
def test_what_the_language_model_misses(line, ending):
    wild = tiny.random_sequence(1000)
    assert unread_note(wild, *apply_edits(wild, line)).partition("does not ")[2] == ending


def test_share_of_a_change():
    # Odds 1:1 to 6:1. Tripling first adds 3/4 - 1/2, and last 6/7 - 2/3.
    share = share_of_change(np.log(1), np.log(6), np.log(3))
    assert share == pytest.approx((1 / 4 + 4 / 21) / 2)


def test_a_lost_start_is_sequence_evidence(tiny_lab):
    wild = Record("wild", tiny.founder("Extracellular"))
    comparison = compare(open_predictor(), make_variants([wild], ["del 1-30"]), Options())
    changes = comparison.changes(1)
    assert comparison.lost_start.tolist() == [False, True]
    assert np.allclose(changes["homologs"] + changes["sequence"], changes["change"])
    assert "No language model" in comparison.caveats()[0]


def test_a_novel_proteins_mutant_does_not_find_the_wild_type(tiny_lab):
    variants = make_variants([Record("wild", tiny.founder("Nucleus"))], ["del 70"])
    wild, mutant = _examine_alike(open_predictor(), variants, Options(novel=True), 1, lambda *_: 0)
    assert mutant.hits["entry"].tolist() == wild.hits["entry"].tolist()
    assert mutant.fold == wild.fold >= 0


def test_command(tiny_lab, capsys):
    assert main(["variants", "GENE00000", "del 70", "del 3-150"]) == 0
    table = pd.read_csv(io.StringIO(capsys.readouterr().out))
    assert table["id"].tolist() == ["P00000", "del 70", "del 3-150"]
    assert (table["status"] == "ok").tolist() == [True, True, False]
    assert table["change_Nucleus"][1] == pytest.approx(table["p_Nucleus"].diff()[1])
    assert main(["variants", "P00000-2", "del 70"]) == 2
    assert "no isoforms" in capsys.readouterr().err
