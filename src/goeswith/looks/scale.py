"""A look's score from 0 to 100, measured against real outfits."""

import math
from collections.abc import Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from goeswith.catalog.slots import OTHER
from goeswith.catalog.splits import OutfitRows
from goeswith.models.embeddings import Embeddings, Scoring

MOST_LOOKS = 500
LEAST_HELD_OUT = 30
CLASH = 2.5
ORDINARY, SLOPE = 0.85, 1.4  # In log-odds: an ordinary outfit's, and what a spread adds to them.
MOST_LEAD, MOST_LAG = 2, 5


class LookScale(NamedTuple):
    """Of real outfits' harmony."""

    mean: float
    spread: float

    def score(self, harmony: float) -> float:
        return float(self.scores(harmony))

    def scores(self, harmony: Any) -> np.ndarray:
        """An ordinary real outfit scores 70. Far from that, harmony changes little."""
        lead = (harmony - self.mean) / self.spread
        odds = ORDINARY + SLOPE * lead / (1 + np.maximum(lead / MOST_LEAD, -lead / MOST_LAG))
        return 50 + 50 * np.tanh(odds / 2)


class Pairs:
    """How well every two of some pieces go together. A look is a list of places among them."""

    def __init__(self, scoring: Scoring, pieces: Embeddings) -> None:
        self.scores = scoring.table(pieces)
        both = (self.scores + self.scores.T) / 2
        # Pairs that agree do not make up for one that clashes.
        self.agreement = np.where(both < 0, CLASH * both, np.log1p(abs(both)))
        self.learned = scoring.related[pieces.slot][:, pieces.slot]

    def harmony(self, look: Sequence[int]) -> float:
        return self._mean(self._counted(look))

    def fit(self, place: int, look: Sequence[int]) -> float:
        """The harmony of one piece with the others of its look. Infinite if none tells."""
        own = [pair for pair in self._counted(look) if place in pair]
        return self._mean(own) if own else math.inf

    def _counted(self, look: Sequence[int]) -> list[tuple[int, int]]:
        """Those of slots that the model has learned to match, if there are any."""
        pairs = list(combinations(look, 2))
        return list(filter(self.learned.item, pairs)) or pairs

    def _mean(self, pairs: list[tuple[int, int]]) -> float:
        return sum(map(self.agreement.item, pairs)) / max(len(pairs), 1)


def measure(scoring: Scoring, embeddings: Embeddings, looks: Sequence[list[int]]) -> LookScale:
    worn = ([row for row in look if embeddings.slot[row] != OTHER] for look in looks[:MOST_LOOKS])
    found = [
        Pairs(scoring, embeddings.take(each)).harmony(range(len(each)))
        for each in worn
        if len(each) > 1
    ]
    return LookScale(float(np.mean(found or 0)), float(np.std(found or 0)) or 1.0)


def held_out(outfit_rows: OutfitRows) -> list[list[int]]:
    """Outfits that were not learned from, if there are enough to measure by."""
    looks = outfit_rows.of("valid") + outfit_rows.of("test")
    return looks if len(looks) >= LEAST_HELD_OUT else []
