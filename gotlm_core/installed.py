"""The references and default models on this machine: the bundled pair, and any the user added.

An added reference is a folder under `references_folder()`, named by its id. It holds its default
model, and is in use if `current_file()` names it.
"""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from gotlm_core.errors import InputError, StoredDataError
from gotlm_core.files import atomic_path
from gotlm_core.paths import ASSETS, data_folder
from gotlm_core.progress import Progress, silent
from gotlm_core.reference.manifest import Manifest, read_manifest, verify_files

if TYPE_CHECKING:
    from gotlm_core.reference.store import Reference

BUNDLED = "bundled"
BUNDLED_REFERENCE = ASSETS / "reference"
BUNDLED_MODEL = ASSETS / "models" / "eukaryote.gotlm"
DEFAULT_MODEL_NAME = "default.gotlm"
_REMEDY = (
    "Update or build it again, or go back with `gotlm reference use bundled` or on the app's "
    "Reference page."
)

_opened: dict[Path, Reference] = {}
_opening = Lock()


def references_folder() -> Path:
    return data_folder() / "references"


def current_file() -> Path:
    return references_folder() / "current.txt"


def _added_in_use() -> str | None:
    try:
        return current_file().read_text("ascii", "replace").strip()
    except FileNotFoundError:
        return None


def uses_bundled() -> bool:
    return _added_in_use() is None


def reference_folder(reference_id: str | None = None) -> Path:
    """The folder of the reference with this id, or of the one in use."""
    is_default = reference_id is None
    if is_default:
        reference_id = _added_in_use()
    if reference_id is None or reference_id == read_manifest(BUNDLED_REFERENCE).id:
        return BUNDLED_REFERENCE
    folder = references_folder() / reference_id
    if not reference_id.isalnum() or not folder.is_dir():
        if is_default:
            raise StoredDataError(
                f"The reference in use, {reference_id[:32]!r}, is gone. {_REMEDY}"
            )
        raise StoredDataError(
            f"The reference {reference_id[:32]!r} is not on this machine. A model works only with "
            f"the reference it was trained on: copy that into {references_folder()}, or train the "
            "model again here."
        )
    return folder


def _model_path(folder: Path) -> Path:
    return BUNDLED_MODEL if folder == BUNDLED_REFERENCE else folder / DEFAULT_MODEL_NAME


def default_model_path() -> Path:
    return _model_path(reference_folder())


@dataclass(frozen=True)
class Installed:
    name: str
    """What `use_reference` takes."""
    in_use: bool
    manifest: Manifest | None
    problem: str = ""


def _whole_manifest(folder: Path) -> Manifest:
    manifest = read_manifest(folder)
    if not _model_path(folder).is_file():
        raise StoredDataError(f"The reference in {folder} has lost its default model. {_REMEDY}")
    return manifest


def list_references() -> list[Installed]:
    """The bundled one, then the added ones from old to new. A damaged one says what is wrong."""
    current = _added_in_use()

    def describe(name: str) -> Installed:
        is_current = name == (BUNDLED if current is None else current)
        try:
            folder = (
                BUNDLED_REFERENCE
                if name == BUNDLED
                else reference_folder(None if is_current else name)
            )
            return Installed(name, is_current, _whole_manifest(folder))
        except StoredDataError as error:
            return Installed(name, is_current, None, str(error))

    names = {path.name for path in references_folder().glob("*") if path.name.isalnum()}
    added = [describe(name) for name in sorted(names if current is None else names | {current})]
    added.sort(key=lambda each: each.manifest.date if each.manifest else "")
    return [describe(BUNDLED), *added]


def is_shared() -> bool:
    """Whether this is an app that other machines can reach."""
    return os.environ.get("GOTLM_SHARED") == "1"


def check_not_shared() -> None:
    if is_shared():
        raise InputError(
            "This server is shared, so visitors cannot change its reference. Whoever runs it can, "
            "with `gotlm reference` in a terminal."
        )


def use_reference(name: str) -> None:
    """Put a reference, by its id or as "bundled", and with it its default model, in use."""
    from gotlm_core.learning.model_file import load_model

    check_not_shared()
    if name in (BUNDLED, read_manifest(BUNDLED_REFERENCE).id):
        current_file().unlink(missing_ok=True)
        return
    folder = references_folder() / name
    if not name.isalnum() or not folder.is_dir():
        raise InputError(f"There is no reference {name[:32]!r}. `gotlm reference list` shows them.")
    verify_files(folder, _whole_manifest(folder))
    if load_model(_model_path(folder)).reference_id != name:
        raise StoredDataError(f"The model in {folder} belongs to another reference. {_REMEDY}")
    with atomic_path(current_file()) as scratch:
        scratch.write_text(name)


def open_reference(reference_id: str | None = None, progress: Progress = silent) -> Reference:
    """One shared `Reference` per process: the one with this id, or the one in use."""
    from gotlm_core.reference.store import Reference  # heavy, and every page's header comes here

    folder = reference_folder(reference_id)
    with _opening:
        if folder not in _opened:
            _opened[folder] = Reference(folder, progress)
    return _opened[folder]
