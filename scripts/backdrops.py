"""What a change of backdrop does to a photo's vector, found by drawing backdrops."""

import colorsys

import numpy as np
from PIL import Image, ImageOps
from scipy import ndimage

from goeswith.encoders.spec import PhotoEncoderSpec
from goeswith.encoders.vectors import photo_vectors
from goeswith.readers import photos
from goeswith.readers.photo_set import PhotoSet

SIDE, TOLERANCE = 256, 24
BACKDROPS_EACH = 3


def on_backdrop(
    path: str, color: tuple[float, ...], grain: tuple[float, ...], draw: np.random.Generator
) -> Image.Image:
    """For a garment on a pale ground. `grain` is the size of the specks, down and across."""
    photo = Image.open(path).convert("RGB")
    ground = tuple(np.array(photo)[[0, 0, -1, -1], [0, -1, 0, -1]].max(0).tolist())
    framed = ImageOps.expand(photo, max(photo.size) // 10, ground)
    pixels = np.array(ImageOps.pad(framed, (SIDE, SIDE), color=ground))
    patches, _ = ndimage.label((abs(pixels.astype(int) - ground) < TOLERANCE).all(2))
    behind = ndimage.binary_dilation(patches == patches[0, 0], iterations=2)
    noise = ndimage.gaussian_filter(draw.normal(size=behind.shape), grain)
    backdrop = (np.array(color) + 10 * (noise / noise.std())[..., None]).clip(0, 255)
    return Image.fromarray(np.where(behind[..., None], backdrop, pixels).astype(np.uint8))


def redrawn(paths: list[str], encoder: PhotoEncoderSpec) -> np.ndarray:
    """(garments, backdrops, width): each one's vectors on a few random backdrops."""
    draw = np.random.default_rng(0)

    def drawn(path: str) -> bytes:
        hue, saturation, value = draw.random(3)
        color = colorsys.hsv_to_rgb(hue, 0.7 * saturation**1.5, 40 + 215 * value**0.7)
        return photos.encode(on_backdrop(path, color, tuple(40 ** draw.random(2)), draw), "PNG")

    uploads = PhotoSet.of_uploads([drawn(path) for path in paths for _ in range(BACKDROPS_EACH)])
    vectors = photo_vectors(encoder, uploads, {}).astype(np.float32)
    return vectors.reshape(len(paths), BACKDROPS_EACH, -1)
