"""The pages without a browser, on the tiny reference: other models, faults and many results."""

import pytest
from streamlit.testing.v1 import AppTest

import gotlm_core
from gotlm_core.paths import APP_ROOT
from gotlm_core.pipeline import open_predictor
from pages.shared.picker import LISTED
from pages.shared.results_table import PAGE
from tests import tiny

QUERY = f">query\n{tiny.relative('Nucleus')}\n"


@pytest.fixture
def app(tiny_lab):
    return AppTest.from_file(APP_ROOT / "app.py", default_timeout=120)


def press(app, label):
    next(button for button in app.button if button.label.startswith(label)).click().run()
    assert not app.exception


def predict(app, text):
    app.run().text_area[0].set_value(text)
    press(app, "Predict")


def words(app, page=None):
    if page:
        app.switch_page(f"pages/{page}.py").run()
    assert not app.exception
    texts = [each.proto.body for kind in ("html", "info", "markdown") for each in app.get(kind)]
    return " ".join(texts)


@pytest.mark.parametrize("method", ["mlmk-tlm", "go-tlm"])
def test_a_papers_model_with_a_location_of_its_own_works_on_every_page(app, method):
    labelled = tiny.labelled_text().replace("\tNucleus\t", "\t<i>Spot</i>\t")
    app.session_state["predictor"] = open_predictor(gotlm_core.train(labelled, method=method))
    predict(app, QUERY)
    assert "cell drawing: &lt;i&gt;Spot" in words(app)
    for tab, text in (
        ("Reasons", "no breakdown by kernel"),
        ("Homologs", "no homolog can agree on them: &lt;i&gt;Spot"),
        ("GO terms", "Molecular function"),
    ):
        app.session_state["evidence tab"] = tab
        assert text in words(app, "evidence")
    assert "0 of 1" in words(app, "threshold")
    assert "match no GO term: &lt;i&gt;Spot" in words(app, "model")


def test_a_model_of_mostly_other_locations_shows_bars_and_not_the_eukaryotic_cell(app):
    labelled = tiny.labelled_text(3)
    for number, name in enumerate(list(tiny.LOCATIONS)[:4]):
        labelled = labelled.replace(name, f"Place {number}")
    app.session_state["predictor"] = open_predictor(
        gotlm_core.train(labelled, language_model=False)
    )
    predict(app, QUERY)
    assert app.get("plotly_chart") and 'class="gotlm-cell"' not in words(app)


def test_ebi_is_asked_only_after_the_tick_and_only_once(app, monkeypatch):
    asked = []

    def ebi(records):
        asked.extend(record.id for record in records)
        return [[] for _ in records]

    monkeypatch.setattr("gotlm_core.features.term_sources.EbiTerms", lambda **_: ebi)
    model = gotlm_core.train(tiny.labelled_text(3), method="go-tlm", homologs=0)
    app.session_state["predictor"] = open_predictor(model)
    predict(app, QUERY)
    assert not asked
    app.checkbox("predict_ebi").check()
    press(app, "Predict")
    words(app, "evidence")
    assert asked == ["query"]


def test_unusable_input_gets_a_message_and_is_kept(app):
    predict(app, "<html>")
    assert "This is a web page" in words(app)
    assert app.text_area[0].value == "<html>"


def test_a_protein_without_homologs_gets_no_call(app):
    predict(app, tiny.random_sequence(200, seed=99))
    assert "No prediction: no usable homolog" in words(app)
    app.session_state["evidence tab"] = "Homologs"
    assert "found no homolog" in words(app, "evidence")


def test_dna_is_translated_on_request(app):
    predict(app, ">gene\nATG" + "GCTAAAGAACTG" * 10 + "TAA\n")
    press(app, "Translate DNA")
    assert app.session_state["results"].records[0].sequence.startswith("MAKEL")


def test_a_missing_language_model_can_be_tried_again(app):
    predictor = app.session_state["predictor"] = open_predictor(open_predictor().model)
    predictor.language_problem = "No network."
    predict(app, QUERY)
    assert "No network." in words(app)
    press(app, "Try the language model again")
    assert "No network." not in words(app)


def test_many_results_are_paged_and_can_be_searched(app):
    predict(app, QUERY * LISTED + QUERY.replace("query", "last"))
    assert len(app.dataframe[0].value) == PAGE
    words(app, "evidence")
    assert len(app.selectbox[0].options) == LISTED
    app.text_input[0].set_value("last").run()
    assert app.session_state["results"].chosen == LISTED
