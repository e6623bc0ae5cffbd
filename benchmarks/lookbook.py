"""What photos of outfits teach: `python benchmarks/lookbook.py DATA [valid]`.

The starter is trained on the street photos whose outfits are for training. It is
then asked about garments that were cut from the others.
"""

import random
import shutil
import tempfile
from pathlib import Path

import numpy as np
from common import report
from left_out import auc, data, indexed, questions_of
from PIL import Image

import goeswith
from goeswith.catalog.slots import BOTTOM, DRESS, OUTERWEAR, TOP

COUNT, SIDE = 400, 24
SAME = 6  # The mean difference of pixels under which two cut-outs are one garment.
(catalog, untaught, street), folder = indexed("street"), data / "street"


def small(picture):
    return np.asarray(picture.convert("RGB").resize((SIDE, SIDE)), np.float32).ravel()


def largest_piece(path):
    photo, mask = Image.open(path), np.asarray(Image.open(folder / "masks" / f"{path.stem}.png"))
    slot = max((TOP, BOTTOM, DRESS, OUTERWEAR), key=lambda each: (mask == each + 1).sum())
    outline = Image.fromarray(mask == slot + 1)
    on_white = Image.composite(photo, Image.new("RGB", photo.size, "white"), outline)
    return on_white.crop(outline.getbbox())


def training_photos():
    """Photos and outfits are numbered apart, so a photo is known by its largest garment."""
    rows, images = np.concatenate(street.outfit_rows.of("train")), catalog.column("image")
    garments = np.stack([small(Image.open(images[row])) for row in rows])
    return [
        path
        for path in sorted((folder / "photos").iterdir())
        if abs(garments - small(largest_piece(path))).mean(1).min() < SAME
    ]


def taught(catalog, start, photos, seed):
    with tempfile.TemporaryDirectory() as lookbook:
        for photo in photos:
            shutil.copy(photo, lookbook)
        return goeswith.train(catalog, Path(lookbook), start_from=start, seed=seed)


if __name__ == "__main__":
    photos, questions = training_photos(), questions_of(street)
    report(photos=0, of=len(photos), auc=auc(untaught, questions))
    with tempfile.TemporaryDirectory() as start:
        untaught.save(start)
        sample = random.Random(0).sample(photos, COUNT)
        report(photos=COUNT, auc=auc(taught(catalog, start, sample, 0), questions))
