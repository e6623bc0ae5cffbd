"""Photos as people have them, turned into upright 8-bit RGB."""

import io
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps
from pillow_heif import register_heif_opener

from goeswith.errors import InputError, TooLargeError

register_heif_opener()

SUFFIXES = frozenset(
    {
        ".jpg",
        ".jpeg",
        ".jfif",
        ".png",
        ".webp",
        ".avif",
        ".heic",
        ".heif",
        ".gif",
        ".bmp",
        ".tif",
        ".tiff",
    }
)
FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "HEIF", "GIF", "BMP", "TIFF")
MAX_BYTES = 50_000_000
MAX_PIXELS = 80_000_000
THUMBNAIL_SIDE = 448


def read_photo(path: Path) -> bytes:
    try:
        if not path.is_file():
            raise InputError("there is no such file; paths are relative to the table")
        if path.stat().st_size > MAX_BYTES:
            raise TooLargeError(f"the photo is over {MAX_BYTES // 10**6} MB; save a smaller copy")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"the photo cannot be read ({error.strerror})") from error


def decode(content: bytes, side: int, max_pixels: int = MAX_PIXELS) -> Image.Image:
    """Decode a photo. A JPEG is decoded no larger than needed to cover `side` pixels."""
    too_large = TooLargeError(
        f"the photo is over {max_pixels // 10**6} megapixels; save a smaller copy"
    )
    try:
        photo = Image.open(io.BytesIO(content), formats=FORMATS)
        if photo.width * photo.height > max_pixels:
            raise too_large
        photo.draft("RGB", (side, side))
        return _on_white(ImageOps.exif_transpose(photo))
    except TooLargeError:
        raise
    except Image.DecompressionBombError as error:
        raise too_large from error
    except Exception as error:  # Each of Pillow's decoders fails in its own way.
        raise InputError(
            "the file is not a photo, or is damaged; use JPEG, PNG, WebP, AVIF or HEIC"
        ) from error


def _on_white(photo: Image.Image) -> Image.Image:
    if photo.mode.startswith("I"):  # Pillow would clip 16-bit grey to white.
        photo = Image.fromarray((np.asarray(photo) >> 8).clip(0, 255).astype(np.uint8))
    if photo.has_transparency_data:
        photo = Image.alpha_composite(Image.new("RGBA", photo.size, "white"), photo.convert("RGBA"))
    return photo.convert("RGB")


def thumbnail(content: bytes, max_pixels: int = MAX_PIXELS) -> bytes:
    """A small JPEG with none of the original's metadata."""
    photo = decode(content, THUMBNAIL_SIDE, max_pixels)
    photo.thumbnail((THUMBNAIL_SIDE, THUMBNAIL_SIDE))
    photo.info.clear()
    return encode(photo, "JPEG")


def encode(photo: Image.Image, file_format: str) -> bytes:
    buffer = io.BytesIO()
    photo.save(buffer, file_format, quality=85)
    return buffer.getvalue()


def square_pixels(content: bytes, side: int) -> np.ndarray:
    """The photo stretched to a square, as (3, side, side) bytes."""
    photo = decode(content, side).resize((side, side), Image.Resampling.BICUBIC)
    return np.asarray(photo).transpose(2, 0, 1)
