"""A job's folder, and what its owner can do with it. The token is the only way to it."""

import os
import re
import secrets
import shutil
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from gotlm_core.errors import StoredDataError
from gotlm_core.jobs.process import spawn_worker
from gotlm_core.jobs.retention import check_room, remove_expired
from gotlm_core.jobs.status import State, Status, read_json, write_json
from gotlm_core.paths import data_folder
from gotlm_core.progress import Progress

VERSION = 1
STARTUP_SECONDS = 60
"""A worker that has not reported by then never will."""
_FIELDS = ("version", "kind", "parameters", "run", "started", "cancelled")
_NO_JOB = "There is no such job. It was deleted, or its link is incomplete."

Work = Callable[["Job", Progress], None]


@dataclass(frozen=True)
class Job:
    """The owner writes job.json. Each start is a run, whose worker writes a status of its own."""

    folder: Path

    @property
    def token(self) -> str:
        return self.folder.name

    @property
    def parameters(self) -> dict[str, Any]:
        return self.record()["parameters"]

    def record(self) -> dict[str, Any]:
        try:
            record = read_json(self.folder / "job.json")
            if record["version"] > VERSION:
                raise StoredDataError("A newer gotlm made this job. Upgrade gotlm to open it.")
            return {key: record[key] for key in _FIELDS}
        except FileNotFoundError as error:
            raise StoredDataError(_NO_JOB) from error
        except (OSError, ValueError, LookupError, TypeError) as error:
            raise StoredDataError("This job's files are damaged. Start a new one.") from error

    def status_file(self, run: str) -> Path:
        return self.folder / f"status-{run}.json"

    def lock(self) -> FileLock:
        """The worker holds it for life. The system frees it however that ends."""
        return FileLock(self.folder / "worker.lock")

    def _has_worker(self, wait: float = 0) -> bool:
        with suppress(Timeout), self.lock().acquire(timeout=wait):
            return False
        return True

    def _reported(self, run: str) -> Status | None:
        with suppress(FileNotFoundError, ValueError, LookupError, TypeError):
            fields = read_json(self.status_file(run))
            return Status(**fields | {"state": State(fields["state"])})
        return None

    def status(self) -> Status:
        record = self.record()
        status = self._reported(record["run"])
        if record["cancelled"]:
            return replace(status or Status(State.QUEUED), state=State.CANCELLED)
        if status is None:
            is_late = time.time() - record["started"] > STARTUP_SECONDS
            return Status(State.CRASHED if is_late and not self._has_worker() else State.QUEUED)
        if status.is_active and not self._has_worker():
            status = self._reported(record["run"]) or status  # it may have just finished
            return replace(status, state=State.CRASHED) if status.is_active else status
        return status

    def cancel(self) -> None:
        """The worker sees this within a moment, whatever the work is doing, and exits."""
        if self.status().is_active:
            write_json(self.folder / "job.json", self.record() | {"cancelled": True})

    def restart(self) -> None:
        """Run again on the same folder, where the work may find what it had already done."""
        if not self.status().is_active:
            self._launch(self.record())

    def delete(self) -> None:
        with suppress(StoredDataError):
            self.cancel()
            self._has_worker(wait=5)  # or it might write as the files go
        shutil.rmtree(self.folder, ignore_errors=True)

    def _launch(self, record: dict[str, Any]) -> None:
        run = secrets.token_hex(4)
        fresh = {"run": run, "started": time.time(), "cancelled": False}
        write_json(self.folder / "job.json", record | fresh)
        spawn_worker(self.folder, run)


def _jobs_folder() -> Path:
    return data_folder().absolute() / "jobs"


def _kind(work: Work) -> str:
    return f"{work.__module__}:{work.__qualname__}"


def start_job(
    work: Work,
    parameters: Mapping[str, Any] | None = None,
    files: Mapping[str, bytes] | None = None,
) -> Job:
    """`parameters` must fit JSON. The names of `files` are the program's, never a user's."""
    job = Job(_jobs_folder() / secrets.token_hex(16))
    remove_expired(job.folder.parent)
    check_room(job.folder.parent, sum(map(len, (files or {}).values())))
    try:
        job.folder.parent.mkdir(0o700, parents=True, exist_ok=True)
        job.folder.mkdir(0o700)
        for name, content in (files or {}).items():
            (job.folder / name).write_bytes(content)
        job._launch({"version": VERSION, "kind": _kind(work), "parameters": dict(parameters or {})})
    except OSError as error:
        shutil.rmtree(job.folder, ignore_errors=True)
        raise StoredDataError(
            f"Cannot start a job: {error.strerror}. Set GOTLM_DATA to a folder with room to write."
        ) from error
    return job


def find_job(token: str, work: Work | None = None) -> Job:
    """The job of a token, which may come from anyone. With `work`, only a job of that kind."""
    if re.fullmatch("[0-9a-f]{32}", token):
        job = Job(_jobs_folder() / token)
        kind = job.record()["kind"]
        if work is None or kind == _kind(work):
            with suppress(OSError):
                os.utime(job.folder)  # a job in use does not expire
            return job
    raise StoredDataError(_NO_JOB)
