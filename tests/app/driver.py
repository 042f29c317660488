"""Starts the app on a free loopback port, and drives it in Chromium."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

from playwright.sync_api import expect, sync_playwright

from gotlm_core.paths import APP_ROOT

CHROMIUM = next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)
PATIENCE = 300
"""Seconds. A first use builds the index and fetches the language model."""
expect.set_options(timeout=PATIENCE * 1000)


@contextmanager
def serve(folder, **variables):
    """Yields the address of `gotlm app`, started in `folder` with these variables set."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "gotlm_core", "app", "--port", str(port)]
    variables |= {"STREAMLIT_SERVER_HEADLESS": "true", "PYTHONPATH": str(APP_ROOT)}
    with subprocess.Popen(command, cwd=folder, env=os.environ | variables) as server:
        try:
            deadline = time.monotonic() + PATIENCE
            while True:
                assert server.poll() is None and time.monotonic() < deadline, "no server"
                with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.kill()


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu"])


def wait_for(page, text):
    """Until the page shows `text` and has finished running, without a fault."""
    fault = page.get_by_test_id("stException")
    expect(page.get_by_text(text).filter(visible=True).or_(fault).first).to_be_visible()
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    assert not fault.count()


def click(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def visit(page, title, text):
    page.get_by_test_id("stTopNavLink").filter(has_text=title).first.click()
    wait_for(page, text)


def upload(page, key, name, content):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    page.locator(f".st-key-{key} input[type=file]").set_input_files(file)


def download(page, name):
    with page.expect_download() as started:
        page.get_by_role("button", name=name).first.click()
    return started.value.path().read_bytes()


def predict(page, text):
    page.get_by_role("textbox", name="Protein sequences").fill(text)
    page.keyboard.press("Control+Enter")
    click(page, "Predict")
