import datetime
import io

import pytest
from openpyxl import Workbook

from gotlm_core.errors import InputError
from gotlm_core.inputs.hit_lists import read_hit_list
from gotlm_core.inputs.identifiers import parse_group, parse_identifier

SYMBOLS = {"TP53", "ALB", "EGFR", "RANK"}


def recognises(cell):
    return any(m.kind in ("accession", "isoform") or m.key in SYMBOLS for m in parse_group(cell))


def read(text, **options):
    return read_hit_list(text.encode(), recognises, **options)


@pytest.mark.parametrize(
    ("text", "kind", "key"),
    [
        ("p04637", "accession", "P04637"),
        (">sp|P04637-2|P53_HUMAN Cellular tumor antigen", "isoform", "P04637-2"),
        ("ENSG00000141510.18", "ensembl", "ENSG00000141510"),
        ("gi|120407068|ref|NP_000537.3|", "refseq", "NP_000537"),
        ("REV1", "symbol", "REV1"),
        ("SEPT2", "symbol", "SEPT2"),
        ("rev_sp|P04637|P53_HUMAN", "decoy", "rev_sp|P04637|P53_HUMAN"),
        ("sp|Cont_P00761|TRYP_PIG", "contaminant", "sp|Cont_P00761|TRYP_PIG"),
        ("Mar-01", "date", "Mar-01"),
        ("02.09.2024", "date", "02.09.2024"),
    ],
)
def test_identifiers(text, kind, key):
    assert parse_identifier(text)[1:] == (kind, key)


@pytest.mark.parametrize(
    ("text", "cells"),
    [
        ("TP53", ["TP53"]),
        ("TP53\nALB\nTP53\n", ["TP53", "ALB", "TP53"]),
        ("typo\nALB\n", ["typo", "ALB"]),
        ("Gene\nTP53\nALB\n", ["TP53", "ALB"]),
        ("TP53, ALB EGFR", ["TP53", "ALB", "EGFR"]),
        ("P68871;P02042\nP04637;P02768\n", ["P68871;P02042", "P04637;P02768"]),
        ("P68871;P02042", ["P68871;P02042"]),
        ("TP53\t1.5\nALB\t2\n", ["TP53", "ALB"]),
        ("TP53;1,5\nALB;2,0\n", ["TP53", "ALB"]),
        (",logFC\nTP53,1.2\nALB,2.2\n", ["TP53", "ALB"]),
        ("Rank,Hit\n1,TP53\n2,ALB\n", ["TP53", "ALB"]),
        ("My screen\n\nscore;Gene\n1,5;TP53\n2;ALB\n", ["TP53", "ALB"]),
    ],
)
def test_no_row_is_taken_for_a_header(text, cells):
    assert read(text).cells == cells


def test_maxquant_table():
    text = (
        "id\tGene names\tMajority protein IDs\tReverse\tPotential contaminant\n"
        "0\tTP53\tP04637\t\t\n1\tALB\tP02768\t\t+\n2\tEGFR\tP00533\t+\t\n"
    )
    assert read(text).column == "Majority protein IDs"
    assert read(text).flags == ["", "contaminant", "decoy"]
    assert read(text, column="gene names").cells == ["TP53", "ALB", "EGFR"]
    with pytest.raises(InputError, match="no 'protein' column"):
        read(text, column="protein")


def test_excel_list_behind_a_legend_keeps_its_date():
    book = Workbook()
    book.active.append(["Table S1: interactors of TP53"])
    sheet = book.create_sheet()
    for value in ("TP53", datetime.datetime(2024, 9, 2), "TP53"):
        sheet.append([value])
    book.save(stream := io.BytesIO())
    assert read_hit_list(stream.getvalue(), recognises).cells == ["TP53", "2024-09-02", "TP53"]
