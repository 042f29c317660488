"""The app's waits, timed in Chromium from the action to the finished page."""

import statistics
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psutil

from gotlm_core.inputs.records import Record
from gotlm_core.jobs.proteome import start_proteome
from gotlm_core.jobs.status import State
from gotlm_core.options import Options
from tests.app import driver

# Timed inside the page, since the test driver's own polling is too coarse.
_WATCH = """text => { window.waited = new Promise(done => {
    const app = document.querySelector('[data-testid=stApp]');
    let start, ran = false;
    for (const kind of ['keydown', 'click'])
        addEventListener(kind, () => start ??= performance.now(), {capture: true, once: true});
    const watcher = new MutationObserver(() => {
        const idle = app.dataset.testScriptState === 'notRunning';
        ran ||= !idle;
        if (start && ran && idle && document.body.textContent.includes(text)) {
            watcher.disconnect();
            done((performance.now() - start) / 1000);
        }
    });
    watcher.observe(document.body, {subtree: true, childList: true, attributes: true});
}) }"""


def _wait(page: Any, text: str, action: Callable[[], object]) -> float:
    page.wait_for_timeout(700)
    page.evaluate(_WATCH, text)
    action()
    return page.evaluate("window.waited")


def _fasta(records: Sequence[Record], length: int | None = None) -> str:
    return "".join(f">{record.id}\n{record.sequence[:length]}\n" for record in records)


def _paste(page: Any, records: Sequence[Record]) -> float:
    page.get_by_role("textbox", name="Protein sequences").fill(_fasta(records))
    page.keyboard.press("Control+Enter")
    return _wait(page, records[0].id, lambda: driver.click(page, "Predict"))


def _job_beside_queries(page: Any, records: Sequence[Record]) -> tuple[float, float]:
    """Seconds of a job of 2,000 proteins, and of one protein pasted while it runs."""
    start = time.perf_counter()
    job = start_proteome(_fasta(records[:2000]).encode(), Options(novel=True))
    while job.status().is_active and not job.status().done:
        time.sleep(0.1)
    one = statistics.median(_paste(page, [record]) for record in records[:7])
    while job.status().is_active:
        time.sleep(0.1)
    if job.status().state != State.FINISHED:
        raise RuntimeError("The job failed")
    seconds = time.perf_counter() - start
    job.delete()
    return seconds, one


def _with_many_results(page: Any, records: Sequence[Record]) -> dict[str, float]:
    # The rows are real predictions, but of 40 residues each: only their number matters here.
    job = start_proteome(_fasta(records, 40).encode(), Options(language_model="never"))
    page.goto(f"/proteome?job={job.token}")
    driver.wait_for(page, f"of {len(records):,} match")

    def open_page(title: str, text: str) -> float:
        link = page.get_by_test_id("stTopNavLink").filter(has_text=title).first
        return _wait(page, text, link.click)

    waits = {"open Threshold, first time": open_page("Threshold", "At 0.")}
    slider = page.get_by_role("slider")
    moves = [_wait(page, "At 0.", lambda: slider.press("ArrowLeft")) for _ in range(7)]
    waits["move the slider"] = statistics.median(moves)
    waits["open Evidence"] = open_page("Evidence", "Motif evidence")
    waits["open Proteome"] = open_page("Proteome", " match")
    page.get_by_role("combobox", name="Location").click()
    waits["filter"] = _wait(page, " match", page.get_by_role("option", name="Nucleus").click)
    job.delete()
    return waits


def time_app(records: Sequence[Record]) -> dict[str, Any]:
    with TemporaryDirectory() as scratch, driver.chromium() as browser:
        start = time.perf_counter()
        with driver.serve(Path(scratch)) as address:
            page = browser.new_page(base_url=address, viewport={"width": 1600, "height": 1000})
            page.set_default_timeout(driver.PATIENCE * 1000)
            listening = time.perf_counter()
            page.goto("/")
            page.get_by_role("textbox", name="Protein sequences").wait_for()
            first = {"server": listening - start, "first page": time.perf_counter() - listening}
            page.get_by_text("Treat as novel").click()
            _paste(page, records[-2:])
            one = statistics.median(_paste(page, [record]) for record in records[:7])
            pasted = {"1": one, "100": _paste(page, records[100:200])}
            pasted["2000"], first["beside a job"] = _job_beside_queries(page, records)
            clicks = _with_many_results(page, records)
            servers = [p for p in psutil.Process().children(recursive=True) if "python" in p.name()]
            memory = max(server.memory_info().rss for server in servers) / 1e9
    return first | {"paste": pasted, "clicks": clicks, "gigabytes": memory}
