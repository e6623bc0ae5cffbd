"""An item's picture with no backdrop, from its thumbnail and its stored outline."""

import io
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageOps

from goeswith.catalog.slots import OTHER
from goeswith.cutouts.outlines import TURNS, UNSURE
from goeswith.cutouts.pieces import in_pixels
from goeswith.cutouts.worn_piece import crop_of, whole_piece
from goeswith.readers import photos

CORNER = 0.04  # The radius of a crop's corners, of its longer side.
MARGIN = 0.05  # Around a piece that is shown alone.


class Cutout(NamedTuple):
    picture: Image.Image  # In RGBA, and framed as the photo is.
    is_outlined: bool  # Or else it is a rectangle: a crop, or the whole photo.
    turns: int = 0
    is_worn: bool = False

    def close(self) -> Image.Image:
        """Upright, and with nothing around it."""
        return self.picture.crop(self.picture.getbbox()).rotate(-90 * self.turns, expand=True)

    def alone(self) -> Image.Image:
        close = self.close()
        return ImageOps.expand(close, round(MARGIN * max(close.size)), 0)


def cutout_of(thumbnail: bytes, outline: bytes, slot: int) -> Cutout | None:
    """None where the photo is better kept."""
    if outline in (b"", UNSURE):
        return None
    photo, drawn = photos.decode(thumbnail, photos.THUMBNAIL_SIDE), Image.open(io.BytesIO(outline))
    alpha = drawn.resize(photo.size, Image.Resampling.NEAREST)
    if drawn.mode == "RGB":
        upper, lower, labels = np.asarray(alpha).transpose(2, 0, 1)
        if (own := whole_piece(upper, lower, labels, slot)) is not None:
            alpha = Image.fromarray(own)
            return Cutout(_masked(_without_fringe(photo, alpha), alpha), True, is_worn=True)
        box = crop_of(labels, slot)
        return box and Cutout(
            _masked(photo, rounded(photo.size, in_pixels(box, photo.size))), False
        )
    if photos.transparency(thumbnail):
        photo = _off_white(photo, alpha)
    elif slot == OTHER:
        return None
    else:
        photo = _without_fringe(photo, alpha)
    return Cutout(_masked(photo, alpha), True, int(drawn.info.get(TURNS, 0)))


def rounded(size: tuple[int, int], box: tuple[int, int, int, int]) -> Image.Image:
    """The mask of a rectangle. It is drawn larger, since Pillow's curves are jagged."""
    mask, (left, top, right, bottom) = Image.new("L", (3 * size[0], 3 * size[1])), box
    radius = 3 * CORNER * max(right - left, bottom - top)
    shape = 3 * left, 3 * top, 3 * right - 1, 3 * bottom - 1
    ImageDraw.Draw(mask).rounded_rectangle(shape, radius, 255)
    return mask.reduce(3)


def _masked(photo: Image.Image, alpha: Image.Image) -> Image.Image:
    """What is hidden is erased too, or a face or a room could be brought back from the file."""
    picture = Image.new("RGBA", photo.size)
    picture.paste(photo, mask=alpha.point(lambda level: 255 * (level > 0)))
    picture.putalpha(alpha)
    return picture


def _without_fringe(photo: Image.Image, alpha: Image.Image) -> Image.Image:
    """The backdrop tints the outermost pixels, so they take the colour of those further in."""
    inner = alpha.filter(ImageFilter.BoxBlur(1)).point(lambda level: 255 * (level > 250))
    (core := photo.convert("RGBA")).putalpha(inner)
    spread = core.convert("RGBa").filter(ImageFilter.BoxBlur(2)).convert("RGBA")
    is_near = spread.getchannel("A").point(lambda level: 255 * (level > 20))
    return Image.composite(spread.convert("RGB"), photo, ImageChops.subtract(is_near, inner))


def _off_white(photo: Image.Image, alpha: Image.Image) -> Image.Image:
    """A transparent photo's thumbnail lies on white, which would show as a pale rim."""
    share = np.asarray(alpha, np.float32)[..., None].clip(1) / 255
    pixels = 255 - (255 - np.asarray(photo)) / share
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))
