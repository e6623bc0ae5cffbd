"""The catalogue's items that look like a garment."""

import numpy as np

from goeswith.catalog.items import ItemTable
from goeswith.features.style import codes_of
from goeswith.models.embeddings import widened
from goeswith.search.filters import Where
from goeswith.search.ordering import best_first
from goeswith.search.query import Query
from goeswith.search.ranking import Ranker

# Added to the cosine of two photos, which also counts how they were taken.
SAME = {"kind": 0.05, "color": 0.07}


def alike(ranker: Ranker, piece: Query, count: int, where: Where) -> list[int]:
    """For a new photo: of its slot and line, and on offer, the likest first."""
    encoded, slot, new = ranker.encoded, piece.slots[0], piece.new_item(0)
    is_offered = ranker.passing(where, slot) & ranker.suiting(int(piece.lines[0]), slot)
    rows = encoded.rows_of[slot][is_offered]
    likeness = widened(encoded.features["photo"][rows]) @ widened(new.features["photo"][0])
    own = codes_of(ItemTable({name: [cell] for name, cell in new.cells.items()}))
    for trait, gain in SAME.items():
        likeness = likeness + gain * (encoded.codes[trait][rows] == own[trait][0])
    rows = rows[best_first(likeness, 4 * count + 10)]
    return rows[np.array(ranker.distinct(rows, count), np.int64)].tolist()
