import csv
import datetime
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gotlm_core.errors import InputError
from gotlm_core.inputs import limits, tables
from gotlm_core.inputs.hit_lists import read_hit_list
from gotlm_core.inputs.labelled import read_labelled
from gotlm_core.inputs.sequences import read_sequences
from gotlm_core.inputs.tables import find_column, read_table
from tests.inputs.builders import PROTEIN, quick, workbook


@pytest.mark.parametrize("separator", "\t,;|")
@pytest.mark.parametrize("headers", [(), ("geneid",)])
def test_title_and_empty_rows_are_passed_over(separator, headers):
    text = "My hits~~\n\nGene ID~Score~Note\nNA~007~x\n~~\n 1e5 ~0.10~\n".replace("~", separator)
    table = read_table(text, headers=headers)
    assert list(table.columns) == ["Gene ID", "Score", "Note"]
    assert list(table.index) == [4, 6]
    assert table.to_numpy().tolist() == [["NA", "007", "x"], ["1e5", "0.10", ""]]


@pytest.mark.parametrize(
    "text",
    [
        "id   score\na    1\n",
        "sep=;\nid;score\na;1\n",
        '"id" , "score"\n"a" , "1" \n',
        ",id,score,\n,a,1,\n",
        "id,score\nid,score\na,1\n# done\n",
    ],
)
def test_other_layouts(text):
    assert read_table(text, headers=["id", "score"]).to_dict("records") == [
        {"id": "a", "score": "1"}
    ]


def test_cells_that_look_alike_are_equal():
    table = read_table("name\nnoyau é\nnoyau\u00a0e\u0301\u200b\n")
    assert table["name"].tolist() == ["noyau é", "noyau é"]


def test_excel_cells_read_as_they_look():
    rows = [["Title"], [], ["gene", "n"], [datetime.date(2024, 9, 2), 3.0], ["NA", 0.5]]
    table = read_table(workbook([["Notes"]], rows), headers=["gene"])
    assert table.to_dict("index") == {
        4: {"gene": "2024-09-02", "n": "3"},
        5: {"gene": "NA", "n": "0.5"},
    }


def test_columns_are_found_in_order_of_preference():
    table = read_table("Name,Protein_ID\na,b\n")
    assert find_column(table, ["protein id", "name"]) == "Protein_ID"
    assert find_column(table, ["sequence"]) is None
    with pytest.raises(InputError, match="2 columns"):
        find_column(read_table("id,ID\na,b\n"), ["id"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n\n", "empty"),
        ("id;labels\na;Nucleus;Cytoplasm\n", "Line 2 has 3 cells"),
        ('id,labels\na,"Nucleus\nb,Golgi\n', "Line 2 has a quotation mark"),
    ],
)
def test_ambiguous_table_names_the_line(text, message):
    with pytest.raises(InputError, match=message):
        read_table(text, headers=["id", "labels"])


@pytest.mark.parametrize("limit", ["MAX_TABLE_ROWS", "MAX_TABLE_CELLS", "MAX_RECORD_CHARACTERS"])
def test_table_limits(monkeypatch, limit):
    monkeypatch.setattr(tables if "RECORD" in limit else limits, limit, 3)
    with pytest.raises(InputError, match="limit of 3"):
        read_table("id,n\n" + "a,1\n" * 5)


def test_workbook_is_measured_unpacked():
    with pytest.raises(InputError, match="once unpacked"):
        read_table(workbook([["A" * 30_000]]), max_bytes=20_000)


cell = st.text('ab ,;|\t"\né', max_size=8).map(lambda text: f"x{text}x")


@quick
@given(st.lists(st.lists(cell, min_size=2, max_size=2), max_size=5), st.sampled_from("\t,;|"))
def test_whatever_a_spreadsheet_writes_comes_back(rows, separator):
    saved = io.StringIO()
    csv.writer(saved, delimiter=separator).writerows([["id", "note"], *rows])
    assert read_table(saved.getvalue(), headers=["id", "note"]).to_numpy().tolist() == rows


def test_a_spreadsheet_error_is_a_row_and_no_comment():
    table = read_table("gene\nTP53\n#N/A\n#REF!\n#the end\n", headers=["gene"])
    assert table["gene"].tolist() == ["TP53", "#N/A", "#REF!"]


def test_a_row_with_too_many_cells_stops_no_other():
    text = f"labels,id,sequence\nER,a,{PROTEIN}\nER,Golgi,b,{PROTEIN}\nER,c,{PROTEIN}\n"
    fault = "4 cells, but the header has 3"
    assert [record.problem for record in read_sequences(text)] == ["", f"{fault} (line 3)", ""]
    assert read_labelled(text).skipped == [("Golgi", f"{fault} (line 3)")]
    assert read_hit_list(text, "abc".__contains__).cells == ["a", f"Golgi ({fault})", "c"]
