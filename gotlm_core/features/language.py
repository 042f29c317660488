"""The protein language model: from a sequence's two ends to a few pooled vectors."""

from collections.abc import Sequence
from pathlib import Path
from threading import Lock

import numpy as np

from gotlm_core.cache import cached_folder
from gotlm_core.features.esm_weights import ESM2_35M, Checkpoint, weights_file
from gotlm_core.homology.scoring import as_bytes
from gotlm_core.memo import remembered
from gotlm_core.progress import Progress, silent

HEAD, TAIL = 384, 128
"""Residues read from the start and the end. Targeting signals sit there."""
LAYERS = (8, 12)
REGIONS = {"whole": slice(0, 2), "n_terminus": slice(2, 4), "c_terminus": slice(4, 6)}
POOLS = 6
RECIPE = "1"
"""Names the cached graph and embeddings: change it with anything that changes them."""
GPU_PROVIDERS = ("CUDAExecutionProvider", "ROCMExecutionProvider")

_START, _END, _UNKNOWN = 0, 2, 24
_TOKENS = np.full(256, _UNKNOWN)
_TOKENS[as_bytes("LAGVSERTIDPKQNFYMHWCXBUZO")] = np.arange(4, 29)


def window(sequence: str, head: int = HEAD, tail: int = TAIL) -> str:
    return sequence if len(sequence) <= head + tail else sequence[:head] + sequence[-tail:]


def is_read(position: int, length: int) -> bool:
    """Whether the residue at `position`, counted from 0, is in the window."""
    return position < HEAD or position >= length - TAIL


def pool(states: np.ndarray) -> np.ndarray:
    """From (layers, tokens, width) to (POOLS, layers × width), in the order of REGIONS."""
    start_token, residues = states[:, 0], states[:, 1:-1]
    spans = [(0, 12), (min(12, residues.shape[1] - 1), 30), (-10, None), (-3, None)]
    pools = [residues.mean(axis=1), start_token]
    pools += [residues[:, start:end].mean(axis=1) for start, end in spans]
    return np.stack(pools).reshape(POOLS, -1).astype(np.float16)


class LanguageModel:
    """Safe to share between threads. Each call runs on one, so no result depends on a batch."""

    def __init__(
        self,
        progress: Progress = silent,
        *,
        checkpoint: Checkpoint = ESM2_35M,
        layers: Sequence[int] = LAYERS,
        quantize: bool | None = None,
    ) -> None:
        import onnxruntime

        gpus = [name for name in GPU_PROVIDERS if name in onnxruntime.get_available_providers()]
        rounded = not gpus if quantize is None else quantize  # the integer kernels are CPU-only

        def build(folder: Path) -> None:
            from safetensors.numpy import load_file

            from gotlm_core.features.esm_graph import build_graph

            weights = load_file(weights_file(checkpoint, progress))
            (folder / "model.onnx").write_bytes(build_graph(weights, layers, quantize=rounded))

        depths = "-".join(map(str, layers))
        self.name = f"esm-{RECIPE}-{checkpoint.sha256[:8]}-{depths}-{'int' if rounded else 'float'}"
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(
            cached_folder(self.name, build) / "model.onnx", options, [*gpus, "CPUExecutionProvider"]
        )

    def states(self, residues: str) -> np.ndarray:
        """(layers, tokens, width): the residues, between a start and an end token."""
        tokens = np.concatenate([[_START], _TOKENS[as_bytes(residues)], [_END]], dtype=np.int64)
        return np.concatenate(self._session.run(None, {"tokens": tokens[None]}))

    def embed(self, sequence: str) -> np.ndarray:
        return pool(self.states(window(sequence)))

    def embed_for_training(
        self, windows: Sequence[str], threads: int | None = None, progress: Progress = silent
    ) -> np.ndarray:
        """(proteins, POOLS, layers × width), cached by sequence."""
        packed = remembered(
            self.name, windows, str, lambda residues: pool(self.states(residues)).tobytes(), threads
        )
        embeddings = np.empty(0)
        for row, value in enumerate(packed):
            progress("Reading sequences with the language model", row + 1, len(windows))
            if row == 0:
                embeddings = np.empty((len(windows), POOLS, len(value) // 2 // POOLS), np.float16)
            embeddings[row] = np.frombuffer(value, np.float16).reshape(POOLS, -1)
        return embeddings


_shared: list[LanguageModel] = []
_loading = Lock()


def shared_language_model(progress: Progress = silent) -> LanguageModel:
    """One per process. Raises ServiceError if its weights are not here and cannot be fetched."""
    with _loading:
        if not _shared:
            _shared.append(LanguageModel(progress))
    return _shared[0]
