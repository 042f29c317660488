import gzip
import io
import os
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gotlm_core.errors import InputError
from gotlm_core.inputs import sources
from gotlm_core.inputs.sources import open_text
from tests.inputs.builders import quick, workbook

TEXT = ">p1 Müller’s 5 µm protéine\nMKVLAAGIVG\n"
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]


def read(source, **limits):
    with open_text(source, **limits) as text:
        return text.read()


def archive(name):
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w") as packed:
        packed.writestr(name, "<x/>")
    return saved.getvalue()


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_text_is_the_same_however_it_was_saved(encoding, ending):
    saved = TEXT.replace("\n", ending).encode(encoding)
    assert read(saved) == read(gzip.compress(saved)) == TEXT


@quick
@given(st.text("MKV >|-1éüµ–’°", max_size=40), st.sampled_from(ENCODINGS))
def test_short_headers_with_accents_survive_every_encoding(header, encoding):
    text = f">p {header} x\nMKVLAAGIVG\n"
    assert read(text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("offset", [2**16 - 1, 200_000])
def test_first_accent_deep_in_a_file(encoding, offset):
    text = "A" * offset + "é b\n"
    assert read(text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_many_accents_are_not_garbled(encoding):
    text = ">p1 Loë Rüré-Loçfötö\n" + "MKVLAAGIVG\n" * 200
    assert read(text.encode(encoding)) == text


@pytest.mark.parametrize("start", ["MZ", "GIF", "FWS", "BM"])
def test_protein_starting_like_a_binary_format_is_text(start):
    assert read(f"{start}KVLAAGIVG".encode()) == f"{start}KVLAAGIVG"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"%PDF-1.4\n1 0 obj\n", "PDF"),
        (b"{\\rtf1\\ansi >p1", "RTF"),
        (archive("word/document.xml"), "Word"),
        (archive("proteins.fasta"), "ZIP archive.*Unpack"),
        (workbook([["a"]]), "Excel"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(30), "PNG"),
        (bytes(range(256)), "binary"),
        (bytes(1000), "binary"),
        (gzip.compress(TEXT.encode() * 9000)[:-20], "truncated"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_wrong_kind_of_file_is_named(content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_only_a_str_or_path_can_name_a_file(tmp_path):
    path = tmp_path / "proteins"
    path.write_text(TEXT, encoding="utf-8")
    assert read(path) == read(str(path)) == read(TEXT) == read(io.StringIO(TEXT)) == TEXT
    assert read(str(path).encode()) == str(path)
    assert read("MKV" * 5000) == "MKV" * 5000


def test_mistyped_path_and_folder(tmp_path):
    for name in ["protiens.fasta", "data/proteins", tmp_path / "absent"]:
        with pytest.raises(InputError, match="no such file"):
            read(name)
    with pytest.raises(InputError, match="folder"):
        read(tmp_path)


def test_upload_can_be_read_twice():
    upload = io.BytesIO(gzip.compress(TEXT.encode()))
    assert read(upload) == read(upload) == TEXT


def test_gzip_from_a_pipe():
    reading, writing = os.pipe()
    os.write(writing, gzip.compress(TEXT.encode()))
    os.close(writing)
    with os.fdopen(reading, "rb") as pipe:
        assert read(pipe) == TEXT


def test_endless_line_is_refused(monkeypatch):
    monkeypatch.setattr(sources, "MAX_LINE_BYTES", 2**20)
    with pytest.raises(InputError, match="line is longer"):
        read(b"A" * 2**21)
