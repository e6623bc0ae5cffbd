"""Does it help to encode a photo on a model by its item's own piece? `cropping.py DATA`.

Each photo's vector is averaged with that of the cut-out. This is measured by the colour that it
names, against the shop's own cell, and by the starter's AUC where it also takes part in the score.
"""

import sys
from pathlib import Path

import numpy as np
from common import report

from goeswith import Catalog
from goeswith.attributes.captions import Sight
from goeswith.attributes.description import describe
from goeswith.attributes.guesses import guessed
from goeswith.attributes.style import codes_of
from goeswith.catalog.values import COLORS
from goeswith.cutouts.worn_photos import nearer_own_pieces
from goeswith.models.metrics import choice_metrics
from goeswith.readers.photo_set import with_photos
from goeswith.readers.questions import read_questions
from goeswith.store.contents import starter

data, model = Path(sys.argv[1]), starter()
encoder = model.spec.photo_encoder


def read(path: str):
    catalog, photo_set = with_photos(Catalog.read(data / path))
    described = describe(model.spec, catalog, photo_set, {})
    whole = described.content["photo"].astype(np.float32)
    cropped = nearer_own_pieces(encoder, whole, photo_set, described.catalog.slots, keep=True)
    return described, photo_set, {"whole": whole, "cropped": cropped}


for shop in ("sportswear", "boutique"):
    described, _, vectors = read(f"shops/{shop}/products.csv")
    stated = codes_of(described.stated)["color"]
    is_stated = (stated < len(COLORS)) & described.content["has_photo"]
    named = {name: Sight(encoder, own).belief("color").argmax(1) for name, own in vectors.items()}
    right = {name: np.mean((own == stated)[is_stated]) for name, own in named.items()}
    report(shop=shop, items=int(is_stated.sum()), **right)

described, photo_set, vectors = read("fashionhow/items.csv")
asked = read_questions(data / "fashionhow/questions/valid.csv", described.catalog)
choices = np.array(asked.choices)
for name, seen, names_colors in (
    ("never", "whole", False),
    ("for the colour", "whole", True),
    ("for everything", "cropped", False),
):
    content = described.content | {"photo": vectors[seen]}
    catalog = guessed(described.stated, photo_set, model.spec, content, may_be_worn=names_colors)
    scoring, items = model.general.alone(catalog, content)
    scores = scoring.pairs(
        items, np.repeat(asked.queries, choices.shape[1]), items, choices.ravel()
    )
    report(cropped=name, auc=choice_metrics(scores.reshape(choices.shape))["auc"].mean())
