"""A lab trains in Chromium on its own location names, with the tiny reference."""

import pytest
from playwright.sync_api import expect

from tests import tiny
from tests.app.driver import click, download, predict, upload, visit, wait_for

TABLE = tiny.labelled_text(3).replace("\tNucleus", "\t<i>Spot</i>").replace("Plastid", "Periplasm")
QUERIES = f">spot\n{tiny.relative('Nucleus')}\n>other\n{tiny.relative('Plastid')}\n"


def gaf(accession):
    cells = ["UniProtKB", accession, "", "located_in", tiny.CILIUM, "PMID:1", "IDA", "", "C"]
    cells += ["", "", "protein", "taxon:9606", "20240101", "MyLab", "", ""]
    return ("!gaf-version: 2.2\n" + "\t".join(cells) + "\n").encode()


@pytest.fixture
def address(lab_address, tiny_lab):
    return lab_address


def predictions(page):
    click(page, "Use this model")
    wait_for(page, "Model in use: **lab**")
    visit(page, "Predict", "Find its relatives")
    predict(page, QUERIES)
    wait_for(page, "See the evidence")
    return download(page, "Download CSV")


def test_a_model_is_trained_saved_and_uploaded_with_identical_predictions(page):
    page.goto("/train")
    upload(page, "labelled", "**lab**.tsv", TABLE.encode())
    wait_for(page, "match no known location: <i>Spot</i>")
    page.get_by_text("MLMK-TLM", exact=True).click()
    page.get_by_text("GO terms for these proteins").click()
    upload(page, "train_annotations", "own.gaf", gaf(tiny.accession("Nucleus")))
    wait_for(page, "own.gaf")
    click(page, "Train")
    page.get_by_role("button", name="Cancel").click()
    page.get_by_role("button", name="Start again").click()
    wait_for(page, "The work goes on")
    page.reload()
    wait_for(page, "This model uses H = 1")
    link, model = page.url, download(page, "Download the model")
    assert download(page, "Download perfect matches").startswith(b"id,true,predicted")
    first = predictions(page)
    assert b"spot" in first and b",<i>Spot</i>," in first

    page.goto("/train")  # a new session
    wait_for(page, "Model in use: the added reference's default")
    page.get_by_role("tab", name="Open a saved model").click()
    upload(page, "model_file", "cut.gotlm", model[:500])
    wait_for(page, "not a whole gotlm model")
    upload(page, "model_file", "lab.gotlm", model)
    assert predictions(page) == first

    page.get_by_text("GO terms for these proteins").click()
    upload(page, "predict_annotations", "new.gaf", gaf("spot"))
    wait_for(page, "new.gaf")
    click(page, "Predict")
    wait_for(page, "with supplied GO terms")
    visit(page, "Evidence", "Motif evidence")
    page.get_by_role("tab", name="GO terms").click()
    expect(page.locator("tr", has_text="cilium")).to_contain_text("GAF")
    click(page, "Back to the default model")
    wait_for(page, "nothing to explain yet")

    page.goto(link)
    wait_for(page, "Protein by protein")
    page.get_by_role("button", name="Delete").click()
    click(page, "Delete this job")
    wait_for(page, "Download a template")
    page.goto(link)
    wait_for(page, "There is no such job")
