"""Photos as people have them, turned into upright 8-bit RGB."""

import io
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image, ImageOps
from pillow_heif import register_heif_opener

from goeswith.errors import InputError, TooLargeError

register_heif_opener()

FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "HEIF", "GIF", "BMP", "TIFF")
SUFFIXES = {".jpg", ".jfif", ".heic", ".tif", *(f".{name.lower()}" for name in FORMATS)}
DOWNLOADS = "downloads"  # The cache of fetched photos, by their digest.
MAX_BYTES = 50_000_000
MAX_PIXELS = 80_000_000
MAX_SIDE = 30_000
THUMBNAIL_SIDE = 448
LARGE_PIXELS = 2_000_000
LEAST_CLEAR = 0.05  # Of a photo that was cut out. One with rounded corners has less.
LONGEST_COMMENT = 65_000  # JPEG's own limit.

# However many threads read photos, only these two ever hold a large one's pixels.
_large_photos = ThreadPoolExecutor(2)


def read_photo(path: Path) -> bytes:
    try:
        if not path.is_file():
            raise InputError("there is no such file; paths are relative to the table")
        if path.stat().st_size > MAX_BYTES:
            raise TooLargeError(f"the photo is over {MAX_BYTES // 10**6} MB; save a smaller copy")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"the photo cannot be read ({error.strerror})") from error


def check_upload(content: bytes, max_pixels: int) -> None:
    """Refuse a photo by its header alone."""
    _opened(content, max_pixels)


def decode(content: bytes, side: int) -> Image.Image:
    """Decode a photo, shrunk where it is far larger than is needed to cover `side` pixels."""
    photo = _opened(content, MAX_PIXELS)
    photo.draft("RGB", (side, side))
    if photo.width * photo.height > LARGE_PIXELS:
        return _large_photos.submit(_pixels, photo, side).result()
    return _pixels(photo, side)


@contextmanager
def _decoding() -> Iterator[None]:
    try:
        yield
    except Image.DecompressionBombError as error:
        raise _too_large(MAX_PIXELS) from error
    except Exception as error:  # Each of Pillow's decoders fails in its own way.
        raise InputError(
            "the file is not a photo, or is damaged; use JPEG, PNG, WebP, AVIF or HEIC"
        ) from error


def _opened(content: bytes, max_pixels: int) -> Image.Image:
    with _decoding():
        photo = Image.open(io.BytesIO(content), formats=FORMATS)
    if photo.width * photo.height > max_pixels or max(photo.size) > MAX_SIDE:
        raise _too_large(max_pixels)
    return photo


def _too_large(max_pixels: int) -> TooLargeError:
    return TooLargeError(
        f"the photo is over {max_pixels // 10**6} megapixels, or {MAX_SIDE:,} pixels a side; "
        "save a smaller copy"
    )


def _pixels(photo: Image.Image, side: int) -> Image.Image:
    with _decoding(), closing(photo):
        ImageOps.exif_transpose(photo, in_place=True)
        flat = _on_white(photo)
        is_large = flat.width * flat.height > LARGE_PIXELS
        return flat.reduce(max(min(flat.size) // (2 * max(side, THUMBNAIL_SIDE)) * is_large, 1))


def _on_white(photo: Image.Image) -> Image.Image:
    if photo.mode.startswith("I"):  # Pillow would clip 16-bit grey to white.
        photo = Image.fromarray((np.asarray(photo) >> 8).clip(0, 255).astype(np.uint8))
    if not photo.has_transparency_data:
        return photo if photo.mode == "RGB" else photo.convert("RGB")
    photo = photo if photo.mode == "RGBA" else photo.convert("RGBA")
    white = Image.new("RGB", photo.size, "white")
    white.paste(photo, mask=photo)
    if (clear := _clear_parts(photo.getchannel("A"))) is not None:
        white.info["comment"] = clear
    return white


def _clear_parts(alpha: Image.Image) -> bytes | None:
    alpha.thumbnail((THUMBNAIL_SIDE, THUMBNAIL_SIDE))
    if not LEAST_CLEAR < np.mean(np.asarray(alpha) < 128) < 1:
        return None
    alpha.info.clear()
    return png if len(png := encode(alpha, "PNG")) <= LONGEST_COMMENT else None


def transparency(small: bytes) -> bytes:
    """Of the photo that a thumbnail was made from, as a grey PNG. Empty if it had none."""
    return _clear_in(_opened(small, MAX_PIXELS))


def _clear_in(photo: Image.Image) -> bytes:
    comment = photo.info.get("comment")
    return comment if isinstance(comment, bytes) and comment.startswith(b"\x89PNG") else b""


def thumbnail(content: bytes, side: int = THUMBNAIL_SIDE) -> bytes:
    """A small JPEG with none of the original's metadata. Its comment is its transparency."""
    photo = decode(content, side)
    photo.thumbnail((side, side))
    clear = None
    if comment := _clear_in(photo):
        with suppress(InputError), _decoding():  # It is written anew, since anyone can forge one.
            clear = _clear_parts(_opened(comment, THUMBNAIL_SIDE**2).convert("L"))
    photo.info = {"comment": clear} if clear else {}
    return encode(photo, "JPEG")


def upright_size(content: bytes) -> tuple[int, int]:
    photo = _opened(content, MAX_PIXELS)
    with _decoding():
        is_turned = photo.getexif().get(ExifTags.Base.Orientation) in (5, 6, 7, 8)
    return (photo.height, photo.width) if is_turned and photo.format != "TIFF" else photo.size


def was_shrunk(small: bytes) -> bool:
    """Whether a thumbnail was made from a larger photo."""
    return max(_opened(small, MAX_PIXELS).size) >= THUMBNAIL_SIDE


def encode(photo: Image.Image, file_format: str, **options: object) -> bytes:
    buffer = io.BytesIO()
    photo.save(buffer, file_format, quality=85, **options)
    return buffer.getvalue()


def square_pixels(content: bytes, side: int) -> np.ndarray:
    """The photo stretched to a square, as (3, side, side) bytes."""
    photo = decode(content, side).resize((side, side), Image.Resampling.BICUBIC)
    return np.asarray(photo).transpose(2, 0, 1)
