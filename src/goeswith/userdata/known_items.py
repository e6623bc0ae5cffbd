"""What a model folder remembers of each item, so as to know it again under another name."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from goeswith.catalog.identity import Identity
from goeswith.catalog.items import LIST_SEPARATOR, PLATFORM_IDS, ItemTable


@dataclass
class KnownItem:
    item: str  # Its key.
    product: str  # Its product's key.
    id: str
    handle: str
    title: str
    photo: str  # A digest of the file.
    skus: list[str]
    platform_ids: list[str]
    names: list[str] = field(default_factory=list)  # Its earlier ids and handles.
    former_products: list[str] = field(default_factory=list)
    successor: str = ""  # The key of the item that it became a part of, or split into.

    @property
    def product_name(self) -> str:
        return self.handle or self.id

    @property
    def options(self) -> str:
        """What tells it from its product's other items, as `:navy` does."""
        return self.id.removeprefix(self.product_name)

    @property
    def has_a_past(self) -> bool:
        """Otherwise the catalogue that holds it says all there is to know."""
        renamed = (self.item, self.product) != (self.id, self.product_name)
        return renamed or bool(self.names or self.former_products)

    def without_marks(self) -> "KnownItem":
        return replace(self, photo="", skus=[], platform_ids=[])


def items_of(catalog: ItemTable, photos: Sequence[str]) -> list[KnownItem]:
    """As the shop has them, under any correction."""

    def column(name: str) -> list[str]:
        cells = list(catalog.column(name))
        for item_id, plain in catalog.uncorrected.items():
            row = catalog.row_of[item_id]
            cells[row] = plain.get(name, cells[row])
        return cells

    def listed(*names: str) -> list[list[str]]:
        rows = zip(*map(column, names), strict=True)
        joined = (LIST_SEPARATOR.join(filter(None, cells)) for cells in rows)
        return [cell.split(LIST_SEPARATOR) if cell else [] for cell in joined]

    keys = catalog.keys, catalog.with_columns(handle=column("handle")).product_keys
    names = catalog.ids, column("handle"), column("title")
    marks = photos, listed("skus", "sku"), listed(PLATFORM_IDS)
    items = list(map(KnownItem, *keys, *names, *marks))
    for name, ids in catalog.identity.former_names.items():
        for row in (catalog.row_of[each] for each in ids if each in catalog.row_of):
            items[row].names.append(name)
    for key, ids in catalog.identity.former_products.items():
        for row in (catalog.row_of[each] for each in ids if each in catalog.row_of):
            items[row].former_products.append(key)
    return items


def identity_of(present: Sequence[KnownItem], away: Sequence[KnownItem]) -> Identity:
    names, products = defaultdict(list), defaultdict(list)
    id_of = {each.item: each.id for each in present}
    for each in present:
        for name in each.names:
            names[name].append(each.id)
        for key in each.former_products:
            products[key].append(each.id)
    successors, onward = {}, {each.item: each.successor for each in away}
    for each in away:
        key = each.item
        for _ in onward:  # A successor may have one of its own.
            if (key := onward.get(key, "")) in id_of or not key:
                break
        if key in id_of:
            successors[each.item] = key
    return Identity(
        {each.id: each.item for each in present if each.item != each.id},
        {e.handle: e.product for e in present if e.handle and e.product != e.handle},
        successors,
        dict(products),
        dict(names),
    )
