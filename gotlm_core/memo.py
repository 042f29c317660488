"""Slow results for single proteins, kept in the cache folder. An interrupted run loses little."""

import hashlib
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TypeVar

from gotlm_core.parallel import ordered_map
from gotlm_core.paths import cache_folder

Item = TypeVar("Item")
COMMIT_EVERY = 200
_CREATE = "create table if not exists memo (key blob primary key, value blob)"


@contextmanager
def _mending(path: Path) -> Iterator[None]:
    """A memo only saves time, so its faults never stop the work. A damaged one starts afresh."""
    try:
        yield
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
        if getattr(error, "sqlite_errorcode", 0) not in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_FULL):
            path.unlink(missing_ok=True)


def _read(path: Path, digests: Sequence[bytes]) -> list[bytes | None]:
    """The stored values. Each starts with a checksum, and a damaged one counts as absent."""
    rows: list[tuple[bytes] | None] = [None] * len(digests)
    with _mending(path), closing(sqlite3.connect(path, timeout=600)) as database:
        database.execute(_CREATE)
        query = "select value from memo where key = ? and typeof(value) = 'blob'"
        rows = [database.execute(query, (digest,)).fetchone() for digest in digests]
    return [row[0][16:] if row and row[0][:16] == _digest(row[0][16:]) else None for row in rows]


def _write(path: Path, rows: Sequence[tuple[bytes, bytes]]) -> None:
    with _mending(path), closing(sqlite3.connect(path, timeout=600)) as database, database:
        database.execute(_CREATE)
        database.executemany("insert or replace into memo values (?, ?)", rows)


def _digest(content: bytes) -> bytes:
    return hashlib.blake2b(content, digest_size=16).digest()


def remembered(
    name: str,
    items: Sequence[Item],
    key: Callable[[Item], str],
    compute: Callable[[Item], bytes],
    threads: int | None = None,
) -> Iterator[bytes]:
    """`compute` of each item, in order; computed on all threads where the memo `name` lacks it."""
    path = cache_folder() / f"{name}.sqlite"
    path.parent.mkdir(parents=True, exist_ok=True)
    digests = [_digest(key(item).encode()) for item in items]
    stored = _read(path, digests)
    missing = [item for item, value in zip(items, stored, strict=True) if value is None]
    computed = ordered_map(compute, missing, threads)
    fresh: list[tuple[bytes, bytes]] = []
    for number, (digest, value) in enumerate(zip(digests, stored, strict=True), 1):
        if value is None:
            value = next(computed)
            fresh.append((digest, _digest(value) + value))
        if len(fresh) == COMMIT_EVERY or (fresh and number == len(items)):
            _write(path, fresh)
            fresh.clear()
        yield value
