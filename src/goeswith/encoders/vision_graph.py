"""SigLIP's vision tower as an ONNX graph whose large products are in 8-bit integers."""

import numpy as np

from goeswith.encoders.graph import RUNTIME, Graph

TAPPED = (4, 7, 10)


def vision_graph(graph: Graph) -> bytes:
    """From one photo's `content` (patches, flattened) and their `positions` to its vector.

    Further outputs are the patches' states after the layers in `TAPPED`.
    """
    kernel, bias = graph.layer("embeddings.patch_embedding")
    content = graph.given("content", np.float32, 1, "tokens", kernel[0].size)
    tokens = _linear(graph, content, kernel.reshape(len(kernel), -1), bias)
    table = graph.weights["embeddings.position_embedding.weight"]
    places = graph.op("Gather", table, graph.given("positions", np.int64, "tokens"))
    tokens, tapped = graph.op("Add", tokens, places), []
    for depth in range(graph.config["num_hidden_layers"]):
        tokens = _layer(graph, tokens, f"encoder.layers.{depth}")
        tapped += [tokens] * (depth in TAPPED)
    return graph.finished(_pooled(graph, graph.norm(tokens, "post_layernorm")), *tapped)


def _linear(graph: Graph, tokens: str, weight: np.ndarray, bias: np.ndarray) -> str:
    return graph.op("Add", graph.op("MatMul", tokens, weight.T), bias)


def _layer(graph: Graph, tokens: str, at: str) -> str:
    normed = graph.norm(tokens, f"{at}.layer_norm1")
    parts = graph.rounded(normed, [f"{at}.self_attn.{part}_proj" for part in "qkv"])
    [mixed] = graph.rounded_by_token(graph.attention(*parts), [f"{at}.self_attn.out_proj"])
    tokens = graph.op("Add", tokens, mixed)
    [hidden] = graph.rounded(graph.norm(tokens, f"{at}.layer_norm2"), [f"{at}.mlp.fc1"])
    hidden = graph.op("FastGelu", hidden, domain=RUNTIME)
    return graph.op("Add", tokens, *graph.rounded_by_token(hidden, [f"{at}.mlp.fc2"]))


def _pooled(graph: Graph, tokens: str) -> str:
    """SigLIP's head. Its one query is a constant, so keys and values need not be made."""
    heads, weights = graph.config["num_attention_heads"], graph.weights
    query, key, value = np.split(weights["head.attention.in_proj_weight"], 3)
    query_bias, _, value_bias = np.split(weights["head.attention.in_proj_bias"], 3)
    width = len(query)
    probe = (weights["head.probe"] @ query.T + query_bias).reshape(heads, 1, -1)
    sought = (probe @ key.reshape(heads, -1, width))[:, 0] / (width / heads) ** 0.5
    shares = graph.op("Softmax", graph.op("MatMul", tokens, sought.T), axis=1)
    means = graph.op("MatMul", graph.op("Transpose", shares, perm=[2, 0, 1]), tokens)
    mixed = graph.op("MatMul", means, value.reshape(heads, -1, width).mT)
    mixed = graph.op("Add", graph.op("Reshape", mixed, np.array([1, width])), value_bias)
    pooled = _linear(graph, mixed, *graph.layer("head.attention.out_proj"))
    hidden = _linear(graph, graph.norm(pooled, "head.layernorm"), *graph.layer("head.mlp.fc1"))
    hidden = graph.op("FastGelu", hidden, domain=RUNTIME)
    return graph.op("Add", pooled, _linear(graph, hidden, *graph.layer("head.mlp.fc2")))
