"""The core's warnings, each for the user whose work raised it."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from gotlm_core.errors import RowsSkipped

_notices: ContextVar[list[str] | None] = ContextVar("notices", default=None)
_show_elsewhere = warnings.showwarning


def _route(message: Warning | str, category: type[Warning], *more: Any, **named: Any) -> None:
    if (notices := _notices.get()) is not None and issubclass(category, RowsSkipped):
        notices.append(str(message))
    else:
        _show_elsewhere(message, category, *more, **named)


@contextmanager
def collected() -> Iterator[list[str]]:
    """`warnings.catch_warnings` would also catch those of other users' threads."""
    warnings.showwarning = _route
    warnings.simplefilter("always", RowsSkipped)
    notices: list[str] = []
    token = _notices.set(notices)
    try:
        yield notices
    finally:
        _notices.reset(token)
