import io
import json
import zipfile

import numpy as np
import pandas as pd
import pytest

import gotlm_core
from gotlm_core.errors import StoredDataError
from gotlm_core.installed import default_model_path
from gotlm_core.learning import model_file
from tests import tiny

pytestmark = pytest.mark.usefixtures("tiny_lab")


def repacked(change):
    with zipfile.ZipFile(default_model_path()) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    header = json.loads(members["model.json"])
    change(header, members)
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in (members | {"model.json": json.dumps(header)}).items():
            archive.writestr(name, content)
    return packed


@pytest.mark.parametrize("method", ["default", "mlmk-tlm", "go-tlm"])
def test_a_saved_model_predicts_as_before(tmp_path, method):
    table = tiny.labelled_text().replace("Plastid", "Green <b>bit</b>")
    model = gotlm_core.train(table, method=method, language_model=False)
    gotlm_core.save_model(model, path := tmp_path / "own.gotlm")
    before, after = (gotlm_core.predict(tiny.relative("Plastid"), model=m) for m in (model, path))
    pd.testing.assert_frame_equal(before, after, check_exact=True)
    assert after["locations"][0] == "Green <b>bit</b>"
    assert model_file.model_bytes(gotlm_core.load_model(path)) == path.read_bytes()


@pytest.mark.parametrize("share", [0, 0.5, 0.999])
def test_a_truncated_model_is_refused(share):
    whole = default_model_path().read_bytes()
    with pytest.raises(StoredDataError, match="truncated or altered"):
        gotlm_core.load_model(io.BytesIO(whole[: int(share * len(whole))]))


def test_an_altered_model_is_refused():
    with pytest.raises(StoredDataError, match="altered"):
        gotlm_core.load_model(repacked(lambda header, _: header["tree"]["model"].update(title="x")))


def test_a_newer_model_asks_for_an_upgrade():
    with pytest.raises(StoredDataError, match="Upgrade gotlm"):
        gotlm_core.load_model(repacked(lambda header, _: header.update(version=99)))


def test_a_pickle_inside_is_never_loaded(monkeypatch):
    np.save(blob := io.BytesIO(), np.array([{}], object), allow_pickle=True)
    packed = repacked(
        lambda header, members: (
            members.update({"0.npy": blob.getvalue()}),
            header.update(sha256=""),
        )
    )
    monkeypatch.setattr(model_file, "_checksum", lambda *_: "")
    with pytest.raises(StoredDataError) as refusal:
        gotlm_core.load_model(packed)
    assert "allow_pickle" in str(refusal.value.__cause__)


def test_a_model_is_never_paired_with_another_reference():
    model = gotlm_core.load_model(default_model_path())
    model.reference_id = "0123456789abcdef"
    with pytest.raises(StoredDataError, match="not on this machine"):
        gotlm_core.predict(tiny.relative("Nucleus"), model=model)
