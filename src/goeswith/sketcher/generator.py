"""The generator in NumPy, so that a sketch does not wait for PyTorch.

`scripts/build_sketcher.py` trains it, and checks that this gives what it trained.
"""

from collections.abc import Mapping
from itertools import count, takewhile

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from goeswith.catalog.slots import SLOTS

GRID = 8, 7  # Doubled four times, it is the picture's height and width.
OUTPUT_SCALE = 0.15, 0.15, 0.15, 3


class Generator:
    def __init__(self, weights: Mapping[str, np.ndarray]) -> None:
        self.weights = weights

    def __call__(self, features: np.ndarray, slot: int, color: np.ndarray) -> np.ndarray:
        """(height, width, 4): each pixel's offset from the colour, and the mask's logit."""
        given = np.concatenate([features, 3 * np.eye(len(SLOTS))[slot], 6 * (color - 0.5)])
        style = self._linear(given.astype(np.float32), "read").clip(0)
        for layer in self._numbered("think", "weight"):
            style = style + self._linear(style, layer).clip(0)
        maps = self._linear(style, "seed").reshape(*GRID, -1)
        for depth, stage in enumerate(self._numbered("stages", "enter.weight")):
            maps = self._linear(maps, f"{stage}.enter")
            maps = maps.repeat(2, 0).repeat(2, 1) if depth else maps
            for block in self._numbered(f"{stage}.blocks", "style.weight"):
                scale, shift = np.split(self._linear(style, f"{block}.style"), 2)
                hidden = (self._convolved(maps, f"{block}.first") * (1 + scale) + shift).clip(0)
                maps = maps + self._convolved(hidden, f"{block}.second")
        height, width, _ = maps.shape
        quarters = self._convolved(maps, "out").reshape(height, width, 4, 2, 2)
        return quarters.transpose(0, 3, 1, 4, 2).reshape(2 * height, 2 * width, 4) * OUTPUT_SCALE

    def _numbered(self, group: str, member: str) -> list[str]:
        names = (f"{group}.{number}" for number in count())
        return list(takewhile(lambda name: f"{name}.{member}" in self.weights, names))

    def _linear(self, values: np.ndarray, name: str) -> np.ndarray:
        flat = values.reshape(-1, values.shape[-1]) @ self.weights[f"{name}.weight"].T
        return (flat + self.weights[f"{name}.bias"]).reshape(*values.shape[:-1], -1)

    def _convolved(self, maps: np.ndarray, name: str) -> np.ndarray:
        padded = np.pad(maps, ((1, 1), (1, 1), (0, 0)))
        windows = sliding_window_view(padded, (3, 3, maps.shape[2]))
        return self._linear(windows.reshape(*maps.shape[:2], -1), name)
