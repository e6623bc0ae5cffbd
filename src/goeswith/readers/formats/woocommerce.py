"""WooCommerce's product export: a catalogue, and in its cross-sells ready-made pairs."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import urlencode

from goeswith.catalog import values
from goeswith.catalog.listings import WOOCOMMERCE, Listing, Listings
from goeswith.catalog.words import words
from goeswith.readers.formats.sales import price_today
from goeswith.readers.formats.variants import (
    Variant,
    combinations,
    first,
    flag,
    fold_sizes,
    role_of,
    slug,
)
from goeswith.readers.formats.woocommerce_headers import in_english, is_translated
from goeswith.readers.output import without_guard
from goeswith.readers.tables import Row, Table

HEADERS = {"sku", "regular_price", "categories", "images", "parent", "cross_sells", "type"}
_SIGNS = ("regular_price", "visibility_in_catalog", "cross_sells", "attribute_1_name")


def recognises(table: Table) -> bool:
    """A dump of its API has other columns, among them `price`, and is read like any table."""
    is_english = table.has("type", "name") and any(map(table.has, _SIGNS))
    return (is_english or is_translated(table)) and not table.has("price")


def items(table: Table) -> Table:
    table = _in_english(table)
    items = fold_sizes(table, _variants(table))
    return replace(items, listings=replace(_listings(table), offers=items.offers))


def cross_sells(table: Table) -> Iterator[tuple[int, str, str]]:
    """Row, product and partner, each product by its handle where the file has it."""
    table = _in_english(table)
    by_reference = _by_reference(table)
    for number, row in table.rows:
        for partner in _links(row, by_reference):
            yield number, first(row, "id", "sku"), partner


def _links(row: Row, by_reference: dict[str, Row]) -> dict[str, str]:
    links = {}
    for reference in _list(without_guard(row.get("cross_sells", ""))):
        partner = by_reference.get(reference)
        if partner is None or "variation" in words(partner["type"]):
            links[first(partner or {}, "sku") or reference.removeprefix("id:")] = reference
        else:
            links[first(partner, "id", "sku")] = reference
    return links


def _listings(table: Table) -> Listings:
    by_reference = _by_reference(table)
    listings = {
        row["id"]: Listing(
            f"id:{row['id']}",
            row.get("name", ""),
            _is_live(table, number, row),
            _links(row, by_reference),
            row.get("visibility_in_catalog", "").lower() != "search",
            [[table.as_written(number, row, "sku")]],
        )
        for number, row in table.rows
        if row["id"].isdigit() and "variation" not in words(row["type"])
    }
    return Listings(WOOCOMMERCE, listings, shows_links=table.has("id", "cross_sells"))


def _in_english(table: Table) -> Table:
    english = in_english(table) if is_translated(table) else table
    english.require("type")
    return english


def _list(cell: str) -> list[str]:
    parts = (_unescaped(part.strip()) for part in re.split(r"(?<!\\),", cell))
    return [part for part in parts if part]


def _single(cell: str) -> list[str]:
    return [_unescaped(cell)] if cell else []


def _unescaped(cell: str) -> str:
    return cell.replace("\\,", ",")


def _by_reference(table: Table) -> dict[str, Row]:
    rows = [row for _, row in table.rows]
    for row in rows:
        row["id"] = values.whole_id(row.get("id", ""))
    by_id = {f"id:{row['id']}": row for row in rows}
    return by_id | {row["sku"]: row for row in rows if row.get("sku")}


def _attributes(row: Row) -> dict[str, list[str]]:
    """A variation has one value of each, whose commas may or may not be escaped."""
    read = _single if "variation" in words(row["type"]) else _list
    return {
        option.casefold(): read(row.get(name.replace("name", "value_s"), ""))
        for name, option in row.items()
        if option and name.startswith("attribute_") and name.endswith("_name")
    }


def _choices(product: Row, listing: Row) -> dict[str, list[str]]:
    """What a listing is sold in. Other attributes only describe it."""
    own, choices = _attributes(listing) if listing is not product else {}, {}
    for name, offered in (_attributes(product) | {n: v for n, v in own.items() if v}).items():
        role = role_of(name, frozenset(offered))
        # A variation with no colour of its own is sold in every colour of its product.
        is_choice = role == "color" and "variable" in words(product["type"])
        if name in own or role == "size" or is_choice:
            choices[name] = offered
        elif role:
            choices[name] = ["/".join(offered)]
    return choices


def _price(table: Table, number: int, row: Row) -> str:
    names = ("regular_price", "sale_price", "date_sale_price_starts", "date_sale_price_ends")
    return price_today(table, number, *(row.get(name, "") for name in names))


def _variants(table: Table) -> Iterator[Variant]:
    by_reference = _by_reference(table)
    products, children = [], defaultdict(list)
    for number, row in table.rows:
        parent = by_reference.get(row.get("parent", ""))
        if parent and "variation" in words(row["type"]):
            children[id(parent)].append((number, row))
        else:
            products.append((number, row))
    for number, product in products:
        shared = _product_cells(product)
        shown = _is_live(table, number, product)
        stocked = flag(table, number, product.get("in_stock", ""))
        for at, listing in children[id(product)] or [(number, product)]:
            price = _price(table, at, listing) or _price(table, number, product)
            in_stock = flag(table, at, listing.get("in_stock", ""), default=stocked)
            is_live = shown and _is_live(table, at, listing)
            for options in combinations(_choices(product, listing)):
                yield Variant(
                    at,
                    first(product, "id", "sku"),
                    listing.get("sku") or product.get("sku", ""),
                    in_stock,
                    is_live,
                    shared | {"price": price},
                    options,
                    _photo(listing),
                    listing["id"] if listing is not product else "",
                    listing["id"] * _is_sold_by_id(product, listing),
                    _query(options) * (listing is not product),
                )


def _is_sold_by_id(product: Row, listing: Row) -> bool:
    """A variation in any size needs that said too, and an external product is sold elsewhere."""
    if listing is product:
        return listing["id"].isdigit() and "simple" in words(product["type"])
    return listing["id"].isdigit() and all(_attributes(listing).values())


def _query(options: Row) -> str:
    """An export does not tell a shared attribute's name from a product's own, so both are given."""
    own = {slug(n): v for n, v in options.items() if role_of(n, frozenset([v])) != "size"}
    shared = {f"attribute_pa_{name}": slug(value) for name, value in own.items()}
    return urlencode(shared | {f"attribute_{name}": value for name, value in own.items()})


def _photo(row: Row) -> str:
    return next(iter(_list(row.get("images", ""))), "")


def _is_live(table: Table, number: int, row: Row) -> bool:
    hidden = row.get("visibility_in_catalog", "").lower() == "hidden"
    published = row.get("published", "")
    return not hidden and published != "2" and flag(table, number, published)


def _product_cells(product: Row) -> Row:
    not_a_garment = {"virtual", "downloadable", "grouped"}.intersection(words(product["type"]))
    return {
        "slot": "other" if not_a_garment else "",
        "title": product.get("name", ""),
        "description": first(product, "description", "short_description"),
        "category": _unescaped(product.get("categories", "")),
        "brand": _unescaped(product.get("brands", "")),
        "tags": _unescaped(product.get("tags", "")),
        "image": _photo(product),
        "url": product.get("external_url", ""),
    }
