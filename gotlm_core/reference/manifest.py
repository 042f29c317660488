"""A reference folder's manifest: what it is, and whether its files are whole."""

import json
from dataclasses import dataclass
from pathlib import Path

from gotlm_core.errors import StoredDataError
from gotlm_core.files import sha256_of

FORMAT = "gotlm-reference"
VERSION = 1
MANIFEST = "manifest.json"
WINDOW_LOG = 27
_REMEDY = (
    "Reinstall gotlm if it is the bundled reference. Otherwise build or update it again, or go "
    "back with `gotlm reference use bundled` or on the app's Reference page."
)


@dataclass(frozen=True)
class Manifest:
    id: str
    title: str
    date: str
    sources: list[str]
    proteins: int
    entries: int
    residues: int
    annotations: int
    terms: int
    unmapped_go_ids: int
    files: dict[str, dict]


def read_manifest(folder: Path) -> Manifest:
    try:
        fields = json.loads((folder / MANIFEST).read_bytes())
        if fields.pop("format") != FORMAT:
            raise ValueError(FORMAT)
        if (version := fields.pop("version")) > VERSION:
            raise StoredDataError(
                f"The reference in {folder} has format {version}, and this gotlm reads up to "
                f"{VERSION}. Upgrade gotlm."
            )
        manifest = Manifest(**fields)
        # Both end up in paths.
        if not manifest.id.isalnum() or any(Path(name).name != name for name in manifest.files):
            raise ValueError(manifest.id)
        cut = [n for n, f in manifest.files.items() if (folder / n).stat().st_size != f["bytes"]]
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise StoredDataError(f"{folder} is not a whole gotlm reference. {_REMEDY}") from error
    if cut:
        raise StoredDataError(f"{folder / cut[0]} is truncated or altered. {_REMEDY}")
    return manifest


def verify_files(folder: Path, manifest: Manifest) -> None:
    for name, facts in manifest.files.items():
        if sha256_of(folder / name) != facts["sha256"]:
            raise StoredDataError(f"{folder / name} is altered. {_REMEDY}")
