"""Recognising what kind of catalogue a path holds."""

from collections.abc import Mapping
from pathlib import Path

from goeswith.catalog.items import COLUMNS, SYNONYMS, ItemTable
from goeswith.errors import InputError
from goeswith.readers.cleaning import clean
from goeswith.readers.formats import merchant, shopify, woocommerce
from goeswith.readers.formats.folder import read_folder
from goeswith.readers.tables import Source, Table, column_name, read_table

SHOPS = (shopify, woocommerce, merchant)


def read_catalog(source: Source, mapping: Mapping[str, str]) -> ItemTable:
    """Read a table, a shop's export or a folder of photos. `mapping` is our columns to theirs."""
    folder = source.parent if isinstance(source, Path) else Path()
    if isinstance(source, Path) and source.is_dir():
        return clean(read_folder(source), source, is_export=False)
    if isinstance(source, Path) and source.suffix.lower() in (".xml", ".rss", ".atom"):
        return clean(merchant.items(merchant.read_feed(source)), folder, is_export=True)
    mapping = {column_name(ours): column_name(theirs) for ours, theirs in mapping.items()}
    known = COLUMNS.union(SYNONYMS, mapping.values(), *(shop.HEADERS for shop in SHOPS))
    table = read_table(source, known)
    shop = next((shop for shop in SHOPS if shop.recognises(table)), None)
    if shop and "id" not in mapping:
        table = shop.items(table)
    return clean(_renamed(table, mapping), folder, is_export=shop is not None)


def _renamed(table: Table, mapping: Mapping[str, str]) -> Table:
    for ours, theirs in mapping.items():
        if theirs not in table.headers:
            raise InputError(
                f"{table.file}: there is no column {theirs!r} to use as {ours}; "
                "give its header as the file spells it"
            )
    source = {
        ours: theirs
        for theirs, ours in SYNONYMS.items()
        if table.has(theirs) and not table.has(ours)
    } | dict(mapping)
    if not table.has("id") and "id" not in source:
        raise InputError(
            f"{table.file}: there is no 'id' column; add one, "
            "or say which column holds the ids, as in --column id=sku"
        )
    for _, row in table.rows:
        row.update({ours: row.get(theirs, "") for ours, theirs in source.items()})
    table.headers.update(source)
    return table
