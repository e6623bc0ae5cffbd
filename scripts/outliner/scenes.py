"""More photos from the outlined ones: framed anew, or pasted on another backdrop."""

import colorsys
import random
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageEnhance, ImageFilter, ImageOps
from scipy import ndimage

from goeswith.cutouts.outliner import GARMENT

SMOOTH = Image.Resampling.BICUBIC
HUNG = ("top", "dress", "outerwear")


class Scene(NamedTuple):
    photo: Image.Image
    mask: Image.Image
    slot: str
    part: int = GARMENT
    turns: int = 0  # Quarter turns to the left.


def turned(scene: Scene, turns: int) -> Scene:
    photo, mask = (each.rotate(90 * turns, expand=True) for each in scene[:2])
    return scene._replace(photo=photo, mask=mask, turns=turns)


def reframed(scene: Scene, draw: random.Random) -> Scene:
    """From closer, askew, and in other light."""
    width, height = scene.photo.size
    left, top, right, bottom = (draw.uniform(0, 0.14) for _ in range(4))
    box = left * width, top * height, (1 - right) * width, (1 - bottom) * height
    angle = draw.uniform(-7, 7)
    photo, mask = (each.rotate(angle, SMOOTH).crop(box) for each in scene[:2])
    photo = _dyed(photo, draw) if draw.random() < 0.5 else photo
    photo = ImageEnhance.Brightness(photo).enhance(draw.uniform(0.6, 1.3))
    return scene._replace(photo=ImageOps.mirror(photo), mask=ImageOps.mirror(mask))


def from_afar(scene: Scene, draw: random.Random) -> Scene:
    """For somebody on white: with more room around them, in a greyer studio."""
    border = tuple(round(side * draw.uniform(0, 0.4)) for side in scene.photo.size * 2)
    photo = ImageOps.expand(_dyed(scene.photo, draw), border, "white")
    light = np.random.default_rng(draw.getrandbits(32)).uniform(205, 255, (3, 3, 1))
    shade = Image.fromarray(light.repeat(3, 2).astype(np.uint8)).resize(photo.size, SMOOTH)
    mask = ImageOps.expand(scene.mask, border)
    return scene._replace(photo=ImageChops.multiply(photo, shade), mask=mask)


def pasted(scene: Scene, other: Scene, draw: random.Random) -> Scene:
    """On the other's backdrop, which is often made as pale or as dark as the garment."""
    size = draw.choice([(300, 400)] * 4 + [(400, 300), (225, 400), (400, 400)])
    piece = (_dyed(scene.photo, draw) if draw.random() < 0.3 else scene.photo).convert("RGBA")
    piece.putalpha(scene.mask.filter(ImageFilter.MinFilter(3)).filter(ImageFilter.BoxBlur(0.6)))
    piece = piece.crop(piece.getbbox())
    if scene.slot == "shoes" and draw.random() < 0.3:
        piece = _paired(piece, draw)
    angle = draw.gauss(0, 25 if scene.slot == "shoes" else 4)
    piece = piece.convert("RGBa").rotate(angle, SMOOTH, expand=True)
    share = draw.uniform(0.45, 1) ** 0.7
    piece = ImageOps.contain(piece, tuple(round(share * side) for side in size)).convert("RGBA")
    left, top = (
        round((a - b) * draw.betavariate(3, 3)) for a, b in zip(size, piece.size, strict=True)
    )
    layer = Image.new("RGBA", size)
    layer.paste(piece, (left, top))
    mask, ground = layer.getchannel("A"), _backdrop(other, size, draw)
    if draw.random() < 0.35:
        own = np.median(np.asarray(layer)[np.asarray(mask) > 127][:, :3], 0)
        pixels = np.asarray(ground, np.float32)
        pixels = (pixels - pixels.mean((0, 1))) * 0.7 + own + draw.gauss(0, 14)
        ground = Image.fromarray(pixels.clip(0, 255).astype(np.uint8))
    hung, reach = Image.new("RGBA", size), draw.choice([5, 5, 14])
    if scene.slot in (*HUNG, "bottom") and draw.random() < 0.45:
        _hang(hung, np.asarray(mask) > 127, scene.slot == "bottom", draw)
    both = ImageChops.lighter(mask, hung.getchannel("A"))
    shadow = ImageChops.offset(both, draw.randint(-reach, reach), draw.randint(-3, reach))
    shadow = shadow.filter(ImageFilter.GaussianBlur(draw.uniform(0.7, 7)))
    depth = draw.random() * 0.7
    ground.paste("black", mask=shadow.point(lambda value: value * depth))
    ground.paste(hung, mask=hung)
    ground.paste(layer, mask=mask)
    return Scene(ground, mask, scene.slot)


def _dyed(photo: Image.Image, draw: random.Random) -> Image.Image:
    photo = Image.merge("RGB", draw.sample(photo.split(), 3))
    return ImageEnhance.Color(photo).enhance(draw.uniform(0.2, 1.5))


def _paired(shoe: Image.Image, draw: random.Random) -> Image.Image:
    is_wide, gap = shoe.width > shoe.height, draw.uniform(0.9, 1.4)
    step = (0, round(gap * shoe.height)) if is_wide else (round(gap * shoe.width), 0)
    pair = Image.new("RGBA", (shoe.width + step[0], shoe.height + step[1]))
    pair.paste(shoe)
    pair.alpha_composite(ImageOps.mirror(shoe), step)
    return pair


def _backdrop(scene: Scene, size: tuple[int, int], draw: random.Random) -> Image.Image:
    """The clearest part of its backdrop, mirrored on all sides. Some are a studio's instead."""
    clear = ndimage.distance_transform_cdt(np.pad(np.asarray(scene.mask) == 0, 1))[1:-1, 1:-1]
    (y, x), reach = np.unravel_index(clear.argmax(), clear.shape), int(clear.max()) - 4
    if reach < 15 or draw.random() < 0.1:
        color = colorsys.hsv_to_rgb(
            draw.random(), draw.random() ** 4, 255 - 200 * draw.random() ** 3
        )
        return Image.new("RGB", size, tuple(map(round, color)))
    tile = np.asarray(scene.photo)[y - reach : y + reach, x - reach : x + reach]
    sheet = Image.fromarray(np.pad(tile, ((300, 300), (300, 300), (0, 0)), "reflect"))
    half = np.array(size) / draw.uniform(2, 5)
    box = np.concatenate([sheet.width / 2 - half, sheet.width / 2 + half]).tolist()
    return sheet.rotate(draw.choice([0, 90, draw.uniform(0, 90)]), SMOOTH).resize(size, SMOOTH, box)


def _hang(layer: Image.Image, mask: np.ndarray, has_clips: bool, draw: random.Random) -> None:
    """A hanger behind the garment. One for a bottom is a bar, with a clip at each end."""
    top = mask.any(1).argmax()
    left, right = np.flatnonzero(mask[top : top + 25 + 25 * (not has_clips)].any(0))[[0, -1]]
    x, unit = (left + right) // 2, max(right - left, 60) / 16
    y = mask[:, max(x - 20, 0) : x + 20].any(1).argmax() - draw.randint(-2, 12)
    color = draw.choice([*["#151515"] * 3, "white", "#b5834a", "#5c3a1e", "#888", "#c33", "#36a"])
    pen, thin, thick = ImageDraw.Draw(layer), draw.randint(2, 5), draw.randint(4, 14)
    if has_clips:
        y, spare = top - draw.randint(0, 10), draw.uniform(-1, 2) * unit
        pen.line([(left - spare, y), (right + spare, y)], color, thick // 2 + 2)
        for end in (left + 1.5 * unit, right - 1.5 * unit):
            pen.line([(end, y - unit), (end, y + 3 * unit)], color, thick)
    else:
        arms = [(x - 6 * unit, y + 2.5 * unit), (x, y), (x + 6 * unit, y + 2.5 * unit)]
        pen.line(arms, color, thick, "curve")
    pen.line([(x, y), (x, y - 1.4 * unit)], color, thin)
    pen.arc((x - unit, y - 3.4 * unit, x + unit, y - 1.4 * unit), 180, 90, color, thin)
