"""The types of results, as `goeswith` exports them."""

import numpy as np
from typing_extensions import TypedDict

from goeswith.evaluation.results import Evaluation
from goeswith.query.results import (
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
    "Change",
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


class Change(TypedDict):
    """`Stylist.undo` takes `action`, which is None if nothing changed. `notes` name conflicts."""

    action: int | None
    label: str
    notes: list[str]


class ItemEmbeddings(TypedDict):
    """A row an item. `query[i] @ candidate[j]` scores item j as a partner for item i."""

    ids: list[str]
    slots: list[str]
    query: np.ndarray
    candidate: np.ndarray
