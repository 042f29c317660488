import random
import subprocess
import sys

import pytest

from gotlm_core.cache import cached_folder
from gotlm_core.memo import remembered
from gotlm_core.paths import cache_folder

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


@pytest.mark.parametrize("seed", range(20))
def test_a_damaged_memo_still_gives_the_right_answers(seed):
    def check(numbers):
        words = [str(number) * 20 for number in numbers]
        assert list(remembered("memo", words, str, str.encode, 1)) == list(map(str.encode, words))

    check(range(100))
    path, rng = cache_folder() / "memo.sqlite", random.Random(seed)
    with path.open("rb+") as file:
        file.seek(rng.randrange(path.stat().st_size))
        file.write(rng.randbytes(2000))
    check(range(90, 150))
    check(range(150))
