"""Reading outfit tables, Shopify orders and WooCommerce cross-sells."""

import re
from collections import defaultdict
from dataclasses import replace
from unicodedata import normalize

from goeswith.catalog.outfits import Outfit, Piece
from goeswith.catalog.slots import SLOTS, slot_named
from goeswith.catalog.values import is_blank, whole_id
from goeswith.catalog.words import fold
from goeswith.errors import InputError
from goeswith.readers.formats import shopify_orders, woocommerce
from goeswith.readers.tables import Source, Table, read_table
from goeswith.readers.writing import without_guard

_OUTFIT = ("outfit", "outfit_id", "outfitid", "look", "look_id")
_ITEM = ("item", "item_id", "itemid", "id", "sku")
_SPLITS = {"train": "train", "training": "train", "test": "test", "testing": "test"}
_SPLITS |= dict.fromkeys(("valid", "val", "validation", "dev"), "valid")
_KNOWN = {*_OUTFIT, *_ITEM, "split", *SLOTS, *(f"{slot}s" for slot in SLOTS)}


def read_outfits(source: Source) -> list[Outfit]:
    table = read_table(source, _KNOWN | shopify_orders.HEADERS | woocommerce.HEADERS)
    return [replace(outfit, file=table.file) for outfit in _in_table(table)]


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
        name = (whole_id(normalize("NFKC", row[str(key)])) or name) if is_long else str(number)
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
