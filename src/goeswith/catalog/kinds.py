"""The kinds of thing that a shop sells, and what is usual for each. They are model-labelled."""

import csv
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from goeswith.catalog.slots import SLOTS


class Kind(NamedTuple):
    name: str
    slot: str
    warmth: float  # From 0, for the hottest day, to 1, for the coldest.
    formality: float  # From 0, for the gym, to 1, for black tie.
    gender: str  # Where nearly all of them are sold to one line.
    captions: list[str]  # What a photo of it is called. None where a photo cannot tell it apart.


_LINES = Path(__file__).with_suffix(".csv").read_text("utf-8").splitlines()
KINDS = [
    Kind(name, slot, float(warmth), float(formality), gender, re.findall("[^;]+", captions))
    for name, slot, warmth, formality, gender, captions in csv.reader(_LINES[1:])
]
KIND_NUMBERS = {kind.name: at for at, kind in enumerate(KINDS)}
IN_SLOT = np.array([[kind.slot == slot for slot in SLOTS] for kind in KINDS], np.float32)
TOO_PARTICULAR = {  # To be suggested where nobody wished for one, and none is on offer.
    KIND_NUMBERS[name]
    for name in ("sari", "kimono", "babygrow", "corset", "sports bra", "ski trousers", "slippers")
}

PATTERNS = (
    *("plain", "striped", "checked", "floral", "dotted", "animal", "camouflage", "graphic"),
    "printed",
)
MATERIALS = (
    *("cotton", "denim", "linen", "wool", "cashmere", "knit", "jersey", "leather", "suede", "silk"),
    *("chiffon", "lace", "velvet", "corduroy", "fleece", "fur", "down", "synthetic", "viscose"),
    *("canvas", "straw", "rubber", "metal"),
)


# How one kind is related to a wanted one: it is that or a narrower one (a mini skirt is a skirt),
# it will do (a cap for a hat), or it shares its noun (a mini skirt and a long skirt).
SAME, WILL_DO, AKIN, UNRELATED = range(4)
_WILL_DO = {
    "trousers": ("jeans", "chinos", "leggings", "sweatpants"),
    "coat": ("parka", "puffer jacket"),
    "jacket": ("blazer", "zip-up"),
    "sweater": ("turtleneck", "cardigan"),
    "sneakers": ("running shoes",),
    "sandals": ("flip-flops",),
    "hat": ("cap", "beanie"),
    "jewellery": ("earrings", "necklace", "bracelet", "ring"),
}


def relation(wanted: int, other: int) -> int:
    ours, theirs = KINDS[wanted], KINDS[other]
    if ours.slot == theirs.slot and f" {theirs.name}".endswith(f" {ours.name}"):
        return SAME
    if theirs.name in _WILL_DO.get(ours.name, ()):
        return WILL_DO
    is_akin = ours.slot == theirs.slot and ours.name.split()[-1] == theirs.name.split()[-1]
    return AKIN if is_akin else UNRELATED


def related(wanted: Iterable[int], furthest: int) -> list[int]:
    return [at for own in wanted for at in range(len(KINDS)) if relation(own, at) <= furthest]


def plainest(slot: int) -> int:
    """The kind that stands for a slot: trousers for a bottom."""
    return int(IN_SLOT[:, slot].argmax())
