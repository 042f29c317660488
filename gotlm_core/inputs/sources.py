"""Paths, pasted text and uploads, opened as streams of bytes or text."""

import gzip
import io
import os
import re
import tempfile
import unicodedata
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, BinaryIO, TextIO, cast

import charset_normalizer
import filetype

from gotlm_core.errors import InputError
from gotlm_core.inputs.limits import MAX_LINE_BYTES, MAX_UNPACKED_BYTES

Source = str | os.PathLike | bytes | BinaryIO

_BLOCK_BYTES = 2**16
_FILE_NAME = re.compile(r"[^>\n\r\t]*(\.[A-Za-z][A-Za-z0-9]{0,11}|[/\\][^\n\r\t]*)")
_CONTROL_CHARACTER = re.compile(r"[\x00\x02-\x08\x0e-\x19]")  # NCBI joins headers with \x01
_INVISIBLE = re.compile(r"\x1b\[[0-9;]*[mK]|[\x1a\u00ad\u200b\u200e\u200f\u2060\ufeff]")
_ODD_SPACE = re.compile(r"[\u00a0\u2000-\u200a\u202f\u3000]")
_NARROW_ENCODINGS = ["utf_8", "cp1252"]
_WIDE_ENCODINGS = ["utf_16", "utf_32", "utf_16_le", "utf_16_be"]
_KINDS = {
    "doc": "a Word document",
    "docx": "a Word document",
    "odt": "an OpenDocument text",
    "pdf": "a PDF document",
    "rtf": "a rich text (RTF) document",
    "xls": "an Excel 97-2003 workbook",
    "xlsx": "an Excel workbook",
    "ods": "an OpenDocument spreadsheet",
    "zip": "a ZIP archive",
}


@contextmanager
def open_text(source: Source, *, max_bytes: int = MAX_UNPACKED_BYTES) -> Iterator[TextIO]:
    """Open a source as seekable text whose lines end in "\\n", however it was saved.

    A `str` is a path if it names a file or looks like a file's name, and otherwise the text
    itself. Bytes and streams are never paths, so text from a web form is passed as bytes.
    """
    with open_bytes(source, max_bytes=max_bytes) as stream:
        encoding = _encoding_of(_read_through(stream, max_bytes))
        stream.seek(0)
        text = io.TextIOWrapper(stream, encoding=encoding, errors="replace")
        try:
            yield text
        finally:
            if not stream.closed:
                text.detach()  # a caller's stream stays open


@contextmanager
def open_bytes(source: Source, *, max_bytes: int = MAX_UNPACKED_BYTES) -> Iterator[BinaryIO]:
    """Open a source as seekable bytes, from its start, with gzip unpacked."""
    with ExitStack() as stack:
        if isinstance(source, os.PathLike) or (isinstance(source, str) and _is_path(source)):
            source = stack.enter_context(_open_file(Path(source)))
        elif isinstance(source, io.TextIOBase):
            source = source.read()
        elif hasattr(source, "columns"):
            source = _frame_text(source)
        elif not isinstance(source, str | bytes) and not hasattr(source, "read"):
            raise InputError(f"Cannot read a {type(source).__name__}. Pass a path or text.")
        if isinstance(source, str):
            source = source.encode(errors="replace")
        stream: BinaryIO = io.BytesIO(source) if isinstance(source, bytes) else source
        if not stream.seekable():
            copy = stack.enter_context(tempfile.TemporaryFile())
            copy.writelines(_blocks(stream, max_bytes))
            stream = cast(BinaryIO, copy)
        for _ in range(2):  # browsers sometimes gzip a .gz download again
            if first_bytes(stream).startswith(b"\x1f\x8b"):
                stream = cast(BinaryIO, stack.enter_context(gzip.GzipFile(None, "rb", 9, stream)))
        yield stream


def first_bytes(stream: BinaryIO) -> bytes:
    """The start of a seekable stream, which is left rewound."""
    stream.seek(0)
    with _gzip_faults():
        start = stream.read(_BLOCK_BYTES)
    stream.seek(0)
    return start


def as_seen(text: str) -> str:
    """Make texts that look the same equal: no invisible marks, colour codes or odd spaces."""
    if text.isascii() and "\x1b" not in text and "\x1a" not in text:
        return text
    return _ODD_SPACE.sub(" ", _INVISIBLE.sub("", unicodedata.normalize("NFC", text)))


def check_size(size: int, max_bytes: int) -> None:
    if size > max_bytes:
        raise InputError(
            f"The input is larger than the limit of {max_bytes / 2**20:,.0f} MB once unpacked. "
            "Split it into smaller files."
        )


def _frame_text(frame: Any) -> str:
    """A DataFrame takes the way of any other table. An index of names is its first column."""
    is_list = list | tuple | set
    cells = frame.map(lambda cell: ";".join(map(str, cell)) if isinstance(cell, is_list) else cell)
    is_named = frame.index.dtype.kind not in "iu"
    return (cells.reset_index() if is_named else cells).to_csv(sep="\t", index=False)


def _is_path(text: str) -> bool:
    # os.path.exists, unlike Path.exists, takes text too long to be a name.
    return os.path.exists(text) or (len(text) < 1024 and bool(_FILE_NAME.fullmatch(text)))  # noqa: PTH110


def _open_file(path: Path) -> BinaryIO:
    try:
        if path.is_dir():
            raise InputError(f"{path} is a folder. Name a file inside it.")
        return path.open("rb")
    except FileNotFoundError:
        raise InputError(f"Cannot read {path}: no such file.") from None
    except InputError:
        raise
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read {path}: {getattr(error, 'strerror', error)}.") from error


@contextmanager
def _gzip_faults() -> Iterator[None]:
    try:
        yield
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise InputError(
            "The gzip file is truncated or damaged. Download or compress it again."
        ) from error


def _blocks(stream: BinaryIO, max_bytes: int) -> Iterator[bytes]:
    size = 0
    with _gzip_faults():
        while block := stream.read(_BLOCK_BYTES):
            if block[-1] > 127 and b"\0" not in block:
                block += stream.readline(_BLOCK_BYTES)  # do not cut a UTF-8 character in two
            size += len(block)
            check_size(size, max_bytes)
            yield block


def _read_through(stream: BinaryIO, max_bytes: int) -> bytes:
    """Refuse a binary, damaged or oversized input before any work is spent on it.

    Returns the block that shows the encoding: the first that is not plain ASCII.
    """
    sample = first_bytes(stream)
    kind = filetype.guess_extension(sample)
    # Other signatures are not proof: "MZ", "GIF" and "FWS" also start proteins.
    if kind in _KINDS or _CONTROL_CHARACTER.search(_decoded_start(sample)):
        name = _KINDS.get(kind, f"a binary file ({kind.upper()})" if kind else "a binary file")
        remedy = "Unpack it, or save" if kind in {"zip", "bz2", "xz", "tar", "zst"} else "Save"
        raise InputError(f"This is {name}, not plain text. {remedy} its content as plain text.")
    sample, line_bytes = b"", 0
    for block in _blocks(stream, max_bytes):
        if not sample or (sample.isascii() and b"\0" not in sample and not block.isascii()):
            sample = block
        line_bytes = 0 if b"\n" in block or b"\r" in block else line_bytes + len(block)
        if line_bytes > MAX_LINE_BYTES:
            raise InputError(f"A line is longer than the limit of {MAX_LINE_BYTES >> 20} MB.")
    return sample


def _decoded_start(start: bytes) -> str:
    return start.decode(_encoding_of(start) if b"\0" in start else "ascii", errors="ignore")


def _encoding_of(sample: bytes) -> str:
    # Sequences resemble no language, so the library's check for garbled text is switched off.
    wide = b"\n\0" in sample or b"\0\n" in sample or sample.count(0) > len(sample) / 3
    matches = charset_normalizer.from_bytes(
        sample,
        cp_isolation=_WIDE_ENCODINGS if wide else _NARROW_ENCODINGS,
        threshold=float("inf"),
        preemptive_behaviour=False,
    )
    best = matches.best()
    # Nearly any bytes are valid Windows-1252, while valid UTF-8 does not arise by chance.
    is_utf8 = any("utf_8" in match.could_be_from_charset for match in matches)
    return "utf-8-sig" if best is None or is_utf8 else best.encoding
