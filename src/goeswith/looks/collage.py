"""A look as one picture, laid out as a stylist would on a table."""

import textwrap

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from goeswith.catalog.slots import BOTTOM, DRESS, OUTERWEAR, TOP
from goeswith.cutouts.pictures import Cutout, rounded
from goeswith.looks.flat_lay import FROM_THE_BODY, Shape, frame_of, places
from goeswith.query.cutouts import cutout_at
from goeswith.query.pieces import Pieces
from goeswith.readers.photos import THUMBNAIL_SIDE, decode

SIZE, MARGIN = (840, 1050), 44
MOST_PIXELS = 9  # To a centimetre, so that a hat alone does not fill the picture.
GROUNDS = {"light": "#efebe4", "dark": "#5c5852"}  # Both white and black clothes show on each.
SHADOW_DROP, SHADOW_BLUR, SHADOW_DEPTH = (2, 6), 7, 0.3
FROM_BELOW = (OUTERWEAR, BOTTOM, TOP, DRESS)


def laid_out(look: Pieces, theme: str) -> Image.Image:
    slots, roles = look.slots, look.wear["role"].tolist()
    order = sorted(range(len(look)), key=lambda at: (FROM_THE_BODY.index(slots[at]), roles[at]))
    shown = [cutout_at(look, at) or _card(look, at) for at in order]
    pictures = [each.close() for each in shown]
    shapes = [
        Shape(slots[at], picture.getchannel("A"), each.is_outlined, each.is_worn)
        for at, picture, each in zip(order, pictures, shown, strict=True)
    ]
    frame = frame_of(found := places(shapes))
    room = np.subtract(SIZE, 2 * MARGIN) / frame[2:]
    scale, canvas = min(*room, MOST_PIXELS), Image.new("RGB", SIZE, GROUNDS[theme])
    origin = (SIZE - scale * np.array(frame[2:])) / 2 - scale * np.array(frame[:2])
    depth = [(*FROM_BELOW, shape.slot).index(shape.slot) for shape in shapes]
    for at in sorted(range(len(shapes)), key=lambda at: (depth[at], -at)):
        left, top = (origin + scale * np.array(found[at][:2])).round().astype(int).tolist()
        width, height = (max(round(scale * each), 1) for each in found[at][2:])
        _draw(canvas, pictures[at].resize((width, height), Image.Resampling.BICUBIC), left, top)
    return canvas


def _draw(canvas: Image.Image, picture: Image.Image, left: int, top: int) -> None:
    """The shadow is blurred at a quarter of the size, which is quicker."""
    spare = 3 * SHADOW_BLUR
    wide = picture.getchannel("A").crop(
        (-spare, -spare, picture.width + spare, picture.height + spare)
    )
    shadow = wide.reduce(4).filter(ImageFilter.GaussianBlur(SHADOW_BLUR / 4))
    shadow = shadow.point(lambda level: level * SHADOW_DEPTH)
    corner = left - spare + SHADOW_DROP[0], top - spare + SHADOW_DROP[1]
    canvas.paste("black", corner, shadow.resize(wide.size, Image.Resampling.BILINEAR))
    canvas.paste(picture, (left, top), picture)


def _card(look: Pieces, at: int) -> Cutout:
    """The whole photo, or else the title."""
    garment = look.garment(at)
    if garment.thumbnail:
        card = decode(garment.thumbnail, THUMBNAIL_SIDE)
    else:
        card = Image.new("RGB", (320, 320), "#fcfbf9")
        lines = textwrap.fill(garment.item["title"], 18, max_lines=5, placeholder="...")
        font = ImageFont.load_default(30)
        ImageDraw.Draw(card).text((160, 160), lines, "#22201d", font, "mm", align="center")
    card.putalpha(rounded(card.size, (0, 0, *card.size)))
    return Cutout(card, False)
