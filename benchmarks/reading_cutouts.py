"""Whether a cut-out is read better than its whole photo: `reading_cutouts.py DATA`.

The heads for kinds and colours are fitted anew to each input, in five folds of the labelled phone
photos that are not held out. The starter ranks the validation questions as it is.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
from common import report
from PIL import Image

import goeswith
from goeswith.attributes import heads
from goeswith.attributes.captions import GARMENTS, Sight
from goeswith.attributes.style import NAMES
from goeswith.catalog.kinds import KINDS
from goeswith.encoders.palette import palettes, shades_of
from goeswith.evaluation.evaluate import choice_scores
from goeswith.models.metrics import choice_metrics
from goeswith.readers.questions import HEADERS, read_questions
from goeswith.readers.tables import read_table

sys.path.append(str(Path(__file__).parent.parent / "scripts"))
from student.heads import PALETTE_SCALE, fit_group

from labels import sources, tables

FOLDS = 5
data = Path(sys.argv[1])


def both_ways(rows: list[dict], folder: str) -> tuple[goeswith.Stylist, goeswith.Stylist]:
    whole, cut = goeswith.index(rows), []
    for number, row in enumerate(rows):
        picture = whole.cutout(row["id"], close=True)
        picture.save(path := Path(folder, f"{number}.png"), compress_level=1)
        cut.append(row | {"image": path})
    return whole, goeswith.index(cut)


def own_shades(stylist: goeswith.Stylist, key: str) -> np.ndarray:
    pixels = np.asarray(stylist.cutout(key).resize((32, 32), Image.Resampling.BOX), "f")
    weights = pixels[..., 3].ravel()
    return np.sqrt(weights @ shades_of(pixels[..., :3].reshape(-1, 3).T) / weights.sum())


def hits(
    group: str, truth: np.ndarray, logits: np.ndarray, vectors: list, colors: list
) -> np.ndarray:
    scale = [np.full(v.shape[1], 1 / (v - v.mean(0)).std()) for v in vectors]
    scale = np.concatenate([*scale, *(np.full(c.shape[1], PALETTE_SCALE) for c in colors)])
    inputs, found = np.hstack(vectors + colors), np.zeros(len(truth), bool)
    for fold in range(FOLDS):
        out = np.arange(len(truth)) % FOLDS == fold
        fitted = fit_group(group, truth[~out], logits[~out], inputs[~out], scale).values()
        weight, bias, share = fitted
        guesses = inputs[out] @ weight.T + bias + share * heads.relative(logits[out])
        found[out] = truth[out, guesses.argmax(1)] > 0
    return found


def describing(folder: str) -> None:
    labels = {r["key"]: r for r in tables.read("items") if r["key"].startswith("phone/")}
    names = {"kind": [k.name for k, own in zip(KINDS, GARMENTS, strict=True) if own]}
    names["color"] = list(NAMES["color"])
    used = [
        row
        for row in labels.values()
        if row["split"] != "test" and all(row[group] in own for group, own in names.items())
    ]
    stylists = both_ways([{"id": r["key"], "image": data / r["key"]} for r in used], folder)
    whole, cut = (
        Sight(s.trained.spec.photo_encoder, s.encoded.features["photo"]) for s in stylists
    )
    wide, close = (palettes([s.thumbnail(r["key"]) for r in used]) for s in stylists)
    inside = np.array([own_shades(stylists[0], row["key"]) for row in used])
    inputs = {
        "the photo": (whole, [whole.vectors], [wide]),
        "the cut-out": (cut, [cut.vectors], [close]),
        "both": (whole, [whole.vectors, cut.vectors], [wide, close]),
        "the photo, and the pixels in its outline": (whole, [whole.vectors], [wide, inside]),
    }
    for group, own in names.items():
        truth, first = np.eye(len(own))[[own.index(row[group]) for row in used]], None
        for name, (sight, vectors, colors) in inputs.items():
            logits = sight.garment_logits if group == "kind" else sight.likeness("color")
            found = hits(group, truth, logits, vectors, colors * (group == "color"))
            first = found if first is None else first
            error = float(np.std(1.0 * found - first) / len(found) ** 0.5)
            report(guess=group, read=name, photos=len(used), right=float(found.mean()), error=error)


def ranking(name: str, questions: str, folder: str) -> None:
    path = data / name / "questions" / questions
    asked = {
        each for row in sources.rows_of(path) for cell in row.values() for each in cell.split()
    }
    rows = [
        {"id": row["id"], "slot": row["slot"], "image": data / name / row["image"]}
        for row in sources.rows_of(data / name / "items.csv")
        if row["id"] in asked
    ]
    for read, stylist in zip(("the photo", "the cut-out"), both_ways(rows, folder), strict=True):
        own = choice_scores(
            stylist.ranker, read_questions(read_table(path, HEADERS), stylist.encoded.catalog)
        )
        report(data=name, read=read, auc=float(choice_metrics(own)["auc"].mean()))


with tempfile.TemporaryDirectory() as scratch:
    describing(scratch)
    ranking("fashionhow", "valid.csv", scratch)
    ranking("mango", "valid_same_year.csv", scratch)
