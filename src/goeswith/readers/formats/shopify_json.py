"""Shopify's products.json, from a storefront or the admin API, as the rows of its CSV export."""

from collections.abc import Iterator, Mapping
from typing import Any

from goeswith.readers.tables import Records

Json = Mapping[str, Any]
FROM_JSON = "from_json"  # A column that marks these rows.


def recognises(products: Records) -> bool:
    return (
        bool(products.rows)
        and all("handle" in each for each in products.rows)
        and any(_objects(each.get("variants")) for each in products.rows)
    )


def as_export(products: Records) -> Records:
    return Records(
        products.name, [row for product in products.rows for row in _rows(product)], products.guess
    )


def _objects(value: Any) -> list[Json]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def _rows(product: Json) -> Iterator[Json]:
    photos = _objects(product.get("images"))
    by_id = {str(photo.get("id")): photo for photo in photos if "id" in photo}
    head = {
        FROM_JSON: True,
        "handle": product["handle"],
        "title": product.get("title"),
        "body_html": product.get("body_html"),
        "vendor": product.get("vendor"),
        "type": product.get("product_type"),
        "tags": product.get("tags"),
        "status": product.get("status"),
        "published": product.get("published_at", True) is not None,
        "image_src": photos[:1],
    }
    for number, option in enumerate(_objects(product.get("options")), 1):
        head[f"option{number}_name"] = option.get("name")
    for variant in _objects(product.get("variants")) or [{}]:
        is_storefront = "available" in variant
        yield head | {
            **{f"option{n}_value": variant.get(f"option{n}") for n in "123"},
            "variant_id": variant.get("id"),
            "variant_sku": variant.get("sku"),
            "variant_price": variant.get("price"),
            "variant_image": variant.get("featured_image")
            or by_id.get(str(variant.get("image_id"))),
            "variant_inventory_tracker": is_storefront or variant.get("inventory_management"),
            "variant_inventory_policy": None if is_storefront else variant.get("inventory_policy"),
            "variant_inventory_qty": variant.get("available", variant.get("inventory_quantity")),
        }
