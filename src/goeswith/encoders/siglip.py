"""SigLIP in 8-bit integers, by ONNX Runtime. Each photo runs alone, and one on each core."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

import numpy as np
import onnxruntime
from PIL import Image
from safetensors import safe_open

from goeswith import hardware
from goeswith.cache import Cache, digest
from goeswith.encoders import hub
from goeswith.encoders.base import Processing, fewer_positions, unit
from goeswith.encoders.spec import PhotoEncoderSpec
from goeswith.readers.photos import square_pixels

GRAPH_VERSION = 2  # Raise it with any change to int8_graph.py: built graphs are cached.
# Transformers leaves these out of config.json where they are SigLIP's own.
_USUAL = {"num_hidden_layers": 12, "num_attention_heads": 12, "layer_norm_eps": 1e-6}

onnxruntime.disable_telemetry_events()  # Windows' own tracing ignores ORT_DISABLE_TELEMETRY.


class Int8Photos:
    def __init__(self, spec: PhotoEncoderSpec) -> None:
        self.processing = Processing.read(hub.folder(spec))
        self.patch = hub.config(spec).get("vision_config", {}).get("patch_size", 16)
        self.grid = grid = self.processing.side // self.patch
        every = np.arange(grid**2).reshape(grid, grid)
        self.positions = fewer_positions(grid) if spec.patches == "fewer" else every
        self.session = _session(PhotoEncoderSpec(spec.name, spec.revision))
        self.batch_size = 8 * hardware.threads()

    def __call__(self, inputs: Sequence[bytes]) -> np.ndarray:
        with ThreadPoolExecutor(hardware.threads()) as pool:
            return unit(np.stack(list(pool.map(self._encode, inputs))))

    def states(self, photo: Image.Image, rows: int, columns: int) -> list[np.ndarray]:
        """Each patch's, at a few depths. Neighbours share a position where there are too few."""
        down, across = (
            np.linspace(0, self.grid - 1, n).round().astype(np.int64) for n in (rows, columns)
        )
        sized = photo.resize((columns * self.patch, rows * self.patch), Image.Resampling.BICUBIC)
        positions = down[:, None] * self.grid + across
        outputs = self._run(np.asarray(sized).transpose(2, 0, 1), positions)
        return [each.reshape(rows, columns, -1) for each in outputs[1:]]

    def _encode(self, photo: bytes) -> np.ndarray:
        pixels = square_pixels(photo, len(self.positions) * self.patch)
        return self._run(pixels, self.positions)[0].ravel()

    def _run(self, pixels: np.ndarray, positions: np.ndarray) -> list[np.ndarray]:
        (rows, columns), patch = positions.shape, self.patch
        squares = self.processing.normalised(pixels).reshape(3, rows, patch, columns, patch)
        content = squares.transpose(1, 3, 0, 2, 4).reshape(1, positions.size, -1)
        return self.session.run(None, {"content": content, "positions": positions.ravel()})


@cache
def _session(spec: PhotoEncoderSpec) -> Any:
    built, key = Cache(f"int8 graphs {GRAPH_VERSION}"), digest(f"{spec.name} {spec.revision}")
    if (graph := built.get(key)) is None:
        built.put(key, graph := _graph(spec))
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 3
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])


def _graph(spec: PhotoEncoderSpec) -> bytes:
    from goeswith.encoders.int8_graph import vision_graph

    with safe_open(hub.folder(spec) / "model.safetensors", "np") as file:
        return vision_graph(
            lambda name: file.get_tensor(f"vision_model.{name}").astype(np.float32, copy=False),
            _USUAL | hub.config(spec).get("vision_config", {}),
        )
