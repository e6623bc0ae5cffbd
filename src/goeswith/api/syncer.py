"""Keeping a model folder and a shop's links in step, through the shop's own API."""

import json
import logging
import os
from collections.abc import Sequence, Sized
from contextlib import closing, suppress
from datetime import UTC, date, datetime
from pathlib import Path

from goeswith import __version__, layout
from goeswith.api.arguments import as_path, as_text, as_texts, as_whole_number
from goeswith.api.indexer import index
from goeswith.api.inputs import Catalog
from goeswith.api.stylist import Stylist
from goeswith.api.teacher import teach
from goeswith.cache import Cache, digest
from goeswith.errors import ConflictError, InputError
from goeswith.shop.links import MOST_LINKS, partners_by_product
from goeswith.shop.results import Synced
from goeswith.shop.sync import shopify_graphql, woocommerce
from goeswith.shop.sync.changes import Changes
from goeswith.shop.sync.connection import ShopError, address_of, is_local
from goeswith.shop.sync.orders import looks_in
from goeswith.shop.sync.platform import Contents, Platform
from goeswith.shop.sync.shopify import Shopify
from goeswith.store import versions
from goeswith.userdata.kinds import EXPORT, LAST_SYNC, NOTE, ORDERS, SYNCED
from goeswith.userdata.user_data import UserData

log = logging.getLogger(__name__)
LEAST_KEPT = 2 / 3  # Of the live products. A shop seldom drops more overnight.


def sync(
    folder: str | Path,
    shop: str,
    *,
    write: bool = False,
    restore: bool = False,
    k: int = MOST_LINKS,
    orders: bool = True,
    accept_shrinking: bool = False,
    photo_hosts: str | Sequence[str] = (),
) -> Synced:
    """Read a Shopify or WooCommerce shop, index it, and tell which links would change.

    The credentials come from the environment.

    Args:
        folder: A model folder. A new one gets the starter.
        shop: The shop's HTTPS address. For Shopify, `NAME.myshopify.com`.
        write: Write the links that differ. Without it, nothing in the shop changes.
        restore: Take out the links that a sync wrote, and put back those that it replaced.
        k: The most links for a product, the shop's own included.
        orders: Learn from what was bought together, if the credentials may read orders.
        accept_shrinking: Go on even if over a third of the live products have gone.
        photo_hosts: Loopback or private hosts that photos may be fetched from.
    """
    from filelock import FileLock, Timeout

    path, count = as_path("folder", folder), as_whole_number("k", k, 1, MOST_LINKS)
    platform, hosts = platform_at(as_text("shop", shop)), as_texts("photo_hosts", photo_hosts)
    address = platform.connection.address
    hosts += [address.netloc.decode()] * is_local(address)
    layout.check_writable(path)
    (locks := Cache("syncs").folder).mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(locks / digest(str(path.resolve())), 0), closing(platform.connection.client):
            contents = _read(platform)
            if restore:
                stylist = Stylist.load(path)
            else:
                stylist = _indexed(path, contents, hosts, accept_shrinking)
                stylist = _taught(stylist, path, platform.orders() if orders else None)
            changes = Changes(platform, contents, stylist.user, stylist.product_looks)
            if restore:
                changes.restore()
            else:
                changes.link(_partners(stylist), count)
            result = changes.write() if write else changes.result()
    except Timeout as error:
        raise ConflictError(f"{path}: another sync is running; wait for it to end") from error
    except InputError as error:
        _note(path, address.host, {"error": str(error)})
        raise
    _note(path, address.host, {n: len(v) if isinstance(v, Sized) else v for n, v in result.items()})
    return result


def platform_at(shop: str) -> Platform:
    """The one whose credentials are in the environment."""
    address, names = address_of(shop), shopify_graphql
    given = {name for name, value in os.environ.items() if value.strip()}
    is_shopify = names.TOKEN in given or {names.CLIENT_ID, names.CLIENT_SECRET} <= given
    is_woocommerce = {woocommerce.KEY, woocommerce.SECRET} <= given
    is_named = address.host.endswith(".myshopify.com")
    if is_woocommerce and not is_named:
        return woocommerce.WooCommerce(address)
    if not is_shopify:
        raise InputError(
            f"there are no credentials for this shop; set {names.CLIENT_ID} and "
            f"{names.CLIENT_SECRET} for Shopify, or {woocommerce.KEY} and {woocommerce.SECRET}"
        )
    if (
        not all(map(str.isprintable, token := os.environ.get(names.TOKEN, "").strip()))
        or not token.isascii()
    ):
        raise InputError(f"{names.TOKEN} holds characters that no token has; copy it again")
    return Shopify(address)


def _read(platform: Platform) -> Contents:
    try:
        contents = platform.read()
    except InputError:
        raise
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise ShopError("the shop's answer is not its API's; check its address") from error
    if not contents.rows:
        raise ShopError("the shop has no products, so nothing was changed")
    return contents


def _indexed(folder: Path, contents: Contents, hosts: list[str], may_shrink: bool) -> Stylist:
    """The same products are indexed again only once a day, for the sake of their photos."""
    held = Stylist.load(folder) if (folder / layout.POINTER).exists() else None
    seen, key = (
        Cache("synced catalogues"),
        digest(json.dumps([contents.rows, hosts, str(date.today())])),
    )
    if held and seen.get(key) == versions.current(folder).encode():
        return held
    catalog = Catalog.read(contents.rows)
    assert catalog.listings
    catalog.file, catalog.listings.shows_links = "the shop", False
    if held and not may_shrink:
        old = held.stored.catalog
        before = {name for name, is_live in zip(old.products, old.public, strict=True) if is_live}
        kept = before & {name for name, own in catalog.listings.products.items() if own.is_live}
        if len(kept) < LEAST_KEPT * len(before):
            raise InputError(
                f"only {len(kept):,} of the {len(before):,} live products in {folder} are live in "
                "this shop, so nothing was changed; if that is right, add --accept-shrinking"
            )
    index(catalog, folder, source=folder if held else None, photo_hosts=hosts)
    seen.put(key, versions.current(folder).encode())
    return Stylist.load(folder)


def _taught(stylist: Stylist, folder: Path, orders: list[list[str]] | None) -> Stylist:
    looks = {"items": looks_in(orders or [], stylist.ranker.maker)}
    if looks == next(iter(stylist.user.values(ORDERS)), {"items": []}):
        return stylist
    with stylist.user.database.writing() as records:
        records.put(ORDERS, looks)
    log.info("Orders that could be worn together: %s", f"{len(looks['items']):,}")
    try:
        teach(folder)
    except BaseException:
        with stylist.user.database.writing() as records:  # So that the next sync tries again.
            records.delete(ORDERS, looks)
        raise
    return Stylist.load(folder)


def _partners(stylist: Stylist) -> dict[str, list[str]]:
    """Kept until anything that they depend on changes, since they take most of a sync's time."""
    encoded = stylist.encoded
    catalog, own = encoded.catalog, (kind.name for kind in (SYNCED, LAST_SYNC, EXPORT, NOTE))
    assert catalog.listings
    stylist.user.database.check()  # Or what the user rejected or retired would be published.
    revisions = (stylist.revisions or {}) | dict.fromkeys(own, 0)
    rules = stylist.stamp and stylist.stamp[1]
    state = [
        __version__,
        catalog.columns,
        catalog.listings.products,
        sorted(revisions.items()),
        rules,
    ]
    vectors = b"".join(each.tobytes() for each in encoded.embeddings.arrays().values())
    known, key = Cache("partners"), digest(json.dumps(state).encode() + vectors)
    if (stored := known.get(key)) is None:
        found = partners_by_product(stylist.product_looks, catalog.listings)
        known.put(key, stored := json.dumps(found).encode())
    return json.loads(stored)


def _note(folder: Path, shop: str, outcome: dict[str, object]) -> None:
    if (folder / layout.POINTER).exists():
        now = datetime.now(UTC).isoformat(timespec="seconds")
        with suppress(InputError), UserData(folder).database.writing() as records:
            records.put(LAST_SYNC, {"shop": shop, "time": now, **outcome})
