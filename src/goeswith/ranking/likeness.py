"""The catalogue's items that are most like a garment."""

import numpy as np

from goeswith.attributes.style import codes_of
from goeswith.attributes.twins import ALIKE
from goeswith.catalog.items import ItemTable
from goeswith.catalog.kinds import KINDS
from goeswith.catalog.values import COLORS
from goeswith.models.embeddings import widened
from goeswith.query.filters import Where
from goeswith.query.misses import misses_of
from goeswith.query.order import best_first
from goeswith.query.pieces import Pieces
from goeswith.ranking.eligibility import Eligibility

# Another kind or colour costs this much of the cosine of two photos.
SAME = {"kind": 0.12, "color": 0.1}


def most_alike(eligibility: Eligibility, piece: Pieces, count: int, where: Where) -> list[int]:
    """Other items of its slot and line that are on offer, by photo or else by text."""
    encoded, slot, own = eligibility.encoded, piece.slots[0], piece.features(0)
    rows = encoded.rows_of[slot][eligibility.passing(where, slot)]
    rows = rows[((encoded.lines[rows] & piece.lines[0]) > 0) & (rows != piece.rows[0])]
    for name in ("photo", "sentence"):
        if own[name].any() and (theirs := encoded.features[name][rows]).any():
            likeness = widened(theirs) @ widened(own[name][0])
            break
    else:
        vectors = widened(encoded.embeddings.candidate[rows])
        likeness = -np.square(vectors - piece.embeddings.candidate[0]).sum(1)
    is_other = likeness <= ALIKE  # The same photo leads, whatever was guessed about it.
    codes = codes_of(ItemTable({name: [cell] for name, cell in piece.cells(0).items()}))
    for trait, gain in SAME.items():
        if codes[trait][0] < len(KINDS if trait == "kind" else COLORS):
            misses = misses_of(encoded, trait, codes[trait].tolist())[rows]
            likeness = likeness - gain * misses * is_other
    rows = rows[best_first(likeness, 4 * count + 10)]
    return rows[np.array(encoded.distinct(rows, count), np.int64)].tolist()
