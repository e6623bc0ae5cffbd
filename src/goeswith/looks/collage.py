"""A look as one picture, laid out as it is worn."""

import textwrap
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from goeswith.catalog.slots import ACCESSORY, BAG, BOTTOM, DRESS, OTHER, OUTERWEAR, SHOES, TOP
from goeswith.encoders.pixels import garment_box, has_backdrop
from goeswith.query.pieces import Pieces
from goeswith.readers.photos import THUMBNAIL_SIDE, decode

SIZE, MARGIN = (840, 1050), 24  # In pixels. Other lengths are in a unit that fills the picture.
GAP = 0.15
HEIGHTS = {TOP: 3.6, DRESS: 6, BOTTOM: 4.2, SHOES: 2.4, OUTERWEAR: 4.8, BAG: 2.4, ACCESSORY: 1.8}
HEIGHTS[OTHER] = HEIGHTS[ACCESSORY]
ON_THE_HEAD = {"hat", "sun hat", "cap", "beanie", "hair accessory"}
ON_THE_HEAD |= {"sunglasses", "glasses", "earrings"}


class _Piece(NamedTuple):
    slot: int
    kind: str
    title: str
    thumbnail: bytes


class _Tile(NamedTuple):
    picture: Image.Image
    width: float
    height: float


def laid_out(look: Pieces) -> Image.Image:
    """From head to foot down the middle, with layers on the left and the rest on the right."""
    order, own = np.argsort(look.wear["role"], kind="stable").tolist(), look.garment
    garments = [
        _Piece(
            look.slots[at], own(at).cells.get("kind", ""), own(at).item["title"], own(at).thumbnail
        )
        for at in order
    ]
    head = [each for each in garments if each.kind in ON_THE_HEAD][:1]
    tops, dresses = ([each for each in garments if each.slot == slot] for slot in (TOP, DRESS))
    over = tops if dresses else tops[1:]
    worn = [each for slot in (TOP, DRESS, BOTTOM, SHOES) for each in garments if each.slot == slot]
    body = head + [each for each in worn if each not in head + over]
    left = [each for each in garments if each.slot == OUTERWEAR and each not in body] + over
    right = [each for each in garments if each not in body + left]
    columns = [_column(own, width) for own, width in ((left, 3.8), (body, 4), (right, 2.2)) if own]
    widths = [max(tile.width for tile in tiles) + GAP for tiles in columns]
    heights = [sum(tile.height + GAP for tile in tiles) for tiles in columns]
    scale = min((SIZE[0] - MARGIN) / sum(widths), (SIZE[1] - MARGIN) / max(heights))
    canvas, x = Image.new("RGB", SIZE, "white"), (SIZE[0] / scale - sum(widths)) / 2
    top = (SIZE[1] / scale - max(heights)) / 2
    for number, (tiles, width, height) in enumerate(zip(columns, widths, heights, strict=True)):
        below_the_head = min((HEIGHTS[ACCESSORY] + GAP) * bool(head), max(heights) - height)
        y = top + (below_the_head if left and number == 0 else (max(heights) - height) / 2)
        for tile in tiles:
            _draw(canvas, tile, x + (width - tile.width) / 2, y + GAP / 2, scale)
            y += tile.height + GAP
        x += width
    return canvas


def _column(garments: list[_Piece], width: float) -> list[_Tile]:
    """Each as large as its place allows."""
    tiles = []
    for garment in garments:
        height = HEIGHTS[garment.slot]
        picture = (
            _photo(garment.thumbnail) if garment.thumbnail else _label(garment.title, width, height)
        )
        scale = min(width / picture.width, height / picture.height)
        tiles.append(_Tile(picture, picture.width * scale, picture.height * scale))
    return tiles


def _draw(canvas: Image.Image, tile: _Tile, x: float, y: float, scale: float) -> None:
    size = max(round(tile.width * scale), 1), max(round(tile.height * scale), 1)
    mask = Image.new("L", size)
    ImageDraw.Draw(mask).rounded_rectangle((0, 0, *size), 14, 255)
    picture = tile.picture.resize(size, Image.Resampling.LANCZOS)
    canvas.paste(picture, (round(x * scale), round(y * scale)), mask)


def _photo(thumbnail: bytes) -> Image.Image:
    """A studio's photo loses its margin, and its pale ground turns white."""
    whole = decode(thumbnail, THUMBNAIL_SIDE)
    if has_backdrop(thumbnail):
        return whole
    ground = np.percentile(np.asarray(whole)[:, [0, -1]], 60, axis=(0, 1)).clip(200)
    pixels = np.asarray(whole.crop(garment_box(whole, margin=0.04))) * (255 / ground)
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))


def _label(title: str, *size: float) -> Image.Image:
    width, height = (round(100 * each) for each in size)
    label = Image.new("RGB", (width, height), "#f2efea")
    lines = textwrap.fill(title, max(width // 15, 4), max_lines=4, placeholder="...")
    font = ImageFont.load_default(24)
    ImageDraw.Draw(label).text(
        (width / 2, height / 2), lines, "#22201d", font, "mm", align="center"
    )
    return label
