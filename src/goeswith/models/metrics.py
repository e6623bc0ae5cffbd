"""Ranking metrics, question by question, and bootstrap intervals over outfits."""

from collections.abc import Mapping
from typing import Any

import numpy as np

RESAMPLES = 1000
CUTOFF = 10
LEAST_OUTFITS = 10  # An interval from fewer would claim more than they can show.


def padded(choices: list[list[int]]) -> tuple[np.ndarray, np.ndarray]:
    """Ragged choices as a matrix, and which of its cells are real."""
    lengths = np.array([len(row) for row in choices])
    real = np.arange(lengths.max()) < lengths[:, None]
    matrix = np.zeros(real.shape, np.int64)
    matrix[real] = [cell for row in choices for cell in row]
    return matrix, real


def choice_metrics(scores: np.ndarray, auc_negatives: int | None = None) -> dict[str, np.ndarray]:
    """From scores with the answer's in column 0, and NaN where a question has fewer choices.

    A tie counts half in AUC and MRR. In accuracy it is shared among the tied.
    """
    answer, negatives = scores[:, :1], scores[:, 1:]
    ahead, tied, behind = negatives > answer, negatives == answer, negatives < answer
    counted = np.s_[:, :auc_negatives]
    return {
        "auc": (behind + tied / 2)[counted].sum(1) / (~np.isnan(negatives))[counted].sum(1).clip(1),
        "mrr": 1 / (1 + ahead.sum(1) + tied.sum(1) / 2),
        "accuracy": ~ahead.any(1) / (1 + tied.sum(1)),
    }


def whole_slot_metrics(ahead: np.ndarray, tied: np.ndarray) -> dict[str, np.ndarray]:
    """Recall and NDCG at 10 for one right answer, averaged over the places it ties for."""
    ranks = np.arange(1, CUTOFF + 1)
    ahead, places = ahead[:, None], tied[:, None] + 1
    chance = ((ranks > ahead) & (ranks <= ahead + places)) / places
    return {"recall_at_10": chance.sum(1), "ndcg_at_10": chance @ (1 / np.log2(ranks + 1))}


def outfit_auc(scores: np.ndarray, real: np.ndarray) -> float:
    """The chance that a real outfit outscores a made-up one."""
    reals, fakes = scores[real], np.sort(scores[~real])
    below = np.searchsorted(fakes, reals, "left") + np.searchsorted(fakes, reals, "right")
    return float(below.mean() / 2 / len(fakes))


def interval(values: np.ndarray, outfits: np.ndarray) -> list[float] | None:
    """A 95% bootstrap interval of the questions' mean. Pass differences for a paired one.

    Questions about one outfit are not independent, so whole outfits are drawn.
    """
    groups = np.unique(outfits, return_inverse=True)[1]
    sums, sizes = np.bincount(groups, values).round(9), np.bincount(groups)
    if len(sums) < LEAST_OUTFITS:
        return None
    random, order = np.random.default_rng(0), np.lexsort([sums, sizes])  # Not the questions' order.
    draws = (random.choice(order, len(order)) for _ in range(RESAMPLES))
    return np.percentile([sums[d].sum() / sizes[d].sum() for d in draws], [2.5, 97.5]).tolist()


def summary(metrics: dict[str, np.ndarray], outfits: np.ndarray) -> dict[str, Any]:
    result: dict[str, Any] = {}
    for name, values in metrics.items():
        result[name], result[f"{name}_interval"] = float(values.mean()), interval(values, outfits)
    return result


def shown(figures: Mapping[str, Any], metric: str, sign: str = "") -> str:
    """A figure of a summary, with its interval where it has one."""
    ends = ", ".join(f"{end:{sign}.3f}" for end in figures[f"{metric}_interval"] or ())
    return f"{figures[metric]:{sign}.3f}" + f" [{ends}]" * bool(ends)
