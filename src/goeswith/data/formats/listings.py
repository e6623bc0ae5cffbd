"""Recognising what kind of catalogue a path holds."""

from collections.abc import Mapping
from pathlib import Path

from goeswith.data.catalog import COLUMNS, SYNONYMS
from goeswith.data.formats import merchant, shopify, woocommerce
from goeswith.data.formats.folder import read_folder
from goeswith.data.tables import Table, column_name, read_table
from goeswith.errors import InputError

SHOPS = (shopify, woocommerce, merchant)


def read_listings(path: Path, mapping: Mapping[str, str]) -> Table:
    """One row an item, under our column names."""
    if path.is_dir():
        return read_folder(path)
    if path.suffix.lower() in (".xml", ".rss", ".atom"):
        return merchant.items(merchant.read_feed(path))
    mapping = {column_name(ours): column_name(theirs) for ours, theirs in mapping.items()}
    known = COLUMNS.union(SYNONYMS, mapping.values(), *(shop.HEADERS for shop in SHOPS))
    table = read_table(path, known)
    if "id" not in mapping:
        for shop in SHOPS:
            if shop.recognises(table):
                return _renamed(shop.items(table), mapping)
    return _renamed(table, mapping)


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
