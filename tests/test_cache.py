import subprocess
import sys

import pytest

from gotlm_core.cache import cached_folder

SLOW_BUILD = """
import sys
from gotlm_core.cache import cached_folder

def build(folder):
    (folder / "half").write_text("half")
    print("building", flush=True)
    sys.stdin.read()

print("asking", flush=True)
cached_folder("thing", build)
"""


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("GOTLM_CACHE", str(tmp_path / "not" / "made yet"))


def build(folder):
    (folder / "data").write_text("whole")


def another_gotlm():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    process = subprocess.Popen([sys.executable, "-c", SLOW_BUILD], **pipes)
    assert process.stdout.readline() == "asking\n"
    return process


def test_a_second_use_builds_nothing():
    assert cached_folder("thing", build) == cached_folder("thing", pytest.fail)


@pytest.mark.parametrize("damage", [lambda p: p.unlink(), lambda p: p.write_text("wh")])
@pytest.mark.parametrize("name", ["data", "complete.json"])
def test_a_damaged_cache_mends_itself(name, damage):
    damage(cached_folder("thing", build) / name)
    assert (cached_folder("thing", build) / "data").read_text() == "whole"
    cached_folder("thing", pytest.fail)


def test_a_killed_build_leaves_no_lock_and_no_debris():
    with another_gotlm() as process:
        assert process.stdout.readline() == "building\n"
        process.kill()
    names = {path.name for path in cached_folder("thing", build).iterdir()}
    assert names == {"data", "complete.json"}


def test_a_second_gotlm_waits_for_the_first_ones_build():
    with another_gotlm() as first:
        assert first.stdout.readline() == "building\n"
        with another_gotlm() as second:
            first.communicate()
            assert second.communicate()[0] == ""
    assert first.returncode == second.returncode == 0
