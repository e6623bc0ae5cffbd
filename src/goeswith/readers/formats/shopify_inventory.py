"""Shopify's inventory export, with a row or a column for each location."""

import re
from collections import defaultdict

from goeswith.catalog.words import fold
from goeswith.errors import InputError
from goeswith.readers.formats.variants import first, flag
from goeswith.readers.tables import Row, Source, Table, read_odd_table

_NOT_A_LOCATION = re.compile(r"(url_)?handle|title|option_?\d_(name|value)|sku|hs_code|coo")
_COUNTS = ("available_not_editable", "available", "on_hand_current", "on_hand")
_OPTIONS = [(f"option{n}_value", f"option_{n}_value") for n in "123"]


def handle_of(row: Row) -> str:
    return first(row, "handle", "url_handle")


def sku_of(row: Row) -> str:
    return first(row, "variant_sku", "sku").lstrip("'")


def _keys(row: Row) -> list[tuple[str, ...]]:
    """SKUs may be missing or repeated, so a variant is first known by its options."""
    options = [fold(first(row, *names)) for names in _OPTIONS]
    by_options = [(handle_of(row), *options)] if handle_of(row) else []
    return by_options + ([(sku_of(row),)] if sku_of(row) else [])


def recognises(table: Table) -> bool:
    """It has the variants of the product export, and where they are kept, but no prices."""
    has_variants = table.has("handle", "sku") and any(map(table.has, _OPTIONS[0]))
    is_products = any(map(table.has, ("variant_price", "price", "vendor")))
    has_stores = any(map(table.has, ("location", "hs_code", "coo", *_COUNTS)))
    return has_variants and has_stores and not is_products


class Inventory:
    def __init__(self, source: Source, encoding: str | None) -> None:
        known = {"handle", "sku", "location", "option1_value", *_COUNTS}
        table = read_odd_table(source, known, encoding)
        counts = list(filter(table.has, _COUNTS))[:1]
        if not counts and not table.has("location"):
            counts = [name for name in table.headers if not _NOT_A_LOCATION.fullmatch(name)]
        is_products = table.has("variant_price") or table.has("vendor")
        if is_products or not counts or not (table.has("handle") or table.has("sku")):
            raise InputError(
                f"{table.file}: this is not Shopify's inventory export, which has Handle or SKU, "
                "and Available or a column for each location"
            )
        self.problems = table.problems
        self._stocked: dict[tuple[str, ...], bool] = defaultdict(bool)
        for number, row in table.rows:
            is_stocked = any(flag(table, number, row[name], default=False) for name in counts)
            for key in _keys(row):
                self._stocked[key] |= is_stocked

    def has_stock(self, variant: Row) -> bool | None:
        """At any location. None if the export lacks this variant."""
        return next((self._stocked[key] for key in _keys(variant) if key in self._stocked), None)
