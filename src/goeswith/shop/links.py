"""`--format shopify` and `woocommerce`: each product's partners, in a file that the shop imports.

An import overwrites whatever a file holds and cannot be undone. So these hold only a live product's
links, and the cells without which the import would fail or do harm, exactly as they were exported.
"""

import csv
import logging
from collections.abc import Callable, Sequence
from pathlib import Path
from time import time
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
FRESH_HOURS = 24
_COMPLEMENTARY = (
    "Complementary products "
    "(product.metafields.shopify--discovery--product_recommendation.complementary_products)"
)
_OPTIONS = [f"Option{number} {part}" for number in "123" for part in ("Name", "Value")]


class Platform(NamedTuple):
    name: str
    header: list[str]
    restated: list[str]  # The columns that an earlier release's file lacks.
    lines: Callable[[Listing, list[str]], list[list[str]]]  # Empty where they could do harm.
    whole_export: str  # The one that shows the shop's own links.
    lack: str


def _shopify_lines(listing: Listing, links: list[str]) -> list[list[str]]:
    """A variant whose options were left out or made up might be deleted."""
    rows, handle = listing.restated, listing.reference
    if not (listing.title and any(row[0] for row in rows) and all(row[1] for row in rows)):
        return []
    first, *rest = sorted(rows, key=lambda row: not row[0])  # It has the options' names.
    return [
        [handle, listing.title, *first, "; ".join(links)],
        *([handle, "", *r, ""] for r in rest),
    ]


def _woocommerce_lines(listing: Listing, links: list[str]) -> list[list[str]]:
    """Without "update existing products", only a known SKU keeps a row from being a new product."""
    partners = ", ".join(each.replace(",", "\\,") for each in links)
    product = listing.reference.removeprefix("id:")
    return [[product, sku, partners] for [sku] in listing.restated if sku]


PLATFORMS = {
    SHOPIFY: Platform(
        "Shopify",
        ["Handle", "Title", *_OPTIONS, _COMPLEMENTARY],
        _OPTIONS,
        _shopify_lines,
        "the CSV export with its column of complementary products, even if that is empty",
        "a title or an option",
    ),
    WOOCOMMERCE: Platform(
        "WooCommerce",
        ["ID", "SKU", "Cross-sells"],
        ["SKU"],
        _woocommerce_lines,
        "an export with ID and Cross-sells",
        "the SKU",
    ),
}


def partners_by_product(looks: ProductLooks, listings: Listings) -> dict[str, list[str]]:
    """For each live product, best first, and only those that the platform would show."""
    catalog = looks.catalog
    names, prices = catalog.products, catalog.column("price")
    has_prices = any(prices)  # WooCommerce does not sell what has no price.
    is_shown = [
        _is_live(listings, name) and listings.products[name].is_shown and (price or not has_prices)
        for name, price in zip(names, prices, strict=True)
    ]
    looks = looks.among(is_shown)
    products = {h: rows for h, rows in looks.products().items() if _is_live(listings, h)}
    found = looks.for_each(looks.partners, list(products.values()))
    return {h: [names[row] for row in rows] for h, rows in zip(products, found, strict=True)}


def added(own: Sequence[str], partners: Sequence[str], count: int) -> list[str]:
    """The partners that have room after the shop's own links."""
    return [each for each in partners if each not in own][: max(count - len(own), 0)]


def write_links(
    looks: ProductLooks, name: str, path: Path, count: int, user: UserData
) -> Suggested:
    platform, catalog = PLATFORMS[name], looks.catalog
    listings, names = _listings(catalog, name), catalog.products
    if path.suffix.lower() != ".csv":
        raise InputError(f"{path}: {platform.name} imports CSV; end the file's name in .csv")
    headers = platform.header, [each for each in platform.header if each not in platform.restated]
    kind = f"an earlier export for {platform.name}"
    check_replaceable(path, kind, lambda p: written_header(p) in headers)
    live_links = {handle: listing.links for handle, listing in listings.products.items()}
    imported = user.exports(catalog).imported(live_links, live_links)
    lines, written, suggested = [], {}, {}
    unwritable, stale = [], []
    for handle, partners in partners_by_product(looks, listings).items():
        listing, ours = listings.products[handle], imported.get(handle, [])
        own = {partner: cell for partner, cell in listing.links.items() if partner not in ours}
        linked = [names[rows[0]] if (rows := catalog.named(each)) else each for each in own]
        new = added(linked, partners, count)
        links = [*own.values(), *(listings.products[each].reference for each in new)]
        own_lines = platform.lines(listing, links)
        if not links:
            stale += [handle] * bool(ours)
        elif not (own_lines and all(_is_safe(cell) for line in own_lines for cell in line)):
            unwritable.append(handle)
        else:
            lines += own_lines
            written[handle] = new
            shown = (catalog.named(each)[:1] for each in (*linked, *new))
            suggested[looks.colors(catalog.rows_by_product[handle])[0]] = sum(shown, list[int]())
    cause = f"{platform.lack} is empty or garbled, or reads as a formula"
    if unwritable and not lines:
        raise InputError(
            f"no product can be written safely, since {cause}; "
            "index an export with every column, or use `goeswith sync`"
        )
    with replacing(path) as draft:
        with draft.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, lineterminator="\n").writerows([platform.header, *lines])
        user.note_export(catalog, imported, written)  # No file exists without its record.
    _report(unwritable, f"Left out, since {cause}. `goeswith sync` can link them")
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
    if name == SHOPIFY and time() - listings.exported > 3600 * FRESH_HOURS:
        raise InputError(
            f"the product export that was indexed is over {FRESH_HOURS} hours old, so an import "
            "could bring back old titles and delete new variants; index a fresh export"
        )
    if not any(each.restated for each in listings.products.values()):
        raise InputError("an earlier release indexed this folder; index a fresh product export")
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
    return as_text(cell) == without_guard(cell) and not is_garbled(cell)


def _report(handles: list[str], what: str) -> None:
    if handles:
        log.warning("%s: %s", what, first_few(list(map(repr, handles))))
