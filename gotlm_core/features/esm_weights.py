"""ESM-2's weights: from a folder that the user names, or from the hub at first use."""

import os
from pathlib import Path
from typing import Any, NamedTuple

from gotlm_core.errors import InputError, ServiceError
from gotlm_core.files import sha256_of
from gotlm_core.progress import Progress, silent

FILE = "model.safetensors"


class Checkpoint(NamedTuple):
    repository: str
    revision: str
    sha256: str


ESM2_35M = Checkpoint(
    "facebook/esm2_t12_35M_UR50D",
    "6fbf070e65b0b7291e7bbcd451118c216cff79d8",
    "e35647818e0e064351d4531ed480d225a002567b4b2b93ad3a9246d753150fc0",
)


def _download(checkpoint: Checkpoint, progress: Progress) -> Path:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import (
        constants,
        get_hf_file_metadata,
        hf_hub_download,
        hf_hub_url,
        try_to_load_from_cache,
    )
    from huggingface_hub.errors import RevisionNotFoundError
    from tqdm import tqdm

    class Relay(tqdm):
        def __init__(self, *args: Any, **options: Any) -> None:
            options.pop("name", None)
            super().__init__(*args, **options | {"disable": True})

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            progress("Downloading the language model (first use only)", self.n, self.total or 0)

    def fetch(revision: str) -> Path:
        name = checkpoint.repository
        if isinstance(cached := try_to_load_from_cache(name, FILE, revision=revision), str):
            return Path(cached)
        # Without a network this fails at once, where the download would retry for half a minute.
        address = hf_hub_url(name, FILE, revision=revision)
        get_hf_file_metadata(address, token=False, timeout=constants.HF_HUB_ETAG_TIMEOUT)
        return Path(hf_hub_download(name, FILE, revision=revision, token=False, tqdm_class=Relay))

    try:
        try:
            return fetch(checkpoint.revision)
        except RevisionNotFoundError:  # a mirror may hold only the newest; the checksum still pins
            return fetch("main")
    except Exception as error:  # the hub's client raises its HTTP library's errors as they are
        raise ServiceError(
            f"The language model {checkpoint.repository} could not be downloaded. Connect to the "
            f"network once, or name a folder that holds its {FILE} in GOTLM_WEIGHTS."
        ) from error


def weights_file(checkpoint: Checkpoint = ESM2_35M, progress: Progress = silent) -> Path:
    folder = os.environ.get("GOTLM_WEIGHTS")
    path = Path(folder) / FILE if folder else _download(checkpoint, progress)
    if not path.is_file() or sha256_of(path) != checkpoint.sha256:
        raise InputError(
            f"{path} is missing, or is not the {FILE} of {checkpoint.repository}. "
            "Download that file again."
        )
    return path
