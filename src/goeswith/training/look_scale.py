"""A look's score from 0 to 100, measured against real outfits."""

import math
from collections.abc import Sequence
from typing import NamedTuple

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
        """An ordinary real outfit scores 70. Far from that, harmony changes little."""
        lead = (harmony - self.mean) / self.spread
        odds = ORDINARY + SLOPE * lead / (1 + max(lead / MOST_LEAD, -lead / MOST_LAG))
        return 50 + 50 * math.tanh(odds / 2)


def pair_scores(scoring: Scoring, pieces: Embeddings) -> np.ndarray:
    """Every two pieces' score, as the mean of both ways round. NaN where the model has none."""
    count = len(pieces.slot)
    i, j = np.divmod(np.arange(count**2), count)
    scores = scoring.pairs(pieces, i, pieces, j).reshape(count, count)
    others = ~np.eye(count, dtype=bool)
    learned = scoring.related[pieces.slot[:, None], pieces.slot] & others
    return np.where(learned if learned.any() else others, (scores + scores.T) / 2, np.nan)


def harmony(pairs: np.ndarray) -> float:
    """The mean of a look's `pair_scores`. Pairs that agree do not make up for one that clashes."""
    weighted = np.where(pairs < 0, CLASH * pairs, np.log1p(abs(pairs)))
    return float(np.nansum(weighted) / max(np.count_nonzero(~np.isnan(pairs)), 1))


def measure(scoring: Scoring, embeddings: Embeddings, looks: Sequence[list[int]]) -> LookScale:
    worn = ([row for row in look if embeddings.slot[row] != OTHER] for look in looks[:MOST_LOOKS])
    found = [harmony(pair_scores(scoring, embeddings.take(each))) for each in worn if len(each) > 1]
    return LookScale(float(np.mean(found or 0)), float(np.std(found or 0)) or 1.0)


def held_out(outfit_rows: OutfitRows) -> list[list[int]]:
    """Outfits that were not learned from, if there are enough to measure by."""
    looks = outfit_rows.of("valid") + outfit_rows.of("test")
    return looks if len(looks) >= LEAST_HELD_OUT else []
