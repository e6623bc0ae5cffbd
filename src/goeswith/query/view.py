"""What those who ask may see of a catalogue: all of it, or only what a shop shows its customers."""

from collections.abc import Collection, Mapping

import numpy as np

from goeswith.catalog.items import DESCRIPTIVE, FIELDS, GUESSED, LIST_SEPARATOR
from goeswith.catalog.values import COLORS
from goeswith.catalog.words import words
from goeswith.query.results import Item
from goeswith.rules.rule import Rule
from goeswith.store.encoded import EncodedCatalog

CUSTOMER_FACING = {"id", "price", "in_stock", "sizes", "handle", "skus", *FIELDS, *DESCRIPTIVE}


class View:
    def __init__(
        self,
        encoded: EncodedCatalog,
        public_columns: Collection[str] | None,
        in_wash: Collection[int] = (),
    ) -> None:
        """With `public_columns`, even none, all else but the customer-facing ones is hidden."""
        self.encoded, self.is_public = encoded, public_columns is not None
        self.details = [name for name in public_columns or () if name != "published"]
        self._added, self._in_wash = set(encoded.catalog.added), in_wash
        self.shown = CUSTOMER_FACING.union(map(encoded.columns.meant, self.details))

    def shows(self, column: str) -> bool:
        return not self.is_public or column in self.shown

    def may_quote(self, rule: Rule) -> bool:
        """That a rule fired tells what is in its columns, and its ids may be unpublished ones."""
        columns = map(self.encoded.columns.meant, rule.columns)
        return all(map(self.shows, columns)) and not (self.is_public and rule.names_items)

    def rows(self) -> np.ndarray:
        return self.shown_of(np.arange(len(self.encoded.catalog)))

    def shown_of(self, rows: np.ndarray) -> np.ndarray:
        return rows[self.encoded.catalog.public[rows]] if self.is_public else rows

    def named(self, reference: str) -> list[int]:
        catalog = self.encoded.catalog
        return [r for r in catalog.named(reference) if not self.is_public or catalog.public[r]]

    def has(self, reference: str) -> bool:
        return len(self.named(reference)) == 1

    def row(self, reference: str) -> int:
        return self.encoded.catalog.only(reference, self.named(reference))

    def item(self, row: int) -> Item:
        cells = self.encoded.catalog.item(row)
        item = as_item(cells, bool(self.encoded.features["has_photo"][row]))
        if cells["id"] in self._added:
            item["added"] = True
        if row in self._in_wash:
            item["in_wash"] = True
        if self.details:
            names = zip(self.details, map(self.encoded.columns.meant, self.details), strict=True)
            item["details"] = {name: cells[own] for name, own in names if own in cells}
        return item


def _made_up_title(cells: Mapping[str, str]) -> str:
    """In the catalogue's own words or in ours, since the two may be in different languages."""
    color, noun = cells.get("color", ""), cells.get("category", cells["slot"])
    guessed = cells.get(GUESSED, "").split(LIST_SEPARATOR)
    if color and ("color" in guessed or "category" in guessed or "category" not in cells):
        noun = cells.get("kind", noun)
        color *= not set(words(color)).isdisjoint([*COLORS, "gray"])
    return f"{color} {noun}".strip()


def as_item(cells: Mapping[str, str], has_photo: bool) -> Item:
    title = cells.get("title") or _made_up_title(cells)
    item = Item(id=cells["id"], slot=cells["slot"], title=title, has_photo=has_photo)
    if "color" in cells:
        item["color"] = cells["color"]
    if "handle" in cells:
        item["handle"] = cells["handle"]
    if "price" in cells:
        item["price"] = float(cells["price"])
    if "in_stock" in cells:
        item["in_stock"] = cells["in_stock"] == "true"
    if cells.get("published") == "false":
        item["published"] = False
    if "skus" in cells:
        item["skus"] = cells["skus"].split(LIST_SEPARATOR)
    return item
