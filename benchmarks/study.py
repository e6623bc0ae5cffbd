"""What the quality studies share: train a variant for some seeds, and compare two of them."""

import tempfile
from pathlib import Path

import numpy as np

from goeswith import Stylist
from goeswith.data.questions import read_questions
from goeswith.evaluation.evaluate import choice_scores
from goeswith.evaluation.metrics import choice_metrics, interval
from goeswith.stylist.indexing import shelve
from goeswith.training.train import fit


def fitted(name, settings, data, seed, rules=None) -> Stylist:
    with tempfile.TemporaryDirectory() as scratch:
        trained = fit(name, settings, data, rules, seed, Path(scratch))
    return Stylist(
        trained, shelve(trained, data.catalog, data.album, data.styled, data.features, {})
    )


def aucs(stylist: Stylist, questions: Path) -> np.ndarray:
    return choice_metrics(
        choice_scores(stylist.ranker, read_questions(questions, stylist.shelf.catalog))
    )["auc"]


def difference(ours: list[np.ndarray], theirs: list[np.ndarray]) -> str:
    """Paired over questions, after averaging the seeds."""
    gaps = np.mean(ours, 0) - np.mean(theirs, 0)
    return "{:+.3f} [{:+.3f}, {:+.3f}]".format(gaps.mean(), *interval(gaps))
