"""Slow calls report through a callback and draw nothing. An exception from it cancels the call."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with the stage in plain words, the units done and the total (0 if unknown)."""


def silent(stage: str, done: int, total: int) -> None:
    """The callback for callers that want no progress."""


def within(step: str, progress: Progress) -> Progress:
    """Reports every stage as a part of `step`."""
    return lambda stage, done, total: progress(f"{step}: {stage.lower()}", done, total)
