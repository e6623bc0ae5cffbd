"""The types of results, as `goeswith` exports them."""

from typing import TypedDict

import numpy as np

from goeswith.evaluation.results import Evaluation
from goeswith.search.results import (
    Capsule,
    Coverage,
    Description,
    Idea,
    Item,
    Look,
    Match,
    Score,
    SeenPiece,
    Verdict,
    Worth,
)

__all__ = [
    "Capsule",
    "Coverage",
    "Description",
    "Evaluation",
    "Idea",
    "Item",
    "ItemEmbeddings",
    "Look",
    "Match",
    "Score",
    "SeenPiece",
    "Verdict",
    "Worth",
]


class ItemEmbeddings(TypedDict):
    """A row an item. `query[i] @ candidate[j]` scores item j as a partner for item i."""

    ids: list[str]
    slots: list[str]
    query: np.ndarray
    candidate: np.ndarray
