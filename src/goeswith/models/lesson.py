"""What `teach` adds to a model's score. It is fitted in closed form, and the model stays as it is.

An item is read as the direction of its candidate vector from its slot's centre. Two items score
more the nearer they lie to a pair that the user liked, and less the nearer to a rejected one.
"""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from goeswith.catalog.slots import SLOTS
from goeswith.models.embeddings import Embeddings, widened

BLOCK, HABITS = (
    "lesson",
    "habits",
)  # The last parts of a score: from `teach`, and from the wear log.
WIDTH, DIRECTIONS = 64, 256
SAMPLE, PAIRS_AT_ONCE = 4000, 8192
# About what one liked pair gains, and the votes at which that has halved. Chosen on validation.
STRENGTH, HALVED_AT = 1.2, 12_000


class Lesson:
    def __init__(self, weights: Mapping[str, np.ndarray]) -> None:
        self.weights = weights

    @classmethod
    def fitted(cls, items: Embeddings, pairs: np.ndarray, votes: np.ndarray) -> "Lesson":
        """`pairs` are rows of `items`, both ways round. A vote is negative for a rejected pair."""
        sample = items.take(slice(None, None, len(items.slot) // SAMPLE + 1))
        vectors, members = widened(sample.candidate), np.eye(len(SLOTS), dtype="f")[sample.slot]
        # As if each slot held one more item, an average one, or an only item would be its centre.
        centres = (members.T @ vectors + vectors.mean(0)) / (members.sum(0)[:, None] + 1)
        away = vectors - centres[sample.slot]
        spread, axes = np.linalg.eigh(away.T @ away / len(away))
        spread, axes = spread[-DIRECTIONS:].clip(0), axes[:, -DIRECTIONS:]
        # Whitened, but less where the items are few: they would all be equally unlike.
        basis = axes / np.sqrt(spread + spread.mean() * len(spread) / len(away) + 1e-9)
        lesson = cls({"centres": centres, "basis": basis})
        rows, places = np.unique(pairs, return_inverse=True)
        directions, places = lesson._directions(items.take(rows)), places.reshape(pairs.shape)
        together = np.zeros((len(basis.T),) * 2, np.float32)
        for start in range(0, len(pairs), PAIRS_AT_ONCE):
            part = slice(start, start + PAIRS_AT_ONCE)
            together += (directions[places[part, 0]].T * votes[part]) @ directions[places[part, 1]]
        scales, patterns = np.linalg.eigh(together)
        kept = np.argsort(-abs(scales))[:WIDTH]
        scales = scales[kept] * STRENGTH / (1 + abs(votes).sum() / HALVED_AT)
        weights = {**lesson.weights, "patterns": patterns[:, kept], "scales": scales}
        return cls({name: np.ascontiguousarray(own, np.float32) for name, own in weights.items()})

    @property
    def width(self) -> int:
        return len(self.weights["scales"])

    def added_to(self, items: Embeddings) -> Embeddings:
        def block(rows: np.ndarray) -> dict[str, np.ndarray]:
            own = self._directions(items.take(rows)) @ self.weights["patterns"]
            query = np.hstack([items.query[rows], own * self.weights["scales"]], dtype=np.float16)
            return {
                "query": query,
                "candidate": np.hstack([items.candidate[rows], own], dtype=np.float16),
            }

        return replace(items, **Embeddings.in_batches(block, items.slot).arrays())

    def _directions(self, items: Embeddings) -> np.ndarray:
        away = widened(items.candidate) - self.weights["centres"][items.slot]
        turned = away @ self.weights["basis"]
        return turned / np.linalg.norm(turned, axis=1, keepdims=True).clip(1e-6)
