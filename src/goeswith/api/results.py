"""The types of results, as `goeswith` exports them."""

import numpy as np
from typing_extensions import TypedDict

from goeswith.evaluation.results import Evaluation
from goeswith.query.results import *
from goeswith.shop.results import (
    Comparison,
    Earnings,
    LinkChange,
    ProductPage,
    Queue,
    Rate,
    Report,
    Sheet,
    Synced,
)


class Change(TypedDict):
    """`Stylist.undo` takes `action`, which is None if nothing changed. `notes` name conflicts."""

    action: int | None
    label: str
    notes: list[str]


class SavedChange(Change):
    """A `Change` with the `id` of the saved or worn look."""

    id: str


class Plan(Change):
    """A `Change` with the days that were asked for, as they now stand."""

    days: list[PlannedDay]


class ItemEmbeddings(TypedDict):
    """A row an item. `query[i] @ candidate[j]` scores item j as a partner for item i."""

    ids: list[str]
    slots: list[str]
    query: np.ndarray
    candidate: np.ndarray
