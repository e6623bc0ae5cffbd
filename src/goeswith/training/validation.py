"""Measuring a model on the validation outfits, to stop training and to weigh its blocks."""

from itertools import product

import numpy as np

from goeswith.data.catalog import Catalog
from goeswith.data.directions import in_directions
from goeswith.data.questions import make_questions
from goeswith.data.slots import BOTTOM, TOP
from goeswith.data.splits import Styled
from goeswith.encoders.features import Features
from goeswith.evaluation.metrics import choice_metrics, padded
from goeswith.models.base import Model

NEGATIVES = 19
MOST_PAIRS = 2000  # Of each kind.
LEAST_TO_DECIDE = 50  # Fewer questions are too noisy to stop or tune by.


class Validation:
    """AUC, with top-to-bottom questions counting as much as all others together."""

    def __init__(self, catalog: Catalog, styled: Styled, directions: list[list[int]]) -> None:
        pairs = styled.pairs("valid")
        pairs = np.random.default_rng(0).permutation(
            pairs[in_directions(pairs, catalog, directions)]
        )
        is_main = (catalog.slots[pairs] == (TOP, BOTTOM)).all(1)
        pairs = np.concatenate([pairs[is_main][:MOST_PAIRS], pairs[~is_main][:MOST_PAIRS]])
        questions = make_questions(pairs, catalog, styled, "valid", NEGATIVES)
        self.count = len(questions)
        self.decides = self.count >= LEAST_TO_DECIDE
        if self.count:
            choices, self.real = padded(questions.choices)
            asked = np.hstack([np.array(questions.queries), choices])
            self.rows, places = np.unique(asked, return_inverse=True)
            self.places = places.reshape(asked.shape)
            kind = (catalog.slots[asked[:, :2]] == (TOP, BOTTOM)).all(1).astype(int)
            self.weights = 1 / np.bincount(kind).clip(LEAST_TO_DECIDE)[kind]

    def auc(self, model: Model, features: Features) -> float | None:
        return self._auc(sum(self._parts(model, features).values())) if self.count else None

    def calibrate(self, model: Model, features: Features) -> dict[str, float]:
        """Give the model the block weights that do best. A tie keeps the earlier choice."""
        if not (self.decides and model.calibration):
            return {}
        parts = self._parts(model, features)
        options = {name: values for name, values in model.calibration.items() if name in parts}
        trials = [dict(zip(options, values, strict=True)) for values in product(*options.values())]
        best = max(trials, key=lambda w: self._auc(sum(w.get(n, 1) * p for n, p in parts.items())))
        model.reweigh(best)
        return best

    def _parts(self, model: Model, features: Features) -> dict[str, np.ndarray]:
        codes, choices = model.encode(features, self.rows), self.places[:, 1:]
        queries = np.repeat(self.places[:, 0], choices.shape[1])
        return model.scoring().parts(codes, queries, codes, choices.flatten())

    def _auc(self, scores: np.ndarray | int) -> float:
        table = np.where(self.real, np.reshape(scores, self.real.shape), np.nan)
        return float(np.average(choice_metrics(table)["auc"], weights=self.weights))
