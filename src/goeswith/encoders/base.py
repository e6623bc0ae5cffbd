"""What every encoder does, and what several of them share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Protocol, TypeVar

import numpy as np

from goeswith.encoders import hub
from goeswith.errors import InputError

Input = TypeVar("Input", contravariant=True)
SHARE_OF_PATCHES = 10 / 14  # Along each side, where SigLIP reads fewer.


class Encoder(Protocol[Input]):
    """Photos, as their files' bytes, or texts, to unit vectors of half precision."""

    batch_size: int

    def __call__(self, inputs: Sequence[Input]) -> np.ndarray: ...


class Glance(NamedTuple):
    """All that one pass of SigLIP saw of a photo."""

    vector: np.ndarray
    pixels: np.ndarray  # (3, height, width) bytes
    states: list[np.ndarray]  # (rows, columns, width) of its patches, at a few depths.
    photo: bytes = b""  # The file itself, where it was one.


Watch = Callable[[Glance], None]  # For what else is learned from a pass, at no second one.


@dataclass
class Processing:
    """How an encoder wants its pixels."""

    side: int
    mean: np.ndarray
    deviation: np.ndarray

    @classmethod
    def read(cls, folder: Path) -> "Processing":
        files = [hub.read_json(folder / name) for name in hub.PROCESSOR if (folder / name).exists()]
        found = {k: v for file in files for k, v in file.get("image_processor", file).items()}
        try:
            size = found.get("crop_size") or found["size"]
            side = size if isinstance(size, int) else size.get("height") or size["shortest_edge"]
            mean, deviation = (
                np.array(found[key], np.float32).reshape(-1, 1, 1)
                for key in ("image_mean", "image_std")
            )
        except (KeyError, AttributeError, ValueError) as error:
            raise InputError(
                f"{folder}: its image processor has no fixed size, mean and deviation; "
                "choose another photo encoder"
            ) from error
        return cls(side, mean, deviation)

    def normalised(self, pixels: np.ndarray) -> np.ndarray:
        return (pixels / np.float32(255) - self.mean) / self.deviation


def fewer_positions(grid: int) -> np.ndarray:
    """A smaller square of patches, as places in SigLIP's own grid.

    Each takes a trained position as it is: blends of positions gave worse vectors.
    """
    picked = np.linspace(0, grid - 1, round(grid * SHARE_OF_PATCHES)).round().astype(np.int64)
    return picked[:, None] * grid + picked


def unit(vectors: np.ndarray) -> np.ndarray:
    return (vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-12)).astype(np.float16)
