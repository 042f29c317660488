import pytest
from Bio import SeqIO

from gotlm_core import installed
from gotlm_core.cli import main
from gotlm_core.reference.manifest import read_manifest
from tests import tiny


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    monkeypatch.setenv("GOTLM_DATA", str(tmp_path / "data"))
    monkeypatch.chdir(tmp_path)
    with tiny.own_cache(tmp_path):
        yield


def test_info_describes_the_bundled_reference(capsys):
    assert main(["reference", "info"]) == 0
    assert "Swiss-Prot 2014-01" in capsys.readouterr().out


def test_export_writes_the_reference_in_use(tmp_path, capsys):
    folder = tiny.write_tiny(installed.references_folder() / "new")
    folder = folder.rename(folder.with_name(read_manifest(folder).id))
    installed.current_file().write_text(folder.name)
    assert main(["reference", "export", "-o", "all.fasta"]) == main(["reference", "export"]) == 0
    exported = {r.id: str(r.seq) for r in SeqIO.parse(tmp_path / "all.fasta", "fasta")}
    assert exported == {member.accession: member.sequence for member in tiny.proteins()}
    assert capsys.readouterr().out == (tmp_path / "all.fasta").read_text()


@pytest.mark.parametrize(
    ("arguments", "blastdbcmd", "message"),
    [
        ("export -o absent/all.fasta", None, "folder that exists"),
        ("export -o .", None, "name a file"),
        ("build --debian-root . -o .", "installed", "exists already"),
        ("build --debian-root . -o new", None, "ncbi-blast+"),
        ("build --debian-root . -o new", "installed", "dataset_201401 is missing"),
    ],
)
def test_a_mistake_is_explained(tmp_path, capsys, monkeypatch, arguments, blastdbcmd, message):
    monkeypatch.setattr("shutil.which", lambda name: blastdbcmd)
    assert main(["reference", *arguments.split()]) == 2
    assert message in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []
