"""What users bring, taken all the way through the command and the API."""

import gzip
import io
import shutil
import socket
import warnings
from pathlib import Path
from xml.etree import ElementTree

import openpyxl
import pandas as pd
import pytest

import gotlm_core
from gotlm_core import installed
from gotlm_core.cli import main
from gotlm_core.errors import InputError, RowsSkipped
from tests import tiny
from tests.shared_files import shared_file

SEQUENCE = tiny.relative("Nucleus")


@pytest.fixture(autouse=True)
def offline(tiny_lab, tmp_path, monkeypatch):
    """With default settings, no command here may look up or reach any host."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: pytest.fail("a look-up"))
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("a connection"))


def test_real_files_give_one_row_per_record(capsys):
    for path in shared_file("formats/fasta").iterdir():
        if path.name != "SOURCE.txt":
            unpack = gzip.decompress if path.suffix == ".gz" else bytes
            lines = unpack(path.read_bytes()).splitlines()
            main(["predict", str(path)])
            rows = pd.read_csv(io.StringIO(capsys.readouterr().out))
            assert len(rows) == sum(line.startswith((b">", b"LOCUS")) for line in lines), path.name


def test_formulas_and_markup_stay_text_in_every_export():
    formula, markup = "=cmd|x", "<script>**b**&"
    table = tiny.labelled_text(2).replace("Nucleus", formula).replace("Cytoplasm", markup)
    Path("in.tsv").write_text(table.replace("P00001", formula))
    Path("in.fasta").write_text(f">{formula} @{markup}\n{SEQUENCE}\n>../{markup}\n{SEQUENCE}\n")
    Path("in.csv").write_text(f"id,{formula}\nP00000,{formula}\nP10000,x\n{formula},{markup}\n")
    for command in (
        "train in.tsv --no-language-model -o model",
        "evaluate in.tsv --no-language-model --matches out1.csv",
        "predict in.fasta --model model -o out2.csv --overview out.svg",
        "predict in.fasta --model model -o out3.csv --format deeploc",
        "predict in.fasta --model model -o out1.xlsx",
        "hits in.csv --model model -o out4.csv",
        "hits in.csv --model model -o out2.xlsx",
        "variants in.fasta M1A --model model -o out5.csv",
    ):
        assert main(command.split()) == 0
    for path in Path().glob("out*.csv"):
        cells = pd.read_csv(path, header=None, dtype=str).fillna("").to_numpy().ravel()
        assert not any(cell.startswith(("=", "@")) for cell in cells), path
    for path in Path().glob("out*.xlsx"):
        sheets = openpyxl.load_workbook(path)
        assert all(cell.data_type != "f" for sheet in sheets for row in sheet for cell in row)
    assert not any("script" in part.tag for part in ElementTree.parse("out.svg").iter())


@pytest.mark.parametrize(
    "command",
    [
        "predict in.tsv --threshold nan",
        "predict in.tsv --max-identity -5",
        "train in.tsv -o model --threads -1",
        "evaluate in.tsv --map =",
        "evaluate in.tsv --method go-tlm --homologs -1",
        "reference labels in.tsv -o out",
    ],
)
def test_a_senseless_option_gets_one_line(command, capsys):
    Path("in.tsv").write_text(tiny.labelled_text(2))
    assert main(command.split()) == 2
    assert capsys.readouterr().err.count("\n") == 1


def test_a_lost_default_model_names_its_remedy(tmp_path, monkeypatch, capsys):
    shutil.copytree(installed.references_folder(), tmp_path / "references")
    monkeypatch.setenv("GOTLM_DATA", str(tmp_path))
    installed.default_model_path().unlink()
    Path("in.fasta").write_text(SEQUENCE)
    assert main(["predict", "in.fasta"]) == 2
    assert "gotlm reference use bundled" in capsys.readouterr().err


def test_a_dataframe_is_a_table():
    frame = pd.DataFrame({"seq": [SEQUENCE, None]}, index=["a", "b"])
    rows = gotlm_core.predict(frame)[["id", "status"]].to_numpy().tolist()
    assert rows == [["a", "ok"], ["b", "empty sequence"]]
    table = pd.read_table(io.StringIO(tiny.labelled_text(2)))
    table = pd.concat([table, table[:1]]).assign(labels=lambda t: t["labels"].str.split(";"))
    with pytest.warns(RowsSkipped, match="Joined 1 rows"):
        assert gotlm_core.train(table, language_model=False).locations == sorted(tiny.LOCATIONS)


@pytest.mark.parametrize("source", [None, 3, [SEQUENCE], {"a": SEQUENCE}])
@pytest.mark.parametrize("verb", ["predict", "train", "evaluate"])
def test_other_objects_are_refused(verb, source):
    with pytest.raises(InputError, match="Pass a path"):
        getattr(gotlm_core, verb)(source)


def test_neither_homologs_nor_terms_is_pointed_out():
    with warnings.catch_warnings(action="error"), pytest.raises(UserWarning, match="no GO terms"):
        gotlm_core.evaluate(tiny.labelled_text(2), method="mlmk-tlm", homologs=0)
