"""The orders that say something about style."""

from itertools import combinations

from goeswith.attributes.roles import RIVALS
from goeswith.catalog.items import LIST_SEPARATOR, PLATFORM_IDS, rows_by
from goeswith.catalog.slots import OTHER
from goeswith.query.pieces import PieceMaker


def looks_in(orders: list[list[str]], maker: PieceMaker) -> list[list[str]]:
    """By key, those whose garments one person could wear at once. Three shirts are no look."""
    encoded, found = maker.encoded, set[tuple[str, ...]]()
    catalog, roles, lines = encoded.catalog, encoded.wear["role"], encoded.lines
    by_variant = rows_by(cell.split(LIST_SEPARATOR) for cell in catalog.column(PLATFORM_IDS))
    for order in orders:
        named = (by_variant.get(each) or catalog.rows_by_product.get(each, []) for each in order)
        rows = {own[0] for own in named if len(own) == 1 and catalog.slots[own[0]] != OTHER}
        if len(rows) > 1 and all(
            lines[a] & lines[b]
            and not RIVALS[roles[a], roles[b]]
            and catalog.slots[a] != catalog.slots[b]
            for a, b in combinations(rows, 2)
        ):
            found.add(tuple(sorted(catalog.keys[row] for row in rows)))
    return list(map(list, sorted(found)))
