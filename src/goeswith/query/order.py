"""Choosing among rows: the best, or a fixed sample."""

import numpy as np


def best_first(scores: np.ndarray, count: int) -> np.ndarray:
    """Places of the `count` highest. Ties keep the catalogue's order."""
    if count < len(scores):
        places = np.flatnonzero(scores >= np.partition(scores, -count)[-count])
    else:
        places = np.arange(len(scores))
    return places[np.argsort(-scores[places], kind="stable")[:count]]


def spread(rows: np.ndarray, count: int) -> np.ndarray:
    """A fixed sample."""
    if len(rows) <= count:
        return rows
    return np.sort(np.random.default_rng(0).choice(rows, count, replace=False))
