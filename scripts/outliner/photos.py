"""The photos that are outlined, and which of them are kept from training."""

import random
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from labels.sources import Item

from goeswith.catalog.slots import BOTTOM, SLOTS
from goeswith.cutouts import segmenter
from goeswith.cutouts.worn_piece import UPPER, are_of_somebody
from goeswith.encoders import choice
from labels import sources

HELD_OUT = {"test": (20, 80), "valid": (15, 85)}  # Shoes, and other garments.
# These may show the same garment as one that is held out.
REPEATED = ("i0d8d8e7dd9", "i3be037a8af", "i83548be0d7", "ibf434d9a6c")
MANGO_EACH, MYNTRA_EACH = 60, 90  # Of each slot.


def chosen(data: Path) -> list[Item]:
    """Every phone photo, and some product photos in which nobody wears the item."""
    every = list(dict.fromkeys(sources.photos(data)))
    random.Random(0).shuffle(every)
    phone = [item for item in every if item.source == "phone"]
    unseen = [item for item in phone if item.split == "test"]
    shoes, rest = ([i for i in unseen if (i.slot == "shoes") is own] for own in (True, False))
    split_of = {
        own.pop().key: split
        for split, counts in HELD_OUT.items()
        for own, count in zip((shoes, rest), counts, strict=True)
        for _ in range(count)
    }
    products = []
    for slot in ("top", "bottom", "dress", "outerwear", "shoes", "bag", "accessory"):
        own = [item for item in every if item.slot == slot and item.split == "train"]
        products += [item for item in own if item.source == "mango"][:MANGO_EACH]
        if slot in ("shoes", "bag", "accessory"):
            products += [item for item in own if item.source == "myntra"][:MYNTRA_EACH]
    vectors = [choice.patch_encoder().glance((data / i.key).read_bytes()).vector for i in products]
    is_worn = segmenter.shows_somebody(np.array(vectors))
    flat = [item for item, own in zip(products, is_worn, strict=True) if not own]
    phone = [item for item in phone if Path(item.key).stem not in REPEATED]
    return [item._replace(split=split_of.get(item.key, "train")) for item in phone + flat]


def worn(data: Path) -> Iterator[Item]:
    """Myntra's photos of somebody who wears the item."""
    every = [i for i in sources.photos(data) if i.source == "myntra" and i.split == "train"]
    for item in (each for each in every if SLOTS.index(each.slot) in (*UPPER, BOTTOM)):
        glance = choice.patch_encoder().glance((data / item.key).read_bytes())
        if are_of_somebody(segmenter.logits(segmenter.joined(glance.states)).argmax(2)):
            yield item
