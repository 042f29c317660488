"""A command's output files: how they are written, and what they may not replace."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from gotlm_core.cli.console import note
from gotlm_core.errors import InputError
from gotlm_core.files import atomic_path, write_faults


def is_file(path: Path | None) -> bool:
    """Or will be one. A pipe or a device is written to as it is, and never replaced."""
    return path is not None and (path.is_file() or not path.exists())


def check_outputs(
    outputs: Iterable[Path | None], inputs: Iterable[Path | str | int | None]
) -> None:
    """Refuse before the work what would fail after it. An input is a path or a descriptor."""
    written = [path for path in outputs if path is not None]
    sources = [each for each in inputs if each is not None]
    if len({os.path.realpath(path) for path in written}) < len(written):
        raise InputError("Two outputs have the same name. Give each its own.")
    for path in written:
        if path.is_dir() or not path.parent.is_dir():
            raise InputError(f"Cannot write {path}: name a file in a folder that exists.")
        if is_file(path):
            with write_faults(path):
                tempfile.TemporaryFile(dir=path.parent).close()
        for source in sources:
            with suppress(OSError):
                if path.is_file() and os.path.samestat(path.stat(), os.stat(source)):  # noqa: PTH116
                    raise InputError(f"{path} is an input of this run. Write to another file.")


@contextmanager
def open_output(path: Path | None) -> Iterator[BinaryIO]:
    """Standard output by default. A file takes its name only once it is whole."""
    if path is None:
        yield sys.stdout.buffer
    elif is_file(path):
        with atomic_path(Path(os.path.realpath(path))) as scratch, scratch.open("wb") as stream:
            yield stream
    else:
        with write_faults(path), path.open("wb") as stream:
            yield stream


def write_output(path: Path | None, content: str | bytes) -> None:
    with open_output(path) as stream:
        stream.write(content.encode(errors="replace") if isinstance(content, str) else content)
        stream.flush()


@contextmanager
def work_folder(output: Path) -> Iterator[Path]:
    """Beside `output`, for one run at a time. It stays if that run stops with work to keep."""
    from filelock import FileLock, Timeout  # slow to import, and `--help` comes here

    folder = output.with_name(f"{output.name}.gotlm-resume")
    with write_faults(output):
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
