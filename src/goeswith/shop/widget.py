"""What the widget shows, from a server or from files. `widget.js` is its other half."""

import json
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import quote

from goeswith import layout
from goeswith.catalog.items import LIST_SEPARATOR
from goeswith.catalog.listings import SHOPIFY, WOOCOMMERCE
from goeswith.files import write_atomically
from goeswith.shop.coverage import Suggested
from goeswith.shop.product_looks import ProductLooks
from goeswith.shop.results import Card, Choice, ProductPage

SCRIPT = Path(__file__).with_name("widget.js")
FILES = 4093  # The most that a static export spreads its products over.
_PAGES = {SHOPIFY: "/products/{}", WOOCOMMERCE: "/?post_type=product&p={}"}


def served_page(looks: ProductLooks, reference: str) -> ProductPage:
    """With one colour's look. The widget asks again when the shopper chooses another."""
    catalog = looks.catalog
    named = looks.colors(catalog.named(reference))
    if len({catalog.products[row] for row in named}) != 1:
        catalog.only(reference, named)
    colors = looks.colors(catalog.colors_of(named[0]))

    def thumbnail(row: int) -> str:
        return f"api/thumbnail?id={quote(catalog.ids[row], safe='')}"

    return _page(looks, colors, {named[0]: looks.shown(named[0]).partners}, thumbnail)


def write_static(looks: ProductLooks, folder: Path) -> Suggested:
    """The script, the looks, and those photos that have no address of their own."""
    layout.claim_for("export", folder)
    encoded, products = looks.ranker.encoded, looks.products()
    files: dict[str, bytes] = {}
    entries: dict[str, Any] = {}

    def thumbnail(row: int) -> str:
        name = f"photos/{encoded.digests[row].decode()}.jpg"
        files[name] = files.get(name) or encoded.thumbnails[row]
        return name

    rows = [row for colors in products.values() for row in colors]
    partners = dict(zip(rows, looks.for_each(lambda r: looks.shown(r).partners, rows), strict=True))
    for product, colors in products.items():
        page = entries[product] = _page(looks, colors, {r: partners[r] for r in colors}, thumbnail)
        for reference in (name for c in page["choices"] for name in (c["id"], *c["skus"])):
            if {looks.catalog.products[r] for r in looks.catalog.named(reference)} == {product}:
                entries.setdefault(reference, product)
    grouped: dict[int, dict[str, Any]] = defaultdict(dict)
    for reference, entry in entries.items():
        grouped[_file_number(reference)][reference] = entry
    files |= {f"looks/{number}.json": json.dumps(own).encode() for number, own in grouped.items()}
    files[SCRIPT.name] = SCRIPT.read_bytes().replace(b"IS_STATIC = false", b"IS_STATIC = true")
    for name, content in files.items():
        write_atomically(folder / name, content, durable=False)
    for old in (*folder.glob("looks/*.json"), *folder.glob("photos/*.jpg")):
        if old.relative_to(folder).as_posix() not in files:
            old.unlink()
    return partners


def _file_number(reference: str) -> int:
    number = 0
    for letter in reference:
        number = (number * 31 + ord(letter)) % FILES
    return number


def _page(
    looks: ProductLooks,
    colors: list[int],
    shown: dict[int, list[int]],
    thumbnail: Callable[[int], str],
) -> ProductPage:
    ids = looks.catalog.ids
    return {
        "choices": [_choice(looks.catalog.item(row)) for row in colors],
        "chosen": ids[next(iter(shown))],
        "looks": {
            ids[row]: [_card(looks, each, thumbnail) for each in partners]
            for row, partners in shown.items()
        },
    }


def _choice(cells: dict[str, str]) -> Choice:
    handle = cells.get("handle", cells["id"])
    options = (
        cells["id"].removeprefix(handle).split(":")[1:] if cells["id"].startswith(handle) else []
    )
    return {
        "id": cells["id"],
        "options": options or list(filter(None, [cells.get("color")])),
        "skus": list(filter(None, cells.get("skus", cells.get("sku", "")).split(LIST_SEPARATOR))),
    }


def _card(looks: ProductLooks, row: int, thumbnail: Callable[[int], str]) -> Card:
    catalog, item = looks.catalog, looks.ranker.view.item(row)
    handle, image = catalog.products[row], catalog.public_addresses[row]
    page = _PAGES[catalog.listings.platform].format(quote(handle)) if catalog.listings else ""
    photos = looks.ranker.encoded.digests[catalog.rows_by_product[handle]].tolist()
    # Colours that share a photo cannot all be the one in it.
    is_told_apart = len(photos) > 1 and photos.count(looks.ranker.encoded.digests[row] or None) < 2
    card: Card = {
        "id": item["id"],
        "handle": handle,
        "title": item["title"],
        "color": item.get("color", "") * is_told_apart,
        "url": catalog.column("url")[row] or page,
        "image": image or (thumbnail(row) if item["has_photo"] else ""),
    }
    if "price" in item:
        card["price"] = item["price"]
    return card
