"""The worker process: waits for its turn, does one job's work, and reports."""

import os
import pkgutil
import time
import traceback
import warnings
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from threading import RLock, Thread
from typing import Any

from filelock import FileLock, Timeout

from gotlm_core.errors import GotlmError, StoredDataError
from gotlm_core.jobs.job import Job
from gotlm_core.jobs.process import lower_priority
from gotlm_core.jobs.status import State, Status, write_json

POLL_SECONDS, REPORT_SECONDS = 0.1, 0.5
MAX_NOTES = 20


class Reporter:
    """Keeps the status file current. The work may call it from several threads."""

    def __init__(self, path: Path) -> None:
        self._path, self._status, self._lock = path, Status(State.QUEUED), RLock()
        self._written, self._stage_start = 0.0, (time.monotonic(), 0)

    def update(self, **changes: Any) -> None:
        with self._lock:
            self._status, self._written = replace(self._status, **changes), time.monotonic()
            write_json(self._path, asdict(self._status))

    def progress(self, stage: str, done: int, total: int) -> None:
        with self._lock:
            now = time.monotonic()
            if stage != self._status.stage or done < self._status.done:
                self._stage_start = now, done  # a resumed stage does not start from 0
            elif now - self._written < REPORT_SECONDS:
                return
            since, first = self._stage_start
            has_pace = first < done <= total
            left = (now - since) / (done - first) * (total - done) if has_pace else None
            self.update(stage=stage, done=int(done), total=int(total), seconds_left=left)

    def warn(self, message: Warning | str, category: type[Warning], *_: Any, **__: Any) -> None:
        """gotlm's own warnings are for the user; those of libraries only for the log."""
        print(f"{category.__name__}: {message}", flush=True)
        if category.__module__.startswith("gotlm_core"):
            self.update(notes=[*self._status.notes, str(message)][:MAX_NOTES])


def _exit_when_unwanted(job: Job, run: str) -> None:
    """A thread of its own, since the work may go minutes without reporting."""
    with suppress(StoredDataError):
        while (record := job.record())["run"] == run and not record["cancelled"]:
            time.sleep(POLL_SECONDS)
    os._exit(1)


def _wait_for_turn(job: Job) -> FileLock:
    """One job at a time unless GOTLM_JOBS says more, since each uses every core."""
    setting = os.environ.get("GOTLM_JOBS", "")
    count = max(int(setting), 1) if setting.isdecimal() else 1
    slots = [FileLock(job.folder.with_name(f"slot-{number}.lock")) for number in range(count)]
    while True:
        for slot in slots:
            with suppress(Timeout):
                slot.acquire(timeout=0)
                return slot
        time.sleep(POLL_SECONDS)


def _plain(error: Exception) -> str:
    if isinstance(error, GotlmError):
        return str(error)
    if isinstance(error, MemoryError):
        return "The machine ran out of memory. Close other programs, or use fewer proteins."
    if isinstance(error, OSError) and error.strerror:
        return f"A file could not be read or written: {error.strerror}."
    return f"gotlm met a fault of its own ({type(error).__name__}). The job's log.txt has details."


def run_job(job: Job, run: str) -> None:
    kind = job.record()["kind"]
    Thread(target=_exit_when_unwanted, args=(job, run), daemon=True).start()
    with job.lock():
        reporter = Reporter(job.status_file(run))
        reporter.update()
        warnings.showwarning = reporter.warn
        slot = _wait_for_turn(job)
        try:
            reporter.update(state=State.RUNNING)
            pkgutil.resolve_name(kind)(job, reporter.progress)
            reporter.update(state=State.FINISHED)
        except Exception as error:
            traceback.print_exc()
            reporter.update(state=State.FAILED, message=_plain(error))
        finally:
            slot.release()


if __name__ == "__main__":
    lower_priority()
    run_job(Job(Path(os.environ.pop("GOTLM_JOB"))), os.environ.pop("GOTLM_JOB_RUN"))
