"""The app as a user meets it, with the bundled model."""

import csv
import io
import re

from playwright.sync_api import expect

import gotlm_core
from gotlm_core.installed import open_reference
from gotlm_core.report.table import csv_text
from tests import tiny
from tests.app.driver import click, download, predict, upload, visit, wait_for


def sequence_of(accession):
    reference = open_reference()
    return reference.sequence(reference.find_accession(accession))


def csv_on(page):
    return download(page, "Download CSV").decode()


def test_every_page_shows_something_without_input_and_with_an_example(page):
    page.goto("/model")  # on a new server, Streamlit would run this page without the navigation
    wait_for(page, "Distinct sequences")
    visit(page, "Threshold", "Once you have predicted")
    visit(page, "Predict", "Find its relatives")
    visit(page, "Evidence", "nothing to explain yet")
    click(page, "Homologs that disagree")
    wait_for(page, "Motif evidence")
    location = page.get_by_role("combobox", name="Location to explain")
    location.click()
    page.get_by_role("option").nth(1).click()
    explained = location.input_value()
    wait_for(page, f"{explained} has a probability")
    page.get_by_role("tab", name="Homologs").click()
    page.get_by_role("combobox", name="Show the alignment with").click()
    page.get_by_role("option", name="90% identical").first.click()
    expect(page.get_by_test_id("stCode")).to_contain_text(sequence_of("P21291")[:20])
    page.get_by_role("tab", name="GO terms").click()
    wait_for(page, "The annotations that the homologs hand over")
    page.get_by_role("tab", name="Reasons").click()
    wait_for(page, "Motif evidence")
    assert location.input_value() == explained
    visit(page, "Threshold", "0 of 2")
    visit(page, "Model", "Distinct sequences")
    visit(page, "Predict", "2 of 2 proteins predicted")
    expect(page.get_by_role("img", name="A cell")).to_contain_text("Nucleus")


def test_the_csv_follows_the_slider_and_is_the_table_of_the_api(page):
    mutant = tiny.mutate(sequence_of("P04040"), 0.1)
    text = f">known\n{sequence_of('P06748')}\n>mutant\n{mutant}\n>short\nMKV\n"
    page.goto("/")
    predict(page, text)
    wait_for(page, "Already annotated")
    recommended = csv_on(page)
    assert recommended == csv_text(gotlm_core.predict(text))

    visit(page, "Threshold", "0 of 3")
    page.get_by_role("slider").press("Home")
    wait_for(page, "At 0.00")
    page.get_by_role("slider").press("ArrowRight")
    wait_for(page, "At 0.01, 2 of 3")
    lowered = csv_text(gotlm_core.predict(text, threshold=0.01))
    assert csv_on(page) == lowered != recommended

    visit(page, "Predict", "Threshold 0.01")
    expect(page.get_by_role("textbox", name="Protein sequences")).to_have_value(text)
    assert csv_on(page) == lowered


def test_markup_and_formulas_in_a_header_stay_text(page):
    name = "=cmd|<b>x</b>"
    description = "<img src=/marker> ![a](/marker) [b](/marker) **bold** :red[c] $x$"
    page.goto("/")
    predict(page, f">{name} {description}\n{sequence_of('P21291')}\n")
    wait_for(page, "See the evidence")
    assert next(csv.DictReader(io.StringIO(csv_on(page))))["id"] == "'" + name
    for title, last in (("Predict", "See the evidence"), ("Evidence", "Motif evidence")):
        visit(page, title, last)
        expect(page.locator(".gotlm-name")).to_have_text(name)
        expect(page.locator(".gotlm-small").first).to_contain_text(description)
        assert not page.locator("[src*=marker], [href*=marker]").count()


def test_an_uploaded_file_is_predicted_and_a_click_on_a_row_chooses_its_protein(page):
    text = f">first\n{sequence_of('P21291')}\n>second\n{sequence_of('P01308')}\n"
    page.goto("/")
    upload(page, "sequences_0", "two.fasta", text.encode())
    wait_for(page, "The file is used")
    click(page, "Predict")
    wait_for(page, "See the evidence")
    page.locator(".dvn-scroller").first.click(position={"x": 60, "y": 87}, delay=100)
    expect(page.locator(".gotlm-name")).to_have_text("second")
    visit(page, "Evidence", "Motif evidence")
    expect(page.locator(".gotlm-name")).to_have_text("second")


def test_options_keep_their_values_though_their_widgets_load_late(page):
    held = []
    page.route(re.compile(r"/(Selectbox|Slider)\.[^/]*\.js"), lambda route: held.append(route))
    page.goto("/")
    click(page, "Predict")
    wait_for(page, "Paste a sequence or choose a file first")
    assert held
    for route in held:
        route.continue_()
    page.unroute_all()
    page.get_by_role("combobox", name="Organism").wait_for()
    click(page, "Advanced")
    page.get_by_role("slider").wait_for()
    page.keyboard.press("Escape")
    predict(page, sequence_of("P04040"))
    wait_for(page, "organism: ")
    assert page.get_by_text("organism: other. Shaded").count()
