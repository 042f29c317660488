import os

import pytest

from gotlm_core.errors import StoredDataError
from gotlm_core.jobs.retention import check_room, remove_expired


def test_only_a_shared_server_removes_old_jobs_and_limits_their_room(tmp_path, monkeypatch):
    for name in ("old", "new"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "job.json").write_text("{}")
    os.utime(tmp_path / "old", (0, 0))
    monkeypatch.delenv("GOTLM_SHARED", raising=False)
    remove_expired(tmp_path)
    check_room(tmp_path, 2**40)
    assert (tmp_path / "old").exists()

    monkeypatch.setenv("GOTLM_SHARED", "1")
    remove_expired(tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["new"]
    with pytest.raises(StoredDataError, match="room for jobs is full"):
        check_room(tmp_path, 20 * 2**30)
