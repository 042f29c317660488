from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gotlm_core.errors import InputError
from gotlm_core.inputs import labelled
from gotlm_core.inputs.labelled import read_labelled
from tests.inputs.builders import OTHER, PROTEIN, quick
from tests.shared_files import shared_file

TABLE = f"""\
Accession,Subcellular location,Fold,Kingdom,Seq
a,Nucleus; cell  membrane,10,x,{PROTEIN}
b,Cell membrane,2,x,{OTHER}
c,Cell membrane;,2.0,x,{OTHER}
b,NUCLEUS,2,x,{OTHER}
"""


def test_spellings_and_repeated_proteins_are_merged():
    proteins = read_labelled(TABLE)
    assert [record.id for record in proteins.records] == ["a", "b", "c"]
    assert proteins.locations == ["Cell membrane", "Nucleus"]
    assert proteins.labels.tolist() == [[True, True], [True, True], [True, False]]
    assert proteins.folds.tolist() == [1, 0, 0]
    assert proteins.merged == ["b (line 5)"]


@pytest.mark.parametrize("rows", [[2], np.array([False, False, True])])
def test_subset_keeps_every_location(rows):
    part = read_labelled(TABLE).subset(rows)
    assert (part.records[0].id, part.locations) == ("c", ["Cell membrane", "Nucleus"])
    assert (part.labels.tolist(), part.folds.tolist()) == ([[True, False]], [0])


def test_unusable_rows_are_listed():
    faults = f"d,NA,2,x,{PROTEIN}\ne,Golgi,2,x,\nf,Golgi,#REF!,x,{OTHER}\na,Golgi,2,x,{PROTEIN}\n"
    proteins = read_labelled(TABLE + faults + "g,Golgi,2,x,MK*V\n")
    assert proteins.locations == ["Cell membrane", "Nucleus"]
    assert proteins.skipped == [
        ("d", "no label (line 6)"),
        ("e", "no sequence (line 7)"),
        ("f", "no readable fold (line 8)"),
        ("a", "in fold 2 here but in fold 10 above (line 9)"),
        ("g", "internal stop (*) at position 3 (line 10)"),
    ]


def test_missing_sequences_are_looked_up():
    proteins = read_labelled("id\tlabels\na\tER\nb\tER\n", lookup={"a": PROTEIN}.get)
    assert [record.sequence for record in proteins.records] == [PROTEIN]
    assert (proteins.skipped[0][0], proteins.folds) == ("b", None)


def test_comma_joins_only_labels_that_also_stand_alone():
    text = "id\tlabels\na\tER\nb\tGolgi\nc\tER, Golgi\nd\tGolgi, trans\n"
    proteins = read_labelled(text, lookup=lambda _: PROTEIN)
    assert proteins.locations == ["ER", "Golgi", "Golgi, trans"]
    assert proteins.labels[2].tolist() == [True, True, False]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"id,sequence\na,{PROTEIN}\n", "no 'labels' column"),
        ("id,labels\na,ER\n", "no 'sequence' column"),
        ("id,labels,sequence\na,ER,MK\n", "no usable row.*too short"),
    ],
)
def test_unusable_table_is_explained(text, message):
    with pytest.raises(InputError, match=message):
        read_labelled(text)


@pytest.mark.parametrize("limit", ["MAX_LABELLED_PROTEINS", "MAX_LOCATIONS"])
def test_training_set_limits(monkeypatch, limit):
    monkeypatch.setattr(labelled, limit, 1)
    with pytest.raises(InputError, match="limit"):
        read_labelled(TABLE)


@quick
@given(st.integers(0, len(TABLE)), st.integers(0, 20), st.text(',;"\n\t#x0 ', max_size=6))
def test_damaged_table_gives_labelled_proteins_or_a_message(at, removed, inserted):
    with suppress(InputError):
        proteins = read_labelled((TABLE[:at] + inserted + TABLE[at + removed :]).encode())
        assert proteins.labels.any(axis=1).all()


def test_published_benchmark_loads_whole():
    proteins = read_labelled(shared_file("benchmarks/hum_mploc2.tsv.gz"))
    assert (proteins.labels.shape, proteins.labels.sum()) == ((3106, 14), 3681)
