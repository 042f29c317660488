"""Loads the default predictor in the background, once per server, while the user is pasting."""

import gc
from contextlib import suppress
from importlib import import_module
from threading import Event, Lock, Thread

from gotlm_core.errors import GotlmError
from gotlm_core.progress import Progress

imported, opened, finished = Event(), Event(), Event()
_started = Lock()
_latest = [("Starting", 0, 0)]


def _report(stage: str, done: int, total: int) -> None:
    _latest[0] = stage, done, total


def _load() -> None:
    try:
        for name in ("plotly.graph_objects", "gotlm_core.report.explanation"):
            import_module(name)
        from gotlm_core.inputs.records import Record
        from gotlm_core.pipeline import open_predictor
        from pages.shared import validation

        imported.set()
        with suppress(GotlmError, OSError):  # the page meets the same fault, and shows it
            _report("Loading the model", 0, 0)
            predictor = open_predictor(progress=_report)
            opened.set()
            predictor.language_model(_report)
            _report("Preparing the search", 0, 0)
            list(predictor.score([Record("warm-up", predictor.reference.sequence(0)[:200])]))
            finished.set()
            validation.curves(predictor.model, None, None)
        # Streamlit collects garbage after every click, and would spend 0.2 s on the libraries.
        gc.freeze()
    finally:
        for event in (imported, opened, finished):
            event.set()


def start() -> None:
    if _started.acquire(blocking=False):
        Thread(target=_load, name="gotlm warm-up", daemon=True).start()


def wait_for_imports() -> None:
    """Streamlit looks into pandas if it is loaded, and would find it half made."""
    if _started.locked():
        imported.wait()


def wait(event: Event, progress: Progress) -> None:
    start()
    while not event.wait(0.2):
        progress(*_latest[0])
