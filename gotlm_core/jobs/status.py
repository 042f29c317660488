"""How far a job has come, and the JSON files in which processes tell each other."""

import json
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any

from gotlm_core.files import atomic_path


class State(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    FINISHED = "finished"
    FAILED = "failed"
    """The work raised an error, and `Status.message` says which."""
    CANCELLED = "cancelled"
    CRASHED = "crashed"
    """The worker went without a word: killed, out of memory, or the machine was turned off."""


@dataclass(frozen=True)
class Status:
    state: State
    stage: str = "Starting"
    done: int = 0
    total: int = 0
    seconds_left: float | None = None
    """Of this stage, at its pace so far."""
    message: str = ""
    notes: list[str] = field(default_factory=list)
    """The warnings that the work gave."""

    @property
    def is_active(self) -> bool:
        return self.state in (State.QUEUED, State.RUNNING)


def _patiently(action: Callable[[], Any]) -> Any:
    """Windows refuses a file for the moment in which another process reads or replaces it."""
    for _ in range(20):
        try:
            return action()
        except PermissionError:
            time.sleep(0.05)
    return action()


def read_json(path: Path) -> Any:
    return json.loads(_patiently(path.read_bytes))


def write_json(path: Path, content: Any) -> None:
    def write() -> None:
        with atomic_path(path) as scratch:
            scratch.write_text(json.dumps(content, indent=1), "utf-8")

    _patiently(write)
