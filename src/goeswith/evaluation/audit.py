"""The shortcut audit: what scores well on these questions without knowing any style."""

import re
from collections import defaultdict
from itertools import combinations
from typing import Any

import numpy as np

from goeswith.catalog.questions import Questions, top_to_bottom
from goeswith.catalog.splits import SPLITS
from goeswith.encoders.pixels import pixel_features
from goeswith.evaluation.data import BenchmarkData
from goeswith.evaluation.evaluate import item_scores
from goeswith.models import metrics

CLEAR_OF_CHANCE = 0.52  # A shortcut is flagged when its whole interval lies above this AUC.


def audit(dataset: BenchmarkData) -> dict[str, Any]:
    counts, places = dataset.outfit_rows.counts, id_places(dataset.catalog.ids)
    backdrops = _backdrops(dataset)
    shortcuts: dict[str, Any] = {}
    seen = {}
    for name, questions in dataset.questions.items():
        scores = {
            "popularity": item_scores(counts, questions),
            "unpopularity": item_scores(-counts, questions),
            "nearness of ids": _nearness(places[:, None], questions),
        }
        if backdrops is not None:
            scores["backdrop alone"] = _nearness(backdrops, questions)
        shortcuts[name] = {}
        for shortcut, table in scores.items():
            measured = metrics.choice_metrics(table, questions.auc_negatives)
            figures = metrics.summary(measured, dataset.outfits_behind[name])
            figures["flagged"] = (figures["auc_interval"] or [0])[0] > CLEAR_OF_CHANCE
            shortcuts[name][shortcut] = figures
        is_seen = item_scores(counts > 0, questions)
        seen[name] = {
            "answers": float(is_seen[:, 0].mean()),
            "negatives": float(np.nanmean(is_seen[:, 1:])),
        }
    return {"shortcuts": shortcuts, "seen_in_training": seen, "leaks": _leaks(dataset)}


def id_places(ids: list[str]) -> np.ndarray:
    """The number in each id; where some have none, their place in alphabetical order."""
    numbers = [max(re.findall(r"\d{1,15}", item_id), key=len, default="") for item_id in ids]
    if all(numbers):
        return np.array(numbers, float)
    return np.argsort(np.argsort(ids)).astype(float)


def _backdrops(dataset: BenchmarkData) -> np.ndarray | None:
    """The colours of each photo's corners, where a garment rarely reaches."""
    if not any(dataset.photo_set.digests):
        return None
    corners = pixel_features(dataset.photo_set.thumbnails, 16)[:, :, ::15, ::15]
    return corners.reshape(len(corners), -1).astype(float)


def _nearness(values: np.ndarray, questions: Questions) -> np.ndarray:
    choices, real = metrics.padded(questions.choices)
    distances = [
        np.abs(values[row][None] - values[query][:, None]).sum(2).mean(0)
        for query, row in zip(questions.queries, choices, strict=True)
    ]
    return np.where(real, -np.array(distances), np.nan)


def _leaks(dataset: BenchmarkData) -> list[dict[str, Any]]:
    outfit_rows, digests = dataset.outfit_rows, dataset.photo_set.digests
    pairs, main = {}, {}
    photos: dict[str, dict[str, set[int]]] = {}
    for split in SPLITS:
        found = outfit_rows.occurrences(split)[:, 1:]
        pairs[split] = set(map(frozenset, found.tolist()))
        main[split] = set(map(frozenset, top_to_bottom(found, dataset.catalog).tolist()))
        photos[split] = defaultdict(set)
        for row in np.unique(found).tolist():
            photos[split][digests[row]].add(row)
    return [
        {
            "splits": f"{a} and {b}",
            "top_bottom_pairs": len(main[a] & main[b]),
            "pairs": len(pairs[a] & pairs[b]),
            # One item in two splits is expected; two items with one photo are a hidden repeat.
            "identical_photos": sum(
                len(photos[a][key] | photos[b][key]) > 1
                for key in photos[a].keys() & photos[b].keys()
                if key
            ),
        }
        for a, b in combinations(SPLITS, 2)
    ]
