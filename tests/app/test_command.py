import os
import socket
import tomllib
from unittest import mock

import pytest

from gotlm_core.cli import main
from gotlm_core.paths import APP_ROOT


@pytest.fixture
def streamlit():
    with mock.patch.dict(os.environ), mock.patch("streamlit.web.cli.main") as start:
        os.environ.pop("GOTLM_SHARED", None)
        yield start


def test_by_default_the_app_is_private(streamlit):
    assert main(["app"]) == 0
    flags = set(streamlit.call_args.args[0])
    assert {"--server.address=127.0.0.1", "--browser.gatherUsageStats=false"} <= flags
    assert "GOTLM_SHARED" not in os.environ


def test_streamlit_run_is_private_too():
    settings = tomllib.loads((APP_ROOT / ".streamlit" / "config.toml").read_text())
    assert settings["server"]["address"] == "127.0.0.1"
    assert settings["browser"]["gatherUsageStats"] is False


def test_another_host_marks_the_server_as_shared(streamlit):
    with mock.patch("socket.create_server"):
        assert main(["app", "--host", "0.0.0.0"]) == 0
    assert os.environ["GOTLM_SHARED"] == "1"


def test_a_port_in_use_gets_a_plain_message(streamlit, capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["app", "--port", str(taken.getsockname()[1])]) == 2
    assert "another --port" in capsys.readouterr().err
