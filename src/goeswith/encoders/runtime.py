"""Running an encoder's graph in ONNX Runtime. A graph is built once, and kept in the cache."""

from collections.abc import Callable

import numpy as np
import onnxruntime

from goeswith.cache import Cache, digest
from goeswith.encoders.spec import EncoderSpec
from goeswith.encoders.weights import Weights

GRAPH_VERSION = 3  # Raise it with any change to how a graph is built.
# Transformers leaves these out of config.json where they are SigLIP's own.
USUAL_SIGLIP = {"num_hidden_layers": 12, "num_attention_heads": 12, "layer_norm_eps": 1e-6}

onnxruntime.disable_telemetry_events()  # Windows' own tracing ignores ORT_DISABLE_TELEMETRY.


def session_of(graph: bytes, threads: int = 1) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = threads, 3
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])


class Session:
    """Threads may share it."""

    def __init__(
        self,
        spec: EncoderSpec,
        role: str,
        weights: Weights,
        build: Callable[[], bytes],
        threads: int = 1,
    ) -> None:
        built, key = Cache(f"graphs {GRAPH_VERSION}"), digest(f"{spec.name} {spec.revision} {role}")
        if (graph := built.get(key)) is None:
            built.put(key, graph := build())
        self.session = session_of(graph, threads)
        names = (each.name for each in self.session.get_inputs())
        self.weights = {name: weights[name] for name in names if name in weights}

    def __call__(self, **inputs: np.ndarray) -> list[np.ndarray]:
        return self.session.run(None, self.weights | inputs)
