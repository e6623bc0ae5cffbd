"""What shop exports share: sizes fold into one item per product and colour."""

import html
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from goeswith.catalog import values
from goeswith.catalog.items import SKU_SEPARATOR
from goeswith.catalog.words import words
from goeswith.errors import InputError
from goeswith.readers.tables import Row, Table

COLUMNS = (
    *("id", "slot", "title", "description", "category", "color", "material", "pattern", "brand"),
    *("gender", "tags", "image", "price", "in_stock", "published", "handle", "skus"),
)
_COLOR_OPTIONS = {"color", "colour", "colors", "colours", "colorway", "couleur", "farbe", "colore"}
_MARKUP = re.compile(r"<(script|style)\b.*?(?:</\1>|$)|</?[a-z!][^<>]*>", re.DOTALL | re.I)


@dataclass
class Variant:
    row: int
    product: str
    skus: list[str]
    in_stock: bool
    published: bool
    cells: Row


def is_color_option(name: str) -> bool:
    return bool(_COLOR_OPTIONS.intersection(words(name)))


def first(row: Row, *names: str) -> str:
    return next((row[name] for name in names if row.get(name)), "")


def flag(table: Table, number: int, cell: str, default: bool = True) -> bool:
    try:
        return default if values.is_blank(cell) else values.yes_or_no(cell.lstrip("'"))
    except InputError as error:
        raise InputError(f"{table.file}, row {number}: {error}") from error


def plain(markup: str) -> str:
    return " ".join(html.unescape(_MARKUP.sub(" ", markup.replace("\\n", " "))).split())


def fold_sizes(table: Table, variants: Iterable[Variant]) -> Table:
    groups: dict[str, list[Variant]] = defaultdict(list)
    prices = []
    for variant in variants:
        color = "-".join(words(variant.cells.get("color", "")))
        item_id = f"{variant.product}:{color}" if color and variant.product else variant.product
        groups[item_id].append(variant)
        prices.append(variant.cells.get("price", ""))
    mark = values.decimal_mark(prices)

    def amount(variant: Variant) -> float:
        try:
            return values.number(variant.cells.get("price", ""), mark)
        except InputError:  # Reported with its row when the catalogue is cleaned.
            return float("inf")

    rows = []
    for item_id, sizes in groups.items():
        live = [size for size in sizes if size.published] or sizes
        stocked = [size for size in live if size.in_stock]
        row = {name: next(filter(None, (s.cells.get(name) for s in sizes)), "") for name in COLUMNS}
        row |= {
            "id": item_id,
            "handle": sizes[0].product,
            "description": plain(row["description"]),
            "skus": SKU_SEPARATOR.join(dict.fromkeys(sku for s in sizes for sku in s.skus if sku)),
            "price": min(stocked or live, key=amount).cells.get("price", ""),
            "in_stock": str(bool(stocked)),
            "published": str(live[0].published),
        }
        rows.append((sizes[0].row, row))
    return Table(table.file, {name: name for name in COLUMNS}, rows)
