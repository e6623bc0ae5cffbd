"""Which slots a model learns to pair."""

import numpy as np

from goeswith.catalog.items import ItemTable
from goeswith.catalog.slots import SLOTS, slot_number
from goeswith.catalog.splits import OutfitRows
from goeswith.errors import InputError

PAPERS_PAIR = "top>bottom"


def directions_to_learn(
    setting: str, catalog: ItemTable, outfit_rows: OutfitRows
) -> list[list[int]]:
    """The (query, wanted) slots that the `pairs` setting names and the outfits hold."""
    found, counts = np.unique(catalog.slots[outfit_rows.pairs("train")], axis=0, return_counts=True)
    if setting.lower() == "all":
        return found.tolist()
    wanted = [[slot_number(slot) for slot in pair.split(">")] for pair in setting.split(",")]
    if any(len(pair) != 2 for pair in wanted):
        raise InputError(f"pairs={setting}: write it like top>bottom,top>shoes, or all")
    if present := [pair for pair in wanted if pair in found.tolist()]:
        return present
    if setting == PAPERS_PAIR:
        return [found[counts.argmax()].tolist()]
    raise InputError(f"pairs={setting}: no training outfit has such a pair; choose other slots")


def in_directions(pairs: np.ndarray, catalog: ItemTable, directions: list[list[int]]) -> np.ndarray:
    table = np.zeros((len(SLOTS), len(SLOTS)), bool)
    table[tuple(np.transpose(directions))] = True
    return table[tuple(catalog.slots[pairs].T)]
