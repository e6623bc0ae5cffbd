"""A photo's colours, from its pixels. An embedding tells navy from black less surely."""

from collections.abc import Sequence

import numpy as np
from PIL import Image

from goeswith.readers.photos import decode

LIGHTS, HUES = np.linspace(0.1, 1, 6, dtype="f"), np.linspace(-0.9, 0.9, 7, dtype="f")
CELLS, SIDE = len(LIGHTS) * len(HUES) ** 2, 16
_AWAY = np.mgrid[-1 : 1 : SIDE * 1j, -1 : 1 : SIDE * 1j].reshape(2, -1).astype("f")
# The middle is mostly the garment, and the rim tells what to discount.
_ZONES = np.vstack([np.exp(-np.square(_AWAY).sum(0) / [[0.12], [0.5]]), abs(_AWAY).max(0) > 0.85])
_ZONES = (_ZONES / _ZONES.sum(1, keepdims=True)).astype("f")


def palettes(thumbnails: Sequence[bytes]) -> np.ndarray:
    """A histogram of each photo's middle, its surroundings and its rim."""
    found = np.zeros((len(thumbnails), len(_ZONES) * CELLS), np.float32)
    for row, small in enumerate(thumbnails):
        if small:
            pixels = np.asarray(decode(small, SIDE).resize((SIDE, SIDE), Image.Resampling.BOX), "f")
            found[row] = np.sqrt(_ZONES @ shades_of(pixels.reshape(-1, 3).T)).ravel()
    return found


def shades_of(channels: np.ndarray) -> np.ndarray:
    """Each pixel's share in each cell of a grid of lightness and two hues, finest near grey."""
    red, green, blue = (channels / 255) ** 0.7
    hues = 3 * np.stack([red - green, (red + green) / 2 - blue])
    hues = np.sign(hues) * (np.sqrt(abs(hues) + 0.02) - 0.02**0.5)
    light, first, second = (
        (1 - abs(values.clip(grid[0], grid[-1])[:, None] - grid) / (grid[1] - grid[0])).clip(0)
        for values, grid in (((red + green + blue) / 3, LIGHTS), (hues[0], HUES), (hues[1], HUES))
    )
    hue = (first[:, :, None] * second[:, None]).reshape(len(red), 1, -1)
    return (light[:, :, None] * hue).reshape(len(red), -1)
