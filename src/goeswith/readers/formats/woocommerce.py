"""WooCommerce's product export: a catalogue, and in its cross-sells ready-made pairs."""

import re
from collections import defaultdict
from collections.abc import Iterator

from goeswith.catalog import values
from goeswith.catalog.words import words
from goeswith.readers.formats.variants import Variant, first, flag, fold_sizes, is_color_option
from goeswith.readers.tables import Row, Table

HEADERS = {"sku", "regular_price", "categories", "images", "parent", "cross_sells", "type"}
_SIGNS = ("regular_price", "visibility_in_catalog", "cross_sells", "attribute_1_name")


def recognises(table: Table) -> bool:
    return table.has("type", "name") and any(map(table.has, _SIGNS))


def items(table: Table) -> Table:
    return fold_sizes(table, _variants(table))


def cross_sells(table: Table) -> Iterator[tuple[int, str, str]]:
    """Row, product and partner, each product by its handle where the file has it."""
    by_reference = _by_reference(table)
    for number, row in table.rows:
        for reference in _list(row.get("cross_sells", "")):
            partner = by_reference.get(reference)
            if partner is None or "variation" in words(partner["type"]):
                name = first(partner or {}, "sku") or reference.removeprefix("id:")
            else:
                name = first(partner, "id", "sku")
            yield number, first(row, "id", "sku"), name


def _list(cell: str) -> list[str]:
    parts = (part.strip().replace("\\,", ",") for part in re.split(r"(?<!\\),", cell))
    return [part for part in parts if part]


def _by_reference(table: Table) -> dict[str, Row]:
    rows = [row for _, row in table.rows]
    for row in rows:
        row["id"] = values.whole_id(row.get("id", ""))
    return {f"id:{row.get('id')}": row for row in rows} | {
        row["sku"]: row for row in rows if row.get("sku")
    }


def _colors(row: Row) -> list[str]:
    for name, option in row.items():
        if re.fullmatch(r"attribute_\d+_name", name) and is_color_option(option):
            return _list(row.get(name.replace("name", "value_s"), ""))
    return []


def _variants(table: Table) -> Iterator[Variant]:
    by_reference = _by_reference(table)
    products, children = [], defaultdict(list)
    for number, row in table.rows:
        if "variation" in words(row["type"]) and (
            parent := by_reference.get(row.get("parent", ""))
        ):
            children[id(parent)].append((number, row))
        else:
            products.append((number, row))
    for number, product in products:
        sizes = children[id(product)] or [(number, product)]
        shared = _product_cells(product)
        shown = _is_live(table, number, product)
        stocked = flag(table, number, product.get("in_stock", ""))
        for size_number, size in sizes:
            # A variation with no colour of its own is sold in every colour of its product.
            colors = _colors(size) or _colors(product) or [""]
            if "variable" not in words(product["type"]):
                colors = ["/".join(colors)]
            prices = ("sale_price", "regular_price")
            for color in colors:
                cells = shared | {
                    "color": color,
                    "price": first(size, *prices) or first(product, *prices),
                    "image": next(iter(_list(size.get("images") or product.get("images", ""))), ""),
                }
                yield Variant(
                    size_number,
                    first(product, "id", "sku"),
                    [size.get("sku") or product.get("sku", "")],
                    flag(table, size_number, size.get("in_stock", ""), default=stocked),
                    shown and _is_live(table, size_number, size),
                    cells,
                )


def _is_live(table: Table, number: int, row: Row) -> bool:
    hidden = row.get("visibility_in_catalog", "").lower() == "hidden"
    published = row.get("published", "")
    return not hidden and published != "2" and flag(table, number, published)


def _product_cells(product: Row) -> Row:
    categories, tags = product.get("categories", ""), product.get("tags", "")
    not_a_garment = {"virtual", "downloadable", "grouped"}.intersection(words(product["type"]))
    return {
        "title": product["name"],
        "description": first(product, "description", "short_description"),
        "category": categories,
        "brand": product.get("brands", ""),
        "tags": tags,
        "gender": values.gender(f"{categories} {tags}") or values.gender(product["name"]),
        "slot": "other" if not_a_garment else "",
    }
