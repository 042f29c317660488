import os
import subprocess
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import numpy as np
import pytest

from gotlm_core.errors import InputError
from gotlm_core.features.esm_weights import weights_file

INSULIN = "MALWMRLLPLLALLALWGPDPAAAFVNQHLCGSHLVEALYLVCGERGFFYTPKTRREAEDLQVGQVELGGGPGAGSLQPLALEGSLQ"
# From Transformers' EsmModel: residue 20 after layer 8, standardized. The first 12 of 480 values.
EXPECTED = [-1.12, -1.0, 0.35, -1.04, 0.34, -0.51, 0.1, 0.82, -0.01, -0.76, 0.34, -0.38]


def test_the_graph_gives_transformers_states_within_its_rounding(language_model):
    np.testing.assert_allclose(language_model.states(INSULIN)[0, 20, :12], EXPECTED, atol=0.2)


def test_a_hub_that_is_down_is_asked_once(tmp_path):
    asked = []

    class Down(BaseHTTPRequestHandler):
        def do_HEAD(self):
            asked.append(self.path)
            self.send_error(503)

    with HTTPServer(("127.0.0.1", 0), Down) as hub:
        Thread(target=hub.serve_forever, daemon=True).start()
        settings = {
            "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
            "HF_HUB_CACHE": str(tmp_path),
            "HF_HUB_OFFLINE": "0",
            "GOTLM_WEIGHTS": "",
        }
        code = "from gotlm_core.features.esm_weights import weights_file; weights_file()"
        done = subprocess.run(
            [sys.executable, "-c", code], env=os.environ | settings, capture_output=True, text=True
        )
        hub.shutdown()
    assert "name a folder" in done.stderr
    assert len(asked) == 1


def test_a_named_folder_with_other_weights_is_refused(tmp_path, monkeypatch):
    (tmp_path / "model.safetensors").write_bytes(b"something else")
    monkeypatch.setenv("GOTLM_WEIGHTS", str(tmp_path))
    with pytest.raises(InputError, match="Download that file again"):
        weights_file()
