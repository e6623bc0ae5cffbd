"""A look's score from 0 to 100, measured against real outfits or a stylist's ratings."""

from collections.abc import Sequence
from itertools import islice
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

UNLEARNED = 1e-5  # Slots that the model has not learned to match count only if no others do.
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
    """How well every two of some pieces go together. A look is a list of places among them.

    The place after the last is empty. A look's harmony is the weighted mean over its pairs.
    """

    def __init__(self, trained: TrainedModel, pieces: Embeddings, student: np.ndarray) -> None:
        scoring, general = trained.scoring, trained.general
        if general:  # Its ratings stand in for its blocks, which depend on the catalogue.
            scores = general.ratings(student)
            for own in trained.own_columns:
                scores += widened(pieces.query[:, own]) @ widened(pieces.candidate[:, own]).T
        else:
            scores = scoring.table(pieces)
        self.weights, self.weighted = np.zeros((2, len(scores) + 1, len(scores) + 1), np.float32)
        is_learned = scoring.any_slots or scoring.related[pieces.slot][:, pieces.slot]
        self.weights[:-1, :-1] = np.where(is_learned, 1, UNLEARNED)
        np.fill_diagonal(self.weights, 0)
        self.weighted[:-1, :-1] = agreement_of((scores + scores.T) / 2) * self.weights[:-1, :-1]

    def totals(self, looks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each row of places: the weighted sum over its pairs, and their weight."""
        pairs = looks[:, :, None], looks[:, None]
        return self.weighted[pairs].sum((1, 2)) / 2, self.weights[pairs].sum((1, 2)) / 2

    def harmony(self, look: Sequence[int]) -> float:
        sums, weights = self.totals(np.array([look]))
        return float(sums[0] / weights[0])

    def fits(self, look: Sequence[int]) -> np.ndarray:
        """Of each piece with the others. It is infinite where only pairs of others tell."""
        sums, weights = (
            each.take(look, 0).take(look, 1).sum(1) for each in (self.weighted, self.weights)
        )
        return np.where(weights > weights.max() / 100, sums / weights.clip(1e-9), np.inf)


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
