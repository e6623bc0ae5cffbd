"""Train what outlines garments: `python scripts/build_outliner.py DATA`.

It needs phone/, mango/, myntra/ and street/, and takes over an hour and 13 GB on one core.
"""

import random
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np
from finder.street import photos_of, views
from outliner import network, stored, training
from outliner.scenes import Scene
from PIL import Image, ImageFilter

from goeswith import hardware
from goeswith.catalog.slots import BOTTOM
from goeswith.cutouts.outliner import GARMENT, LOWER_PART, NETWORK, UPPER_PART
from goeswith.cutouts.worn_piece import UPPER

STEPS = 15_000


def in_the_street(folder: Path, draw: random.Random) -> Iterator[Scene]:
    """Its makers' masks are of somebody's pieces, among real surroundings."""
    for path, labels in photos_of(folder, "train"):
        for (photo, own), _ in islice(views(Image.open(path).convert("RGB"), labels, draw), 1, 3):
            part, slots = draw.choice([(UPPER_PART, UPPER), (LOWER_PART, [BOTTOM])])
            mask = Image.fromarray(np.isin(own, np.add(slots, 1))).convert("L")
            yield Scene(photo, mask.filter(ImageFilter.MedianFilter(3)), "", part)


def scenes(data: Path) -> Iterator[Scene]:
    draw, outlined = random.Random(0), stored.read(data, "train")
    backdrops = [own for key, own in outlined.items() if key.startswith("phone/")]
    assert all(each.part == GARMENT for each in backdrops)
    for scene in outlined.values():
        yield scene
        yield from training.variants(scene, backdrops, draw)
    yield from in_the_street(data / "street", draw)


if __name__ == "__main__":
    examples = list(hardware.on_every_core(training.example, list(scenes(Path(sys.argv[1])))))
    network.export(training.trained(examples, STEPS), NETWORK)
