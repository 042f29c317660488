import pytest

from gotlm_core.errors import ServiceError
from gotlm_core.services.http import download
from tests.services.loopback import serving

CONTENT = "0123456789" * 20_000


@pytest.mark.parametrize("resumes", [True, False])
def test_a_broken_download_ends_whole(tmp_path, resumes):
    starts, reports = [], []

    def answer(path, headers, body):
        starts.append(int(headers.get("Range", "bytes=0-")[6:-1]))
        if len(starts) == 1:
            return 200, {"ETag": '"a"', "Content-Length": len(CONTENT)}, CONTENT[:150_000]
        if resumes and headers["If-Range"] == '"a"':
            return 206, {}, CONTENT[starts[-1] :]
        return 200, {}, CONTENT

    with serving(answer) as url:
        for _ in range(2):
            path = download(url, tmp_path / "file", lambda *report: reports.append(report))
    assert path.read_text() == CONTENT
    assert len(starts) == 2 and starts[1] > 0
    assert reports[-1] == ("Downloading file", len(CONTENT), len(CONTENT))


def test_a_missing_file_is_an_error_and_leaves_nothing(tmp_path):
    with serving(lambda *_: (404, {}, "gone")) as url, pytest.raises(ServiceError, match="404"):
        download(url, tmp_path / "file")
    assert not (tmp_path / "file").exists()
