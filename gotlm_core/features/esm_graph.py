"""ESM-2's encoder as an ONNX graph, built from its published weights without PyTorch."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

HEADS = 20
MAX_TOKENS = 1026
# ESM-2 was trained with 12% of its tokens zeroed, and scales unmasked input to match.
TOKEN_DROPOUT_SCALE = 0.88
# Seven bits, since AVX2's byte multiply-add saturates on eight and other processors' does not.
WEIGHT_RANGE = 63
RUNTIME = "com.microsoft"


class _Builder:
    def __init__(self, weights: Mapping[str, np.ndarray], quantize: bool) -> None:
        self.weights = weights
        self.quantize = quantize
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def node(self, operator: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        names = []
        for value in inputs:
            if not isinstance(value, str):
                self.constants.append(numpy_helper.from_array(value, f"c{len(self.constants)}"))
                value = self.constants[-1].name
            names.append(value)
        output = f"n{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def standardize(self, x: str, width: int) -> str:
        return self.node("LayerNormalization", x, np.ones(width, np.float32), epsilon=1e-5)

    def dense(self, x: str, name: str, after_norm: str | None = None) -> str:
        """A linear layer. The preceding norm's gain is folded in, so its input quantizes evenly."""
        matrix, bias = self.weights[f"{name}.weight"].T, self.weights[f"{name}.bias"]
        if after_norm:
            bias = bias + self.weights[f"{after_norm}.bias"] @ matrix
            matrix = self.weights[f"{after_norm}.weight"][:, None] * matrix
        if not self.quantize:
            return self.node("Add", self.node("MatMul", x, matrix), bias)
        scale = np.abs(matrix).max(axis=0) / np.float32(WEIGHT_RANGE)
        rounded = np.rint(matrix / scale).astype(np.int8)
        return self.node("DynamicQuantizeMatMul", x, rounded, scale, "", bias, domain=RUNTIME)

    def rotate(self, x: str, layer: str) -> str:
        frequencies = self.weights[f"{layer}.attention.self.rotary_embeddings.inv_freq"]
        angles = np.outer(np.arange(MAX_TOKENS, dtype=np.float32), frequencies)
        start = np.zeros(1, np.int64)
        return self.node(
            "RotaryEmbedding", x, start, np.cos(angles), np.sin(angles), domain=RUNTIME
        )

    def transformer_layer(self, x: str, layer: str, width: int) -> str:
        normed = self.standardize(x, width)
        query, key, value = (
            self.dense(normed, f"{layer}.attention.self.{part}", f"{layer}.attention.LayerNorm")
            for part in ("query", "key", "value")
        )
        query, key = self.rotate(query, layer), self.rotate(key, layer)
        mixed = self.node("MultiHeadAttention", query, key, value, num_heads=HEADS, domain=RUNTIME)
        x = self.node("Add", x, self.dense(mixed, f"{layer}.attention.output.dense"))
        wide = self.dense(
            self.standardize(x, width), f"{layer}.intermediate.dense", f"{layer}.LayerNorm"
        )
        return self.node("Add", x, self.dense(self.node("Gelu", wide), f"{layer}.output.dense"))


def build_graph(
    weights: Mapping[str, np.ndarray], layers: Sequence[int], *, quantize: bool = True
) -> bytes:
    """Graph from `tokens` (1, n) to the standardized states (1, n, width) after `layers`."""
    builder = _Builder(weights, quantize)
    table = weights["esm.embeddings.word_embeddings.weight"] * np.float32(TOKEN_DROPOUT_SCALE)
    width = table.shape[1]
    x = builder.node("Gather", table, "tokens")
    outputs = []
    for depth in range(max(layers)):
        x = builder.transformer_layer(x, f"esm.encoder.layer.{depth}", width)
        if depth + 1 in layers:
            outputs.append(builder.standardize(x, width))
    graph = helper.make_graph(
        builder.nodes,
        "esm2",
        [helper.make_tensor_value_info("tokens", TensorProto.INT64, [1, "n"])],
        [helper.make_tensor_value_info(o, TensorProto.FLOAT, [1, "n", width]) for o in outputs],
        builder.constants,
    )
    opsets = [helper.make_opsetid("", 20), helper.make_opsetid(RUNTIME, 1)]
    return helper.make_model(graph, opset_imports=opsets, ir_version=9).SerializeToString()
