"""Every command that writes: a fault costs no earlier file, and leaves no half-written one."""

import os
from contextlib import contextmanager
from pathlib import Path

import pytest

from gotlm_core.cli import main
from tests import tiny

resource = pytest.importorskip("resource")

COMMANDS = [
    "predict in.fasta -o",
    "predict in.fasta --format xlsx -o",
    "predict in.fasta --overview",
    "hits in.txt -o",
    "hits in.txt --enrichment",
    "variants in.fasta M1A -o",
    "train in.tsv --no-language-model -o",
    "evaluate in.tsv --no-language-model --matches",
    "reference export -o",
]
each_command = pytest.mark.parametrize("command", [command.split() for command in COMMANDS])


@pytest.fixture(autouse=True)
def inputs(tiny_lab, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in.fasta").write_text(f">a\n{tiny.relative('Nucleus')}\n")
    Path("in.txt").write_text("P00000\nP00010\nP10000\n")
    Path("in.tsv").write_text(tiny.labelled_text(2))
    Path("out").write_text("earlier")


@contextmanager
def full_disk():
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def assert_untouched():
    assert Path("out").read_text() == "earlier"
    assert not list(Path().glob(".*"))


@each_command
def test_a_full_disk(command, capsys):
    main([*command, "first"])  # fills the cache
    with full_disk():
        status = main([*command, "out"])
    said = capsys.readouterr().err
    assert (status, "Cannot write" in said, "out: File too large" in said) == (2, True, True)
    assert_untouched()


@each_command
def test_ctrl_c_at_the_last_moment(command, monkeypatch):
    def interrupt(_):
        assert Path("out").read_text() == "earlier"  # as a kill would leave it
        raise KeyboardInterrupt

    monkeypatch.setattr(os, "fsync", interrupt)
    assert main([*command, "out"]) == 130
    assert_untouched()


@each_command
@pytest.mark.parametrize("name", ["absent/out", "."])
def test_a_place_that_cannot_be_written_is_found_before_the_work(command, name, capsys):
    assert main([*command, name]) == 2
    printed = capsys.readouterr()
    assert (printed.out, printed.err.startswith(f"gotlm: Cannot write {name}:")) == ("", True)


@pytest.mark.parametrize("command", [command.split() for command in COMMANDS if "in." in command])
def test_an_input_is_never_replaced(command, capsys):
    assert main([*command, command[1]]) == 2
    assert "is an input" in capsys.readouterr().err


def test_a_list_with_no_result_keeps_the_earlier_one():
    Path("in.txt").write_text("Q99999\nQ99998\n")
    assert main(["hits", "in.txt", "-o", "out"]) == 2
    assert_untouched()


def test_a_link_and_a_pipe_are_written_through():
    Path("link").symlink_to("out")
    os.mkfifo("pipe")
    with open(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)) as reader:  # noqa: PTH123
        assert main(["hits", "in.txt", "-o", "link"]) == main(["hits", "in.txt", "-o", "pipe"]) == 0
        assert reader.read() == Path("out").read_text() != "earlier"
