"""Updating and building as a user does, against a loopback server."""

import shutil
from unittest import mock

import pytest

import gotlm_core
from gotlm_core import installed
from gotlm_core.cli import main
from gotlm_core.errors import InputError, ServiceError
from gotlm_core.jobs.update import start_update
from gotlm_core.learning import training
from gotlm_core.reference import install, sources
from gotlm_core.reference.downloads import ONTOLOGY, SUBCELL, SWISSPROT
from gotlm_core.services.http import download
from tests import tiny
from tests.reference import releases
from tests.services.loopback import serving
from tests.shared_files import shared_file

pytestmark = pytest.mark.filterwarnings("always::UserWarning")
PADDING = releases.entry("Q00001", "MKVLAAGIVGLLLA", *["RA   Author A.;"] * 20_000)


@pytest.fixture
def release(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(training, "shared_language_model", mock.Mock(side_effect=ServiceError()))
    with releases.published(tmp_path) as served:
        yield served


@pytest.fixture
def run(capsys):
    def run(words, status=0):
        assert main(["reference", *words.split()]) == status
        return "".join(capsys.readouterr())

    return run


def call(location):
    return gotlm_core.predict(f">query\n{tiny.relative(location)}\n")["locations"][0]


def test_update_switch_back_and_mend(release, run):
    said = run("update")
    assert "Swiss-Prot 2026-01; Gene Ontology 2026-01" in said
    assert "does not predict" in said and "Golgi apparatus" in said
    folder = installed.reference_folder()
    assert call("Plastid") == "Plastid"
    assert f"{folder.name}  in use" in run("list")
    assert not list(installed.references_folder().glob("in-*"))
    assert "2014-01" in run("use bundled")
    assert "There is no reference" in run("use ../data", 2)
    assert "2026-01" in run(f"use {folder.name}")

    (folder / "entries.parquet").write_bytes(b"cut")
    assert "use bundled" in run("info", 2) and "truncated" in run("list")
    run("update")
    run("info")
    shutil.copy(installed.BUNDLED_MODEL, installed.default_model_path())
    assert "another reference" in run(f"use {folder.name}", 2)
    shutil.rmtree(folder)
    assert "use bundled" in run("info", 2) and "is gone" in run("list")
    run("use bundled")


@pytest.mark.parametrize("new_release", [False, True])
def test_an_interrupted_download_goes_on(release, run, monkeypatch, new_release):
    monkeypatch.setattr(install, "TrainingSet", mock.Mock(side_effect=KeyboardInterrupt))
    release.publish(releases.flat_file() + PADDING)
    release.breaks_at = 200_000
    assert "resume" in run("update", 2)
    if new_release:
        release.publish(PADDING + releases.flat_file())
    release.breaks_at, release.asked = None, []
    run("update", 130)
    ((name, start),) = release.asked
    assert name == SWISSPROT.file and (start == 0) == new_release
    assert next(installed.references_folder().rglob(name)).read_bytes() == release.files[name]


def test_a_server_that_ignores_if_range_cannot_splice_releases(tmp_path):
    replies = [
        (200, {"ETag": '"a"', "Content-Length": 200_000}, "a" * 100_000),
        (206, {"ETag": '"b"'}, "b" * 134_464),
        (200, {"ETag": '"b"'}, "b" * 200_000),
    ]
    with serving(lambda *_: replies.pop(0)) as url:
        assert set(download(url, tmp_path / "file").read_text()) == {"b"}


def test_a_failed_training_leaves_the_old_pair_and_is_taken_up_again(release, run):
    run("update")
    old = installed.reference_folder()
    release.publish(releases.flat_file() + PADDING)
    with mock.patch.object(install, "build_model", side_effect=MemoryError):
        assert main(["reference", "update"]) == 2
    assert installed.reference_folder() == old and call("Nucleus") == "Nucleus"
    assert len(installed.list_references()) == 2
    release.asked.clear()
    with mock.patch.object(sources, "write_reference", side_effect=AssertionError("built twice")):
        run("update")
    assert not release.asked and installed.reference_folder() != old
    older = gotlm_core.predict(tiny.relative("Nucleus"), model=old / installed.DEFAULT_MODEL_NAME)
    assert older["locations"][0] == "Nucleus"


def test_a_damaged_download_is_not_kept(release, run):
    release.files[ONTOLOGY.file] = b"<html>Sign in to this network</html>"
    assert "discarded" in run("update", 2)
    assert installed.uses_bundled() and not list(installed.references_folder().rglob("*.obo"))


def test_real_files_are_served(release, run):
    real = "".join(path.read_text() for path in shared_file("formats/uniprot_dat").glob("*.dat"))
    release.publish(real + releases.flat_file())
    release.files[SUBCELL.file] = shared_file("formats/subcell/subcell.txt").read_bytes()
    release.files[ONTOLOGY.file] = shared_file("formats/go/goslim_generic.obo").read_bytes()
    run("update")
    reference = installed.open_reference()
    p53 = reference.describe([reference.find_accession("Q15086")]).iloc[0]  # a secondary one
    assert list(p53[["accession", "gene", "organism"]]) == ["P04637", "TP53", "Homo sapiens"]
    assert call("Mitochondrion") == "Mitochondrion"


@pytest.mark.parametrize("labels", ["labels.tsv", "bundled"])
def test_a_lab_without_experiments_gives_labels(release, run, tmp_path, monkeypatch, labels):
    run("update")  # for its ontology, and to stand in for the bundled model
    monkeypatch.setattr(installed, "BUNDLED_MODEL", installed.default_model_path())
    members = tiny.proteins()
    rows = [
        f"Lab\t{p.accession}\t\t{qualifier}\t{go_id}\tREF:1\tIEA\n"
        for p in members
        for qualifier, go_id in [("", p.annotations[0].go_id), ("NOT|located_in", tiny.CILIUM)]
    ]
    (tmp_path / "own.gaf").write_text("".join(rows))
    (tmp_path / "own.fa").write_text("".join(f">{p.accession}\n{p.sequence}\n" for p in members))
    (tmp_path / "labels.tsv").write_text(tiny.labelled_text())
    assert "--labels TABLE" in run("build --fasta own.fa --gaf own.gaf", 2)
    assert "own.fa with own.gaf" in run(f"build --fasta own.fa --gaf own.gaf --labels {labels}")
    assert installed.open_reference().manifest.annotations == len(members)
    assert call("Extracellular") == "Extracellular"


def test_a_folder_is_built_from_local_files_without_a_switch(release, run, tmp_path):
    for name, content in release.files.items():
        (tmp_path / name).write_bytes(content)
    files = f"--swissprot {SWISSPROT.file} --obo {ONTOLOGY.file} --subcell {SUBCELL.file}"
    assert "Swiss-Prot 2026-01" in run(f"build {files} -o new")
    assert installed.uses_bundled()
    assert "go together" in run("build --fasta own.fa", 2)
    assert "no such file" in run("build --swissprot absent.dat", 2)


def test_one_update_at_a_time_and_none_on_a_shared_server(release, run, monkeypatch):
    with install.only_builder():
        assert "Another update" in run("update", 2)
    monkeypatch.setenv("GOTLM_SHARED", "1")
    assert "shared" in run("update", 2) and "shared" in run("use bundled", 2)
    with pytest.raises(InputError, match="shared"):
        start_update()
    assert not release.asked
