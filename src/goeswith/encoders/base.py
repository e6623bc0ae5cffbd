"""What every encoder does, and what several of them share."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol, TypeVar

import numpy as np
from safetensors import SafetensorError, safe_open

from goeswith.encoders import hub
from goeswith.errors import InputError

Input = TypeVar("Input", contravariant=True)
SHARE_OF_PATCHES = 10 / 14  # Along each side, where SigLIP reads fewer.


class Encoder(Protocol[Input]):
    """Photos, as their files' bytes, or texts, to unit vectors of half precision."""

    batch_size: int

    def __call__(self, inputs: Sequence[Input]) -> np.ndarray: ...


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


def holds_plain_weight(folder: Path, name: str) -> bool:
    """Whether NumPy can read this weight, under this name, from the folder's one file."""
    try:
        with safe_open(folder / "model.safetensors", "np") as file:
            return file.get_slice(name).get_dtype() in ("F32", "F16")
    except (OSError, SafetensorError):
        return False
