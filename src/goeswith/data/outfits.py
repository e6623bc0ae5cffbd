"""Styled outfits as a file gives them, and matching them to a catalogue."""

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from itertools import product
from pathlib import Path
from typing import NamedTuple

from goeswith.data.catalog import SKU_SEPARATOR, Catalog
from goeswith.data.formats import shopify_orders, woocommerce
from goeswith.data.problems import Problem
from goeswith.data.slots import SLOTS, slot_named
from goeswith.data.splits import Styled, split_outfits
from goeswith.data.tables import Table, read_table
from goeswith.data.values import is_blank, whole_id
from goeswith.data.words import fold, words
from goeswith.data.writing import without_guard
from goeswith.errors import InputError

MAX_ITEMS = 30
_OUTFIT = ("outfit", "outfit_id", "outfitid", "look", "look_id")
_ITEM = ("item", "item_id", "itemid", "id", "sku")
_SPLITS = {"train": "train", "training": "train", "test": "test", "testing": "test"}
_SPLITS |= dict.fromkeys(("valid", "val", "validation", "dev"), "valid")
_KNOWN = {*_OUTFIT, *_ITEM, "split", *SLOTS, *(f"{slot}s" for slot in SLOTS)}


class Piece(NamedTuple):
    row: int
    reference: str  # An id, a SKU or a product's handle.
    name: str = ""  # An order line's product name, for when its SKU is unknown.


@dataclass
class Outfit:
    pieces: list[Piece]
    split: str = ""
    file: str = "outfits"


@dataclass
class Outfits:
    outfits: list[Outfit] = field(default_factory=list)
    file: str = "outfits"

    @classmethod
    def read(cls, *paths: str | Path) -> "Outfits":
        """Read outfit tables, Shopify orders or WooCommerce cross-sells."""
        outfits = []
        for path in paths:
            table = read_table(path, _KNOWN | shopify_orders.HEADERS | woocommerce.HEADERS)
            outfits += [replace(outfit, file=table.file) for outfit in _in_table(table)]
        return cls(outfits, ", ".join(map(str, paths)))

    def __len__(self) -> int:
        return len(self.outfits)

    def match(self, catalog: Catalog) -> tuple[Styled, list[Problem]]:
        """The outfits as catalogue rows, split where the file gives no split."""
        finder = _Finder(catalog)
        looks, splits, problems = [], [], []
        for outfit in self.outfits:
            found = [finder.rows(piece) for piece in outfit.pieces]
            # A pair of whole products, such as a cross-sell, holds for each of their colours.
            is_pair = len(found) == 2 and not any(piece.name for piece in outfit.pieces)
            usable = [rows for rows in found if len(rows) == 1 or (rows and is_pair)]
            for piece, rows in zip(outfit.pieces, found, strict=True):
                if rows not in usable:
                    fault = "could be several colours" if rows else "is not in the catalogue"
                    message = f"this item {fault}, so it is left out of its outfit; check its id"
                    problems.append(
                        Problem(outfit.file, piece.row, piece.reference or piece.name, message)
                    )
            size = len({row for rows in usable for row in rows})
            if size < 2 or len(usable) < 2 or (size > MAX_ITEMS and not is_pair):
                message = f"an outfit needs 2 to {MAX_ITEMS} known items; this one is left out"
                problems.append(Problem(outfit.file, outfit.pieces[0].row, "", message))
                continue
            for look in product(*usable):
                looks.append(sorted(set(look)))
                splits.append(outfit.split)
        if not any(splits):
            splits = split_outfits(looks, catalog)
        return Styled(looks, [split or "train" for split in splits], len(catalog)), problems


def _in_table(table: Table) -> list[Outfit]:
    if shopify_orders.recognises(table):
        return [Outfit([Piece(*line) for line in lines]) for lines in shopify_orders.orders(table)]
    if woocommerce.recognises(table):
        return [
            Outfit([Piece(row, a), Piece(row, b)]) for row, a, b in woocommerce.cross_sells(table)
        ]
    return _from_table(table)


def _from_table(table: Table) -> list[Outfit]:
    key = next(filter(table.has, _OUTFIT), None)
    item = next(filter(table.has, _ITEM), None)
    slots = [name for name in table.headers if slot_named(re.sub(r"_?(\d+|id)$", "", name))]
    is_long = bool(key and item) and len(slots) < 2
    if not is_long and len(slots) < 2:
        raise InputError(
            f"{table.file}: give the columns outfit,item (one item a row) "
            "or slots such as top,bottom (one outfit a row)"
        )
    outfits: dict[str, Outfit] = defaultdict(lambda: Outfit([]))
    name = ""
    for number, row in table.rows:
        # Merged cells leave an outfit's name on its first row only.
        name = (whole_id(row[str(key)]) or name) if is_long else str(number)
        outfit = outfits[name]
        cells = [row[column] for column in ([str(item)] if is_long else slots)]
        outfit.pieces += [Piece(number, without_guard(c)) for c in cells if not is_blank(c)]
        if not is_blank(label := row.get("split", "")):
            split = _SPLITS.get(fold(label))
            if split is None or outfit.split not in ("", split):
                raise InputError(
                    f"{table.file}, row {number}: the split is {label!r}; "
                    "give each outfit just one of train, valid and test"
                )
            outfit.split = split
    return [outfit for outfit in outfits.values() if outfit.pieces]


class _Finder:
    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self.by_reference: dict[str, list[int]] = defaultdict(list)
        self.by_title: dict[str, list[int]] = defaultdict(list)
        for row in range(len(catalog)):
            skus = catalog.column("skus")[row].split(SKU_SEPARATOR)
            for reference in {catalog.column("handle")[row], catalog.column("sku")[row], *skus}:
                if reference:
                    self.by_reference[reference].append(row)
            self.by_title[fold(catalog.column("title")[row])].append(row)

    def rows(self, piece: Piece) -> list[int]:
        for reference in (
            piece.reference,
            piece.reference.replace("\\", "/"),
            whole_id(piece.reference),
        ):
            if reference in self.catalog.row_of:
                return [self.catalog.row_of[reference]]
        return self.by_reference.get(piece.reference) or self._named(fold(piece.name))

    def _named(self, name: str) -> list[int]:
        """Shopify names a line `Title - Option / Option`."""
        parts = name.split(" - ") if name else []
        for cut in range(len(parts), 0, -1):
            if rows := self.by_title.get(" - ".join(parts[:cut])):
                options = [words(option) for option in " - ".join(parts[cut:]).split(" / ")]
                colors = self.catalog.column("color")
                return [row for row in rows if words(colors[row]) in options] or rows
        return []
