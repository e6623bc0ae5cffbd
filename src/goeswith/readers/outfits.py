"""Reading outfit tables, orders, and the pairs in a shop's product export."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from unicodedata import normalize

from goeswith.catalog.outfits import Outfit, OutfitList, Piece
from goeswith.catalog.slots import SLOTS, slot_named
from goeswith.catalog.values import is_blank, whole_id
from goeswith.catalog.words import fold
from goeswith.errors import InputError
from goeswith.readers.formats import shopify, shopify_orders, woocommerce
from goeswith.readers.formats.folder import read_folder
from goeswith.readers.output import without_guard
from goeswith.readers.tables import Source, Table, read_odd_table
from goeswith.readers.text import OR_NAME_IT, check_encoding, doubts

_OUTFIT = ("outfit", "outfit_id", "outfitid", "look", "look_id")
_ITEM = ("item", "item_id", "itemid", "id", "sku")
_SPLITS = {"train": "train", "training": "train", "test": "test", "testing": "test"}
_SPLITS |= dict.fromkeys(("valid", "val", "validation", "dev"), "valid")
_KNOWN = {*_OUTFIT, *_ITEM, "split", *SLOTS, *(f"{slot}s" for slot in SLOTS)}


def read_outfits(source: Source, encoding: str | None = None) -> OutfitList:
    check_encoding(encoding)
    if isinstance(source, Path) and source.is_dir():
        paths = [str(source / row["image"]) for _, row in read_folder(source).rows]
        return OutfitList(file=str(source), photos=paths)
    shops = shopify_orders.HEADERS | shopify.HEADERS | woocommerce.HEADERS
    table = read_odd_table(source, _KNOWN | shops, encoding)
    if shopify_orders.recognises(table):
        outfits = _from_orders(table)
    elif shopify.recognises(table):
        outfits = _from_pairs(shopify.complementary_products(table))
    elif woocommerce.recognises(table):
        outfits = _from_pairs(woocommerce.cross_sells(table))
    else:
        outfits = _from_table(table.whole())
    outfits = [replace(outfit, file=table.file) for outfit in outfits]
    # Only these are shown, since other cells may be a customer's.
    names = (piece.name or piece.reference for outfit in outfits for piece in outfit.pieces)
    problems = doubts(table.file, table.guess, names, OR_NAME_IT) + table.problems
    return OutfitList(outfits, table.file, problems, table.notes)


def _from_orders(table: Table) -> list[Outfit]:
    orders = shopify_orders.orders(table)
    if alone := sum(len(lines) < 2 for lines in orders):
        table.notes.append(f"Orders of one line, which are no outfits: {alone:,}.")
    return [Outfit([Piece(*line) for line in lines]) for lines in orders if len(lines) > 1]


def _from_pairs(pairs: Iterable[tuple[int, str, str]]) -> list[Outfit]:
    rows = {(product, partner): row for row, product, partner in pairs}  # Variants may repeat one.
    return [Outfit([Piece(row, each) for each in pair], is_link=True) for pair, row in rows.items()]


def _from_table(table: Table) -> list[Outfit]:
    key = next(filter(table.has, _OUTFIT), "")
    item = next(filter(table.has, _ITEM), "")
    slots = [name for name in table.headers if slot_named(re.sub(r"_?(\d+|id)$", "", name))]
    is_long = len(slots) < 2
    if is_long and not (key and item):
        raise InputError(
            f"{table.file}: give the columns outfit,item (one item a row) "
            "or slots such as top,bottom (one outfit a row)"
        )
    outfits: dict[str, Outfit] = defaultdict(lambda: Outfit([]))
    name = ""
    for number, row in table.rows:
        # Merged cells leave an outfit's name on its first row only.
        name = (whole_id(normalize("NFKC", row[key])) or name) if is_long else str(number)
        outfit = outfits[name]
        cells = [row[column] for column in ([item] if is_long else slots)]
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
