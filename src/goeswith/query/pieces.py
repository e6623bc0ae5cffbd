"""What is asked about: catalogue items, new photos and typed text, alike once encoded."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from goeswith.language.occasions import Wish
from goeswith.models.embeddings import Embeddings
from goeswith.query.results import Item
from goeswith.query.wish import Liking
from goeswith.rules.sides import RuleSides

NOT_IN_CATALOG = -1


class NewItem(NamedTuple):
    """A photo or a line of text that is not in the catalogue."""

    item: Item
    thumbnail: bytes
    features: dict[str, np.ndarray]
    cells: dict[str, str]
    is_of_outfit: bool = False  # One of several pieces that were found in a photo.


@dataclass
class Query:
    rows: list[int]
    embeddings: Embeddings
    lines: np.ndarray  # Who may wear each, as bits. Two pieces suit if they share one.
    offsets: np.ndarray  # The warmth and formality of each, from its slot's ordinary piece.
    hard: RuleSides
    soft: RuleSides
    new_items: list[NewItem]  # One for each row that is NOT_IN_CATALOG, in order.
    wish: Wish | None = None
    # Groups of rows that go first. With None, nothing is boosted either.
    pins: list[np.ndarray] | None = None
    liking: Liking | None = None  # What its partners should be like.

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def slots(self) -> list[int]:
        return self.embeddings.slot.tolist()

    @cached_property
    def mean_vector(self) -> np.ndarray:
        return self.embeddings.query.sum(0, np.float32) / len(self)

    def __add__(self, other: "Query") -> "Query":
        return Query(
            self.rows + other.rows,
            Embeddings.joined([self.embeddings, other.embeddings]),
            np.concatenate([self.lines, other.lines]),
            np.concatenate([self.offsets, other.offsets]),
            self.hard.joined(other.hard),
            self.soft.joined(other.soft),
            self.new_items + other.new_items,
            self.wish,
            self.pins,
        )

    def new_item(self, at: int) -> NewItem:
        return self.new_items[self.rows[:at].count(NOT_IN_CATALOG)]

    def is_of_outfit(self, at: int) -> bool:
        return self.rows[at] == NOT_IN_CATALOG and self.new_item(at).is_of_outfit

    def take(self, places: list[int]) -> "Query":
        return Query(
            [self.rows[at] for at in places],
            self.embeddings.take(places),
            self.lines[places],
            self.offsets[places],
            self.hard.take(places),
            self.soft.take(places),
            [self.new_item(at) for at in places if self.rows[at] == NOT_IN_CATALOG],
            self.wish,
        )

    def making_way_for(self, slots: Collection[int]) -> "Query":
        """Without a photo's pieces of these slots: they are what is to be changed."""
        kept = [
            at
            for at, slot in enumerate(self.slots)
            if not (self.is_of_outfit(at) and slot in slots)
        ]
        return self.take(kept) if 0 < len(kept) < len(self) else self

    def without(self, place: int) -> "Query":
        return self.take([at for at in range(len(self)) if at != place])
