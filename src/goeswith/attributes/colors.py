"""The colours of one product are one garment, whatever each one's photo suggests."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from goeswith.catalog.items import PART, PRODUCT_FIELDS, ItemTable, factorize


def in_parts(catalog: ItemTable, rows: Sequence[int]) -> Iterator[tuple[np.ndarray, ItemTable]]:
    """As `ItemTable.in_parts`, with no product divided between two."""
    products = factorize(catalog.products[row] for row in rows)[0]
    parts = ((np.cumsum(np.bincount(products)) - 1) // PART)[products]
    for own in (np.array(rows)[parts == part] for part in np.unique(parts)):
        yield own, catalog.take(own.tolist())


def leaders(catalog: ItemTable, name: str, cells: list[str]) -> list[int]:
    """The row whose cell each item takes: its own if that is stated, or else its product's.

    That is the commonest stated cell, or else the commonest guess.
    """
    found, is_stated = list(range(len(catalog))), _stated(catalog, name)
    for rows in catalog.rows_by_product.values():
        if len({cells[row] for row in rows}) > 1:
            voters = [row for row in rows if is_stated[row]] or [row for row in rows if cells[row]]
            votes = Counter(cells[row] for row in voters)
            leader = max(voters, key=lambda row: votes[cells[row]])
            for row in rows:
                found[row] = row if is_stated[row] else leader
    return found


def alike(catalog: ItemTable) -> ItemTable:
    """With one guess at the kind and the line for each product's items of one slot."""
    if len(catalog.rows_by_product) == len(catalog):
        return catalog
    columns, marks, slots = {}, {}, catalog.column("slot")
    for name in (*PRODUCT_FIELDS[1:], "category"):
        cells, marks[name] = catalog.column(name), catalog.is_guessed(name)
        columns[name] = list(cells)
        for row, leader in enumerate(leaders(catalog, name, cells)):
            if leader != row and slots[leader] == slots[row]:
                columns[name][row], marks[name][row] = cells[leader], True
    return catalog.with_columns(**columns).with_guessed(**marks)


def _stated(catalog: ItemTable, name: str) -> list[bool]:
    """An empty gender that is not marked as a guess is a stated unisex."""
    pairs = zip(catalog.column(name), catalog.is_guessed(name).tolist(), strict=True)
    return [not is_guess and (bool(cell) or name == "gender") for cell, is_guess in pairs]
