"""SigLIP in 8-bit integers, by ONNX Runtime. Each photo runs alone, and one on each core."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

import numpy as np
import onnxruntime
from safetensors import safe_open

from goeswith import hardware
from goeswith.cache import Cache, digest
from goeswith.features.encoders import hub
from goeswith.features.encoders.base import Processing, fewer_positions, unit
from goeswith.features.spec import PhotoEncoderSpec
from goeswith.readers.photos import square_pixels

GRAPH_VERSION = 1  # Raise it with any change to int8_graph.py: built graphs are cached.
# Transformers leaves these out of config.json where they are SigLIP's own.
_USUAL = {"num_hidden_layers": 12, "num_attention_heads": 12, "layer_norm_eps": 1e-6}

onnxruntime.disable_telemetry_events()


class Int8Photos:
    def __init__(self, spec: PhotoEncoderSpec) -> None:
        self.processing = Processing.read(hub.folder(spec))
        self.patch = hub.config(spec).get("vision_config", {}).get("patch_size", 16)
        grid = self.processing.side // self.patch
        every = np.arange(grid**2).reshape(grid, grid)
        self.positions = fewer_positions(grid) if spec.patches == "fewer" else every
        self.session = _session(PhotoEncoderSpec(spec.name, spec.revision))
        self.batch_size = 8 * hardware.threads()

    def __call__(self, inputs: Sequence[bytes]) -> np.ndarray:
        with ThreadPoolExecutor(hardware.threads()) as pool:
            return unit(np.stack(list(pool.map(self._encode, inputs))))

    def _encode(self, photo: bytes) -> np.ndarray:
        grid, patch = len(self.positions), self.patch
        pixels = self.processing.normalised(square_pixels(photo, grid * patch))
        patches = pixels.reshape(3, grid, patch, grid, patch).transpose(1, 3, 0, 2, 4)
        given = {"content": patches.reshape(1, grid**2, -1), "positions": self.positions.ravel()}
        return self.session.run(None, given)[0].ravel()


@cache
def _session(spec: PhotoEncoderSpec) -> Any:
    built, key = Cache(f"int8 graphs {GRAPH_VERSION}"), digest(f"{spec.name} {spec.revision}")
    if (graph := built.get(key)) is None:
        built.put(key, graph := _graph(spec))
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 3
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])


def _graph(spec: PhotoEncoderSpec) -> bytes:
    from goeswith.features.encoders.int8_graph import vision_graph

    with safe_open(hub.folder(spec) / "model.safetensors", "np") as file:
        return vision_graph(
            lambda name: file.get_tensor(f"vision_model.{name}").astype(np.float32, copy=False),
            _USUAL | hub.config(spec).get("vision_config", {}),
        )
