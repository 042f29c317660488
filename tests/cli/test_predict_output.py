"""`gotlm predict -o`: resuming, what it never destroys, and its exports."""

import gzip
import io
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import gotlm_core
from gotlm_core.cli import main
from gotlm_core.cli.output import work_folder
from gotlm_core.pipeline import Predictor
from gotlm_core.report.table import csv_text
from tests import tiny

TEXT = "".join(f">{n}\n{tiny.relative(name)}\n" for n, name in enumerate(tiny.LOCATIONS))
COMMAND = ["predict", "in.fasta.gz", "-o", "out.csv"]
KILLED = """
import os, sys
from gotlm_core import cli, pipeline
pipeline.BATCH, tabulate = 2, pipeline.Predictor.tabulate
pipeline.Predictor.tabulate = lambda self, found, *more: (
    os.kill(os.getpid(), 9) if found[0].record.id == "4" else tabulate(self, found, *more)
)
cli.main(sys.argv[1:])
"""


@pytest.fixture(autouse=True)
def scored(tiny_lab, tmp_path, monkeypatch):
    """The ids that get scored. Adding "stop" to it makes the last batch meet a Ctrl-C."""
    ids, tabulate = [], Predictor.tabulate

    def watched(self, findings, *more):
        if "stop" in ids and findings[0].record.id == "4":
            ids.clear()
            raise KeyboardInterrupt
        ids.extend(finding.record.id for finding in findings)
        return tabulate(self, findings, *more)

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("gotlm_core.pipeline.BATCH", 2)
    monkeypatch.setattr(Predictor, "tabulate", watched)
    Path("in.fasta.gz").write_bytes(gzip.compress(TEXT.encode()))
    Path("out.csv").write_text("earlier")
    return ids


@pytest.fixture
def interrupted(scored):
    scored.append("stop")
    assert main(COMMAND) == 130
    assert Path("out.csv").read_text() == "earlier"


def test_a_killed_run_resumes_even_at_another_threshold(scored, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(gotlm_core.__file__).parents[1]))
    assert subprocess.run([sys.executable, "-c", KILLED, *COMMAND]).returncode != 0
    assert Path("out.csv").read_text() == "earlier"
    assert main([*COMMAND, "--threshold", "0.01"]) == 0
    assert scored == ["4", "5"]
    assert Path("out.csv").read_text() == csv_text(gotlm_core.predict(TEXT, threshold=0.01))
    assert {path.name for path in Path().iterdir()} == {"in.fasta.gz", "out.csv"}


@pytest.mark.parametrize("change", [["--novel"], ["--model", "other.gotlm"]])
def test_work_with_other_settings_is_not_reused(interrupted, scored, change):
    model = gotlm_core.load_model(gotlm_core.installed.default_model_path())
    model.estimator.threshold_ = 0.2
    gotlm_core.save_model(model, "other.gotlm")
    assert main([*COMMAND, *change]) == 0
    assert len(scored) == 6


def test_an_edited_record_is_predicted_again(interrupted, scored):
    Path("in.fasta.gz").write_text(TEXT.replace("\n>1", "K\n>1"))
    assert main(COMMAND) == 0
    assert scored == ["0", "1", "4", "5"]


def test_a_damaged_batch_is_predicted_again(interrupted, scored):
    next(Path().glob("*/000001-*")).write_bytes(b"PAR1")
    assert main(COMMAND) == 0
    assert scored == ["2", "3", "4", "5"]


def test_a_second_run_on_the_same_output_is_refused(capsys):
    with work_folder(Path("out.csv").resolve()):
        assert main(COMMAND) == 2
    assert "Another gotlm" in capsys.readouterr().err


def test_neither_the_input_nor_an_earlier_result_is_lost():
    Path("short.fasta").write_text(">a\nMK\n")
    assert main(["predict", "short.fasta", "-o", "./short.fasta"]) == 2
    assert main(["predict", "short.fasta", "-o", "out.csv"]) == 2
    assert Path("short.fasta").read_text() == ">a\nMK\n"
    assert Path("out.csv").read_text() == "earlier"


def test_the_secretome_with_its_figure_and_methods(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(TEXT.encode())))
    command = "predict - -o s.faa --location extracellular --overview s.svg --methods s.txt"
    assert main(command.split()) == 0
    assert (
        Path("s.faa").read_text().split()[0] == ">3" and Path("s.faa").read_text().count(">") == 1
    )
    assert "Extracellular" in Path("s.svg").read_text()
    assert "predicted with gotlm" in Path("s.txt").read_text("utf-8")


def test_the_format_follows_the_suffix_or_the_option(capsys):
    assert main(["predict", "in.fasta.gz", "-o", "out.XLSX"]) == 0
    assert pd.read_excel("out.XLSX")["locations"].tolist() == list(tiny.LOCATIONS)
    assert main(["predict", "in.fasta.gz", "--format", "deeploc"]) == 0
    assert capsys.readouterr().out.count("Protein_ID") == 1
    assert main([*COMMAND, "--location", "Moon"]) == 2
    assert "There are: " in capsys.readouterr().err
