"""What each part of a photo shows, by a small head on the default photo encoder's patches.

`scripts/build_finder.py` trains it.
"""

from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image

from goeswith.encoders import choice
from goeswith.encoders.activation import softmax
from goeswith.encoders.layers import Layers, spread_out

WEIGHTS = Path(__file__).with_name("weights.safetensors")
BACKDROP, SKIN, LABELS = 0, 9, 10  # Between these two, a slot's label is its number plus one.
DETAIL = 4  # Labels along a patch's side.
# Rows and columns of patches: to find the person, and then to look at them.
COARSE, FINE = ((13, 9), (11, 11), (9, 13)), ((27, 11), (21, 14), (17, 17))

Grid = tuple[int, int]


def shows_somebody(vectors: np.ndarray) -> np.ndarray:
    """By whole photos' vectors, so that a flat garment costs nothing more."""
    return vectors.any(1) & (odds_of_somebody(vectors) > 0)


def odds_of_somebody(vectors: np.ndarray) -> np.ndarray:
    """As logits."""
    return _head().linear(vectors.astype(np.float32), "somebody")[:, 0]


def grid_for(photo: Image.Image, grids: tuple[Grid, ...]) -> Grid:
    return min(grids, key=lambda g: abs(np.log(photo.height / photo.width * g[1] / g[0])))


def joined(states: list[np.ndarray]) -> np.ndarray:
    """(rows, columns, width): the encoder's states at a few depths, each of unit spread."""
    return np.concatenate([each / each.std(-1, keepdims=True) for each in states], -1)


def patches_of(photo: Image.Image, grid: Grid) -> np.ndarray:
    return joined(choice.patch_encoder().states(photo, *grid))


def logits(patches: np.ndarray, net: Layers | None = None) -> np.ndarray:
    net = net or _head()
    maps = net.linear(patches, "read")
    for block in net.numbered("blocks"):
        around = net.convolved(maps, f"{block}.near") + net.linear(maps.max((0, 1)), f"{block}.far")
        maps = maps + around.clip(0)
    return spread_out(net.convolved(maps, "out"), DETAIL)


def beliefs(photo: Image.Image, grids: tuple[Grid, ...], size: tuple[int, int]) -> np.ndarray:
    """(height, width, labels), at `size`."""
    found = logits(patches_of(photo, grid_for(photo, grids)))
    planes = (Image.fromarray(plane) for plane in found.transpose(2, 0, 1))
    return softmax(
        np.dstack([np.asarray(p.resize(size, Image.Resampling.BILINEAR)) for p in planes])
    )


@cache
def _head() -> Layers:
    return Layers.read(WEIGHTS)
