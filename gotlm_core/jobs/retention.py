"""How long jobs stay, and how much of the disk they may take."""

import os
import shutil
import time
from contextlib import suppress
from pathlib import Path

from gotlm_core.errors import StoredDataError
from gotlm_core.installed import is_shared

SHARED_DAYS, SHARED_GIGABYTES = 30, 20


def _limit(variable: str, on_shared_server: int) -> int:
    """0 is no limit, as on a user's own machine."""
    if (setting := os.environ.get(variable, "")).isdecimal():
        return int(setting)
    return on_shared_server if is_shared() else 0


def keep_days() -> int:
    return _limit("GOTLM_KEEP_DAYS", SHARED_DAYS)


def remove_expired(jobs: Path) -> None:
    """A folder's time is that of its last visit, or of its worker's last report."""
    if days := keep_days():
        for record in jobs.glob("*/job.json"):
            with suppress(OSError):
                if time.time() - record.parent.stat().st_mtime > days * 86400:
                    shutil.rmtree(record.parent)


def check_room(jobs: Path, needed: int) -> None:
    if gigabytes := _limit("GOTLM_JOBS_GB", SHARED_GIGABYTES):
        for path in jobs.rglob("*"):
            with suppress(OSError):  # workers replace their files all the time
                needed += path.stat().st_size
        if needed > gigabytes * 2**30:
            raise StoredDataError(
                "This server's room for jobs is full. Delete a job of yours, try again later, or "
                "ask its administrator to raise GOTLM_JOBS_GB."
            )
