"""Small square pictures for the models that read or draw pixels."""

from collections.abc import Sequence

import numpy as np
from PIL import Image

from goeswith.readers.photos import decode, encode, square_pixels

EDGE_CONTRAST = 10
PALE, EVEN, PLAIN_SHARE = 220, 16, 0.4


def pixel_features(thumbnails: Sequence[bytes], side: int, crop: bool = False) -> np.ndarray:
    """(items, 3, side, side) bytes; white where an item has no photo."""
    pixels = np.full((len(thumbnails), 3, side, side), 255, np.uint8)
    for row, small in enumerate(thumbnails):
        if small:
            pixels[row] = square_pixels(cropped_to_garment(small) if crop else small, side)
    return pixels


def has_backdrop(thumbnail: bytes) -> bool:
    """Unless much of its rim is white or a pale grey, as that of a cut-out or a studio's photo."""
    pixels = np.asarray(decode(thumbnail, 16))
    rim = np.vstack([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
    return bool(np.mean((rim.min(1) > PALE) & (np.ptp(rim, axis=1) < EVEN)) < PLAIN_SHARE)


def cropped_to_garment(content: bytes) -> bytes:
    photo = decode(content, 96)
    box = garment_box(photo)
    return content if box == (0, 0, *photo.size) else encode(photo.crop(box), "BMP")


def garment_box(photo: Image.Image, margin: float = 0) -> tuple[int, int, int, int]:
    """Without the rim that has no edges in it. A studio backdrop shades, but smoothly."""
    grey = np.asarray(photo.convert("L"), np.float32)
    edges = np.hypot(*np.gradient(grey)) > EDGE_CONTRAST / 2 if min(grey.shape) > 1 else grey < 0
    rows, columns = np.flatnonzero(edges.sum(1) > 1), np.flatnonzero(edges.sum(0) > 1)
    if len(rows) < 4 or len(columns) < 4:
        return 0, 0, *photo.size
    spare = round(margin * max(photo.size))
    right = min(columns[-1] + 1 + spare, photo.width)
    bottom = min(rows[-1] + 1 + spare, photo.height)
    return max(columns[0] - spare, 0), max(rows[0] - spare, 0), right, bottom


def picture(pixels: np.ndarray, aspect: float, height: int = 384) -> Image.Image:
    """Enlarge a model's square drawing to the shape of the catalogue's photos."""
    size = round(height * min(max(aspect, 0.5), 2)), height
    return Image.fromarray(pixels.transpose(1, 2, 0)).resize(size, Image.Resampling.LANCZOS)
