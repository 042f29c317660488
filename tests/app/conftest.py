import pytest

from tests.app import driver


@pytest.fixture(scope="session")
def browser():
    if driver.CHROMIUM is None:
        pytest.skip("no Chromium on PATH")
    with driver.chromium() as chromium:
        yield chromium


@pytest.fixture(scope="session")
def address(browser, tmp_path_factory):
    """Of the app with the bundled model, started outside the checkout."""
    with driver.serve(tmp_path_factory.mktemp("elsewhere")) as started:
        yield started


@pytest.fixture(scope="session")
def lab_address(browser, _tiny_home):
    """Of one app with the tiny reference, in the folders of `tiny_lab`."""
    folders = {"GOTLM_DATA": str(_tiny_home / "data"), "GOTLM_CACHE": str(_tiny_home / "cache")}
    with driver.serve(_tiny_home, **folders) as started:
        yield started


@pytest.fixture
def page(browser, address):
    """A new user's blank tab. The test fails if it asks any other server for anything."""
    tab, outside = browser.new_page(base_url=address, viewport={"width": 1440, "height": 1400}), []
    tab.set_default_timeout(driver.PATIENCE * 1000)
    own = (address, "data:", "blob:")
    tab.on("request", lambda asked: asked.url.startswith(own) or outside.append(asked.url))
    yield tab
    tab.close()
    assert not outside
