"""The kinds of thing that a shop sells, and what is usual for each. They are model-labelled."""

import csv
import re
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

PATTERNS = (
    *("plain", "striped", "checked", "floral", "dotted", "animal", "camouflage", "graphic"),
    "printed",
)
MATERIALS = (
    *("cotton", "denim", "linen", "wool", "cashmere", "knit", "jersey", "leather", "suede", "silk"),
    *("chiffon", "lace", "velvet", "corduroy", "fleece", "fur", "down", "synthetic", "viscose"),
    *("canvas", "straw", "rubber", "metal"),
)


def plainest(slot: int) -> int:
    """The kind that stands for a slot: trousers for a bottom."""
    return int(IN_SLOT[:, slot].argmax())
