"""Searching a catalogue by words."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from goeswith.data.slots import slot_number
from goeswith.data.words import words
from goeswith.stylist.filters import passing
from goeswith.stylist.shelf import Shelf

SEARCHED = ("title", "category", "color", "material", "brand", "slot", "id", "skus")
MOST_WORDS = 10


def search(shelf: Shelf, text: str, slot: str | None, where: Sequence[str]) -> np.ndarray:
    """The rows in which every word starts a word of some searched column."""
    found = passing(shelf.columns, where) & shelf.described
    if slot:
        found &= shelf.codes.slot == slot_number(slot)
    columns = [shelf.columns[name] for name in SEARCHED if name in shelf.catalog.columns]
    for word in words(text)[:MOST_WORDS]:
        found &= np.logical_or.reduce([column.has_start(word) for column in columns])
    return np.flatnonzero(found)


def facets(shelf: Shelf) -> dict[str, Any]:
    """What there is to filter by."""
    catalog = shelf.catalog
    colors = Counter(color.lower() for color in catalog.column("color") if color)
    return {
        "slots": catalog.slot_counts(),
        "colors": sorted(color for color, _ in colors.most_common(60)),
        "has_prices": any(catalog.column("price")),
        "has_stock": any(catalog.column("in_stock")),
        "synthetic": catalog.is_synthetic,
    }
