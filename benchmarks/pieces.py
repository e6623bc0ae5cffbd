"""Finding worn pieces: `python benchmarks/pieces.py DATA [valid]`.

A piece counts when its slot is right and its box overlaps the true one by IoU 0.5. True pieces
under 0.8% of the photo (shoes 0.3%) are ignored, and so is a piece that is found for one of them.
"""

import sys
from functools import partial
from pathlib import Path

import numpy as np
from common import report, timed
from PIL import Image

import goeswith
from goeswith.catalog.slots import SHOES, SLOTS
from goeswith.cutouts.pieces import FOUND_SLOTS, box_of, in_pixels
from goeswith.cutouts.segmenter import SKIN
from goeswith.cutouts.worn_photos import WornPhoto
from goeswith.readers.photos import SUFFIXES

sys.path.append(str(Path(__file__).parent.parent / "scripts"))
from finder.street import photos_of

MANGO_PHOTOS = 1000


def overlap(a, b) -> float:
    a, b = np.array(a), np.array(b)
    both = (np.minimum(a[2:], b[2:]) - np.maximum(a[:2], b[:2])).clip(0).prod()
    return both / ((a[2:] - a[:2]).prod() + (b[2:] - b[:2]).prod() - both)


def outcomes(boxes: dict[int, list[int]], labels: np.ndarray) -> np.ndarray:
    """For each slot: found, wrongly found, and missed."""
    counts = []
    for slot in FOUND_SLOTS:
        true = labels == slot + 1
        counts_at_all = true.mean() >= (0.003 if slot == SHOES else 0.008)
        is_hit = slot in boxes and true.any()
        is_hit = is_hit and overlap(boxes[slot], in_pixels(box_of(true), labels.shape[::-1])) >= 0.5
        counts.append(
            [is_hit and counts_at_all, slot in boxes and not is_hit, counts_at_all and not is_hit]
        )
    return np.array(counts, int)


def f1(counts: np.ndarray) -> float:
    return round(float(2 * counts[0] / (counts[0] + counts.sum())), 3)


def face_in_pieces(content: bytes, labels: np.ndarray) -> float:
    """The share of the head's skin and hair that the cut-outs hold."""
    top, bottom = in_pixels(box_of(labels > 0), labels.shape[::-1])[1::2]
    head, held = labels == SKIN, np.zeros(labels.shape, bool)
    head[top + (bottom - top) // 7 :] = False
    for piece in WornPhoto.read(content, None).pieces:
        x0, y0, x1, y1 = in_pixels(piece.box, labels.shape[::-1])
        held[y0:y1, x0:x1] |= np.asarray(Image.fromarray(piece.mask).resize((x1 - x0, y1 - y0)))
    return (held & head).sum() / max(head.sum(), 1)


if __name__ == "__main__":
    data, split = Path(sys.argv[1]), "valid" if "valid" in sys.argv else "test"
    stylist, counts, faces = goeswith.index(data / "wardrobe"), 0, []
    street = photos_of(data / "street", split)
    for path, mask in street:
        boxes = {SLOTS.index(piece["slot"]): piece["box"] for piece in stylist.pieces(path)}
        counts += outcomes(boxes, np.asarray(mask))
        if mask.getbbox():  # One mask is empty.
            faces.append(face_in_pieces(path.read_bytes(), np.asarray(mask)))
    by_slot = {SLOTS[slot]: f1(own) for slot, own in zip(FOUND_SLOTS, counts, strict=True)}
    report(photos=len(street), f1=f1(counts.sum(0)), **by_slot)
    report(head_in_cut_outs=float(np.mean(faces)), at_most=float(max(faces)))
    seconds = [
        timed(partial(stylist.judge, images=path))
        for path, _ in photos_of(data / "street", "train")[:20]
    ]
    report(judge_seconds=float(np.median(seconds)), at_most=max(seconds))
    for name in ("wardrobe", "mango"):
        paths = sorted(path for path in (data / name).rglob("*") if path.suffix in SUFFIXES)
        paths = paths[:: max(len(paths) // MANGO_PHOTOS, 1)]
        split = [bool(WornPhoto.read(path.read_bytes(), None).outfit) for path in paths]
        report(flat=name, photos=len(paths), split=sum(split))
