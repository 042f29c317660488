import json

import pytest

from gotlm_core.errors import StoredDataError
from gotlm_core.installed import BUNDLED_REFERENCE
from gotlm_core.reference.manifest import read_manifest, verify_files
from gotlm_core.reference.store import Reference
from tests import tiny


@pytest.fixture
def folder(tmp_path):
    with tiny.own_cache(tmp_path):
        yield tiny.write_tiny(tmp_path / "reference", tiny.proteins(families=1))


def edit(folder, **changes):
    path = folder / "manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def test_the_bundled_reference_is_whole():
    verify_files(BUNDLED_REFERENCE, read_manifest(BUNDLED_REFERENCE))


def test_a_reference_from_a_newer_gotlm_asks_for_an_upgrade(folder):
    edit(folder, version=2, field_of_the_future=1)
    with pytest.raises(StoredDataError, match="Upgrade gotlm"):
        Reference(folder)


@pytest.mark.parametrize("text", [b"", b"{", b"[]", b"null", b"{}", b"\xff\xfe\x00"])
def test_a_damaged_manifest_names_the_remedy(folder, text):
    (folder / "manifest.json").write_bytes(text)
    with pytest.raises(StoredDataError, match="Reinstall"):
        Reference(folder)


@pytest.mark.parametrize(
    "changes",
    [{"format": "other"}, {"version": "1"}, {"id": "../x"}, {"files": {"../x": {"bytes": 0}}}],
)
def test_a_manifest_with_wrong_fields_is_refused(folder, changes):
    edit(folder, **changes)
    with pytest.raises(StoredDataError, match="not a whole"):
        Reference(folder)


def test_a_missing_file_is_noticed(folder):
    (folder / "entries.parquet").unlink()
    with pytest.raises(StoredDataError, match="not a whole"):
        Reference(folder)


@pytest.mark.parametrize("damage", [lambda data: data[:-1], lambda data: data[::-1]])
def test_a_cut_or_altered_file_is_named(folder, damage):
    path = folder / "sequences-00.txt.zst"
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(StoredDataError, match=r"sequences-00.*altered"):
        Reference(folder)
