"""Any table with no ids that has a row for each size, and a handle for each product."""

from goeswith.catalog.sizes import is_size
from goeswith.readers.formats.variants import Variant, first, flag, fold_sizes
from goeswith.readers.tables import Row, Table


def recognises(table: Table) -> bool:
    return table.has("handle") and not table.has("id")


def items(table: Table) -> Table:
    """Its usual headers are ours by now, so the `id` that it may have is a variant's SKU."""
    variants = [
        Variant(
            number,
            row["handle"],
            first(row, "id"),
            flag(table, number, first(row, "in_stock")),
            flag(table, number, first(row, "published")),
            row,
            _options(row),
        )
        for number, row in table.rows
    ]
    return fold_sizes(table, variants, list(table.headers))


def _options(row: Row) -> Row:
    """A `variant` cell reads like "Blue / 40", with no names."""
    parts = [part for part in first(row, "variant").split(" / ") if part != "Default Title"]
    others = " / ".join(part for part in parts if not is_size(part))
    return {
        "color": first(row, "color") or others,
        "size": first(row, "sizes") or " / ".join(filter(is_size, parts)),
    }
