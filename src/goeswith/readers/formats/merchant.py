"""Google Merchant feeds, as a table, RSS or Atom."""

from pathlib import Path
from typing import Any

from defusedxml import ElementTree

from goeswith.errors import InputError
from goeswith.readers.formats.sales import price_today
from goeswith.readers.formats.taxonomy import classed
from goeswith.readers.formats.variants import Variant, first, flag, fold_sizes
from goeswith.readers.tables import Row, Table, column_name
from goeswith.readers.text import decode, read_bytes

HEADERS = {"image_link", "availability", "item_group_id", "product_type"}
SUFFIXES = (".xml", ".rss", ".atom")
_OPTIONS = ("color", "size", "pattern", "material", "gender", "age_group")
_TYPE = "product_type"  # It may be repeated, and then has a number, as a table's column would.


def recognises(table: Table) -> bool:
    signs = ("image_link", "item_group_id", "google_product_category")
    return table.has("id") and any(map(table.has, signs))


def read_feed(path: Path, encoding: str | None) -> Table:
    """XML names its own encoding, so none is guessed."""
    content = (decode(path, encoding).content if encoding else read_bytes(path)).lstrip()
    try:
        root = ElementTree.fromstring(content)
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise InputError(
            f"{path}: this is not a product feed ({error}); export it again as UTF-8, "
            "or name its encoding with --encoding"
        ) from error
    entries = [node for node in root.iter() if node.tag.rpartition("}")[2] in ("item", "entry")]
    return Table(str(path), {}, list(enumerate(map(_as_row, entries), 1)))


def _as_row(entry: Any) -> Row:
    """Of two elements with one name, Google's stands before the feed's own, and then the first."""
    row: Row = {}
    for node in sorted(entry, key=lambda node: "base.google.com" not in node.tag):
        is_page = node.get("rel", "alternate") == "alternate"
        text = " ".join(node.itertext()).strip() or (node.get("href", "") if is_page else "")
        name = column_name(node.tag.rpartition("}")[2])
        if text:
            row.setdefault(f"{name}_{len(row)}" if name == _TYPE and name in row else name, text)
    return row


def items(table: Table) -> Table:
    return fold_sizes(table, (_variant(table, number, row) for number, row in table.rows))


def _variant(table: Table, number: int, row: Row) -> Variant:
    cells = classed(row.get("google_product_category", ""))
    start, _, end = row.get("sale_price_effective_date", "").partition("/")
    price = price_today(table, number, first(row, "price"), first(row, "sale_price"), start, end)
    types = [cell for name, cell in row.items() if cell and name.startswith(_TYPE)]
    cells = cells | {
        "title": row.get("title", ""),
        "description": first(row, "description", "summary", "content"),
        "category": ", ".join(types) or cells["taxonomy"],
        "brand": row.get("brand", ""),
        "age": row.get("age_group", ""),
        "url": row.get("link", ""),
        "price": price,
    }
    return Variant(
        number,
        first(row, "item_group_id", "id"),
        row.get("id", ""),
        flag(table, number, row.get("availability", "")),
        True,
        cells,
        {name: row.get(name, "") for name in _OPTIONS},
        row.get("image_link", ""),
    )
