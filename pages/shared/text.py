"""Text that may hold a user's words. It never passes through Markdown, which has no sure escape."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from html import escape
from typing import Literal

import streamlit as st

from gotlm_core.errors import GotlmError

Style = Literal["name", "lead", "body", "small", "note", "warning", "error", "model"]


def say(text: str, style: Style = "body") -> None:
    role = ' role="alert"' if style in ("warning", "error") else ""
    st.html(f'<div class="gotlm-{style}"{role}>{escape(text)}</div>')


def chips(names: Iterable[str]) -> None:
    st.html("".join(f'<span class="gotlm-chip">{escape(name)}</span>' for name in names))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def duration(seconds: float) -> str:
    """As roughly as an estimate deserves."""
    if seconds < 50:
        return "under a minute"
    if seconds < 5400:
        return f"about {counted(round(seconds / 60), 'minute')}"
    return f"about {counted(round(seconds / 3600), 'hour')}"


@contextmanager
def plain_errors() -> Iterator[None]:
    """Show a fault that the user can mend as its message, and go on after the block."""
    try:
        yield
    except GotlmError as error:
        say(str(error), "error")
