"""The model's own numbers, for those who study it or build on it."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from goeswith.api.arguments import as_path
from goeswith.api.inputs import DataFrame
from goeswith.api.pairs import as_pairs, score_pairs
from goeswith.api.queries import Texts
from goeswith.api.results import Evaluation, ItemEmbeddings, Score

if TYPE_CHECKING:
    from goeswith.api.stylist import Stylist


def score(
    self: "Stylist", pairs: Iterable[tuple[Texts, str]] | Iterable[Mapping[str, Any]] | DataFrame
) -> list[Score]:
    """Score given pairs, in their order. Filters and rules play no part.

    Args:
        pairs: `(query, candidate)` tuples, or a DataFrame or dicts with those two columns.
            A query is an id, a list of ids, or ids joined by spaces.
    """
    return score_pairs(self.ranker, as_pairs(pairs))


def embeddings(self: "Stylist") -> ItemEmbeddings:
    """Every item's vectors as float32, for a search engine of your own.

    For the default model, `query[i] @ candidate[j]` is the whole score. The other models
    score so in the direction that they learned, and `atgcm` then adds its template's distance.
    """
    catalog, stored = self.encoded.catalog, self.ranker.encoded.embeddings
    return {
        "ids": list(catalog.ids),
        "slots": list(catalog.columns["slot"]),
        "query": stored.query.astype(np.float32),
        "candidate": stored.candidate.astype(np.float32),
    }


def evaluate(self: "Stylist", questions: str | Path | None = None) -> Evaluation:
    """Measure the model beside popularity, with 95% intervals.

    Args:
        questions: A file of questions. With none, they are made from the test outfits.
    """
    from goeswith.evaluation.evaluate import evaluate

    return evaluate(self.ranker, None if questions is None else as_path("questions", questions))
