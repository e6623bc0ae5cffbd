"""Shopify's product export, under its older and its newer headers."""

from collections.abc import Iterator

from goeswith.catalog import values
from goeswith.catalog.slots import slot_from_text
from goeswith.readers.formats.variants import Variant, first, flag, fold_sizes, is_color_option
from goeswith.readers.tables import Row, Table

HEADERS = {"handle", "url_handle", "vendor", "variant_sku", "option1_name", "variant_price"}
_SIGNS = ("option1_name", "option1_value", "variant_sku", "variant_price", "image_src", "body_html")
_VARIANT_CELLS = ("option1_value", "variant_sku", "sku", "variant_price", "price")


def recognises(table: Table) -> bool:
    return table.has("url_handle") or (table.has("handle") and any(map(table.has, _SIGNS)))


def items(table: Table) -> Table:
    return fold_sizes(table, _variants(table))


def _variants(table: Table) -> Iterator[Variant]:
    products: dict[str, list[tuple[int, Row]]] = {}
    for number, row in table.rows:
        products.setdefault(first(row, "handle", "url_handle"), []).append((number, row))
    for handle, rows in products.items():
        # Only one row has the title and the option names; sorting the sheet may have moved it.
        head_number, head = next((each for each in rows if each[1].get("title")), rows[0])
        shared = _product_cells(head)
        option = next((n for n in "123" if is_color_option(head.get(f"option{n}_name", ""))), "")
        published = head.get("status", "").lower() in ("", "active") and flag(
            table, head_number, first(head, "published", "published_on_online_store")
        )
        photos = (
            first(row, "image_src", "product_image_url") for row in [head, *dict(rows).values()]
        )
        main_photo = next(filter(None, photos), "")
        sizes = [each for each in rows if first(each[1], *_VARIANT_CELLS)] or [(head_number, head)]
        own_photos: dict[str, str] = {}
        for _, row in sizes:
            if photo := first(row, "variant_image", "variant_image_url"):
                own_photos.setdefault(row.get(f"option{option}_value", "").casefold(), photo)
        for number, row in sizes:
            color = row.get(f"option{option}_value", "")
            cells = shared | {
                "color": color,
                "price": first(row, "variant_price", "price"),
                "image": own_photos.get(color.casefold(), main_photo),
            }
            skus = [first(row, "variant_sku", "sku").lstrip("'")]
            yield Variant(number, handle, skus, _in_stock(table, number, row), published, cells)


def _product_cells(head: Row) -> Row:
    kind, tags = head.get("type", ""), head.get("tags", "")
    categories = f"{head.get('product_category', '')} > {kind}"
    is_gift_card = head.get("gift_card", "").lower() == "true"
    return {
        "title": head.get("title", ""),
        "description": first(head, "body_html", "description"),
        "category": first(head, "type", "product_category"),
        "brand": head.get("vendor", ""),
        "tags": tags,
        "gender": head.get("google_shopping_gender")
        or values.gender(f"{kind} {tags}")
        or values.gender(head.get("title", "")),
        "slot": "other"
        if is_gift_card
        else slot_from_text(categories, head.get("title", "")) or "",
    }


def _in_stock(table: Table, number: int, row: Row) -> bool:
    if not first(row, "variant_inventory_tracker", "inventory_tracker"):
        return True
    policy = first(row, "variant_inventory_policy", "continue_selling_when_out_of_stock").lower()
    if policy == "continue" or (policy != "deny" and flag(table, number, policy, default=False)):
        return True
    return flag(table, number, first(row, "variant_inventory_qty", "inventory_quantity"))
