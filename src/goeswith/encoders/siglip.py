"""SigLIP in 8-bit integers, by ONNX Runtime. Each photo runs alone, and one on each core."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from PIL import Image

from goeswith import hardware
from goeswith.encoders import hub
from goeswith.encoders.base import Glance, Processing, Watch, fewer_positions, unit
from goeswith.encoders.runtime import USUAL_SIGLIP, Session
from goeswith.encoders.spec import PhotoEncoderSpec
from goeswith.encoders.weights import Weights
from goeswith.readers.photos import square_pixels


class Int8Photos:
    def __init__(self, spec: PhotoEncoderSpec, watch: Watch | None = None) -> None:
        self.watch = watch
        self.processing = Processing.read(hub.folder(spec))
        self.patch = hub.config(spec).get("vision_config", {}).get("patch_size", 16)
        self.grid = grid = self.processing.side // self.patch
        every = np.arange(grid**2).reshape(grid, grid)
        self.positions = fewer_positions(grid) if spec.patches == "fewer" else every
        self.session = _session(PhotoEncoderSpec(spec.name, spec.revision))
        self.batch_size = 8 * hardware.threads()

    def __call__(self, inputs: Sequence[bytes]) -> np.ndarray:
        return np.stack(list(hardware.on_every_core(self._encode, inputs)))

    def glance(self, photo: bytes) -> Glance:
        pixels = square_pixels(photo, len(self.positions) * self.patch)
        return self._run(pixels, self.positions)._replace(photo=photo)

    def states(self, photo: Image.Image, rows: int, columns: int) -> list[np.ndarray]:
        """On another grid. Neighbours share a position where there are too few."""
        down, across = (
            np.linspace(0, self.grid - 1, n).round().astype(np.int64) for n in (rows, columns)
        )
        sized = photo.resize((columns * self.patch, rows * self.patch), Image.Resampling.BICUBIC)
        positions = down[:, None] * self.grid + across
        return self._run(np.asarray(sized).transpose(2, 0, 1), positions).states

    def _encode(self, photo: bytes) -> np.ndarray:
        glance = self.glance(photo)
        if self.watch:
            self.watch(glance)
        return glance.vector

    def _run(self, pixels: np.ndarray, positions: np.ndarray) -> Glance:
        (rows, columns), patch = positions.shape, self.patch
        squares = self.processing.normalised(pixels).reshape(3, rows, patch, columns, patch)
        content = squares.transpose(1, 3, 0, 2, 4).reshape(1, positions.size, -1)
        vectors, *states = self.session(content=content, positions=positions.ravel())
        return Glance(unit(vectors)[0], pixels, [s.reshape(rows, columns, -1) for s in states])


@cache
def _session(spec: PhotoEncoderSpec) -> Session:
    weights = Weights(hub.folder(spec), "vision_model.")

    def build() -> bytes:
        from goeswith.encoders.vision_graph import Graph, vision_graph

        config = USUAL_SIGLIP | hub.config(spec).get("vision_config", {})
        return vision_graph(Graph(weights, config))

    return Session(spec, "photos", weights, build)
