"""What the widget shows, from a server or from files. `widget.js` is its other half."""

import json
import logging
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import quote

import numpy as np

from goeswith import layout
from goeswith.catalog.items import LIST_SEPARATOR, ItemTable
from goeswith.catalog.listings import SHOPIFY, WOOCOMMERCE
from goeswith.catalog.problems import first_few
from goeswith.files import write_atomically
from goeswith.shop.coverage import Suggested
from goeswith.shop.product_looks import ProductLooks
from goeswith.shop.results import Card, Choice, ProductPage, Size

log = logging.getLogger(__name__)
SCRIPT = Path(__file__).with_name("widget.js")
PRODUCTS_A_FILE = 8
_PAGES = {SHOPIFY: "/products/{}", WOOCOMMERCE: "/?post_type=product&p={}"}


def named_row(looks: ProductLooks, reference: str) -> int:
    """A product's first colour, or the one that the reference names."""
    named = looks.colors(looks.catalog.named(reference))
    if len({looks.catalog.products[row] for row in named}) != 1:
        looks.catalog.only(reference, named)
    return named[0]


def served_page(looks: ProductLooks, reference: str, is_random: bool = False) -> ProductPage:
    """With one colour's looks. The widget asks again when the shopper chooses another."""
    catalog, row = looks.catalog, named_row(looks, reference)

    def thumbnail(row: int) -> str:
        return f"api/thumbnail?id={quote(catalog.ids[row], safe='')}"

    shown = looks.by_chance(row, np.random.default_rng()) if is_random else looks.on_page(row)
    return _page(looks, looks.colors(catalog.colors_of(row)), {row: shown}, thumbnail)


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
    shown = dict(zip(rows, looks.for_each(lambda row: looks.on_page(row), rows), strict=True))
    for product, colors in products.items():
        page = entries[product] = _page(looks, colors, {r: shown[r] for r in colors}, thumbnail)
        for reference in (name for c in page["choices"] for name in (c["id"], *c["skus"])):
            if {looks.catalog.products[r] for r in looks.catalog.named(reference)} == {product}:
                entries.setdefault(reference, product)
    # A power of two, so that it seldom changes under a script that a browser has cached.
    count = 1 << (len(products) // PRODUCTS_A_FILE).bit_length()
    grouped: dict[int, dict[str, Any]] = defaultdict(dict)
    for reference, entry in entries.items():
        grouped[_file_number(reference) % count][reference] = entry
    files |= {f"looks/{number}.json": json.dumps(own).encode() for number, own in grouped.items()}
    files[SCRIPT.name] = SCRIPT.read_bytes().replace(b"FILES = 0", b"FILES = %d" % count)
    for name, content in files.items():
        write_atomically(folder / name, content, durable=False)
    for old in (*folder.glob("looks/*.json"), *folder.glob("photos/*.jpg")):
        if old.relative_to(folder).as_posix() not in files:
            old.unlink()
    suggested = {row: {each for look in own for each in look} for row, own in shown.items()}
    _warn_of_addresses(looks.catalog, set().union(*suggested.values()))
    return suggested


def _warn_of_addresses(catalog: ItemTable, rows: set[int]) -> None:
    if lacking := sorted({catalog.products[row] for row in rows if not _address(catalog, row)}):
        log.warning(
            "Products whose cards lead nowhere, since they have no address: %s (%s). Add a column "
            'named url, or give the element a pattern, as in link="/shop/{handle}".',
            f"{len(lacking):,}",
            first_few(lacking),
        )


def _file_number(reference: str) -> int:
    number = 0
    for letter in reference:
        number = (number * 31 + ord(letter)) % 1_000_003
    return number


def _page(
    looks: ProductLooks,
    colors: list[int],
    shown: dict[int, list[list[int]]],
    thumbnail: Callable[[int], str],
) -> ProductPage:
    catalog, ids = looks.catalog, looks.catalog.ids
    page: ProductPage = {
        "choices": [_choice(catalog, row) for row in colors],
        "chosen": ids[next(iter(shown))],
        "looks": {},
        "more": {},
        "several": [],
        "platform": catalog.listings.platform if catalog.listings else "",
    }
    for row, own in shown.items():
        if len(own) > 1 and len(own[0]) == 1:  # One card is a poor page.
            own = [looks.side_by_side(row, own)]
            page["several"].append(ids[row])
        cards = [[_card(looks, each, thumbnail) for each in look] for look in own or [[]]]
        page["looks"][ids[row]], *page["more"][ids[row]] = cards
    return page


def _sizes(catalog: ItemTable, row: int) -> list[Size]:
    offers = catalog.listings.offers_of(catalog.ids[row]) if catalog.listings else []
    return [{"id": each.id, "name": each.size, "price": each.price} for each in offers if each.id]


def _address(catalog: ItemTable, row: int) -> str:
    """With the query that opens the page on this colour."""
    if not (listings := catalog.listings):
        return catalog.column("url")[row]
    url = catalog.column("url")[row] or _PAGES[listings.platform].format(
        quote(catalog.products[row])
    )
    query = next((each.query for each in listings.offers_of(catalog.ids[row])), "")
    has_choice = query and len(catalog.colors_of(row)) > 1 and "#" not in url
    return f"{url}{'&' if '?' in url else '?'}{query}" if has_choice else url


def _choice(catalog: ItemTable, row: int) -> Choice:
    cells = catalog.item(row)
    handle = cells.get("handle", cells["id"])
    options = (
        cells["id"].removeprefix(handle).split(":")[1:] if cells["id"].startswith(handle) else []
    )
    return {
        "id": cells["id"],
        "options": options or list(filter(None, [cells.get("color")])),
        "skus": list(filter(None, cells.get("skus", cells.get("sku", "")).split(LIST_SEPARATOR))),
        "sizes": _sizes(catalog, row),
    }


def _card(looks: ProductLooks, row: int, thumbnail: Callable[[int], str]) -> Card:
    catalog, item = looks.catalog, looks.ranker.view.item(row)
    handle, image = catalog.products[row], catalog.public_addresses[row]
    photos = looks.ranker.encoded.digests[catalog.rows_by_product[handle]].tolist()
    # Colours that share a photo cannot all be the one in it.
    is_told_apart = len(photos) > 1 and photos.count(looks.ranker.encoded.digests[row] or None) < 2
    card: Card = {
        "id": item["id"],
        "handle": handle,
        "title": item["title"],
        "color": item.get("color", "") * is_told_apart,
        "url": _address(catalog, row),
        "image": image or (thumbnail(row) if item["has_photo"] else ""),
    }
    if "price" in item:
        card["price"] = item["price"]
    if sizes := _sizes(catalog, row):
        card["sizes"] = sizes
    return card
