"""Writing that never leaves a partial file in place of a whole one."""

import hashlib
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from gotlm_core.errors import WriteError


@contextmanager
def write_faults(path: Path) -> Iterator[None]:
    """Report the system's faults by the name that the user knows, and not a scratch file's."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        first = error.__cause__ if isinstance(error, WriteError) else error
        cause = os.strerror(number) if (number := getattr(first, "errno", None)) else first
        raise WriteError(
            f"Cannot write {path}: {cause}. Check that its folder exists, may be written to, "
            "and has free space."
        ) from first


@contextmanager
def atomic_path(path: Path) -> Iterator[Path]:
    """Yield a scratch path for a file or folder, which becomes `path` if the block succeeds."""
    scratch = path.parent / f".{path.name[:50]}.{secrets.token_hex(4)}.partial"
    with write_faults(path):
        try:
            yield scratch
            for each in scratch.iterdir() if scratch.is_dir() else [scratch]:
                if each.is_file():
                    with each.open("rb+") as written:
                        os.fsync(written.fileno())
            scratch.replace(path)
        finally:
            if scratch.is_dir():
                shutil.rmtree(scratch)
            scratch.unlink(missing_ok=True)


def sha256_of(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
