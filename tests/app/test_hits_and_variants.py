import io

import pandas as pd
import pytest

from tests.app.driver import click, download, upload, wait_for

PROTEIN_GROUPS = (
    b"Majority protein IDs\tGene names\tRatio\tReverse\tPotential contaminant\n"
    b"P10809\tHSPD1\t2.50\t\t\nP04637-2\tTP53\t1.10\t\t\nP02768\tALB\t0.3\t\t+\n"
    b"REV__P00533\t\t1\t+\t\n"
)


def test_hit_list(page):
    page.goto("/hit_list")
    wait_for(page, "Try an example")
    upload(page, "hits_0", "proteinGroups.txt", PROTEIN_GROUPS)
    wait_for(page, "Column with the identifiers")
    click(page, "Locate hits")
    wait_for(page, "against the human proteome")
    wait_for(page, "Look up the rest at UniProt")
    table = pd.read_csv(io.BytesIO(download(page, "Your rows as CSV")), dtype=str)
    assert table["Ratio"].tolist() == ["2.50", "1.10", "0.3", "1"]
    assert table["match"].tolist() == ["found", "isoform", "contaminant", "decoy"]
    assert table["locations"][0].startswith("Mitochondrion")


def test_variants(page):
    page.goto("/variants")
    click(page, "Lose a signal peptide")
    wait_for(page, "Where the change comes from")
    wait_for(page, "A single substitution rarely")
    row = pd.read_csv(io.BytesIO(download(page, "Download CSV"))).iloc[1]
    assert row["motifs_lost"].startswith("Signal peptide")
    parts = row["from_homologs_Extracellular"], row["from_sequence_Extracellular"]
    assert sum(parts) == pytest.approx(row["change_Extracellular"])
    assert parts[1] < -abs(parts[0])

    page.get_by_role("textbox", name="Edits, one variant to a line").fill("K128T")
    page.keyboard.press("Control+Enter")
    click(page, "Compare")
    wait_for(page, "residue 128 is Q, not K")
