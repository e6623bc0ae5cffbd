"""A look's score from 0 to 100, measured against real outfits or a stylist's ratings."""

import math
from collections.abc import Iterable, Sequence
from itertools import combinations, islice
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from goeswith.catalog.slots import OTHER
from goeswith.catalog.splits import OutfitRows
from goeswith.looks.policy import POLICY
from goeswith.models.embeddings import Embeddings, widened
from goeswith.models.general import student_of
from goeswith.models.trained import Features, TrainedModel
from goeswith.query.pieces import PieceMaker

_MEASURED: "WeakKeyDictionary[PieceMaker, LookScale]" = WeakKeyDictionary()


class LookScale(NamedTuple):
    """Of the harmony of real outfits, or of looks that were rated as good."""

    mean: float
    spread: float

    def score(self, harmony: float) -> float:
        return float(self.scores(harmony))

    def scores(self, harmony: Any) -> np.ndarray:
        """The mean scores 70. Far from that, harmony changes little."""
        lead = (harmony - self.mean) / self.spread
        odds = POLICY.ordinary + POLICY.slope * lead / (
            1 + np.maximum(lead / POLICY.most_lead, -lead / POLICY.most_lag)
        )
        return 50 + 50 * np.tanh(odds / 2)


def agreement_of(scores: np.ndarray) -> np.ndarray:
    return np.where(scores < 0, POLICY.clash * scores, np.log1p(abs(scores)))


class Pairs:
    """How well every two of some pieces go together. A look is a list of places among them."""

    def __init__(self, trained: TrainedModel, pieces: Embeddings, student: np.ndarray) -> None:
        scoring, general = trained.scoring, trained.general
        if general:  # Its ratings stand in for its blocks, which depend on the catalogue.
            scores = general.ratings(student)
            for own in trained.own_columns:
                scores += widened(pieces.query[:, own]) @ widened(pieces.candidate[:, own]).T
        else:
            scores = scoring.table(pieces)
        self.agreement = agreement_of((scores + scores.T) / 2)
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


def measure(
    trained: TrainedModel, embeddings: Embeddings, features: Features, looks: Sequence[list[int]]
) -> LookScale:
    worn = ([row for row in look if embeddings.slot[row] != OTHER] for look in looks)
    found = [
        Pairs(trained, embeddings.take(rows), student_of(features, rows)).harmony(range(len(rows)))
        for rows in islice(worn, POLICY.measured_looks)
        if len(rows) > 1
    ]
    values = np.array(found or 0, float)
    return LookScale(float(values.mean()), float(values.std()) or 1.0)


def to_measure(trained: TrainedModel, outfit_rows: OutfitRows) -> list[list[int]]:
    """Outfits that were not learned from, if there are enough. General style needs no others."""
    looks = outfit_rows.of("valid") + outfit_rows.of("test")
    if len(looks) >= POLICY.least_held_out and not trained.is_starter:
        return looks
    return [] if trained.general else outfit_rows.looks


def scale_of(maker: PieceMaker) -> LookScale:
    """As training measured it, or else by outfits, by general style's ratings or by chance."""
    trained, encoded = maker.trained, maker.encoded
    if stored := trained.facts.get("look_scale"):
        return LookScale(*stored)
    if maker not in _MEASURED:
        looks = to_measure(trained, encoded.outfit_rows)
        if trained.general and not looks:
            return _MEASURED.setdefault(maker, LookScale(*trained.general.look_scale))
        if len(looks) < 3:
            looks = np.random.default_rng(0).integers(len(encoded.catalog), size=(200, 2)).tolist()
        _MEASURED[maker] = measure(trained, encoded.embeddings, encoded.features, looks)
    return _MEASURED[maker]
