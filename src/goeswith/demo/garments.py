"""Drawing synthetic garments."""

import numpy as np
from PIL import Image, ImageDraw

SIDE = 320
OVERSAMPLE = 2
BACKDROP = (244, 241, 236)

Color = tuple[int, int, int]


def _points(text: str) -> np.ndarray:
    return np.array([point.split(",") for point in text.split()], float)


def _mirrored(half: str) -> list[np.ndarray]:
    left = _points(half)
    return [np.vstack([left, left[::-1] * (-1, 1) + (100, 0)])]


def _pair(shoe: str) -> list[np.ndarray]:
    return [_points(shoe) + offset for offset in ((-5, -9), (5, 9))]


# Outlines on a 100 x 100 canvas. Clothes give their left half, from the top centre down.
OUTLINES = {
    "t-shirt": _mirrored("50,24 45,23 41,18 27,22 12,38 22,47 30,40 29,82"),
    "tank top": _mirrored("50,33 44,30 41,14 35,15 35,30 30,42 33,60 30,85"),
    "blouse": _mirrored("50,33 42,17 28,21 17,34 11,58 22,61 31,41 34,58 27,80 40,84"),
    "sweater": _mirrored("50,17 43,14 42,18 26,22 17,36 9,78 19,80 29,43 29,78 31,85"),
    "jeans": _mirrored("50,10 35,10 31,28 33,60 35,92 45,92 47,60 50,35"),
    "trousers": _mirrored("50,9 37,9 32,26 23,92 46,92 50,36"),
    "shorts": _mirrored("50,28 31,28 27,42 22,66 45,70 50,53"),
    "skirt": _mirrored("50,20 38,20 37,26 19,76 34,80 50,81"),
    "sneakers": _pair("20,42 30,46 42,38 58,50 77,54 82,59 81,65 19,65"),
    "boots": _pair("29,20 50,20 51,54 73,64 76,73 48,73 40,70 40,76 29,76 27,60"),
    "heels": _pair("24,34 36,44 52,58 64,57 80,68 52,69 32,50 29,69 25,69 21,44"),
    "sandals": _pair("20,58 44,58 50,46 60,46 70,58 81,59 81,65 20,65"),
}


def draw_garment(
    kind: str, color: Color, striped: bool, random: np.random.Generator
) -> Image.Image:
    side = SIDE * OVERSAMPLE
    stretch = random.uniform(0.94, 1.06, 2)
    shade = np.clip(np.add(color, random.normal(0, 5) + random.normal(0, 1.5, 3)), 0, 255)
    fill, seam = (tuple(int(value) for value in shade * share) for share in (1, 0.72))
    cloth = Image.new("RGB", (side, side), fill)
    if striped:
        stripe = (250, 248, 243) if shade.mean() < 190 else (44, 58, 96)
        for top in range(0, side, side // 12):
            ImageDraw.Draw(cloth).rectangle((0, top, side, top + side // 45), stripe)
    picture = Image.new("RGB", (side, side), BACKDROP)
    for outline in OUTLINES[kind]:
        points = [(x, y) for x, y in (((outline - 50) * stretch + 50) * side / 100).tolist()]
        mask = Image.new("L", picture.size)
        ImageDraw.Draw(mask).polygon(points, 255)
        picture.paste(cloth, mask=mask)
        ImageDraw.Draw(picture).line([*points, *points[:2]], seam, 2 * OVERSAMPLE, "curve")
    return picture.reduce(OVERSAMPLE)
