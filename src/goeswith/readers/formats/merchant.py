"""Google Merchant feeds, as a table or as RSS."""

from pathlib import Path

from defusedxml import ElementTree

from goeswith.catalog.slots import slot_from_text
from goeswith.errors import InputError
from goeswith.readers.formats.variants import Variant, first, flag, fold_sizes
from goeswith.readers.tables import Row, Table, column_name, read_bytes

HEADERS = {"image_link", "availability", "item_group_id", "product_type"}
_SAME = ("title", "description", "brand", "gender", "color", "material", "pattern")


def recognises(table: Table) -> bool:
    signs = ("image_link", "item_group_id", "google_product_category")
    return table.has("id") and any(map(table.has, signs))


def read_feed(path: Path) -> Table:
    try:
        root = ElementTree.fromstring(read_bytes(path).lstrip(b" \r\n\t"))
    except (ElementTree.ParseError, ValueError) as error:
        raise InputError(
            f"{path}: this is not a product feed ({error}); export it again"
        ) from error
    entries = [node for node in root.iter() if node.tag.rpartition("}")[2] in ("item", "entry")]
    rows = [
        {column_name(n.tag.rpartition("}")[2]): (n.text or "").strip() for n in reversed(entry)}
        for entry in entries
    ]
    return Table(str(path), {}, list(enumerate(rows, 1)))


def items(table: Table) -> Table:
    return fold_sizes(table, (_variant(table, number, row) for number, row in table.rows))


def _variant(table: Table, number: int, row: Row) -> Variant:
    categories = " > ".join(row.get(n, "") for n in ("google_product_category", "product_type"))
    cells = {name: row.get(name, "") for name in _SAME} | {
        "category": first(row, "product_type", "google_product_category"),
        "slot": slot_from_text(categories, row.get("title", "")) or "",
        "image": row.get("image_link", ""),
        "price": first(row, "sale_price", "price"),
    }
    in_stock = flag(table, number, row.get("availability", ""))
    product = first(row, "item_group_id", "id")
    return Variant(number, product, [row.get("id", "")], in_stock, True, cells)
