"""How often the colour of an item on a model is named rightly: `colors.py DATA`.

The truth is the shop's own cell. For street photos it is the encoder's reading of the true
cut-out, where that is more likely than not.
"""

import sys
from pathlib import Path

import numpy as np
from common import report

from goeswith import Catalog
from goeswith.attributes.description import describe
from goeswith.attributes.guesses import guessed
from goeswith.attributes.stated import settled
from goeswith.attributes.style import codes_of
from goeswith.catalog.items import ItemTable
from goeswith.catalog.slots import SLOTS
from goeswith.catalog.values import COLORS
from goeswith.readers.photo_set import PhotoSet, with_photos
from goeswith.store.contents import starter

sys.path.append(str(Path(__file__).parent.parent / "scripts"))
from finder.colors import shop_pieces, street_pieces

data, spec = Path(sys.argv[1]), starter().spec


def measure(source: str, photo_set: PhotoSet, slots: list[int], truth: np.ndarray) -> None:
    """Each item has only its photo and its slot."""
    cells = {"id": list(map(str, range(len(slots)))), "slot": [SLOTS[slot] for slot in slots]}
    described = describe(spec, items := settled(ItemTable(cells)), photo_set, {})
    whole = guessed(items, photo_set, spec, described.content, may_be_worn=False)
    named = {"whole_photo": whole, "own_piece": described.catalog}
    right = {name: np.mean(codes_of(own)["color"] == truth) for name, own in named.items()}
    report(source=source, items=len(slots), **right)


for shop in ("sportswear", "boutique"):
    catalog, photo_set = with_photos(Catalog.read(data / "shops" / shop / "products.csv"))
    stated, slots = codes_of(catalog)["color"], describe(spec, catalog, photo_set, {}).catalog.slots
    rows = np.flatnonzero((stated < len(COLORS)) & (np.array(photo_set.digests) != ""))
    measure(shop, photo_set.take(rows.tolist()), slots[rows].tolist(), stated[rows])
for source, read in (("myntra", shop_pieces), ("street", street_pieces)):
    pieces = (piece for piece in read(data / source, "test") if piece.color.max() > 0.5)
    contents, slots, beliefs = map(list, zip(*pieces, strict=True))
    measure(source, PhotoSet.of_uploads(contents), slots, np.argmax(beliefs, 1))
