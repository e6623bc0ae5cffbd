"""The two text encoders as ONNX graphs. Each reads texts of one length, so none is masked.

Their input is `words`, the texts' rows of the word table, which is too large to copy into a graph.
"""

import numpy as np

from goeswith.encoders.graph import RUNTIME, Graph


def bert_graph(graph: Graph, in_integers: bool) -> bytes:
    """To each token's last state."""
    linear = graph.rounded_by_token if in_integers else graph.exact
    tokens, shape = _tokens(graph)
    kind = graph.weights["embeddings.token_type_embeddings.weight"][0]
    tokens = graph.norm(graph.op("Add", tokens, kind), "embeddings.LayerNorm")
    for depth in range(graph.config["num_hidden_layers"]):
        at = f"encoder.layer.{depth}"
        parts = linear(tokens, [f"{at}.attention.self.{n}" for n in ("query", "key", "value")])
        [mixed] = linear(_attended(graph, parts, shape), [f"{at}.attention.output.dense"])
        tokens = graph.norm(graph.op("Add", tokens, mixed), f"{at}.attention.output.LayerNorm")
        hidden = graph.op("Gelu", *linear(tokens, [f"{at}.intermediate.dense"]))
        tokens = graph.op("Add", tokens, *linear(hidden, [f"{at}.output.dense"]))
        tokens = graph.norm(tokens, f"{at}.output.LayerNorm")
    return graph.finished(graph.op("Reshape", tokens, shape))


def caption_graph(graph: Graph) -> bytes:
    """SigLIP's text tower, to each caption's vector."""
    tokens, shape = _tokens(graph)
    for depth in range(layers := graph.config["num_hidden_layers"]):
        at = f"encoder.layers.{depth}"
        normed = graph.norm(tokens, f"{at}.layer_norm1")
        parts = graph.exact(normed, [f"{at}.self_attn.{part}_proj" for part in "qkv"])
        [mixed] = graph.exact(_attended(graph, parts, shape), [f"{at}.self_attn.out_proj"])
        tokens = graph.op("Add", tokens, mixed)
        if depth == layers - 1:  # Only a caption's last token is read from here on.
            tokens = graph.op("Gather", graph.op("Reshape", tokens, shape), np.array(-1), axis=1)
        [hidden] = graph.exact(graph.norm(tokens, f"{at}.layer_norm2"), [f"{at}.mlp.fc1"])
        hidden = graph.op("FastGelu", hidden, domain=RUNTIME)
        tokens = graph.op("Add", tokens, *graph.exact(hidden, [f"{at}.mlp.fc2"]))
    return graph.finished(*graph.exact(graph.norm(tokens, "final_layer_norm"), ["head"]))


def _tokens(graph: Graph) -> tuple[str, str]:
    """A row a token, and the shape that parts them into texts again."""
    words = graph.given("words", np.float32, "texts", "length", "width")
    return graph.op("Flatten", words, axis=2), graph.op("Shape", words)


def _attended(graph: Graph, parts: list[str], shape: str) -> str:
    mixed = graph.attention(*(graph.op("Reshape", part, shape) for part in parts))
    return graph.op("Flatten", mixed, axis=2)
