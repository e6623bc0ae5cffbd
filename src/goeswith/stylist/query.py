"""What is asked about: catalogue items, new photos and typed text, alike once encoded."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from goeswith.models.codes import Codes
from goeswith.rules.matching import Matches

OUTSIDE = -1  # The row of something that is not in the catalogue.
LINES = {"": 0, "women": 1, "men": 2}


def suits(line: Any, others: np.ndarray) -> np.ndarray:
    """False only between the women's and the men's line."""
    return (line | others) != LINES["women"] | LINES["men"]


@dataclass
class Query:
    rows: list[int]
    codes: Codes
    lines: np.ndarray  # Women's, men's or neither.
    hard: Matches
    soft: Matches
    # For each thing from outside, in order: its card, its thumbnail and its features.
    outsiders: list[tuple[dict[str, Any], bytes, dict[str, np.ndarray]]]

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def slots(self) -> list[int]:
        return self.codes.slot.tolist()

    def __add__(self, other: "Query") -> "Query":
        return Query(
            self.rows + other.rows,
            Codes.joined([self.codes, other.codes]),
            np.concatenate([self.lines, other.lines]),
            self.hard.joined(other.hard),
            self.soft.joined(other.soft),
            self.outsiders + other.outsiders,
        )

    def outsider(self, at: int) -> tuple[dict[str, Any], bytes, dict[str, np.ndarray]]:
        return self.outsiders[self.rows[:at].count(OUTSIDE)]

    def take(self, places: list[int]) -> "Query":
        return Query(
            [self.rows[at] for at in places],
            self.codes.take(places),
            self.lines[places],
            self.hard.take(places),
            self.soft.take(places),
            [self.outsider(at) for at in places if self.rows[at] == OUTSIDE],
        )

    def without(self, place: int) -> "Query":
        return self.take([at for at in range(len(self)) if at != place])
