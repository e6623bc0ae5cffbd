"""Shopify's order export, read as outfits.

The file holds customers' names and addresses. Only SKUs and product names leave this module.
"""

from goeswith.catalog.values import is_blank
from goeswith.readers.tables import Table

HEADERS = {"lineitem_sku", "lineitem_name", "cancelled_at"}


def recognises(table: Table) -> bool:
    return table.has("name") and (table.has("lineitem_sku") or table.has("lineitem_name"))


def orders(table: Table) -> list[list[tuple[int, str, str]]]:
    """Row, SKU and product name of each line of each order that the customer kept."""
    cancelled = {
        row["name"]
        for _, row in table.rows
        if not is_blank(row.get("cancelled_at", ""))
        or row.get("financial_status", "").lower() in ("refunded", "voided")
    }
    lines: dict[str, list[tuple[int, str, str]]] = {}
    for number, row in table.rows:
        if row["name"] and row["name"] not in cancelled:
            line = number, row.get("lineitem_sku", "").lstrip("'"), row.get("lineitem_name", "")
            lines.setdefault(row["name"], []).append(line)
    return list(lines.values())
