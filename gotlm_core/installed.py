"""The references and default models on this machine: the bundled pair, and any the user added.

An added reference is a folder under `references_folder()`, named by its id. It holds its default
model, and is in use if `current_file()` names it.
"""

from pathlib import Path
from threading import Lock

from gotlm_core.errors import StoredDataError
from gotlm_core.paths import ASSETS, data_folder
from gotlm_core.progress import Progress, silent
from gotlm_core.reference.manifest import read_manifest
from gotlm_core.reference.store import Reference

BUNDLED_REFERENCE = ASSETS / "reference"
BUNDLED_MODEL = ASSETS / "models" / "eukaryote.gotlm"
DEFAULT_MODEL_NAME = "default.gotlm"

_opened: dict[Path, Reference] = {}
_opening = Lock()


def references_folder() -> Path:
    return data_folder() / "references"


def current_file() -> Path:
    return references_folder() / "current.txt"


def reference_folder(reference_id: str | None = None) -> Path:
    """The folder of the reference with this id, or of the one in use."""
    if reference_id is None and current_file().exists():
        reference_id = current_file().read_text().strip()
    if reference_id is None or reference_id == read_manifest(BUNDLED_REFERENCE).id:
        return BUNDLED_REFERENCE
    folder = references_folder() / reference_id
    if not reference_id.isalnum() or not folder.is_dir():
        raise StoredDataError(
            f"The reference {reference_id[:32]!r} is not on this machine. A model works only with "
            f"the reference it was trained on: copy that into {references_folder()}, or train the "
            "model again here."
        )
    return folder


def default_model_path() -> Path:
    folder = reference_folder()
    return BUNDLED_MODEL if folder == BUNDLED_REFERENCE else folder / DEFAULT_MODEL_NAME


def open_reference(reference_id: str | None = None, progress: Progress = silent) -> Reference:
    """One shared `Reference` per process: the one with this id, or the one in use."""
    folder = reference_folder(reference_id)
    with _opening:
        if folder not in _opened:
            _opened[folder] = Reference(folder, progress)
    return _opened[folder]
