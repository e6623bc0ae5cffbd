"""The shape of what `evaluate` returns."""

from typing import NotRequired, TypedDict

Interval = list[float] | None  # Its two ends, or None where the outfits are too few.


class Figures(TypedDict):
    """A test of whole outfits has only the AUC."""

    auc: float
    auc_interval: Interval
    mrr: NotRequired[float]
    mrr_interval: NotRequired[Interval]
    accuracy: NotRequired[float]
    accuracy_interval: NotRequired[Interval]
    recall_at_10: NotRequired[float]
    recall_at_10_interval: NotRequired[Interval]
    ndcg_at_10: NotRequired[float]
    ndcg_at_10_interval: NotRequired[Interval]


class Evaluation(Figures):
    """An interval is None where the questions come from too few `outfits`."""

    model: str
    questions: int
    outfits: int
    skipped: int
    popularity: Figures
    over_popularity: NotRequired[Figures]
    teacher: NotRequired[Figures]
