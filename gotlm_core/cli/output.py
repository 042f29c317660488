"""The file of `predict -o`: where its unfinished work is kept, and what it may not replace."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from gotlm_core.cli.console import note
from gotlm_core.errors import InputError


def check_outputs(outputs: Iterable[Path | None], inputs: Iterable[Path | int | None]) -> None:
    """An input is a path, or a file descriptor."""
    written = [path for path in outputs if path is not None]
    sources = [each for each in inputs if each is not None]
    if len({path.resolve() for path in written}) < len(written):
        raise InputError("Two outputs have the same name. Give each its own.")
    for path in written:
        if path.is_dir() or not path.parent.is_dir():
            raise InputError(f"Cannot write {path}: name a file in a folder that exists.")
        for source in sources:
            with suppress(OSError):
                if path.is_file() and os.path.samestat(path.stat(), os.stat(source)):  # noqa: PTH116
                    raise InputError(f"{path} is an input of this run. Write to another file.")


@contextmanager
def work_folder(output: Path) -> Iterator[Path]:
    """Beside `output`, for one run at a time. It stays if that run stops with work to keep."""
    folder = output.with_name(f"{output.name}.gotlm-resume")
    folder.mkdir(exist_ok=True)
    lock = FileLock(folder / "lock")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise InputError(
            f"Another gotlm is writing {output}. Wait for it, or write to another file."
        ) from None
    is_done = False
    try:
        for leftover in folder.glob(".*.partial"):
            leftover.unlink()
        yield folder
        is_done = True
    finally:
        if not is_done and any(folder.glob("*.parquet")):
            note(f"\nFinished work is kept in {folder}. Run the same command to go on from there.")
        else:
            if os.name == "nt":  # which cannot delete an open file
                lock.release()
            shutil.rmtree(folder, ignore_errors=True)
        lock.release()
