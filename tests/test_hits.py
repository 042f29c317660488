import io
import re
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pandas as pd
import pytest
from openpyxl import load_workbook

from gotlm_core.cli import main
from gotlm_core.hits import Hits
from gotlm_core.inputs.hit_lists import read_hit_list
from gotlm_core.options import Options
from gotlm_core.pipeline import open_predictor
from gotlm_core.reference.names import Names, names_of
from gotlm_core.report.enrichment import enrichment_table
from gotlm_core.report.hit_exports import hits_workbook
from tests import tiny
from tests.services.loopback import serving

NUCLEAR = [tiny.accession("Nucleus", family) for family in range(3)]
SECRETED = [tiny.accession("Extracellular", family) for family in range(3)]


def located(text, background=None):
    predictor = open_predictor()
    recognises = names_of(predictor.reference).recognises
    lists = [each and read_hit_list(each.encode(), recognises) for each in (text, background)]
    hits = Hits(predictor, Options(), *lists)
    hits.predict()
    return hits


@pytest.fixture(scope="module")
def names(tmp_path_factory):
    def human(accession, gene, *terms, **aliases):
        sequence, aliases = tiny.random_sequence(60, accession), {"symbol": gene} | aliases
        facts = {"gene": gene, "organism": "Homo sapiens", "aliases": list(aliases.items())}
        return tiny.protein(accession, sequence, tiny.NUCLEUS, *terms, **facts)

    members = [
        human("P00001", "AAA", synonym="BBB", ensembl="ENSG00000000001", refseq="NP_000001"),
        human("P00002", "BBB", synonym="OLD"),
        human("P00003", "P2RX7", synonym="OLD"),
        human("P00004", "TWO", synonym="FORMER"),
        human("P00005", "TWO", tiny.CYTOSOL),
    ]
    return Names(tiny.open_tiny(tmp_path_factory.mktemp("names"), members))


@pytest.mark.parametrize(
    ("cell", "outcome", "accession", "note"),
    [
        ("BBB", "found", "P00002", ""),
        ("P2RX7", "found", "P00003", ""),
        ("Aaa", "found", "P00001", "human gene AAA"),
        ("FORMER", "found", "P00004", "a synonym of TWO"),
        ("OLD", "ambiguous", "", "BBB, P2RX7"),
        ("TWO", "ambiguous", "P00005", "not P00004"),
        ("ENSG00000000001.7", "found", "P00001", ""),
        ("NP_000001.2", "found", "P00001", "may be another isoform"),
        ("sp|P00001-2|A_HUMAN", "isoform", "", "no isoforms"),
        ("Q99999;P00002;P00001", "found", "P00002", "first that could be resolved"),
        ("CON__P00001;P00001", "contaminant", "", ""),
        ("1-Mar", "date", "", "Excel"),
        ("Q99999", "missing", "", ""),
        ("", "empty", "", ""),
    ],
)
def test_each_rule_shows_in_the_row(names, cell, outcome, accession, note):
    match = names.resolve(cell)
    assert (match.outcome, match.accession) == (outcome, accession)
    assert note in match.note


def test_fisher_and_fdr_by_hand():
    hits = np.array([[1, 1, 0], [1, 0, 0], [1, 0, 0]], bool)
    others = np.array([[0, 1, 0], [0, 0, 0], [0, 0, 0]], bool)
    table = enrichment_table(hits, others, ["all", "even", "none"])
    assert table["location"].tolist() == ["all", "even"]
    assert table["fold"].tolist() == [2, 1]
    # Two of the C(6, 3) = 20 draws are as extreme; the smaller of two P values is doubled.
    assert table["p_value"].tolist() == pytest.approx([0.1, 1])
    assert table["fdr"].tolist() == pytest.approx([0.2, 1])


def test_rows_and_columns_are_kept(tiny_lab):
    hits = located("Gene,status,x,x\nP00000,=1+1,007,1.5\nnothing,b,,\nGENE00000,c,,\n")
    table = hits.table()
    assert table.iloc[0, :4].tolist() == ["P00000", "=1+1", "007", "1.5"]
    assert table["gotlm_status"].tolist() == ["ok", "not predicted", "ok"]
    assert hits.counts().to_dict() == {"Nucleus": 1}
    cells = load_workbook(io.BytesIO(hits_workbook(hits)))["Hits"][2]
    assert [cell.value for cell in cells[:4]] == ["P00000", "=1+1", "007", 1.5]
    assert cells[1].data_type == "s"


def test_backgrounds(tiny_lab):
    counts = ["hits", "hits_total", "background", "background_total"]
    tests, words = located("\n".join(NUCLEAR * 2)).enrichment()
    assert tests.loc[0, counts].tolist() == [3, 3, 6, 30]
    assert "not predictions" in words
    tests, words = located("\n".join(NUCLEAR), "\n".join(NUCLEAR[1:] + SECRETED)).enrichment()
    assert tests.set_index("location").loc["Nucleus", counts].tolist() == [3, 3, 3, 6]
    assert "lacked 1 of the hits" in words


@pytest.mark.parametrize("text", [tiny.accession("Plastid"), "Gene00000\nGene00010"])
def test_another_species_is_not_tested_against_humans(tiny_lab, text):
    assert located(text).enrichment().table is None


def test_uniprot_is_asked_only_on_request(tiny_lab, tmp_path, capsys, monkeypatch):
    entries = [
        ("P00000-2", "GENE00000", "Homo sapiens (Human)", tiny.relative("Extracellular")),
        ("Q11111", "NEW1", "Homo sapiens (Human)", tiny.relative("Nucleus")),
    ]
    queries = []

    def answer(path, *_):
        queries.append(query := parse_qs(urlsplit(path).query)["query"][0])
        rows = [("Entry", "Gene Names (primary)", "Organism", "Sequence")]
        rows += [entry for entry in entries if set(re.findall(r"[\w-]+", query)) & set(entry[:2])]
        return 200, {}, "".join("\t".join(row) + "\n" for row in rows)

    listed = tmp_path / "hits.txt"
    listed.write_text("Gene\nP00000\nP00000-2\nP00000-3\nNEW1\nx) OR (a:*\nREV__Q11111\n")
    with serving(answer) as address:
        monkeypatch.setenv("GOTLM_UNIPROT_URL", address)
        assert main(["hits", str(listed)]) == 0
        assert not queries
        capsys.readouterr()
        assert main(["hits", str(listed), "--uniprot"]) == 0
    assert queries == [
        "accession:P00000-2 OR accession:P00000-3",
        'gene_exact:"NEW1" AND organism_id:9606 AND reviewed:true',
    ]
    table = pd.read_csv(io.StringIO(capsys.readouterr().out), keep_default_na=False)
    assert table["match"].tolist() == ["found", "found", "isoform", "found", "missing", "decoy"]
    assert table["locations"].tolist() == ["Nucleus", "Extracellular", "", "Nucleus", "", ""]


def test_a_list_of_nothing_known_keeps_its_rows(tiny_lab, tmp_path, capsys):
    (listed := tmp_path / "hits.txt").write_text("Q99999\n2-Sep\n")
    assert main(["hits", str(listed)]) == 2
    assert len(capsys.readouterr().out.splitlines()) == 3
