"""Outfits as catalogue rows, in splits that share no pair."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, permutations

import numpy as np

from goeswith.cache import digest
from goeswith.data.catalog import Catalog
from goeswith.data.slots import BOTTOM, TOP

SPLITS = ("train", "valid", "test")
HELD_OUT = 0.1


@dataclass
class Styled:
    looks: list[list[int]]
    splits: list[str]
    catalog_size: int

    def __len__(self) -> int:
        return len(self.looks)

    def of(self, split: str) -> list[list[int]]:
        return [look for look, its in zip(self.looks, self.splits, strict=True) if its == split]

    def occurrences(self, split: str) -> np.ndarray:
        """A row (outfit, item, partner) for each pair in each outfit, both ways round."""
        triples = ((n, *p) for n, look in enumerate(self.of(split)) for p in permutations(look, 2))
        return np.fromiter(chain.from_iterable(triples), np.int64).reshape(-1, 3)

    def pairs(self, split: str) -> np.ndarray:
        """A split's distinct pairs. One that an earlier split has belongs to that split."""
        keys = self._keys(split)
        for earlier in SPLITS[: SPLITS.index(split)]:
            keys = np.setdiff1d(keys, self._keys(earlier))
        return np.stack(np.divmod(np.unique(keys), self.catalog_size), 1)

    def together(self, items: np.ndarray, partners: np.ndarray) -> np.ndarray:
        """How many training outfits hold both."""
        keys, counts = self._training_pairs
        wanted = items * self.catalog_size + partners
        at = np.searchsorted(keys, wanted)
        return np.where(keys[at] == wanted, counts[at], 0)

    @cached_property
    def counts(self) -> np.ndarray:
        """How many training outfits hold each item."""
        rows = np.fromiter(chain.from_iterable(self.of("train")), np.int64)
        return np.bincount(rows, minlength=self.catalog_size)

    @cached_property
    def _training_pairs(self) -> tuple[np.ndarray, np.ndarray]:
        beyond_all = self.catalog_size**2
        return np.unique(np.append(self._keys("train"), beyond_all), return_counts=True)

    def _keys(self, split: str) -> np.ndarray:
        _, items, partners = self.occurrences(split).T
        return items * self.catalog_size + partners

    def moved(self, old: Catalog, new: Catalog) -> "Styled":
        """The same outfits over another catalogue, less the items that it lacks."""
        row = [new.row_of.get(item_id, -1) for item_id in old.ids]
        looks = [[row[each] for each in look if row[each] >= 0] for look in self.looks]
        kept = [at for at, look in enumerate(looks) if look]
        return Styled([looks[at] for at in kept], [self.splits[at] for at in kept], len(new))


def split_outfits(looks: list[list[int]], catalog: Catalog) -> list[str]:
    """80/10/10, whatever the row order. Outfits that share a top and bottom stay together."""
    leader = list(range(len(looks)))

    def root(at: int) -> int:
        while leader[at] != at:
            leader[at] = leader[leader[at]]
            at = leader[at]
        return at

    holder: dict[tuple[int, ...], int] = {}
    slots = catalog.slots.tolist()
    for at, look in enumerate(looks):
        anchors: list[tuple[int, ...]] = [
            p for p in permutations(look, 2) if (slots[p[0]], slots[p[1]]) == (TOP, BOTTOM)
        ]
        for anchor in anchors or [tuple(look)]:
            leader[root(at)] = root(holder.setdefault(anchor, at))
    groups = defaultdict(list)
    for at in range(len(looks)):
        groups[root(at)].append(at)

    def lot(group: list[int]) -> str:
        return min(digest(str(sorted(catalog.ids[row] for row in looks[at]))) for at in group)

    splits = ["train"] * len(looks)
    room = dict.fromkeys(("test", "valid"), int(len(looks) * HELD_OUT))
    for group in sorted(groups.values(), key=lot):
        if split := next((name for name, left in room.items() if len(group) <= left), None):
            room[split] -= len(group)
            for at in group:
                splits[at] = split
    return splits
