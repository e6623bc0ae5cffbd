"""The generator in NumPy, so that a sketch does not wait for PyTorch.

`scripts/build_sketcher.py` trains it, and checks that this gives what it trained.
"""

import numpy as np

from goeswith.catalog.slots import SLOTS
from goeswith.encoders.layers import Layers, spread_out

GRID = 8, 7  # Doubled four times, it is the picture's height and width.
OUTPUT_SCALE = 0.15, 0.15, 0.15, 3


def generated(net: Layers, features: np.ndarray, slot: int, shade: np.ndarray) -> np.ndarray:
    """(height, width, 4): each pixel's offset from the shade, and the mask's logit."""
    given = np.concatenate([features, 3 * np.eye(len(SLOTS))[slot], 6 * (shade - 0.5)])
    style = net.linear(given.astype(np.float32), "read").clip(0)
    for layer in net.numbered("think"):
        style = style + net.linear(style, layer).clip(0)
    maps = net.linear(style, "seed").reshape(*GRID, -1)
    for depth, stage in enumerate(net.numbered("stages")):
        maps = net.linear(maps, f"{stage}.enter")
        maps = maps.repeat(2, 0).repeat(2, 1) if depth else maps
        for block in net.numbered(f"{stage}.blocks"):
            scale, shift = np.split(net.linear(style, f"{block}.style"), 2)
            hidden = (net.convolved(maps, f"{block}.first") * (1 + scale) + shift).clip(0)
            maps = maps + net.convolved(hidden, f"{block}.second")
    return spread_out(net.convolved(maps, "out"), 2) * OUTPUT_SCALE
