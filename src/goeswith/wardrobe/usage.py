"""How much each piece and each colour is worn."""

from collections import Counter
from datetime import date

import numpy as np

from goeswith.catalog.items import FAMILY
from goeswith.catalog.slots import OTHER
from goeswith.query.filters import passing
from goeswith.query.results import ColorUse, PieceUse
from goeswith.query.view import View
from goeswith.userdata.diary import Diary


def uses(view: View, diary: Diary) -> tuple[list[PieceUse], list[ColorUse]]:
    """Of the garments that are not retired, the most worn first."""
    encoded, (days, rows) = view.encoded, diary.wears
    counts, latest = np.bincount(rows, minlength=diary.size), np.zeros(diary.size, np.int64)
    np.maximum.at(latest, rows, days)
    owned = np.flatnonzero(passing(view, ("in_stock=any",)) & (encoded.embeddings.slot != OTHER))
    owned, families = (
        owned[np.lexsort([-encoded.embeddings.slot[owned], -latest[owned], -counts[owned]])],
        encoded.columns[FAMILY],
    )
    pieces, of_color, worn = list[PieceUse](), Counter[str](), Counter[str]()
    for row in owned.tolist():
        item, wears, color = view.item(row), int(counts[row]), families.values[families.codes[row]]
        last = date.fromordinal(latest[row]).isoformat() if wears else None
        cost = round(item["price"] / wears, 2) if wears and "price" in item else None
        pieces.append({**item, "wears": wears, "last_worn": last, "cost_per_wear": cost})
        of_color[color] += 1
        worn[color] += wears
    colors = (ColorUse(color=c, pieces=n, wears=worn[c]) for c, n in of_color.most_common() if c)
    return pieces, list(colors)
