"""Ranking metrics, question by question, and bootstrap intervals over questions."""

import numpy as np

RESAMPLES = 1000
CUTOFF = 10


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
    chance = ((ranks > ahead[:, None]) & (ranks <= (ahead + tied + 1)[:, None])) / (tied + 1)[
        :, None
    ]
    return {"recall_at_10": chance.sum(1), "ndcg_at_10": chance @ (1 / np.log2(ranks + 1))}


def outfit_auc(scores: np.ndarray, real: np.ndarray) -> float:
    """The chance that a real outfit outscores a made-up one."""
    fakes = np.sort(scores[~real])
    below = np.searchsorted(fakes, scores[real], "left") + np.searchsorted(
        fakes, scores[real], "right"
    )
    return float(below.mean() / 2 / len(fakes))


def interval(values: np.ndarray) -> list[float]:
    """A 95% bootstrap interval of the mean. Pass differences for a paired one."""
    random = np.random.default_rng(0)
    values = np.sort(values)  # So that the order of the questions cannot matter.
    means = [
        values[random.integers(len(values), size=len(values))].mean() for _ in range(RESAMPLES)
    ]
    return np.percentile(means, [2.5, 97.5]).tolist()


def summary(metrics: dict[str, np.ndarray]) -> dict[str, float | list[float]]:
    result: dict[str, float | list[float]] = {}
    for name, values in metrics.items():
        result[name], result[f"{name}_interval"] = float(values.mean()), interval(values)
    return result
