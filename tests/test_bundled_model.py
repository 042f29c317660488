"""The shipped model and reference, on real proteins."""

import os
import subprocess
import sys

import pytest

import gotlm_core
from gotlm_core.evaluation.baselines import COPY_HOMOLOG
from gotlm_core.evaluation.validation import THIS_MODEL
from gotlm_core.features import language
from gotlm_core.installed import open_reference
from gotlm_core.paths import cache_folder
from gotlm_core.pipeline import open_predictor
from tests import tiny

TEXTBOOK = {
    "P02768": "Extracellular",  # albumin
    "P04040": "Peroxisome",  # catalase
    "P10809": "Mitochondrion",  # HSP60
    "P11021": "Endoplasmic reticulum",  # BiP
    "P07339": "Lysosome/Vacuole",  # cathepsin D
    "P06748": "Nucleus",  # nucleophosmin
}


def sequence(accession):
    return open_reference().sequence_for(accession)


@pytest.mark.parametrize("use", ["auto", "never"])
def test_textbook_proteins_with_a_tenth_of_their_residues_changed(use):
    fasta = "".join(
        f">{n}\n{tiny.mutate(sequence(a), 0.1, n)}\n" for n, a in enumerate([*TEXTBOOK] * 3)
    )
    calls = gotlm_core.predict(fasta, language_model=use)["locations"]
    for called, textbook in zip(calls, [*TEXTBOOK.values()] * 3, strict=True):
        assert textbook in called.split(";")


def test_it_beats_copying_the_best_homolog():
    model = open_predictor().model
    scores = model.validation.comparison()
    for measure in ("micro_f1", "macro_f1"):
        assert scores[THIS_MODEL][measure] > scores[COPY_HOMOLOG][measure]
    ten = model.validation.regrouped(model.deeploc_groups())
    assert len(ten.locations) == 10
    assert ten.comparison()[THIS_MODEL]["micro_f1"] >= 0.7
    assert model.validation.calibration_error() <= 0.03


def test_a_point_mutant_stays_near_its_wild_type():
    for accession in TEXTBOOK:
        whole = sequence(accession)
        fasta = "".join(f">x\n{whole[:at]}A{whole[at + 1 :]}\n" for at in (15, 120, 280))
        chances = gotlm_core.predict(f">wild\n{whole}\n{fasta}").filter(like="p_")
        assert (chances - chances.iloc[0]).abs().max(axis=None) < 0.1


def test_albumin_without_its_signal_peptide_is_no_longer_surely_secreted():
    whole = sequence("P02768")
    fasta = f">whole\n{whole}\n>cut\n{whole[35:]}\n>inner\n{whole[:100] + whole[135:]}"
    intact, cut, inner = gotlm_core.predict(fasta)["p_Extracellular"]
    assert intact - cut > 0.3
    assert intact - inner < 0.1


def test_a_bacterial_protein_s_row_says_what_its_homologs_are():
    row = gotlm_core.predict(sequence("P0A910"), novel=True).iloc[0]  # E. coli OmpA
    assert "outer membrane" in row["homolog_terms"]
    assert "outer membrane" in row["notes"]


def test_without_network_or_weights_homologs_still_answer(tmp_path):
    open_predictor()
    (cache := tmp_path / "cache").mkdir()
    for built in cache_folder().iterdir():
        if built.name.startswith(("reference-", "index-")) and built.is_dir():
            (cache / built.name).symlink_to(built)
    offline = {
        "HF_HUB_OFFLINE": "1",
        "HF_HUB_CACHE": str(tmp_path),
        "GOTLM_CACHE": str(cache),
        "GOTLM_WEIGHTS": "",
    }
    fasta = (
        f">a\n{tiny.mutate(sequence('P04040'), 0.1)}\n>b\n{tiny.random_sequence(language.HEAD)}\n"
    )
    done = subprocess.run(
        [sys.executable, "-m", "gotlm_core", "predict", "-"],
        input=fasta,
        env=os.environ | offline,
        capture_output=True,
        text=True,
        check=True,
    )
    _, first, second = done.stdout.splitlines()
    assert first.startswith("a,ok,Peroxisome")
    assert ",homologs only," in first
    assert second.startswith("b,no usable homolog,,")
    assert "homologs alone" in done.stderr
