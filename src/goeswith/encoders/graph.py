"""Writing a Transformer's layers as an ONNX graph, in floating point or in 8-bit integers.

A few of a Transformer's values are far larger than the rest, and would leave the others no
precision in integers. A Hadamard rotation spreads them out first (Ashkboos et al., "QuaRot",
2024), which needs no calibration data. Weights use 7 bits, since processors without VNNI saturate
on 8.
"""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from goeswith.encoders.weights import Weights

ROTATED_AT_ONCE = 64
LARGEST_WEIGHT, LARGEST_INPUT = 63, 127
RUNTIME = "com.microsoft"  # The domain of ONNX Runtime's fused operators.

Value = str | np.ndarray  # A node's output, or a constant.


def _rotation(width: int) -> np.ndarray:
    """Sylvester's Hadamard matrix, with signs that keep a constant from landing in one place."""
    matrix = np.ones((1, 1), np.float32)
    while len(matrix) < math.gcd(width, ROTATED_AT_ONCE):
        matrix = np.block([[matrix, matrix], [matrix, -matrix]])
    signs = np.random.RandomState(0).choice(np.array([-1, 1], np.float32), (len(matrix), 1))
    return matrix * signs / len(matrix) ** 0.5


def _integers(weight: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For inputs that were rotated, with each output's scale."""
    rotation = _rotation(weight.shape[1])
    weight = (weight.reshape(-1, len(rotation)) @ rotation).reshape(weight.shape)
    scale = np.abs(weight).max(1).clip(1e-12) / LARGEST_WEIGHT
    return np.rint(weight / scale[:, None]).astype(np.int8).T, scale


class Graph:
    def __init__(self, weights: Weights, config: Mapping[str, Any]) -> None:
        self.weights, self.config = weights, config
        self.nodes: list[Any] = []
        self.constants: list[Any] = []
        self.inputs: list[Any] = []

    def given(self, name: str, kind: type, *shape: int | str) -> str:
        number = helper.np_dtype_to_tensor_dtype(np.dtype(kind))
        self.inputs.append(helper.make_tensor_value_info(name, number, shape))
        return name

    def op(self, kind: str, *inputs: Value, **attributes: Any) -> str:
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        self.nodes.append(helper.make_node(kind, names, [f"n{len(self.nodes)}"], **attributes))
        return self.nodes[-1].output[0]

    def _constant(self, array: np.ndarray) -> str:
        self.constants.append(numpy_helper.from_array(array, f"c{len(self.constants)}"))
        return self.constants[-1].name

    def finished(self, *names: str) -> bytes:
        outputs = [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in names]
        graph = helper.make_graph(self.nodes, "encoder", self.inputs, outputs, self.constants)
        operators = [helper.make_opsetid("", 20), helper.make_opsetid(RUNTIME, 1)]
        return helper.make_model(graph, opset_imports=operators, ir_version=9).SerializeToString()

    def layer(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        return self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]

    def norm(self, tokens: str, name: str) -> str:
        epsilon = self.config["layer_norm_eps"]
        return self.op("LayerNormalization", tokens, *self.layer(name), epsilon=epsilon)

    def attention(self, query: str, key: str, value: str) -> str:
        heads = self.config["num_attention_heads"]
        return self.op("MultiHeadAttention", query, key, value, num_heads=heads, domain=RUNTIME)

    def exact(self, rows: str, names: Sequence[str]) -> list[str]:
        """Linear layers on one input. Their weights are given at each run, and so never copied."""
        layers = [(f"{name}.weight", *self.layer(name)) for name in names]
        return [
            self.op("Gemm", rows, self.given(name, np.float32, *weight.shape), bias, transB=1)
            for name, weight, bias in layers
        ]

    def rounded(self, tokens: str, names: Sequence[str]) -> list[str]:
        """The same in integers, with one scale for all the tokens."""
        layers = list(map(self.layer, names))
        rotated = self._rotated(tokens, layers[0][0].shape[1])
        return [
            self.op("DynamicQuantizeMatMul", rotated, *_integers(weight), "", bias, domain=RUNTIME)
            for weight, bias in layers
        ]

    def rounded_by_token(self, tokens: str, names: Sequence[str]) -> list[str]:
        """With a scale for each token, so that no token's result depends on another's size."""
        layers, one = list(map(self.layer, names)), np.array(1, np.float32)
        rotated = self._rotated(tokens, layers[0][0].shape[1])
        largest = self.op("ReduceMax", self.op("Abs", rotated), np.array([-1]))
        scale = self.op("Add", largest, 1e-9 * one)
        step, zero = one / LARGEST_INPUT, np.array(LARGEST_INPUT + 1, np.uint8)
        integers = self.op("QuantizeLinear", self.op("Div", rotated, scale), step, zero)
        outputs = []
        for weight, bias in layers:
            own, steps = _integers(weight)
            product = self.op(
                "MatMulIntegerToFloat", integers, own, step, steps, zero, domain=RUNTIME
            )
            outputs.append(self.op("Add", self.op("Mul", product, scale), bias))
        return outputs

    def _rotated(self, tokens: str, width: int) -> str:
        rotation = _rotation(width)
        blocks = self.op("Reshape", tokens, np.array([-1, len(rotation)]))
        return self.op("Reshape", self.op("MatMul", blocks, rotation), self.op("Shape", tokens))
