"""What the user made that belongs to nothing in a catalogue. It is kept, and waits for its item."""

from collections import Counter
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from goeswith.catalog.items import ItemTable
from goeswith.userdata.garments import is_id
from goeswith.userdata.kinds import CORRECTION, DECISION, LOOK, OPINION, PAGE, PLANNED, WORN, Json
from goeswith.userdata.subjects import covered
from goeswith.userdata.user_data import UserData


class Orphans(NamedTuple):
    counts: Counter[str]  # By the noun for their kind.
    keys: list[str]  # Of the items that they wait for.


def orphans(catalog: ItemTable, user: UserData) -> Orphans:
    """Nothing waits for a garment that the user removed."""
    counts, keys = Counter[str](), dict[str, None]()
    for kind in (CORRECTION, DECISION, PAGE, LOOK, OPINION, WORN, PLANNED):
        for value in user.values(kind):
            lost = [i for i, p in _subjects(value) if not (covered(catalog, i, p) or is_id(i))]
            if lost and (kind is not PLANNED or value["date"] >= date.today().isoformat()):
                counts[kind.noun] += 1
                keys |= dict.fromkeys(lost)
    return Orphans(counts, list(keys))


def _subjects(value: Json) -> Iterator[tuple[str, str]]:
    for item, product in (("item", "product"), ("partner", "partner_product")):
        if item in value:
            yield value[item], value[product]
    items = value.get("items", [])
    yield from zip(items, value.get("products", [""] * len(items)), strict=True)
