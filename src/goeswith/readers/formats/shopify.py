"""Shopify's product export, under each year's headers: a catalogue, and ready-made pairs."""

import re
from collections.abc import Iterator
from dataclasses import replace

from goeswith.catalog.listings import SHOPIFY, Listing, Listings
from goeswith.readers.formats.shopify_inventory import Inventory, handle_of, sku_of
from goeswith.readers.formats.shopify_json import FROM_JSON
from goeswith.readers.formats.taxonomy import classed
from goeswith.readers.formats.variants import Variant, first, flag, fold_sizes
from goeswith.readers.tables import Row, Table

HEADERS = {"handle", "url_handle", "vendor", "variant_sku", "option1_name", "variant_price"}
_SIGNS = ("option1_name", "option1_value", "variant_sku", "variant_price", "image_src", "body_html")
_VARIANT_CELLS = ("option1_value", "variant_sku", "sku", "variant_price", "price")
_QUANTITY = ("variant_inventory_qty", "inventory_quantity")
_PHOTO = ("image_src", "product_image_url")
_TAXONOMY = (
    *("product_category", "standardized_product_type", "standard_product_type"),
    *("google_shopping_google_product_category",),
)
# A metafield's label is translated, and its key is not. Shopify's own key comes first.
_METAFIELDS = {
    "color": ("shopify_color_pattern", "custom_color", "custom_colour"),
    "gender": ("shopify_target_gender", "custom_gender"),
    "age": ("shopify_age_group",),
    "material": ("shopify_fabric", "shopify_footwear_material", "custom_material", "custom_fabric"),
    "pairs": ("shopify_discovery_product_recommendation_complementary_products",),
}
OPTION_CELLS = [f"option{number}_{part}" for number in "123" for part in ("name", "value")]
Products = dict[str, list[tuple[int, Row]]]  # Numbered rows, by handle.


def recognises(table: Table) -> bool:
    return table.has("url_handle") or (table.has("handle") and any(map(table.has, _SIGNS)))


def items(table: Table, inventory: Inventory | None = None) -> Table:
    is_tracked = any(_is_counted(row) for _, row in table.rows)
    if is_tracked and inventory is None and not any(map(table.has, _QUANTITY)):
        table.report(
            None,
            "it holds no quantities, so everything counts as in stock. A shop with several "
            "locations has its stock in the inventory export; add --inventory FILE",
        )
    if table.has(FROM_JSON):
        table.notes.append(
            "products.json is one page of a shop, with 30 products or at most 250. "
            "If there are more, use its CSV export, or `goeswith sync`."
        )
    products: Products = {}
    for number, row in table.rows:
        products.setdefault(handle_of(row), []).append((number, row))
    items = fold_sizes(table, _variants(table, products, inventory))
    listings = _listings(table, products, inventory)
    return replace(items, listings=replace(listings, offers=items.offers))


def _head(rows: list[tuple[int, Row]]) -> tuple[int, Row]:
    """Only one row has the title and the option names; sorting the sheet may have moved it."""
    return next((each for each in rows if each[1].get("title")), rows[0])


def _sold(rows: list[tuple[int, Row]]) -> list[tuple[int, Row]]:
    """Its variants. Other rows only add a photo."""
    return [each for each in rows if first(each[1], *_VARIANT_CELLS)] or [_head(rows)]


def _is_free(row: Row) -> bool:
    price = first(row, "variant_price", "price")
    return bool(price) and not re.search("[1-9]", price)


def _is_live(table: Table, number: int, head: Row) -> bool:
    cells = first(head, "status"), first(head, "published", "published_on_online_store")
    return all(flag(table, number, cell) for cell in cells)


def _listings(table: Table, products: Products, inventory: Inventory | None) -> Listings:
    listings = {}
    for handle, rows in products.items():
        number, head = _head(rows)
        sold = _sold(rows)
        is_shown = head.get("gift_card", "").lower() != "true" and any(
            _in_stock(table, *each, inventory, may_oversell=False) and not _is_free(each[1])
            for each in sold
        )
        restated = [[table.as_written(*each, name) for name in OPTION_CELLS] for each in sold]
        title, is_live = table.as_written(number, head, "title"), _is_live(table, number, head)
        listings[handle] = Listing(handle, title, is_live, {}, is_shown, restated)
    for _, handle, partner in complementary_products(table):
        listings[handle].links[partner] = partner
    # products.json has no metafields.
    has_column = bool(_metafield_columns(table)["pairs"])
    return Listings(SHOPIFY, listings, not table.has(FROM_JSON), has_column)


def complementary_products(table: Table) -> Iterator[tuple[int, str, str]]:
    """Row, product and partner, by their handles."""
    columns = _metafield_columns(table)["pairs"]
    for number, row in table.rows:
        for partner in re.findall(r"[^\s;,]+", first(row, *columns)):
            yield number, handle_of(row), partner


def _metafield_columns(table: Table) -> dict[str, list[str]]:
    return {
        ours: [name for key in keys for name in table.headers if name.endswith(f"metafields_{key}")]
        for ours, keys in _METAFIELDS.items()
    }


def _variants(table: Table, products: Products, inventory: Inventory | None) -> Iterator[Variant]:
    metafields = _metafield_columns(table)
    for handle, rows in products.items():
        head_number, head = _head(rows)
        photos = (first(row, *_PHOTO) for row in [head, *dict(rows).values()])
        shared = _product_cells(head, metafields) | {"image": next(filter(None, photos), "")}
        published = _is_live(table, head_number, head)
        names = {n: head.get(f"option{n}_name") or f"option {n}" for n in "123"}
        for number, row in _sold(rows):
            variant_id = first(row, "variant_id")
            yield Variant(
                number,
                handle,
                sku_of(row),
                _in_stock(table, number, row, inventory),
                published,
                shared | {"price": first(row, "variant_price", "price")},
                {name: row.get(f"option{n}_value", "") for n, name in names.items()},
                first(row, "variant_image", "variant_image_url"),
                variant_id,
                variant_id * variant_id.isdigit(),
                f"variant={variant_id}" * variant_id.isdigit(),
            )


def _product_cells(head: Row, metafields: dict[str, list[str]]) -> Row:
    cells = classed(first(head, *_TAXONOMY))
    if head.get("gift_card", "").lower() == "true":
        cells = cells | {"slot": "other"}
    return cells | {
        "title": head.get("title", ""),
        "description": first(head, "body_html", "description"),
        "category": first(head, "type", "custom_product_type") or cells["taxonomy"],
        "brand": head.get("vendor", ""),
        "tags": head.get("tags", ""),
        "url": first(head, "url", "product_url"),
        "color": first(head, *metafields["color"]),
        "material": first(head, *metafields["material"]),
        "gender": first(head, *metafields["gender"], "google_shopping_gender"),
        "age": first(head, *metafields["age"], "google_shopping_age_group"),
    }


def _is_counted(row: Row) -> bool:
    return bool(first(row, "variant_inventory_tracker", "inventory_tracker"))


def _in_stock(
    table: Table, number: int, row: Row, inventory: Inventory | None, may_oversell: bool = True
) -> bool:
    if not _is_counted(row):
        return True
    policy = first(row, "variant_inventory_policy", "continue_selling_when_out_of_stock").lower()
    goes_on = policy == "continue" or (policy != "deny" and flag(table, number, policy, False))
    if goes_on and may_oversell:
        return True
    if inventory is not None:
        if (found := inventory.has_stock(row)) is not None:
            return found
        if not first(row, *_QUANTITY):
            if not goes_on:
                table.report(number, "the inventory lacks this variant, so it counts as sold out")
            return False
    return flag(table, number, first(row, *_QUANTITY))
