"""Cache folders that are built once, whole or not at all, and again if they are damaged."""

import json
import shutil
from collections.abc import Callable
from pathlib import Path

import numpy as np
from filelock import FileLock

from gotlm_core.files import write_faults
from gotlm_core.paths import cache_folder

STAMP = "complete.json"


def _fingerprint(folder: Path) -> str:
    files = sorted(path for path in folder.iterdir() if path.name != STAMP)
    return json.dumps({path.name: [path.stat().st_size, path.stat().st_mtime_ns] for path in files})


def _is_whole(folder: Path) -> bool:
    try:
        return (folder / STAMP).read_bytes() == _fingerprint(folder).encode()
    except OSError:
        return False


def cached_folder(name: str, build: Callable[[Path], None]) -> Path:
    """The cache folder `name`, which `build` fills if it is absent, unfinished or changed."""
    folder = cache_folder() / name
    if _is_whole(folder):
        return folder
    with write_faults(folder):
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_name(f"{folder.name}.lock")):
            if not _is_whole(folder):
                shutil.rmtree(folder, ignore_errors=True)
                folder.mkdir()
                build(folder)
                (folder / STAMP).write_text(_fingerprint(folder))
    return folder


def map_array(path: Path) -> np.ndarray:
    """A `.npy` file, memory-mapped, so that processes share one copy."""
    return np.asarray(np.load(path, mmap_mode="r"))
