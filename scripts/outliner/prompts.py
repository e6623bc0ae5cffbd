"""Asking SAM for a garment's outline. Alone it often takes one shoe of a pair, or a print."""

import numpy as np
from PIL import Image
from scipy import ndimage

from goeswith.cutouts.pieces import box_of
from outliner.sam import FIRST_CORNER, INSIDE, LAST_CORNER, Point, Seen

SPECK, FRAGMENT, LEFT_OVER = 0.004, 0.03, 0.015  # Shares of the garment.


def guided(seen: Seen, belief: np.ndarray) -> np.ndarray:
    """From a student's belief, and then from each part of it that SAM left out."""

    def worth(mask: np.ndarray) -> float:
        return belief[mask].sum() / max(belief[~mask].sum() + mask.sum(), 1)

    wanted, found = tidied(belief > 0.5), np.zeros(belief.shape, bool)
    missing = wanted
    for _ in range(4):
        parts = ndimage.label(missing)[0]
        part = missing & (parts == np.bincount(parts.ravel(), missing.ravel()).argmax())
        if part.sum() <= LEFT_OVER * wanted.sum():
            break
        left, top, right, bottom = box_of(part)
        box = [(left, top, FIRST_CORNER), (right, bottom, LAST_CORNER)]
        asked = [box] if found.any() else [box, _spread(part, 4) + box]
        guesses = [each for points in asked for each in seen.outlines(points)[0]]
        best = max(guesses, key=lambda each: worth(found | (each > 0)) + _stability(each) / 2)
        if worth(found | (best > 0)) > worth(found):
            found |= best > 0
        missing = ndimage.binary_opening(missing & ~found, iterations=3)
    return tidied(found)


def trimmed(photo: Image.Image, mask: np.ndarray) -> np.ndarray:
    """In a studio's photo: without the rim of backdrop that SAM leaves along a strap."""
    pixels = np.asarray(photo, np.float32)
    ground = np.median(pixels[ndimage.binary_dilation(mask, iterations=6) & ~mask], 0)
    is_like = abs(pixels - ground).max(2) < 16
    rim = mask & ndimage.binary_propagation(~mask, mask=is_like | ~mask)
    is_pale = np.mean(abs(pixels[mask] - ground).max(1) < 45) > 0.3
    return mask if is_pale else mask & ~rim


def tidied(mask: np.ndarray) -> np.ndarray:
    """With no specks, inside or out."""
    area = mask.sum()
    for least in (FRAGMENT, SPECK):
        parts = ndimage.label(mask)[0]
        mask = ~(mask & (np.bincount(parts.ravel()) >= least * area)[parts])
    return mask


def _stability(logits: np.ndarray) -> float:
    return (logits > 1).sum() / max((logits > -1).sum(), 1)


def _spread(part: np.ndarray, count: int) -> list[Point]:
    """Points that are well inside, and far from each other."""
    small = part[::4, ::4]
    depth = ndimage.distance_transform_edt(np.pad(small, 1))[1:-1, 1:-1]
    places = np.argwhere(depth >= 0.35 * depth.max())
    chosen = [np.unravel_index(depth.argmax(), depth.shape)]
    while len(chosen) < count:
        chosen.append(places[np.square(places[:, None] - chosen).sum(2).min(1).argmax()])
    return [(x / small.shape[1], y / small.shape[0], INSIDE) for y, x in chosen]
