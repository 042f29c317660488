import random

import pytest

from gotlm_core.errors import InputError
from gotlm_core.reference.manifest import read_manifest
from gotlm_core.reference.store import Reference
from tests import tiny


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_the_same_proteins_in_any_order_give_the_same_bytes(tmp_path):
    members = tiny.proteins(families=2)
    members.append(tiny.protein("Q00001", members[1].sequence, tiny.CILIUM))
    shuffled = random.Random(0).sample(members, len(members))
    first = tiny.write_tiny(tmp_path / "first", members)
    assert contents(first) == contents(tiny.write_tiny(tmp_path / "second", shuffled))


def test_a_new_annotation_changes_the_id_and_a_new_name_does_not(tmp_path):
    def id_of(folder, *go_ids, **fields):
        member = tiny.protein("P00001", "MKWV", *go_ids, **fields)
        return read_manifest(tiny.write_tiny(tmp_path / folder, [member])).id

    plain = id_of("plain", tiny.NUCLEUS)
    assert id_of("named", tiny.NUCLEUS, name="albumin") == plain
    assert id_of("annotated", tiny.NUCLEUS, tiny.CYTOSOL) != plain


def test_unknown_go_ids_are_counted_and_left_out(tmp_path):
    member = tiny.protein("P00001", "MKWV", tiny.NUCLEUS, "GO:9999999")
    manifest = read_manifest(tiny.write_tiny(tmp_path / "reference", [member]))
    assert (manifest.annotations, manifest.unmapped_go_ids) == (1, 1)


def test_a_reference_in_several_shards_reads_back_whole(tmp_path, monkeypatch):
    monkeypatch.setattr("gotlm_core.reference.writer.SHARD_RESIDUES", 1000)
    members = tiny.proteins(families=1)
    with tiny.own_cache(tmp_path):
        reference = Reference(tiny.write_tiny(tmp_path / "reference", members))
    assert "sequences-03.txt.zst" in reference.manifest.files
    for member in members:
        assert reference.sequence(reference.find_accession(member.accession)) == member.sequence


def test_an_existing_folder_is_not_overwritten(tmp_path):
    with pytest.raises(InputError, match="exists already"):
        tiny.write_tiny(tmp_path)


@pytest.mark.parametrize("members", [[], [tiny.protein("P00001", "MKWV")]])
def test_proteins_without_terms_are_refused(tmp_path, members):
    with pytest.raises(InputError, match="nothing to transfer"):
        tiny.write_tiny(tmp_path / "reference", members)


def test_a_full_disk_leaves_no_half_reference(tmp_path, monkeypatch):
    def fail(*arguments, **options):
        raise OSError("No space left on device")

    monkeypatch.setattr("pyarrow.parquet.write_table", fail)
    with pytest.raises(OSError, match="No space"):
        tiny.write_tiny(tmp_path / "reference")
    assert list(tmp_path.iterdir()) == []
