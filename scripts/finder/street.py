"""The street photos of Yang, Luo and Lin (2014), with a mask each."""

import colorsys
import csv
import random
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image, ImageFilter, ImageOps

from goeswith.cutouts.pieces import box_of, in_pixels, window_around
from goeswith.cutouts.segmenter import BACKDROP, COARSE, FINE, SKIN, Grid

View = tuple[Image.Image, Image.Image]  # A photo and its mask.


def photos_of(folder: Path, *splits: str) -> list[tuple[Path, Image.Image]]:
    """They come with no split. Each borrows that of the outfit with its number, if there is one."""
    with (folder / "outfits.csv").open(encoding="utf-8", newline="") as file:
        split_of = {int(row["outfit"]): row["split"] for row in csv.DictReader(file)}
    return [
        (path, Image.open(folder / "masks" / f"{path.stem}.png").copy())
        for path in sorted((folder / "photos").iterdir())
        if split_of.get(int(path.stem), "train") in splits
    ]


def recoloured(photo: Image.Image, mask: Image.Image, draw: random.Random) -> View:
    """Street clothes are mostly dark. Each piece is dyed, and the figure fills the picture."""
    pixels, labels = np.array(photo, np.float32), np.asarray(mask)
    for label in set(np.unique(labels).tolist()) - {BACKDROP, SKIN}:
        own = pixels[labels == label]
        dye = colorsys.hsv_to_rgb(draw.random(), draw.random(), draw.uniform(90, 240))
        pixels[labels == label] = (own - own.mean(0)) * 1.2 + dye if draw.random() < 0.7 else own
    box = in_pixels(window_around(labels > 0), photo.size)
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).crop(box), mask.crop(box)


def views(
    photo: Image.Image, mask: Image.Image, draw: random.Random
) -> Iterator[tuple[View, tuple[Grid, ...]]]:
    """Street photos all show a whole figure. Shops crop theirs, and shoot in a studio."""
    figure = np.asarray(mask) > 0
    soft = Image.fromarray(255 * figure.astype(np.uint8)).filter(ImageFilter.GaussianBlur(0.8))
    studio = Image.composite(
        photo, Image.new("RGB", photo.size, (draw.randint(215, 255),) * 3), soft
    )

    def cropped(source: Image.Image, box: tuple[float, ...], is_mirrored: bool) -> View:
        shaken = [each + draw.uniform(-0.02, 0.02) for each in box]
        pair = [each.crop(in_pixels(np.clip(shaken, 0, 1), photo.size)) for each in (source, mask)]
        return tuple(map(ImageOps.mirror, pair)) if is_mirrored else tuple(pair)

    window, (left, top, right, bottom) = window_around(figure), box_of(figure)
    yield cropped(photo, window, False), FINE
    yield cropped(draw.choice([photo, photo, studio]), window, True), FINE
    start, end = draw.choice(
        [(-0.03, draw.uniform(0.45, 0.75))] * 2
        + [(draw.uniform(0.1, 0.42), draw.uniform(0.7, 1.05))]
    )
    part = left - 0.05, top + start * (bottom - top), right + 0.05, top + end * (bottom - top)
    half = cropped(draw.choice([photo, studio]), part, draw.random() < 0.5)
    yield half, FINE
    whole = half if draw.random() < 0.3 else (photo, mask)
    size = [
        round(side * draw.choice([1, 1, draw.uniform(1, most)]))
        for side, most in zip(whole[0].size, (2.4, 1.6), strict=True)
    ]
    canvas, labels = (
        photo.crop((0, 0, photo.width // 6, photo.height)).resize(size),
        Image.new("L", size),
    )
    corner = [draw.randint(0, room - side) for room, side in zip(size, whole[0].size, strict=True)]
    canvas.paste(whole[0], corner)
    labels.paste(whole[1], corner)
    yield (canvas, labels), COARSE
