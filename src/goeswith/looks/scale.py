"""A look's score from 0 to 100, measured against real outfits."""

import math
from collections.abc import Iterable, Sequence
from itertools import combinations, islice
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from goeswith.catalog.slots import OTHER
from goeswith.catalog.splits import OutfitRows
from goeswith.looks.policy import POLICY
from goeswith.models.embeddings import Embeddings, Scoring
from goeswith.query.pieces import PieceMaker

_MEASURED: "WeakKeyDictionary[PieceMaker, LookScale]" = WeakKeyDictionary()


class LookScale(NamedTuple):
    """Of real outfits' harmony."""

    mean: float
    spread: float

    def score(self, harmony: float) -> float:
        return float(self.scores(harmony))

    def scores(self, harmony: Any) -> np.ndarray:
        """An ordinary real outfit scores 70. Far from that, harmony changes little."""
        lead = (harmony - self.mean) / self.spread
        odds = POLICY.ordinary + POLICY.slope * lead / (
            1 + np.maximum(lead / POLICY.most_lead, -lead / POLICY.most_lag)
        )
        return 50 + 50 * np.tanh(odds / 2)


class Pairs:
    """How well every two of some pieces go together. A look is a list of places among them."""

    def __init__(self, scoring: Scoring, pieces: Embeddings) -> None:
        self.scores = scoring.table(pieces)
        both = (self.scores + self.scores.T) / 2
        self.agreement = np.where(both < 0, POLICY.clash * both, np.log1p(abs(both)))
        self.slots, self.related = pieces.slot.tolist(), scoring.related.tolist()
        self.any_slots = scoring.any_slots

    def harmony(self, look: Sequence[Any], place: int | None = None) -> Any:
        """Of a look, or of one piece with the others, which is infinite if no pair tells.

        For many looks at once, each place is an array of places of one slot, on an axis of its own.
        """
        if isinstance(look[0], np.ndarray):
            axes = {each.flat[0]: each for each in look}
            own = [self.agreement[axes[a], axes[b]] for a, b in self._counted(axes)]
        else:
            pairs = self._counted(look)
            pairs = pairs if place is None else [pair for pair in pairs if place in pair]
            own = list(map(self.agreement.item, pairs))
        return sum(own) / len(own) if own else math.inf

    def _counted(self, look: Iterable[int]) -> list[tuple[int, int]]:
        """Only slots that the model has learned to match count, if there are any."""
        pairs, slots, related = list(combinations(look, 2)), self.slots, self.related
        if self.any_slots:
            return pairs
        return [(a, b) for a, b in pairs if related[slots[a]][slots[b]]] or pairs


def measure(scoring: Scoring, embeddings: Embeddings, looks: Sequence[list[int]]) -> LookScale:
    worn = ([row for row in look if embeddings.slot[row] != OTHER] for look in looks)
    measured = (each for each in islice(worn, POLICY.measured_looks) if len(each) > 1)
    found = [Pairs(scoring, embeddings.take(each)).harmony(range(len(each))) for each in measured]
    values = np.array(found or 0, float)
    return LookScale(float(values.mean()), float(values.std()) or 1.0)


def held_out(outfit_rows: OutfitRows) -> list[list[int]]:
    """Outfits that were not learned from, if there are enough to measure by."""
    looks = outfit_rows.of("valid") + outfit_rows.of("test")
    return looks if len(looks) >= POLICY.least_held_out else []


def scale_of(maker: PieceMaker) -> LookScale:
    """As training measured it. A model without that has its outfits, or else random pairs."""
    if stored := maker.trained.facts.get("look_scale"):
        return LookScale(*stored)
    if maker not in _MEASURED:
        size, outfits = len(maker.encoded.catalog), maker.encoded.outfit_rows
        pairs = np.random.default_rng(0).integers(size, size=(200, 2)).tolist()
        looks = held_out(outfits) or (outfits.looks if len(outfits) > 2 else pairs)
        _MEASURED[maker] = measure(maker.trained.scoring, maker.encoded.embeddings, looks)
    return _MEASURED[maker]
