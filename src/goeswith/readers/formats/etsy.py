"""Etsy's download of listings. It has no ids, so a listing is known by its SKU or its title."""

from collections import Counter
from collections.abc import Iterator

from goeswith.cache import digest
from goeswith.readers.formats.variants import Variant, combinations, first, flag, fold_sizes, slug
from goeswith.readers.tables import Row, Table

HEADERS = {"currency_code", "image1", "materials", "variation_1_values"}


def recognises(table: Table) -> bool:
    return table.has("title", "image1", "currency_code") and not table.has("id")


def items(table: Table) -> Table:
    return fold_sizes(table, _variants(table))


def _list(cell: str) -> list[str]:
    return [part.strip().replace("_", " ") for part in cell.split(",") if part.strip()]


def _name(row: Row) -> str:
    return first(row, "sku").partition(",")[0].strip() or slug(row["title"])


def _variants(table: Table) -> Iterator[Variant]:
    uses = Counter(_name(row) for _, row in table.rows)
    for number, row in table.rows:
        name = _name(row)
        if uses[name] > 1:
            name += f"-{digest(row['title'] + row['image1'])[:6]}"
        cells = {
            "title": row["title"],
            "description": first(row, "description"),
            "tags": ", ".join(_list(first(row, "tags"))),
            "material": ", ".join(_list(first(row, "materials"))),
            "price": first(row, "price"),
            "image": row["image1"],
        }
        choices = {}
        for n in "12":
            option = first(row, f"variation_{n}_name", f"variation_{n}_type") or f"option {n}"
            choices[option] = _list(first(row, f"variation_{n}_values"))
        in_stock, skus = flag(table, number, first(row, "quantity")), first(row, "sku")
        for options in combinations(choices):
            yield Variant(number, name, skus.replace(",", "|"), in_stock, True, cells, options)
