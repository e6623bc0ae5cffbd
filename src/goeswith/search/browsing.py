"""Searching a catalogue by words."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from goeswith.catalog.items import ItemTable
from goeswith.catalog.kinds import KIND_NUMBERS
from goeswith.catalog.slots import slot_number
from goeswith.catalog.words import words
from goeswith.search.filters import passing
from goeswith.search.view import View

SEARCHED = ("title", "category", "kind", "color", "material", "brand", "slot", "id", "skus")
MOST_WORDS = 10


def search(view: View, text: str, slot: str | None, where: Sequence[str]) -> np.ndarray:
    """The rows in which every word starts a word of some searched column."""
    encoded = view.encoded
    found = passing(view, where) & encoded.described
    if slot:
        found &= encoded.embeddings.slot == slot_number(slot)
    columns = [encoded.columns[name] for name in SEARCHED if name in encoded.catalog.columns]
    for word in words(text)[:MOST_WORDS]:
        found &= np.logical_or.reduce([column.has_start(word) for column in columns])
    return np.flatnonzero(found)


def facets(view: View) -> dict[str, Any]:
    """What there is to filter by."""
    whole, rows = view.encoded.catalog, view.rows().tolist()
    counted = ("id", "slot", "color", "price", "in_stock")
    catalog = ItemTable({name: [whole.column(name)[row] for row in rows] for name in counted})
    colors = Counter(color.lower() for color in catalog.column("color") if color)
    return {
        "slots": catalog.slot_counts(),
        "colors": sorted(color for color, _ in colors.most_common(60)),
        "kinds": sorted(KIND_NUMBERS),
        "has_prices": any(catalog.column("price")),
        "has_stock": any(catalog.column("in_stock")),
        "synthetic": whole.is_synthetic,
    }
