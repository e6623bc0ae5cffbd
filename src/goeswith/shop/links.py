"""`--format shopify` and `woocommerce`: each product's partners, in a file that the shop imports.

An import overwrites whatever a file holds and cannot be undone. So these hold nothing but a
product's key and its links, only for products that are live, and never an empty cell.
"""

import csv
import logging
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from goeswith.catalog.items import ItemTable
from goeswith.catalog.listings import SHOPIFY, WOOCOMMERCE, Listing, Listings
from goeswith.catalog.problems import first_few
from goeswith.errors import InputError
from goeswith.files import check_replaceable, replacing
from goeswith.readers.cleanup import is_garbled
from goeswith.readers.output import as_text, without_guard, written_header
from goeswith.shop.coverage import Suggested
from goeswith.shop.product_looks import ProductLooks
from goeswith.userdata.user_data import UserData

log = logging.getLogger(__name__)
MOST_LINKS = 10  # Shopify takes no more.
_COMPLEMENTARY = (
    "Complementary products "
    "(product.metafields.shopify--discovery--product_recommendation.complementary_products)"
)


class Platform(NamedTuple):
    name: str
    header: list[str]
    line: Callable[[Listing, list[str]], list[str]]
    whole_export: str  # The one that shows the shop's own links.


def _shopify_line(listing: Listing, links: list[str]) -> list[str]:
    return [listing.reference, listing.title, "; ".join(links)]


def _woocommerce_line(listing: Listing, links: list[str]) -> list[str]:
    # By id, since for a SKU that is gone the importer would make a placeholder product.
    return [listing.reference.removeprefix("id:"), ", ".join(r.replace(",", "\\,") for r in links)]


PLATFORMS = {
    SHOPIFY: Platform(
        "Shopify",
        ["Handle", "Title", _COMPLEMENTARY],
        _shopify_line,
        "the CSV export with its column of complementary products, even if that is empty",
    ),
    WOOCOMMERCE: Platform(
        "WooCommerce", ["ID", "Cross-sells"], _woocommerce_line, "an export with ID and Cross-sells"
    ),
}


def write_links(
    looks: ProductLooks, name: str, path: Path, count: int, user: UserData
) -> Suggested:
    platform, listings = PLATFORMS[name], _listings(looks.catalog, name)
    if path.suffix.lower() != ".csv":
        raise InputError(f"{path}: {platform.name} imports CSV; end the file's name in .csv")
    kind = f"an earlier export for {platform.name}"
    check_replaceable(path, kind, lambda p: written_header(p) == platform.header)
    live_links = {handle: listing.links for handle, listing in listings.products.items()}
    imported = user.exports(looks.catalog).imported(live_links, live_links)
    names = looks.catalog.products
    # WooCommerce does not sell what has no price.
    prices = looks.catalog.column("price")
    unsold = {row for row, price in enumerate(prices) if not price} if any(prices) else set()
    products = {h: rows for h, rows in looks.products().items() if _is_live(listings, h)}
    lines, written, suggested = [], {}, {}
    unwritable, stale = [], []
    found = looks.for_each(looks.partners, list(products.values()))
    for (handle, colors), partners in zip(products.items(), found, strict=True):
        listing = listings.products[handle]
        ours = imported.get(handle, [])
        own = {partner: cell for partner, cell in listing.links.items() if partner not in ours}
        linked = {names[row] for partner in own for row in looks.catalog.named(partner)}
        offered = (row for row in partners if row not in unsold)
        rows = [row for row in offered if names[row] in products and names[row] not in linked]
        rows = rows[: max(count - len(own), 0)]
        links = [*own.values(), *(listings.products[names[row]].reference for row in rows)]
        line = platform.line(listing, links)
        if not links:
            stale += [handle] * bool(ours)
        elif not all(map(_is_safe, line)):
            unwritable.append(handle)
        else:
            lines.append(line)
            written[handle] = [names[row] for row in rows]
            kept = (looks.catalog.named(partner)[:1] for partner in own)
            suggested[colors[0]] = [*(row for each in kept for row in each), *rows]
    with replacing(path) as draft:
        with draft.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, lineterminator="\n").writerows([platform.header, *lines])
        user.note_export(looks.catalog, imported, written)  # No file exists without its record.
    _report(unwritable, "Left out, since the title is empty or garbled, or reads as a formula")
    _report(stale, "No partner is left for these, so remove their earlier links in the shop")
    return suggested


def _listings(catalog: ItemTable, name: str) -> Listings:
    platform, listings = PLATFORMS[name], catalog.listings
    if listings is None or listings.platform != name:
        raise InputError(
            f"this folder was not indexed from {platform.name}'s own product export, so an import "
            "would change the wrong products; index that export, or use --format looks or widget"
        )
    if not listings.shows_links:
        raise InputError(
            "this catalogue does not show the links that the shop has, which an import would "
            f"erase; index {platform.whole_export}"
        )
    if not listings.has_link_column:
        log.warning(
            "Shopify's product export had no column of complementary products, so none are kept. "
            "If the shop has any, do not import this file: index an export with every column."
        )
    return listings


def _is_live(listings: Listings, handle: str) -> bool:
    """By the shop's word, and not by a correction: Shopify may publish any product in a file."""
    return handle in listings.products and listings.products[handle].is_live


def _is_safe(cell: str) -> bool:
    """The apostrophe that keeps a spreadsheet from running a cell would enter the shop's title."""
    return bool(cell) and as_text(cell) == without_guard(cell) and not is_garbled(cell)


def _report(handles: list[str], what: str) -> None:
    if handles:
        log.warning("%s: %s", what, first_few(list(map(repr, handles))))
