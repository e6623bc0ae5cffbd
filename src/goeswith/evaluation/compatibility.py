"""Polyvore's outfit compatibility test: do real outfits outscore made-up ones?"""

import logging

import numpy as np

from goeswith.catalog.values import yes_or_no
from goeswith.errors import InputError
from goeswith.evaluation.results import Evaluation, Figures
from goeswith.looks.score import rate
from goeswith.models.metrics import LEAST_OUTFITS, RESAMPLES, outfit_auc
from goeswith.progress import track
from goeswith.query.pieces import PieceMaker
from goeswith.readers.tables import Table

log = logging.getLogger(__name__)


def compatibility(maker: PieceMaker, table: Table) -> Evaluation:
    counts = maker.encoded.outfit_rows.counts
    labels, scores, popularity = [], [], []
    for number, row in track(table.rows, len(table.rows), "Judging outfits"):
        try:
            rows, label = maker.encoded.catalog.rows_in(row["items"]), yes_or_no(row["label"])
        except InputError as error:
            log.warning("%s, row %d: the outfit is left out: %s", table.file, number, error)
            continue
        labels.append(label)
        scores.append(rate(maker.of_rows(rows)).score)
        popularity.append(np.log1p(counts[rows]).mean())
    if len(set(labels)) < 2:
        raise InputError(
            f"{table.file}: it needs real outfits (label 1) and made-up ones (label 0)"
        )
    real = np.array(labels)
    return {
        "model": maker.trained.name,
        "questions": len(real),
        "outfits": len(real),
        "skipped": len(table.rows) - len(real),
        **_auc(np.array(scores), real),
        "popularity": _auc(np.array(popularity), real),
    }


def _auc(scores: np.ndarray, real: np.ndarray) -> Figures:
    random, kinds = np.random.default_rng(0), (np.flatnonzero(real), np.flatnonzero(~real))
    draws = (np.concatenate([random.choice(k, len(k)) for k in kinds]) for _ in range(RESAMPLES))
    again = [outfit_auc(scores[rows], real[rows]) for rows in draws]
    are_enough = min(map(len, kinds)) >= LEAST_OUTFITS
    interval = np.percentile(again, [2.5, 97.5]).tolist() if are_enough else None
    return {"auc": outfit_auc(scores, real), "auc_interval": interval}
