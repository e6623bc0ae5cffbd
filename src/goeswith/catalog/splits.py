"""Outfits as catalogue rows, in splits that share no pair."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, combinations, permutations

import numpy as np

from goeswith.cache import digest
from goeswith.catalog.items import ItemTable
from goeswith.catalog.slots import BOTTOM, TOP

SPLITS = ("train", "valid", "test")
HELD_OUT = 0.1


@dataclass
class OutfitRows:
    looks: list[list[int]]
    splits: list[str]
    catalog_size: int
    rejected: list[list[int]] = field(default_factory=list)  # Pieces that the user said no to.
    # The looks and splits as they were given, before the user's own verdicts.
    given: list[tuple[list[int], str]] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.looks)

    def of(self, split: str) -> list[list[int]]:
        return [look for look, its in zip(self.looks, self.splits, strict=True) if its == split]

    def overruled(self) -> "OutfitRows":
        """Without the outfits that hold a pair which the user rejected."""
        pairs = {frozenset(rows) for rows in self.rejected if len(rows) == 2}
        kept = [
            at
            for at, look in enumerate(self.looks)
            if not pairs or pairs.isdisjoint(map(frozenset, combinations(look, 2)))
        ]
        looks, splits = [self.looks[at] for at in kept], [self.splits[at] for at in kept]
        given = list(zip(self.looks, self.splits, strict=True))
        return replace(self, looks=looks, splits=splits, given=given)

    def with_approved(self, approved: list[list[int]]) -> "OutfitRows":
        known = set(map(tuple, self.looks)) if approved else set()  # As in saved looks' download.
        new = [look for look in approved if tuple(look) not in known]
        splits = self.splits + ["train"] * len(new)
        return replace(self, looks=self.looks + new, splits=splits)

    def rejected_pairs(self) -> tuple[np.ndarray, np.ndarray]:
        """Both ways round, less those that were styled; and each one's share of the blame."""
        blame = {
            pair: 1 / (len(rows) - 1)
            for rows in sorted(self.rejected, key=len, reverse=True)
            for pair in permutations(rows, 2)
        }
        pairs = np.array(list(blame), np.int64).reshape(-1, 2)
        is_unstyled = self.together(*pairs.T) == 0
        return pairs[is_unstyled], np.array(list(blame.values()))[is_unstyled]

    def votes(self) -> tuple[np.ndarray, np.ndarray]:
        """The training pairs and the rejected ones, with how much speaks for each or against it."""
        styled, (rejected, blame) = self.pairs("train"), self.rejected_pairs()
        votes = np.append(np.log1p(self.together(*styled.T)), -np.log(2) * blame)
        return np.vstack([styled, rejected]), votes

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

    def partners(self, items: Iterable[int], splits: Sequence[str] = SPLITS) -> dict[int, set[int]]:
        """For each of these items, itself and all that it shares an outfit of these splits with."""
        found = {item: {item} for item in items}
        for look in chain.from_iterable(map(self.of, splits)):
            for row in look:
                if row in found:
                    found[row].update(look)
        return found


def linked(keys: Sequence[Iterable[Hashable]]) -> np.ndarray:
    """A group's number for each entry. Entries that share a key, or a chain of them, are one."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    first: dict[Hashable, int] = {}
    links = [(at, first.setdefault(key, at)) for at, own in enumerate(keys) for key in own]
    ends = np.array(links, np.int32).reshape(-1, 2).T
    graph = coo_array((np.ones(len(links)), tuple(ends)), shape=(len(keys), len(keys)))
    return connected_components(graph, directed=False)[1]


def split_outfits(looks: list[list[int]], origins: Sequence[int], catalog: ItemTable) -> list[str]:
    """80/10/10, whatever the row order.

    Looks stay together if they come from one outfit, named in `origins`, or if they share a top
    and a bottom, in any of those products' colours.
    """
    slots, products = catalog.slots.tolist(), catalog.products

    def ties(look: list[int], origin: int) -> list[Hashable]:
        pairs = permutations(look, 2)
        garments = [[a, b] for a, b in pairs if slots[a] == TOP and slots[b] == BOTTOM]
        return [origin, *(frozenset(products[row] for row in rows) for rows in garments or [look])]

    groups = defaultdict(list)
    for at, group in enumerate(linked(list(map(ties, looks, origins))).tolist()):
        groups[group].append(at)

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
