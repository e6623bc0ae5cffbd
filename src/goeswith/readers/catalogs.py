"""Recognising what kind of catalogue a path holds."""

from collections.abc import Mapping
from pathlib import Path
from time import time

from goeswith.catalog.items import ItemTable
from goeswith.errors import InputError
from goeswith.readers import header_names, headers, plain_tables
from goeswith.readers.cleanup import clean
from goeswith.readers.formats import (
    etsy,
    magento,
    merchant,
    platforms,
    shopify,
    shopify_inventory,
    shopify_json,
    shopify_orders,
    woocommerce,
)
from goeswith.readers.formats.folder import read_folder
from goeswith.readers.own_sheets import unstacked
from goeswith.readers.tables import (
    Records,
    Source,
    Table,
    column_name,
    json_records,
    read_odd_table,
)
from goeswith.readers.text import OR_NAME_IT, check_encoding, doubts, suffix_of

SHOPS = (shopify, magento, woocommerce, merchant, etsy)
_KNOWN = header_names.KNOWN.union(*(shop.HEADERS for shop in SHOPS))


def read_catalog(
    source: Source,
    mapping: Mapping[str, str],
    inventory: Source | None = None,
    encoding: str | None = None,
) -> ItemTable:
    """Read a table, a shop's export or a folder of photos. `mapping` is our columns to theirs."""
    check_encoding(encoding)
    mapping = {column_name(ours): column_name(theirs) for ours, theirs in mapping.items()}
    folder = source.parent if isinstance(source, Path) else Path()
    if isinstance(source, Path) and source.is_dir():
        table, folder, shop = read_folder(source), source, None
    elif isinstance(source, Path) and suffix_of(source) in merchant.SUFFIXES:
        table, shop = merchant.read_feed(source, encoding), merchant
    else:
        table = _table(source, mapping, encoding)
        shop = next((shop for shop in (platforms, *SHOPS) if shop.recognises(table)), None)
    if inventory is not None:
        if shop is not shopify or "id" in mapping:
            raise InputError(f"{table.file}: an inventory goes only with Shopify's product export")
        stock = shopify_inventory.Inventory(inventory, encoding)
        table.problems += stock.problems
        table = shopify.items(table, stock)
    elif shop and "id" not in mapping:
        table = shop.items(table)
    else:
        try:
            table = plain_tables.items(
                table if mapping or table.has("id") else unstacked(table), mapping, not shop
            )
        except InputError as error:  # A wrong encoding may be why no header is known.
            guessed = doubts("Also", table.guess, table.headers.values(), OR_NAME_IT)
            raise InputError(". ".join(map(str, [error, *guessed]))) from None
        return clean(table, folder, is_export=shop is not None)
    headers.rename(table, mapping)
    if table.listings:
        table.listings.exported = source.stat().st_mtime if isinstance(source, Path) else time()
    return clean(table, folder, is_export=True)


def _table(source: Source, mapping: Mapping[str, str], encoding: str | None) -> Table:
    if isinstance(source, Path) and suffix_of(source) == ".json":
        source = json_records(source, encoding)
    if isinstance(source, Records) and shopify_json.recognises(source):
        source = shopify_json.as_export(source)
    table = read_odd_table(source, _KNOWN.union(filter(None, mapping.values())), encoding)
    if shopify_orders.recognises(table):
        raise InputError(f"{table.file}: these are orders, not products; give it as --outfits")
    if shopify_inventory.recognises(table):
        raise InputError(
            f"{table.file}: this is Shopify's inventory, not its products; "
            "give it as --inventory, beside the product export"
        )
    return table
