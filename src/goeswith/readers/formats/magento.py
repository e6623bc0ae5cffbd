"""Magento's product export: configurable products, and the simple ones that they are made of."""

import re
from collections.abc import Iterator

from goeswith.readers.formats.sales import price_today
from goeswith.readers.formats.variants import Variant, first, flag, fold_sizes
from goeswith.readers.tables import Row, Table

HEADERS = {"product_online", "base_image", "additional_attributes", "configurable_variations"}
_NOT_GARMENTS = ("virtual", "downloadable", "grouped", "bundle", "giftcard")


def recognises(table: Table) -> bool:
    return table.has("sku") and any(map(table.has, HEADERS))


def items(table: Table) -> Table:
    return fold_sizes(table, _variants(table))


def _attributes(cell: str) -> Row:
    pairs = (part.partition("=") for part in re.split(r",(?=\w+=)", cell))
    return {name: value.strip('"') for name, _, value in pairs if name}


def _variants(table: Table) -> Iterator[Variant]:
    """A row for one store view only changes the product's default row, which is the one read."""
    by_sku: dict[str, tuple[int, Row]] = {}
    for number, row in table.rows:
        earlier = by_sku.get(row["sku"])
        if not earlier or (earlier[1].get("store_view_code") and not row.get("store_view_code")):
            by_sku[row["sku"]] = number, row
    members = {
        sku: [_attributes(each) for each in row["configurable_variations"].split("|")]
        for sku, (_, row) in by_sku.items()
        if row.get("configurable_variations")
    }
    children = {member.get("sku") for own in members.values() for member in own}
    for sku, (number, product) in by_sku.items():
        if sku in children:
            continue
        shared = _product_cells(product)
        is_listed = not product.get("visibility", "").lower().startswith(("not visible", "1"))
        shown = is_listed and _is_enabled(table, number, product)
        stocked = flag(table, number, product.get("is_in_stock", ""))
        own = _attributes(product.get("additional_attributes", ""))
        alone = {"sku": sku} | {n: product.get(n) or own.get(n, "") for n in ("color", "size")}
        for member in members.get(sku, [alone]):
            at, row = by_sku.get(member.get("sku", ""), (number, product))
            yield Variant(
                at,
                sku,
                member.get("sku", ""),
                stocked and _has_stock(table, at, row),
                shown and _is_enabled(table, at, row),
                shared | {"price": _price(table, at, row) or product.get("price", "")},
                {name: value for name, value in member.items() if name != "sku"},
                _photo(row),
            )


def _product_cells(product: Row) -> Row:
    filled = {name: cell for name, cell in product.items() if cell}
    cells = _attributes(product.get("additional_attributes", "")) | filled
    categories = re.sub("(^|,)Default Category/?", r"\1", first(product, "categories"))
    return {name: cells.get(name, "").replace("|", ", ") for name in ("material", "pattern")} | {
        "slot": "other" if product.get("product_type", "").lower() in _NOT_GARMENTS else "",
        "title": product.get("name", ""),
        "description": first(product, "description", "short_description"),
        "category": categories.strip(","),
        "brand": first(cells, "brand", "manufacturer"),
        "gender": cells.get("gender", ""),
        "image": _photo(product),
        "url": f"/{product['url_key']}.html" if product.get("url_key") else "",
    }


def _photo(row: Row) -> str:
    """Its paths start with a slash, and are relative all the same."""
    path = first(row, "base_image", "small_image", "thumbnail_image")
    return "" if path == "no_selection" else path.removeprefix("/")


def _price(table: Table, number: int, row: Row) -> str:
    names = ("price", "special_price", "special_price_from_date", "special_price_to_date")
    return price_today(table, number, *(row.get(name, "") for name in names))


def _is_enabled(table: Table, number: int, row: Row) -> bool:
    return row.get("product_online") != "2" and flag(table, number, first(row, "product_online"))


def _has_stock(table: Table, number: int, row: Row) -> bool:
    is_counted = row.get("product_type") != "configurable" and (
        row.get("manage_stock") != "0" or row.get("use_config_manage_stock") == "1"
    )
    if is_counted and row.get("allow_backorders", "") in ("", "0"):
        return all(flag(table, number, row.get(name, "")) for name in ("is_in_stock", "qty"))
    return flag(table, number, row.get("is_in_stock", ""))
