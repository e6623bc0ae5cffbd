"""Draw outlines with SAM 2, to be looked over and kept in `labels/outlines.zip`.

    python scripts/draw_outlines.py DATA WORK         # Draws the missing ones, and contact sheets
    python scripts/draw_outlines.py DATA WORK keep    # Keeps them, but for those in WORK/wrong.txt

SAM is prompted by the shipped outliner, so some that were wrong come right after a new training.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from labels.sources import Item
from outliner import photos, prompts, stored
from outliner.sam import Seen
from outliner.scenes import Scene
from outliner.sheets import sheets
from PIL import Image

from goeswith.cutouts import segmenter
from goeswith.cutouts.outliner import GARMENT, LOWER_PART, SIDE, UPPER_PART, outlines_in

SAM_SIDE = 512  # It outlines these small photos as well as at its own 1,024, and far sooner.
data, work = Path(sys.argv[1]), Path(sys.argv[2])


def wanted() -> Iterator[tuple[Item, int]]:
    yield from ((item, GARMENT) for item in photos.chosen(data))
    for item in photos.worn(data):
        yield item, LOWER_PART if item.slot == "bottom" else UPPER_PART


def drawn(item: Item, part: int) -> Scene:
    seen = Seen(data / item.key, work, SAM_SIDE)
    patches = segmenter.patches_of(seen.photo, (SIDE // 32,) * 2)
    [guess], _ = outlines_in(seen.photo, patches, [part])
    mask = prompts.guided(seen, np.asarray(guess.alpha) / 255)
    if item.source != "phone" and mask.any():
        mask = prompts.trimmed(seen.photo, mask)
    return Scene(seen.photo, Image.fromarray(mask).convert("L"), item.slot, part)


work.mkdir(parents=True, exist_ok=True)
kept = {
    Item(key, scene.slot, "", split=split): scene
    for split in ("train", "valid", "test")
    for key, scene in stored.read(data, split).items()
}
known = {item.key for item in kept}
new = {item: drawn(item, part) for item, part in wanted() if item.key not in known}
if sys.argv[3:] == ["keep"]:
    wrong = set(map(int, (work / "wrong.txt").read_text().split()))
    kept |= {item: scene for at, (item, scene) in enumerate(new.items()) if at not in wrong}
    stored.write((item, scene.part, scene.mask) for item, scene in kept.items())
else:
    for number, sheet in enumerate(sheets(list(new.values())), 1):
        sheet.save(work / f"{number}.png", compress_level=1)
