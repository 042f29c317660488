"""A proteome as a job in Chromium, with the tiny reference."""

import gzip
import io
from contextlib import suppress

import pandas as pd
import pytest
from filelock import FileLock
from playwright.sync_api import TimeoutError as PlaywrightTimeout
from playwright.sync_api import expect

import gotlm_core
from gotlm_core.paths import data_folder
from gotlm_core.report.table import csv_text
from pages.shared.running import MOST_ON_PAGE
from tests import tiny
from tests.app.driver import click, download, upload, visit, wait_for

TEXT = (
    f">first\n{tiny.relative('Nucleus')}\n"
    + "".join(f">short{number}\nMK\n" for number in range(MOST_ON_PAGE))
    + f">hormone <b>partial</b> (Fragment)\n{tiny.relative('Extracellular')[9:]}\n"
)


@pytest.fixture
def address(lab_address, tiny_lab):
    return lab_address


def test_a_large_input_becomes_a_job_that_is_cancelled_resumed_explored_and_deleted(page):
    page.goto("/")
    upload(page, "sequences_0", "p.gz", gzip.compress(TEXT.encode()))
    wait_for(page, "The file is used")
    with FileLock(data_folder() / "jobs" / "slot-0.lock"):  # as if another job were running
        click(page, "Predict")
        page.get_by_role("button", name="Cancel").click()
        page.get_by_role("button", name="Resume").click()
        wait_for(page, "The work goes on")
        page.reload()
        wait_for(page, "Waiting to start")
    wait_for(page, "502 of 502 match")
    link = page.url
    expect(page.get_by_role("img", name="Overview")).to_contain_text("Extracellular")
    assert download(page, "Download CSV").decode() == csv_text(gotlm_core.predict(TEXT))

    page.get_by_role("combobox", name="Location").click()
    page.get_by_role("option", name="Extracellular").click()
    wait_for(page, "1 of 502 match")
    page.get_by_text("Find proteins").click()  # which closes the list
    expect(page.get_by_test_id("glide-cell-0-0")).to_contain_text("hormone")
    for _ in range(20):  # a grid that has just been drawn can miss a click
        page.locator(".dvn-scroller").first.click(position={"x": 60, "y": 52}, delay=100)
        with suppress(PlaywrightTimeout):
            page.locator(".gotlm-name").wait_for(timeout=3000)
            break
    wait_for(page, "seems to be a fragment")
    page.get_by_role("button", name="More exports").click()
    assert download(page, "FASTA").startswith(b">hormone <b>partial</b>")
    assert b"\nhormone,Extracellular," in download(page, "DeepLoc")
    assert download(page, "Overview figure").startswith(b"<svg")
    assert set(pd.read_excel(io.BytesIO(download(page, "Excel")), "Homologs")["id"]) == {"hormone"}
    page.keyboard.press("Escape")
    visit(page, "Evidence", "Motif evidence")
    expect(page.locator(".gotlm-name")).to_have_text("hormone")
    visit(page, "Threshold", "0 of 502")
    visit(page, "Proteome", "1 of 502 match")

    page.get_by_role("button", name="Delete").click()
    click(page, "Delete this job")
    wait_for(page, "until you delete it")
    visit(page, "Evidence", "nothing to explain yet")
    page.goto(link)
    wait_for(page, "There is no such job")
    upload(page, "proteome", "paper.pdf", b"%PDF-1.7\n")
    click(page, "Start")
    wait_for(page, "This is a PDF")
