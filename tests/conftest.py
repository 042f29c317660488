import os
from contextlib import contextmanager
from unittest import mock

import pytest

import gotlm_core
from gotlm_core import installed
from gotlm_core.reference.manifest import read_manifest
from tests import tiny


@pytest.fixture(scope="session", autouse=True)
def _own_data_folder(tmp_path_factory):
    """The developer's jobs and updated references stay out of the tests."""
    with mock.patch.dict(os.environ, GOTLM_DATA=str(tmp_path_factory.mktemp("data"))):
        yield


@contextmanager
def _inside(home):
    with tiny.own_cache(home), mock.patch.dict(os.environ, GOTLM_DATA=str(home / "data")):
        yield


@pytest.fixture(scope="session")
def _tiny_home(tmp_path_factory):
    home = tmp_path_factory.mktemp("lab")
    with _inside(home):
        folder = tiny.write_tiny(installed.references_folder() / "new")
        folder = folder.rename(folder.with_name(read_manifest(folder).id))
        installed.current_file().write_text(folder.name)
        model = gotlm_core.train(tiny.labelled_text(), language_model=False)
        gotlm_core.save_model(model, installed.default_model_path())
    return home


@pytest.fixture
def tiny_lab(_tiny_home):
    """The tiny reference is the one in use, with a default model of homologs alone."""
    with _inside(_tiny_home):
        yield installed.open_reference()


@pytest.fixture(scope="session")
def language_model():
    from gotlm_core.errors import ServiceError
    from gotlm_core.features.language import shared_language_model

    try:
        return shared_language_model()
    except ServiceError:
        pytest.skip("the language model's weights cannot be downloaded")
