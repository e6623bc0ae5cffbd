"""How large each piece of a look is, and where it lies on a table. Lengths are in centimetres."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageFilter

from goeswith.catalog.slots import ACCESSORY, BAG, BOTTOM, DRESS, OTHER, OUTERWEAR, SHOES, TOP
from goeswith.cutouts.worn_piece import UPPER

ASPECT = 0.8  # Of the table.
CELL, REACH = 2.5, 160  # The table is searched in cells, this many a side.
ON_A_BODY, AROUND = 0.85, 1.2  # A worn piece is narrower than a flat one, and a photo wider.
WAIST = 0.15  # The share of a bottom's length that its width is taken from.


class Build(NamedTuple):
    girth: float  # The mean width of clothes. For the rest, the root of the area.
    longest: tuple[float, float]  # Across and down.
    overlap: float  # The share of it that may lie under or over other pieces.


BUILDS = {
    TOP: Build(53, (88, 70), 0.25),
    DRESS: Build(46, (90, 118), 0.1),
    OUTERWEAR: Build(60, (92, 98), 0.22),
    BOTTOM: Build(41, (72, 102), 0.1),
    SHOES: Build(28, (40, 42), 0),
    BAG: Build(28, (42, 48), 0),
    **dict.fromkeys((ACCESSORY, OTHER), Build(19, (30, 44), 0)),
}
CLOTHES = (DRESS, TOP, OUTERWEAR, BOTTOM)
FROM_THE_BODY = (*CLOTHES, SHOES, BAG, ACCESSORY, OTHER)


class Shape(NamedTuple):
    slot: int
    alpha: Image.Image
    is_outlined: bool
    is_worn: bool = False


class Place(NamedTuple):
    left: float
    top: float
    width: float
    height: float


def places(shapes: Sequence[Shape]) -> list[Place]:
    """Each lies as near to where it is worn as lets the whole look fill the table.

    The shapes are in the order `FROM_THE_BODY`, and inner layers come first.
    """
    taken, found = np.zeros((REACH, REACH)), dict[int, Place]()
    # A third layer waits for the bottom, and then lies lower, or the look would be too wide.
    turns = [
        1 if at > 1 and s.slot in UPPER else 2 * (s.slot not in CLOTHES)
        for at, s in enumerate(shapes)
    ]
    for at in sorted(range(len(shapes)), key=turns.__getitem__):
        width, height = _size(shape := shapes[at])
        cells = max(round(width / CELL), 1), max(round(height / CELL), 1)
        own = np.asarray(shape.alpha.resize(cells, Image.Resampling.BOX)) / 255
        may_overlap = all(shapes[each].is_outlined for each in (*found, at))  # Photos lie apart.
        row, column = _best_cell(taken, own, shape, list(found.values()), may_overlap)
        taken[row : row + cells[1], column : column + cells[0]] += own
        found[at] = Place(column * CELL, row * CELL, width, height)
    return [found[at] for at in range(len(shapes))]


def frame_of(found: Sequence[Place]) -> Place:
    left, top = min(each.left for each in found), min(each.top for each in found)
    right, bottom = np.max([(p.left + p.width, p.top + p.height) for p in found], 0).tolist()
    return Place(left, top, right - left, bottom - top)


def _size(shape: Shape) -> tuple[float, float]:
    build, (width, height) = BUILDS[shape.slot], shape.alpha.size
    rows = np.asarray(shape.alpha).sum(1) / 255
    if shape.slot == BOTTOM:
        girth = rows[: max(round(WAIST * height), 1)].max()
    else:
        girth = rows.mean() if shape.slot in UPPER else rows.sum() ** 0.5
    girth /= 1 if shape.is_outlined else AROUND
    scale = min(build.girth / max(girth, 1), build.longest[0] / width, build.longest[1] / height)
    scale *= ON_A_BODY if shape.is_worn and shape.slot in UPPER else 1
    return scale * width, scale * height


def _worn_at(slot: int, found: list[Place], height: float) -> tuple[float, float]:
    """Where the middle of the next shape would like to be."""
    if not found:
        return REACH * CELL / 2, REACH * CELL * 0.3 + height / 2
    first, whole = found[0], frame_of(found)
    middle = first.left + first.width / 2
    if slot in UPPER:
        is_third = len(found) > 1
        return middle - 25 - 45 * is_third, first.top + height / 2 - 3 + 35 * is_third
    if slot == BOTTOM:
        return middle + 8, first.top + first.height + height / 2 - 8
    if slot == SHOES:
        return middle, whole.top + whole.height + 10 - height / 2
    return middle + 15, whole.top + (whole.height / 2 if slot == BAG else height / 2)


def _best_cell(
    taken: np.ndarray, own: np.ndarray, shape: Shape, found: list[Place], may_overlap: bool
) -> tuple[int, int]:
    if not (overlap := BUILDS[shape.slot].overlap * may_overlap):
        cells = Image.fromarray((255 * (taken > 0.1)).astype(np.uint8))
        taken = np.asarray(cells.filter(ImageFilter.MaxFilter(3))) / 255
    covered = np.fft.irfft2(np.fft.rfft2(taken) * np.fft.rfft2(own, taken.shape).conj())
    least = min([own.sum(), *(each.width * each.height / CELL**2 for each in found)])
    covered = covered[: REACH - own.shape[0] + 1, : REACH - own.shape[1] + 1] / max(least, 1)
    top, left = CELL * np.indices(covered.shape)
    height, width = CELL * np.array(own.shape)
    goal = _worn_at(shape.slot, found, height)
    cost = np.hypot(left + width / 2 - goal[0], 2 * (top + height / 2 - goal[1])) / 3
    if found:
        whole = frame_of(found)
        across = np.maximum(left + width, whole.left + whole.width) - np.minimum(left, whole.left)
        down = np.maximum(top + height, whole.top + whole.height) - np.minimum(top, whole.top)
        is_layer = shape.slot in UPPER and len(found) == 1  # It must not take a bottom's place.
        cost += np.maximum(across / ASPECT, down) * (not is_layer)
    cost += 10_000 * (covered - overlap - 1e-3).clip(0)
    row, column = np.unravel_index(cost.argmin(), cost.shape)
    return int(row), int(column)
