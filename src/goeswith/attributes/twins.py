"""Finding items that a shopper would take for one and the same."""

from collections import Counter

import numpy as np

from goeswith.catalog.items import ItemTable, factorize
from goeswith.catalog.questions import members

TWINS = "twins"  # The feature: a number that near-twins share.
ALIKE = 0.955  # The cosine of two photos by the default encoder.
MOST_SHARING = 8  # A photo that more items share is a placeholder.
AT_ONCE = 2000


def twins(catalog: ItemTable, digests: list[str], photos: np.ndarray | None) -> np.ndarray:
    """Those with the same photo, the same words and no photo, or `photos` that are nearly alike."""
    uses = Counter(digests)
    digests = [digest * (uses[digest] <= MOST_SHARING) for digest in digests]
    has_photo = np.array(list(map(bool, digests)), bool)
    cells = zip(digests, catalog.texts, *map(catalog.column, ("gender", "age")), strict=True)
    keys = (f"{digest or text} {gender} {age}" for digest, text, gender, age in cells)
    groups = factorize(keys)[0]
    if photos is None:
        return groups
    alike = zip(*map(catalog.column, ("slot", "color", "gender", "age")), strict=True)
    for rows in members(factorize(map(str, alike))[0]):
        rows = rows[has_photo[rows]]
        rows = rows[np.argsort(photos[rows, 0], kind="stable")]  # Twins then lie close together.
        for part in np.array_split(rows, len(rows) // AT_ONCE + 1):
            vectors = photos[part].astype(np.float32)
            close = np.triu(vectors @ vectors.T > ALIKE, 1)
            is_free = np.ones(len(part), bool)
            for at in np.flatnonzero(close.any(1)):
                if is_free[at]:  # Only a first item gathers twins, so that no chain forms.
                    groups[part[close[at] & is_free]] = groups[part[at]]
                    is_free &= ~close[at]
    return groups
