"""The outlines of the garments in a photo. `scripts/build_outliner.py` trains the network."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image, ImageFilter

from goeswith.cutouts.pieces import main_parts
from goeswith.encoders.activation import softmax

NETWORK = Path(__file__).with_name("outliner.onnx")
SIDE = 320  # Of the square that it reads, which is 32 pixels for each of the encoder's patches.
PARTS = GARMENT, UPPER_PART, LOWER_PART = range(3)  # The last two are of somebody's clothes.
MOST_DOUBT = 0.08  # The share of the garment that the network expects to get wrong.
LEAST_AREA = 0.01  # Of the photo.
FRAGMENT, SPECK = 0.08, 0.001  # Of the largest part of the garment, and of the backdrop.
BLUR, EDGE = 1.2, (0.55, 0.87)  # The edge lies a little inside, so that no rim of backdrop is kept.
SURELY_TURNED = 0.9


class Outline(NamedTuple):
    alpha: Image.Image
    doubt: float


def outlines_in(
    photo: Image.Image, patches: np.ndarray, parts: Sequence[int]
) -> tuple[list[Outline], int]:
    """With the quarter turns to the left by which the photo lies."""
    pixels = np.asarray(photo.resize((SIDE, SIDE), Image.Resampling.BILINEAR))
    logits, turns = _session().run(None, {"pixels": pixels[None], "patches": patches[None]})
    ways = softmax(turns[0])
    way = int(ways.argmax()) if ways.max() > SURELY_TURNED else 0
    return [_outline(logits[0, part], photo.size) for part in parts], way


def _outline(logits: np.ndarray, size: tuple[int, int]) -> Outline:
    belief = 1 / (1 + np.exp(-logits.clip(-20, 20)))
    garment = _tidied(belief > 0.5)
    doubt = np.abs(belief - garment).sum() / garment.sum() if garment.mean() > LEAST_AREA else 1
    return Outline(_alpha(garment, size), float(doubt))


def _tidied(mask: np.ndarray) -> np.ndarray:
    """With no stray parts, and no pinholes."""
    return ~main_parts(~main_parts(mask, FRAGMENT), SPECK)


def _alpha(mask: np.ndarray, size: tuple[int, int]) -> Image.Image:
    """The mask is blurred, enlarged and cut again, which gives a smooth edge about a pixel wide."""
    soft = Image.fromarray(mask).convert("L").filter(ImageFilter.GaussianBlur(BLUR))
    levels = np.interp(np.arange(256) / 255, EDGE, (0, 255)).round().tolist()
    return soft.resize(size, Image.Resampling.BICUBIC).point(levels)


@cache
def _session() -> Any:
    from goeswith.encoders.runtime import session_of

    return session_of(NETWORK.read_bytes())
