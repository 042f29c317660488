"""Updating the reference in Chromium, from a loopback server."""

import pytest

from gotlm_core import installed
from tests import tiny
from tests.app import driver
from tests.app.driver import click, download, predict, visit, wait_for
from tests.reference import releases


@pytest.fixture
def release(tmp_path):
    with releases.published(tmp_path) as served:
        # The reference in use is gone, which also spares the server the bundled one's index.
        installed.references_folder().mkdir(parents=True)
        installed.current_file().write_text("0123456789abcdef")
        yield served


@pytest.fixture
def address(browser, release, tmp_path):
    with driver.serve(tmp_path) as started:
        yield started


def test_update_predict_and_switch_back(page):
    page.goto("/reference")
    wait_for(page, "is gone")
    click(page, "Download and update")
    wait_for(page, "The work goes on")
    page.reload()
    wait_for(page, "The update is complete")
    wait_for(page, "144 proteins")
    wait_for(page, "Model in use: the added reference's default")

    visit(page, "Predict", "Find its relatives")
    predict(page, f">query\n{tiny.relative('Plastid')}\n")
    wait_for(page, "See the evidence")
    assert b",Plastid," in download(page, "Download CSV")
    page.goto("/reference")
    click(page, "Use this one")
    wait_for(page, "Model in use: the bundled one")
    assert installed.uses_bundled()


def test_visitors_to_a_shared_server_are_offered_nothing(release, monkeypatch):
    from streamlit.testing.v1 import AppTest

    monkeypatch.setenv("GOTLM_SHARED", "1")
    script = "from pages.shared import reference_views as v; v.on_this_machine(); v.updating()"
    app = AppTest.from_string(script, default_timeout=driver.PATIENCE).run()
    assert not app.exception and not app.button
    assert "visitors cannot change" in app.markdown[-1].value
