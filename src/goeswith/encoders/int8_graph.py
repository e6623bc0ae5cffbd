"""SigLIP's vision tower as an ONNX graph whose large products are in 8-bit integers.

A few of SigLIP's values are far larger than the rest, and would leave the others no precision.
A Hadamard rotation spreads them out first (Ashkboos et al., "QuaRot", 2024), which needs no
calibration data. Weights use 7 bits, since processors without VNNI saturate on 8.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

ROTATED_AT_ONCE = 64
LARGEST_WEIGHT = 63
TAPPED = (4, 7, 10)
RUNTIME = "com.microsoft"  # The domain of ONNX Runtime's fused operators.

Value = str | np.ndarray  # A node's output, or a constant.


def vision_graph(weight: Callable[[str], np.ndarray], config: dict[str, Any]) -> bytes:
    """From one photo's `content` (patches, flattened) and their `positions` to its vector.

    Further outputs are the patches' states after the layers in `TAPPED`.
    """
    tower = _Tower(weight, config)
    kernel = weight("embeddings.patch_embedding.weight")
    tokens = tower.op("MatMul", "content", kernel.reshape(len(kernel), -1).T)
    tokens = tower.op("Add", tokens, weight("embeddings.patch_embedding.bias"))
    return tower.finished(tower.pooled(tower.norm(tower.layers(tokens), "post_layernorm")))


def _rotation(width: int) -> np.ndarray:
    """Sylvester's Hadamard matrix, with signs that keep a constant from landing in one place."""
    matrix = np.ones((1, 1), np.float32)
    while len(matrix) < math.gcd(width, ROTATED_AT_ONCE):
        matrix = np.block([[matrix, matrix], [matrix, -matrix]])
    signs = np.random.RandomState(0).choice(np.array([-1, 1], np.float32), (len(matrix), 1))
    return matrix * signs / len(matrix) ** 0.5


class _Tower:
    def __init__(self, weight: Callable[[str], np.ndarray], config: dict[str, Any]) -> None:
        self.weight, self.config = weight, config
        self.nodes: list[Any] = []
        self.constants: list[Any] = []
        self.tapped: list[str] = []

    def op(self, kind: str, *inputs: Value, **attributes: Any) -> str:
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        self.nodes.append(helper.make_node(kind, names, [f"n{len(self.nodes)}"], **attributes))
        return self.nodes[-1].output[0]

    def _constant(self, array: np.ndarray) -> str:
        self.constants.append(numpy_helper.from_array(array, f"c{len(self.constants)}"))
        return self.constants[-1].name

    def finished(self, output: str) -> bytes:
        inputs = [
            helper.make_tensor_value_info("content", TensorProto.FLOAT, [1, "tokens", "width"]),
            helper.make_tensor_value_info("positions", TensorProto.INT64, ["tokens"]),
        ]
        outputs = [
            helper.make_tensor_value_info(name, TensorProto.FLOAT, None)
            for name in (output, *self.tapped)
        ]
        graph = helper.make_graph(self.nodes, "siglip", inputs, outputs, self.constants)
        operators = [helper.make_opsetid("", 20), helper.make_opsetid(RUNTIME, 1)]
        return helper.make_model(graph, opset_imports=operators, ir_version=9).SerializeToString()

    def layer(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        return self.weight(f"{name}.weight"), self.weight(f"{name}.bias")

    def norm(self, tokens: str, name: str) -> str:
        epsilon = self.config["layer_norm_eps"]
        return self.op("LayerNormalization", tokens, *self.layer(name), epsilon=epsilon)

    def exact(self, tokens: str, weight: np.ndarray, bias: np.ndarray) -> str:
        return self.op("Add", self.op("MatMul", tokens, weight.T), bias)

    def rotated(self, tokens: str, width: int) -> str:
        rotation = _rotation(width)
        blocks = self.op("Reshape", tokens, np.array([-1, len(rotation)]))
        return self.op("Reshape", self.op("MatMul", blocks, rotation), np.array([1, -1, width]))

    def rounded(self, rotated: str, weight: np.ndarray, *bias: np.ndarray) -> str:
        """A linear layer in integers, on inputs that `rotated` gave."""
        rotation = _rotation(weight.shape[1])
        weight = (weight.reshape(-1, len(rotation)) @ rotation).reshape(weight.shape)
        scale = np.abs(weight).max(1).clip(1e-12) / LARGEST_WEIGHT
        integers = np.rint(weight / scale[:, None]).astype(np.int8).T
        return self.op("DynamicQuantizeMatMul", rotated, integers, scale, "", *bias, domain=RUNTIME)

    def rounded_by_token(self, tokens: str, name: str) -> str:
        """The same with a scale for each token, where their sizes differ widely."""
        weight, bias = self.layer(name)
        rotated = self.rotated(tokens, weight.shape[1])
        largest = self.op("ReduceMax", self.op("Abs", rotated), np.array([-1]))
        scale = self.op("Add", largest, np.array(1e-9, np.float32))
        product = self.rounded(self.op("Div", rotated, scale), weight)
        return self.op("Add", self.op("Mul", product, scale), bias)

    def attention(self, query: str, key: str, value: str) -> str:
        heads = self.config["num_attention_heads"]
        return self.op("MultiHeadAttention", query, key, value, num_heads=heads, domain=RUNTIME)

    def layers(self, tokens: str) -> str:
        table = self.weight("embeddings.position_embedding.weight")
        tokens, width = self.op("Add", tokens, self.op("Gather", table, "positions")), len(table.T)
        for depth in range(self.config["num_hidden_layers"]):
            at = f"encoder.layers.{depth}"
            normed = self.rotated(self.norm(tokens, f"{at}.layer_norm1"), width)
            parts = (self.rounded(normed, *self.layer(f"{at}.self_attn.{n}_proj")) for n in "qkv")
            mixed = self.rounded_by_token(self.attention(*parts), f"{at}.self_attn.out_proj")
            tokens = self.op("Add", tokens, mixed)
            normed = self.rotated(self.norm(tokens, f"{at}.layer_norm2"), width)
            hidden = self.rounded(normed, *self.layer(f"{at}.mlp.fc1"))
            hidden = self.op("FastGelu", hidden, domain=RUNTIME)
            tokens = self.op("Add", tokens, self.rounded_by_token(hidden, f"{at}.mlp.fc2"))
            self.tapped += [tokens] * (depth in TAPPED)
        return tokens

    def pooled(self, tokens: str) -> str:
        """SigLIP's head. Its one query is a constant, so keys and values need not be made."""
        heads = self.config["num_attention_heads"]
        query, key, value = np.split(self.weight("head.attention.in_proj_weight"), 3)
        query_bias, _, value_bias = np.split(self.weight("head.attention.in_proj_bias"), 3)
        width = len(query)
        probe = (self.weight("head.probe") @ query.T + query_bias).reshape(heads, 1, -1)
        sought = (probe @ key.reshape(heads, -1, width))[:, 0] / (width / heads) ** 0.5
        shares = self.op("Softmax", self.op("MatMul", tokens, sought.T), axis=1)
        means = self.op("MatMul", self.op("Transpose", shares, perm=[2, 0, 1]), tokens)
        mixed = self.op("MatMul", means, value.reshape(heads, -1, width).mT)
        mixed = self.op("Add", self.op("Reshape", mixed, np.array([1, width])), value_bias)
        pooled = self.exact(mixed, *self.layer("head.attention.out_proj"))
        hidden = self.exact(self.norm(pooled, "head.layernorm"), *self.layer("head.mlp.fc1"))
        hidden = self.op("FastGelu", hidden, domain=RUNTIME)
        return self.op("Add", pooled, self.exact(hidden, *self.layer("head.mlp.fc2")))
