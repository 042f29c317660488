"""A progress bar for the core's callbacks."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from threading import get_ident

import streamlit as st

from gotlm_core.progress import Progress


def describe_progress(stage: str, done: int, total: int) -> tuple[float, str]:
    """The share done, and words. A total in the millions counts bytes, which would say little."""
    count = f": {done:,} of {total:,}" if 1 < total < 10**6 else "…"
    return min(done / total, 1.0) if total else 0.0, stage + count


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Appears with the first report, and goes when the block ends."""
    place, page_thread, drawn = st.empty(), get_ident(), 0.0

    def report(stage: str, done: int, total: int) -> None:
        nonlocal drawn
        if get_ident() == page_thread and time.monotonic() - drawn > 0.15:
            drawn = time.monotonic()
            place.progress(*describe_progress(stage, done, total))

    try:
        yield report
    finally:
        place.empty()
