"""The catalogue's items that look like a garment."""

import numpy as np

from goeswith.attributes.style import codes_of
from goeswith.catalog.items import ItemTable
from goeswith.catalog.kinds import KINDS
from goeswith.catalog.values import COLORS
from goeswith.models.embeddings import widened
from goeswith.query.filters import Where
from goeswith.query.misses import misses_of
from goeswith.query.order import best_first
from goeswith.query.pieces import Query
from goeswith.ranking.ranker import Ranker

# Another kind or colour costs this much of the cosine of two photos.
SAME = {"kind": 0.12, "color": 0.1}


def alike(ranker: Ranker, piece: Query, count: int, where: Where) -> list[int]:
    """For a new photo: of its slot and line, and on offer, the likest first."""
    encoded, slot, new = ranker.encoded, piece.slots[0], piece.new_item(0)
    is_offered = ranker.passing(where, slot) & ranker.suiting(int(piece.lines[0]), slot)
    rows = encoded.rows_of[slot][is_offered]
    likeness = widened(encoded.features["photo"][rows]) @ widened(new.features["photo"][0])
    own = codes_of(ItemTable({name: [cell] for name, cell in new.cells.items()}))
    for trait, gain in SAME.items():
        if own[trait][0] < len(KINDS if trait == "kind" else COLORS):
            likeness = likeness - gain * misses_of(encoded, trait, own[trait].tolist())[rows]
    rows = rows[best_first(likeness, 4 * count + 10)]
    return rows[np.array(ranker.distinct(rows, count), np.int64)].tolist()
