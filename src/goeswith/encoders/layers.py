"""Trained layers in NumPy, on maps whose last axis is their channels."""

from collections.abc import Mapping
from itertools import count, takewhile
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from safetensors.numpy import load_file


class Layers:
    def __init__(self, weights: Mapping[str, np.ndarray]) -> None:
        self.weights = weights

    @classmethod
    def read(cls, path: Path) -> "Layers":
        return cls({name: array.astype(np.float32) for name, array in load_file(path).items()})

    def numbered(self, group: str) -> list[str]:
        """The names of a list's members."""
        names = (f"{group}.{number}" for number in count())
        return list(takewhile(lambda n: any(w.startswith(f"{n}.") for w in self.weights), names))

    def linear(self, values: np.ndarray, name: str) -> np.ndarray:
        flat = values.reshape(-1, values.shape[-1]) @ self.weights[f"{name}.weight"].T
        flat += self.weights[f"{name}.bias"]
        return flat.reshape(*values.shape[:-1], flat.shape[-1])

    def convolved(self, maps: np.ndarray, name: str) -> np.ndarray:
        padded = np.pad(maps, ((1, 1), (1, 1), (0, 0)))
        windows = sliding_window_view(padded, (3, 3, maps.shape[2]))
        return self.linear(windows.reshape(*maps.shape[:2], -1), name)


def spread_out(maps: np.ndarray, factor: int) -> np.ndarray:
    """PyTorch's `pixel_shuffle`: each place becomes a square of `factor` places a side."""
    height, width, _ = maps.shape
    squares = maps.reshape(height, width, -1, factor, factor)
    return squares.transpose(0, 3, 1, 4, 2).reshape(factor * height, factor * width, -1)
