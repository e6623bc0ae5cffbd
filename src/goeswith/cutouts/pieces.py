"""From a photo to the pieces that its main figure wears."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from goeswith.catalog.slots import BAG, BOTTOM, DRESS, OTHER, OUTERWEAR, SHOES, TOP
from goeswith.cutouts import segmenter
from goeswith.cutouts.segmenter import BACKDROP, COARSE, FINE, SKIN

FOUND_SLOTS = (TOP, BOTTOM, DRESS, OUTERWEAR, SHOES, BAG)
SIDE = 400  # Of the map of labels.
MARGIN = 0.06  # Around the figure, of its longer side.
# Shares of the figure.
LEAST_SKIN, LEAST_PIECE, LEAST_SHOES, LEGGINGS = 0.012, 0.035, 0.008, 0.14
FRAGMENT = 0.03  # Of a piece's largest part. A smaller part is a mistake.
SURE = 0.7
CONFUSED = (
    (TOP, OUTERWEAR),
    (DRESS, BOTTOM),
    (TOP, DRESS),
    (DRESS, OUTERWEAR),
    (TOP, BOTTOM),
    (BOTTOM, OUTERWEAR),
)
# Two are one garment if the head is this torn between them. Unlike colours need more doubt.
DOUBT, SAME_COLOR = 0.15, 30
SLIVER = 0.6  # Of the largest piece, for one that the frame cuts off.
PADDING = 0.08
IN_ONE_PART = 0.8  # Of a piece that is whole.

Box = tuple[float, float, float, float]  # Left, top, right and bottom, from 0 to 1.


@dataclass(frozen=True)
class WornPiece:
    slot: int
    box: Box
    mask: np.ndarray  # Within the box. It holds no skin or hair.

    @property
    def area(self) -> float:
        left, top, right, bottom = self.box
        return (right - left) * (bottom - top) * float(self.mask.mean())


def in_pixels(box: Box, size: tuple[int, int]) -> tuple[int, int, int, int]:
    left, top, right, bottom = np.multiply(box, size * 2).round().astype(int).tolist()
    left, top = min(left, size[0] - 1), min(top, size[1] - 1)
    return left, top, max(right, left + 1), max(bottom, top + 1)


def box_of(mask: np.ndarray) -> Box:
    rows, columns = np.flatnonzero(mask.any(1)), np.flatnonzero(mask.any(0))
    height, width = mask.shape
    return columns[0] / width, rows[0] / height, (columns[-1] + 1) / width, (rows[-1] + 1) / height


def window_around(figure: np.ndarray) -> Box:
    """`figure` has the photo's shape."""
    box, size = np.reshape(box_of(figure), (2, 2)), np.array(figure.shape[::-1])
    margin = MARGIN * ((box[1] - box[0]) * size).max() / size
    left, top, right, bottom = (box + np.outer([-1, 1], margin)).clip(0, 1).ravel().tolist()
    return left, top, right, bottom


def pieces_in(photo: Image.Image) -> list[WornPiece]:
    """None unless somebody wears them."""
    rough = segmenter.beliefs(photo, COARSE, _size(photo, SIDE // 3))
    if not (figure := main_parts(rough[..., BACKDROP] < 0.5, 0.5)).any():
        return []
    window = window_around(figure)
    near = photo.crop(in_pixels(window, photo.size))
    size = _size(near, SIDE)
    masks = _masks(segmenter.beliefs(near, FINE, size), np.asarray(near.resize(size)))
    return [_placed(slot, masks[slot], window) for slot in sorted(masks)]


def _size(photo: Image.Image, side: int) -> tuple[int, int]:
    scale = side / max(photo.size)
    return max(round(photo.width * scale), 1), max(round(photo.height * scale), 1)


def main_parts(mask: np.ndarray, least: float) -> np.ndarray:
    from scipy import ndimage

    parts, count = ndimage.label(mask)
    if count < 2:
        return mask
    sizes = np.bincount(parts.ravel(), mask.ravel())
    return mask & (sizes >= least * sizes.max())[parts]


def _masks(beliefs: np.ndarray, pixels: np.ndarray) -> dict[int, np.ndarray]:
    labels = beliefs.argmax(2)
    figure = (labels != BACKDROP).sum()
    if (labels == SKIN).sum() <= LEAST_SKIN * figure:
        return {}
    for pair in CONFUSED:
        _join_if_one_garment(beliefs, labels, pixels, pair)
    masks = {}
    for slot in FOUND_SLOTS:
        mask = labels == slot + 1
        is_large = mask.sum() > figure * (LEAST_SHOES if slot == SHOES else LEAST_PIECE)
        if is_large and beliefs[mask, slot + 1].mean() > SURE:
            masks[slot] = main_parts(mask, FRAGMENT)
    if DRESS in masks and BOTTOM in masks:  # No look has both, so the one underneath is left out.
        del masks[min(DRESS, BOTTOM, key=lambda slot: masks[slot].sum())]
    # The training photos' makers often filed leggings with tights.
    is_top_alone = TOP in masks and not masks.keys() & {DRESS, BOTTOM}
    if is_top_alone and (other := labels == OTHER + 1).sum() > LEGGINGS * figure:
        masks[BOTTOM] = main_parts(other, FRAGMENT)
    return masks


def _join_if_one_garment(
    beliefs: np.ndarray, labels: np.ndarray, pixels: np.ndarray, slots: tuple[int, int]
) -> None:
    """A cardigan may come out as patches of top and of outerwear. The larger label takes them."""
    lesser, greater = sorted((slot + 1 for slot in slots), key=lambda each: (labels == each).sum())
    if not (own := labels == lesser).any():
        return
    unlike = abs(np.median(pixels[own], 0) - np.median(pixels[labels == greater], 0)).max()
    doubt = beliefs[own, greater].mean() / beliefs[own, lesser].mean()
    if doubt > DOUBT * (1 + (unlike / SAME_COLOR) ** 2):
        labels[own] = greater
        beliefs[..., greater] += beliefs[..., lesser] * (labels == greater)


def _placed(slot: int, mask: np.ndarray, window: Box) -> WornPiece:
    left, top, right, bottom = in_pixels(box := box_of(mask), mask.shape[::-1])
    start, end = np.reshape(window, (2, 2))
    x0, y0, x1, y1 = (start + np.reshape(box, (2, 2)) * (end - start)).ravel().tolist()
    return WornPiece(slot, (x0, y0, x1, y1), mask[top:bottom, left:right])


def shown(pieces: list[WornPiece]) -> list[WornPiece]:
    """Without the waistband under a top that is for sale, or the hem above trousers."""
    largest = max((piece.area for piece in pieces), default=0)

    def is_sliver(piece: WornPiece) -> bool:
        _, top, _, bottom = piece.box
        is_cut = bottom > 0.985 if piece.slot == BOTTOM else top < 0.015
        return is_cut and piece.area < SLIVER * largest

    return [piece for piece in pieces if not is_sliver(piece)]


def are_an_outfit(pieces: list[WornPiece]) -> bool:
    """They clothe the body, and lie as they would on somebody who stands."""
    tops = {piece.slot: piece.box[1] for piece in pieces}
    upper = min((tops[slot] for slot in tops.keys() & {TOP, DRESS, OUTERWEAR}), default=1)
    below = [tops[slot] for slot in tops.keys() & {BOTTOM, SHOES}]
    is_dressed = DRESS in tops or BOTTOM in tops or {OUTERWEAR, SHOES} <= tops.keys()
    return len(tops) > 1 and is_dressed and all(top > upper for top in below)


def cut_out(photo: Image.Image, piece: WornPiece) -> Image.Image:
    """On white, as a shop would show it."""
    crop = photo.crop(in_pixels(piece.box, photo.size))
    mask = Image.fromarray(255 * piece.mask.astype(np.uint8))
    white = Image.new("RGB", crop.size, "white")
    return _padded(Image.composite(crop, white, mask.resize(crop.size, Image.Resampling.BICUBIC)))


def as_kept(photo: Image.Image, piece: WornPiece) -> Image.Image:
    """An open jacket cut out is two strips, so what is in parts is cropped from the shoulders."""
    if piece.slot == SHOES or main_parts(piece.mask, 1).sum() > IN_ONE_PART * piece.mask.sum():
        return cut_out(photo, piece)
    (left, top, right, bottom), rows = piece.box, piece.mask.sum(1)
    top += (bottom - top) * (rows >= rows.max() / 2).argmax() / len(rows) * (piece.slot != BAG)
    return photo.crop(in_pixels((left, top, right, bottom), photo.size))


def surroundings(photo: Image.Image, piece: WornPiece) -> Image.Image:
    """It may hold a face, so it is only ever encoded."""
    start, end = np.reshape(piece.box, (2, 2))
    margin = PADDING * (end - start)
    left, top, right, bottom = np.append(start - margin, end + margin).clip(0, 1).tolist()
    return _padded(photo.crop(in_pixels((left, top, right, bottom), photo.size)))


def _padded(crop: Image.Image) -> Image.Image:
    """With a margin, and near enough to square that the encoder does not stretch it far."""
    width, height = (round((1 + PADDING) * max(side, max(crop.size) / 1.4)) for side in crop.size)
    canvas = Image.new("RGB", (width, height), "white")
    canvas.paste(crop, ((width - crop.width) // 2, (height - crop.height) // 2))
    return canvas
