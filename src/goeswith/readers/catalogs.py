"""Recognising what kind of catalogue a path holds."""

from collections.abc import Mapping
from pathlib import Path
from time import time

from goeswith.catalog.items import ItemTable
from goeswith.errors import InputError
from goeswith.readers import headers
from goeswith.readers.cleanup import clean
from goeswith.readers.formats import (
    etsy,
    listings,
    magento,
    merchant,
    shopify,
    shopify_json,
    shopify_orders,
    woocommerce,
)
from goeswith.readers.formats.folder import read_folder
from goeswith.readers.formats.shopify_inventory import Inventory
from goeswith.readers.tables import (
    Records,
    Source,
    Table,
    column_name,
    json_records,
    read_odd_table,
    suffix_of,
)

SHOPS = (shopify, magento, woocommerce, merchant, etsy)
_KNOWN = headers.KNOWN.union(*(shop.HEADERS for shop in SHOPS))


def read_catalog(
    source: Source, mapping: Mapping[str, str], inventory: Source | None = None
) -> ItemTable:
    """Read a table, a shop's export or a folder of photos. `mapping` is our columns to theirs."""
    mapping = {column_name(ours): column_name(theirs) for ours, theirs in mapping.items()}
    folder = source.parent if isinstance(source, Path) else Path()
    if isinstance(source, Path) and source.is_dir():
        table, folder, shop = read_folder(source), source, None
    elif isinstance(source, Path) and suffix_of(source) in merchant.SUFFIXES:
        table, shop = merchant.read_feed(source), merchant
    else:
        table = _table(source, mapping)
        shop = next((shop for shop in SHOPS if shop.recognises(table)), None)
    if inventory is not None:
        if shop is not shopify or "id" in mapping:
            raise InputError(f"{table.file}: an inventory goes only with Shopify's product export")
        stock = Inventory(inventory)
        table.problems += stock.problems
        table = shopify.items(table, stock)
    elif shop and "id" not in mapping:
        table = shop.items(table)
    else:
        return clean(_plain(table, mapping), folder, is_export=shop is not None)
    headers.rename(table, mapping)
    if table.listings:
        table.listings.exported = source.stat().st_mtime if isinstance(source, Path) else time()
    return clean(table, folder, is_export=True)


def _table(source: Source, mapping: Mapping[str, str]) -> Table:
    if isinstance(source, Path) and suffix_of(source) == ".json":
        source = json_records(source)
    if isinstance(source, Records) and shopify_json.recognises(source):
        source = shopify_json.as_export(source)
    table = read_odd_table(source, _KNOWN.union(filter(None, mapping.values())))
    if shopify_orders.recognises(table):
        raise InputError(f"{table.file}: these are orders, not products; give it as --outfits")
    return table


def _plain(table: Table, mapping: Mapping[str, str]) -> Table:
    headers.rename(table, mapping)
    has_row_per_size = listings.recognises(table)
    headers.recognise(table, mapping)
    if has_row_per_size:
        return listings.items(table)
    headers.advise(table)
    return table
