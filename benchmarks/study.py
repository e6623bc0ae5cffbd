"""What the quality studies share: train a variant for some seeds, and compare two of them."""

import tempfile
from pathlib import Path

import numpy as np

from goeswith import Stylist
from goeswith.api.build import encode_catalog
from goeswith.catalog.questions import Questions, outfits_behind
from goeswith.evaluation.evaluate import choice_scores
from goeswith.models.metrics import choice_metrics, shown, summary
from goeswith.readers.photo_set import with_photos
from goeswith.readers.questions import read_questions
from goeswith.training.preparation import Prepared, prepare
from goeswith.training.run import fit


def prepared(catalog, outfits, settings) -> Prepared:
    return prepare(*with_photos(catalog), outfits, settings)


def fitted(name, settings, data, seed, rules=None) -> Stylist:
    with tempfile.TemporaryDirectory() as scratch:
        trained = fit(name, settings, data, rules, seed, Path(scratch))
    return Stylist(trained, encode_catalog(trained, data.catalog, data.photo_set, data.features))


def questions(path: Path, data: Prepared) -> Questions:
    return read_questions(path, data.catalog)


def aucs(stylist: Stylist, asked: Questions) -> np.ndarray:
    return choice_metrics(choice_scores(stylist.ranker, asked))["auc"]


def difference(ours: list, theirs: list, asked: Questions, data: Prepared) -> str:
    """Paired over questions, after averaging the seeds."""
    gaps = np.mean(ours, 0) - np.mean(theirs, 0)
    outfits = outfits_behind(asked, data.catalog, data.outfit_rows)
    return shown(summary({"auc": gaps}, outfits), "auc", "+")
