"""The model file: a ZIP of one JSON tree and plain arrays. docs/formats.md describes it.

Loading builds only the classes listed here, so a file can run no code.
"""

import hashlib
import io
import json
import zipfile
import zlib
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from scipy import sparse

from gotlm_core.errors import StoredDataError
from gotlm_core.evaluation.validation import Validation
from gotlm_core.files import atomic_path
from gotlm_core.installed import DEFAULT_MODEL_NAME
from gotlm_core.learning.base import Kernel, MultiKernelClassifier
from gotlm_core.learning.combiner import Combiner
from gotlm_core.learning.low_rank import LowRankMultiKernel
from gotlm_core.learning.methods import Settings
from gotlm_core.learning.model import Model
from gotlm_core.learning.nystrom import LowRankKernel
from gotlm_core.learning.svm import MultiKernelSVM
from gotlm_core.reference.locations import Location

FORMAT = "gotlm-model"
VERSION = 1
MAX_UNPACKED_BYTES = 2**30
_HEADER = "model.json"
_CLASSES: dict[str, Any] = {
    "model": Model,
    "settings": Settings,
    "location": Location,
    "validation": Validation,
    "kernel": Kernel,
    "svm": MultiKernelSVM,
    "low_rank": LowRankMultiKernel,
    "low_rank_kernel": LowRankKernel,
    "combiner": Combiner,
}
_TAGS = {kind: tag for tag, kind in _CLASSES.items()}


def _fields(value: Any) -> dict[str, Any]:
    if is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in fields(value)}
    return dict(vars(value)) if isinstance(value, MultiKernelClassifier) else value._asdict()


def _encode(value: Any, arrays: list[np.ndarray]) -> Any:
    """A JSON value. An object in it has one key, which says what it holds."""
    if isinstance(value, np.ndarray):
        if not any(value is earlier for earlier in arrays):
            arrays.append(value)
        return {"array": [value is each for each in arrays].index(True)}
    if sparse.issparse(value):
        return {"sparse": _encode([value.data, value.indices, value.indptr, value.shape], arrays)}
    if isinstance(value, dict) or type(value) in _TAGS:
        members = value if isinstance(value, dict) else _fields(value)
        return {_TAGS.get(type(value), "map"): {k: _encode(v, arrays) for k, v in members.items()}}
    if isinstance(value, list | tuple):
        return [_encode(member, arrays) for member in value]
    return value.item() if isinstance(value, np.generic) else value


def _decode(node: Any, arrays: list[np.ndarray]) -> Any:
    if isinstance(node, list):
        return [_decode(member, arrays) for member in node]
    if not isinstance(node, dict):
        return node
    ((tag, content),) = node.items()
    if tag == "array":
        return arrays[content]
    if tag == "sparse":
        *cells, shape = _decode(content, arrays)
        matrix = sparse.csr_array(tuple(cells), tuple(shape))
        matrix.check_format()
        return matrix
    members = {name: _decode(member, arrays) for name, member in content.items()}
    if tag == "map":
        return members
    built = _CLASSES[tag](**{name: v for name, v in members.items() if not name.endswith("_")})
    for name in members:
        if name.endswith("_") and not name.startswith("_"):
            vars(built)[name] = members[name]
    return built


def _checksum(tree: Any, blobs: list[bytes]) -> str:
    digest = hashlib.sha256(json.dumps(tree).encode())
    for blob in blobs:
        digest.update(blob)
    return digest.hexdigest()


def model_bytes(model: Model) -> bytes:
    arrays: list[np.ndarray] = []
    tree, blobs = _encode(model, arrays), []
    for array in arrays:
        np.save(blob := io.BytesIO(), array, allow_pickle=False)
        blobs.append(blob.getvalue())
    header = {"format": FORMAT, "version": VERSION, "sha256": _checksum(tree, blobs), "tree": tree}
    members = {_HEADER: json.dumps(header).encode()} | {f"{n}.npy": b for n, b in enumerate(blobs)}
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def save_model(model: Model, path: str | Path) -> None:
    with atomic_path(Path(path)) as scratch:
        scratch.write_bytes(model_bytes(model))


def _remedy(name: str | Path) -> str:
    if Path(name).name == DEFAULT_MODEL_NAME:
        return (
            "It is an added reference's default model: update or build that again, or go back with "
            "`gotlm reference use bundled` or on the app's Reference page."
        )
    return "Copy it again, or train it again."


def load_model(source: str | Path | BinaryIO) -> Model:
    name = source if isinstance(source, str | Path) else "The file"
    try:
        with zipfile.ZipFile(source) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise StoredDataError(f"{name} unpacks to over 1 GB, which no gotlm model does.")
            header = json.loads(archive.read(_HEADER))
            if header["format"] == FORMAT and header["version"] > VERSION:
                raise StoredDataError(
                    f"{name} is a model of format {header['version']}, and this gotlm reads up to "
                    f"{VERSION}. Upgrade gotlm."
                )
            blobs = [archive.read(f"{number}.npy") for number in range(len(archive.namelist()) - 1)]
        if _checksum(header["tree"], blobs) == header["sha256"]:
            arrays = [np.lib.format.read_array(io.BytesIO(b), allow_pickle=False) for b in blobs]
            if isinstance(model := _decode(header["tree"], arrays), Model):
                return model
        raise ValueError("altered")
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise StoredDataError(
            f"Cannot read the model {name}: {error.strerror}. {_remedy(name)}"
        ) from error
    except (
        *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, MemoryError),
        *(LookupError, ValueError, TypeError, AttributeError, OverflowError),
    ) as error:
        raise StoredDataError(
            f"{name} is not a whole gotlm model: it is another kind of file, truncated or altered. "
            f"{_remedy(name)}"
        ) from error
