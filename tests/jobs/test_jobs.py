import json
import os
import time
from unittest import mock

import pytest

from gotlm_core.errors import StoredDataError
from gotlm_core.jobs import State, find_job, start_job
from gotlm_core.jobs.worker import Reporter
from tests.jobs import kinds


@pytest.fixture(autouse=True)
def _own_jobs(tmp_path, monkeypatch):
    monkeypatch.setenv("GOTLM_DATA", str(tmp_path))
    monkeypatch.delenv("GOTLM_JOBS", raising=False)


def until(job, reached=lambda status: not status.is_active):
    deadline = time.monotonic() + 100
    while not reached(status := job.status()):
        assert time.monotonic() < deadline, status
        time.sleep(0.05)
    return status


def test_a_job_is_found_by_its_token_with_its_results_and_warnings():
    token = start_job(kinds.shout, {"times": 2}, {"input": b"a"}).token
    job = find_job(token, kinds.shout)
    status = until(job)
    assert (status.state, status.notes) == (State.FINISHED, ["Left out a row."])
    assert (job.folder / "output").read_text() == "AA"
    assert os.name == "nt" or job.folder.stat().st_mode & 0o077 == 0
    with pytest.raises(StoredDataError, match="no such job"):
        find_job(token, kinds.stall)
    (job.folder / "job.json").write_text('{"version": 2}')
    with pytest.raises(StoredDataError, match="newer gotlm"):
        find_job(token)


@pytest.mark.parametrize("token", ["", "..", "../jobs", "0" * 32, "0" * 32 + "\n", "\0"])
def test_a_wrong_token_finds_nothing(token):
    with pytest.raises(StoredDataError, match="no such job"):
        find_job(token)


def test_a_second_job_waits_until_the_first_is_cancelled_and_can_be_deleted_as_it_runs():
    first = start_job(kinds.stall)
    until(first, lambda status: status.stage == "Stalling")
    second = start_job(kinds.stall)
    until(second, lambda _: second.status_file(second.record()["run"]).exists())
    assert (first.status().state, second.status().state) == (State.RUNNING, State.QUEUED)
    first.cancel()
    assert first.status().state == State.CANCELLED
    until(second, lambda status: status.stage == "Stalling")
    second.delete()
    assert not second.folder.exists()


@pytest.mark.parametrize(("plain", "words"), [(True, "Too few"), (False, "fault of its own")])
def test_a_failure_has_a_plain_message(plain, words):
    status = until(start_job(kinds.refuse, {"plain": plain}))
    assert status.state == State.FAILED
    assert words in status.message and "inner detail" not in status.message


def test_a_crashed_job_restarts_with_its_files():
    job = start_job(kinds.crash_once)
    assert until(job).state == State.CRASHED
    job.restart()
    assert until(job).state == State.FINISHED


def test_time_left_ignores_what_a_resumed_stage_had_already_done(tmp_path):
    reporter = Reporter(tmp_path / "status")
    for now, done in ((0, 50), (10, 60)):
        with mock.patch("time.monotonic", return_value=now):
            reporter.progress("Searching", done, 100)
    assert json.loads((tmp_path / "status").read_text())["seconds_left"] == 40
