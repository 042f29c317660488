import io
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from Bio import SeqIO
from openpyxl import load_workbook

from gotlm_core import __version__
from gotlm_core.errors import InputError
from gotlm_core.inputs.records import Record
from gotlm_core.learning.methods import Settings
from gotlm_core.options import Options
from gotlm_core.pipeline import open_predictor
from gotlm_core.report import details, exports, workbook
from gotlm_core.report.explanation import Explanation
from gotlm_core.report.exports import Conditions, Scored, export_bytes
from gotlm_core.report.overview import Overview, overview_svg
from gotlm_core.report.table import csv_text, with_calls
from tests import tiny

RECORDS = [
    Record("=cmd|x", tiny.relative("Nucleus"), "<b>\x01 two\nlines"),
    Record("#N/A", tiny.relative("Plasma membrane"), fragment=True),
    Record("hormone", tiny.relative("Extracellular")),
    Record("short", "MK", problem="too short"),
]


@pytest.fixture
def conditions(tiny_lab):
    return Conditions(open_predictor(), Options())


@pytest.fixture
def scored(conditions):
    return Scored.split(RECORDS, next(conditions.predictor.score(RECORDS, details=True)))


def sheets(scored, conditions):
    return pd.read_excel(io.BytesIO(export_bytes("xlsx", scored, conditions)), None)


def test_the_csv_is_the_result_table(scored, conditions, monkeypatch):
    monkeypatch.setattr(exports, "PART", 3)
    table = with_calls(next(conditions.predictor.score(RECORDS)), conditions.model)
    assert export_bytes("csv", scored, conditions).decode() == csv_text(table)


def test_the_workbook_has_the_evidence_of_the_evidence_page(scored, conditions):
    book, why = sheets(scored, conditions), Explanation(conditions.predictor, RECORDS[2])
    assert list(book) == ["Predictions", "Homologs", "GO terms", "Settings"]
    homologs, terms = (book[name].query("id == 'hormone'") for name in ("Homologs", "GO terms"))
    assert homologs["homolog"].tolist() == why.homologs([])["accession"].tolist()
    assert homologs["weight"].tolist() == pytest.approx(why.homologs([])["weight"], abs=1e-3)
    assert set(terms["go_id"]) == set(why.terms()["go_id"])
    searched_again = sheets(Scored(scored.records, scored.scores), conditions)
    assert searched_again["Homologs"].equals(book["Homologs"])


def test_a_papers_model_lists_only_the_terms_that_its_kernels_see(conditions, tmp_path):
    old = tiny.protein("P00001", tiny.founder("Nucleus"), tiny.NUCLEUS)
    new = tiny.protein("P00001", old.sequence, tiny.CYTOSOL, source=tiny.NEW_SOURCE)
    reference = tiny.open_tiny(tmp_path, [old, new])
    homolog = np.array([(0, 90, 100, 0, 1)], details.HOMOLOG_TYPE).tobytes()
    kept = pd.DataFrame({"homologs": [homolog], "supplied": "[]"})

    def listed(method):
        model = replace(conditions.model, settings=Settings(method))
        return {row[1] for row in details.term_rows(["query"], kept, model, reference, 10)}

    assert listed("default") == {tiny.NUCLEUS, tiny.CYTOSOL}
    assert listed("mlmk-tlm") == {tiny.NUCLEUS}


def test_a_users_text_stays_text_in_the_workbook(scored, conditions):
    book = load_workbook(io.BytesIO(export_bytes("xlsx", scored, conditions)))
    assert [cell.value for cell in book["Predictions"]["A"]][1:3] == ["=cmd|x", "#N/A"]
    assert not {cell.data_type for sheet in book for row in sheet for cell in row} & {"f", "e"}


def test_the_workbook_stays_within_its_limits(scored, conditions, monkeypatch):
    monkeypatch.setattr(workbook, "DETAIL_ROWS", 4)
    assert sheets(scored, conditions)["GO terms"]["go_id"].tolist()[::2] == [
        tiny.NUCLEUS,
        tiny.EXTRACELLULAR,
    ]
    monkeypatch.setattr(workbook, "MAX_ROWS", 3)
    with pytest.raises(InputError, match="Use CSV"):
        export_bytes("xlsx", scored, conditions)


def test_the_deeploc_layout_has_its_header_names_and_order(scored, conditions):
    scored.scores.loc[0, "p_Cytoplasm"] = 0.9
    lines = export_bytes("deeploc", scored, conditions).decode().splitlines()
    assert lines[0] == (
        "Protein_ID,Localizations,Signals,Cytoplasm,Nucleus,Extracellular,Cell membrane,"
        "Mitochondrion,Plastid,Endoplasmic reticulum,Lysosome/Vacuole,Golgi apparatus,Peroxisome"
    )
    assert lines[1].startswith("'=cmd|x,Cytoplasm|Nucleus,,0.9,")
    assert lines[2].startswith("#N/A,Cell membrane,")
    assert lines[4] == "short" + "," * 12


def test_the_secretome_as_fasta(scored, conditions):
    columns = exports.location_columns(["secreted"], conditions.model)
    text = export_bytes("fasta", exports.called_in(scored, columns, conditions), conditions)
    (record,) = SeqIO.parse(io.StringIO(text.decode()), "fasta")
    assert (record.id, record.seq) == ("hormone", RECORDS[2].sequence)


@pytest.mark.parametrize("kind", ["csv", "xlsx", "deeploc", "fasta"])
def test_an_empty_subset_is_an_empty_export(scored, conditions, kind):
    content = export_bytes(kind, scored.take(np.array([], int)), conditions)
    assert kind == "xlsx" or content.count(b"\n") == (kind != "fasta")


def test_the_overview_counts_and_its_svg_keeps_names_as_text(scored, conditions):
    table = with_calls(scored.scores, conditions.model)
    table.loc[0, "locations"] = "Extracellular;<i>&"
    overview = Overview().add(table[:2]).add(table[2:])
    assert (overview.total, overview.predicted, overview.fragments) == (4, 3, 1)
    assert overview.compartments["Extracellular"] == 2
    assert "<i>& + Extracellular" in ElementTree.fromstring(overview_svg(overview)).itertext()


def test_the_methods_name_only_what_was_used(conditions):
    text = exports.methods_text(conditions, {"homologs only"})
    assert __version__ in text and conditions.model.reference_id in text and "e37716" in text
    assert "ESM-2" not in text and "ESM-2" in exports.methods_text(conditions, {"language model"})
