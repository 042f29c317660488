"""Source files of any size, plain or gzipped, read as a stream."""

import gzip
import zlib
from collections.abc import Iterator
from pathlib import Path

from gotlm_core.errors import InputError
from gotlm_core.inputs.limits import MAX_LINE_BYTES
from gotlm_core.progress import Progress, silent

BLOCK_BYTES = 2**22


def pieces(path: Path, separator: str, progress: Progress = silent) -> Iterator[str]:
    """What `text.split(separator)` gives, without ever holding the text."""
    rest, size = "", path.stat().st_size
    with path.open("rb") as raw:
        stream = gzip.GzipFile(fileobj=raw) if raw.peek(2).startswith(b"\x1f\x8b") else raw
        try:
            # Up to a line's end, so that no character is cut in two.
            while block := stream.read(BLOCK_BYTES) + stream.readline(BLOCK_BYTES):
                text = block.decode("utf-8-sig", "replace")
                text = text.replace("\r", "" if "\n" in text else "\n")
                *whole, rest = (rest + text).split(separator)
                if len(rest) > MAX_LINE_BYTES:
                    raise InputError(f"{path} is not in the expected format.")
                yield from whole
                progress(f"Reading {path.name}", raw.tell(), size)
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise InputError(f"{path} is truncated or damaged. Download it again.") from error
    yield rest
