"""One of the pieces that somebody wears, outlined or cropped, and never their face."""

import numpy as np

from goeswith.catalog.slots import BAG, BOTTOM, DRESS, OUTERWEAR, SHOES, TOP
from goeswith.cutouts.pieces import Box, box_of
from goeswith.cutouts.segmenter import BACKDROP, SKIN

UPPER = (TOP, OUTERWEAR, DRESS)
# The labels that a slot's piece may have been given. The first group that is there counts.
TAKEN_FOR: dict[int, list[tuple[int, ...]]] = {
    TOP: [UPPER],
    OUTERWEAR: [UPPER],
    DRESS: [(*UPPER, BOTTOM)],
    BOTTOM: [(BOTTOM,), (BOTTOM, DRESS)],
    SHOES: [(SHOES,)],
    BAG: [(BAG,)],
}
LEAST_CLOTHES, LEAST_PIECE, TRACE = 0.04, 0.02, 0.003  # Shares of the photo.
# Shares of a piece's widest row, or its longest column.
STRAY, SHOULDERS = 0.2, 0.42
MARGIN = 0.03
# Shares of a piece: what its outline must have of it, what skin or hair may cross or part, and
# what may belong to the other half of the body.
COVERED, CROSSED, PARTED, STRAYED = 0.7, 0.025, 0.12, 0.08
HIPS = 0.45


def are_of_somebody(labels: np.ndarray) -> bool:
    """Clothes, with skin or with shoes under them. A shop's bag on white has neither."""
    shares = np.bincount(labels.ravel(), minlength=SKIN + 1) / labels.size
    clothes = shares[[slot + 1 for slot in (*UPPER, BOTTOM)]].sum()
    has_legs = shares[BOTTOM + 1] > LEAST_CLOTHES and shares[SHOES + 1] > TRACE
    return bool(has_legs or (clothes > LEAST_CLOTHES and shares[SKIN] > TRACE))


def whole_piece(
    upper: np.ndarray, lower: np.ndarray, labels: np.ndarray, slot: int
) -> np.ndarray | None:
    """Its opacity, unless an arm or hair would leave a gap in it. A crop then looks better."""
    if slot not in (*UPPER, BOTTOM) or (labelled := _labelled(labels, slot)) is None:
        return None
    alpha = lower if slot == BOTTOM else upper
    if slot == DRESS and np.mean(labels == BOTTOM + 1) > LEAST_PIECE:
        return None  # It may be a jumpsuit, or a dress over trousers.
    mask = alpha > 127
    hidden = np.isin(labels, (SKIN, BAG + 1)) & ~mask
    # A hand is too small for the labels, so any gap counts where there is no backdrop to see.
    is_hip = np.cumsum(mask.sum(1))[:, None] < HIPS * mask.sum()
    gaps = ~mask & (is_hip if slot == BOTTOM else labels != BACKDROP)
    crossed, parted = (gaps & _between(mask, 0)).sum(), (hidden & _between(mask, 1)).sum()
    strayed = (mask & np.isin(labels, np.add(UPPER if slot == BOTTOM else BOTTOM, 1))).sum()
    faults = np.array([crossed, parted, strayed]) / max(mask.sum(), 1)
    is_whole = (faults < (CROSSED, PARTED, STRAYED)).all() and mask[labelled].mean() > COVERED
    return alpha if is_whole else None


def _between(mask: np.ndarray, axis: int) -> np.ndarray:
    before = np.logical_or.accumulate(mask, axis)
    return before & np.flip(np.logical_or.accumulate(np.flip(mask, axis), axis), axis)


def _labelled(labels: np.ndarray, slot: int) -> np.ndarray | None:
    masks = (np.isin(labels, np.add(group, 1)) for group in TAKEN_FOR.get(slot, ()))
    return next((each for each in masks if each.mean() > LEAST_PIECE), None)


def crop_of(labels: np.ndarray, slot: int) -> Box | None:
    if (mask := _labelled(labels, slot)) is None:
        return None
    rows, columns = mask.sum(1), mask.sum(0)
    is_kept = rows > STRAY * rows.max()
    if slot in UPPER:  # A collar or a hood reaches up beside the face.
        chest = rows[: (is_kept.argmax() + is_kept.sum() // 2) + 1].max()
        is_kept[: (rows >= SHOULDERS * chest).argmax()] = False
    left, top, right, bottom = box_of(np.outer(is_kept, columns > STRAY / 2 * columns.max()))
    return max(left - MARGIN, 0), top, min(right + MARGIN, 1), min(bottom + MARGIN / 2, 1)
