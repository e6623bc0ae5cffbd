"""What reading fewer patches, or merging them, costs against whole float32 patches.

    python benchmarks/patch_study.py MANGO_DIR [SEEDS]

The default model is trained on the tops and bottoms, with their text and from photos alone.
Since 514 questions are noisy, it is also cross-validated over the training and validation
outfits, each answer against every bottom of its year.
"""

import sys
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import numpy as np
from common import report
from study import aucs, difference, fitted, prepared, questions

from goeswith import Catalog, Outfits
from goeswith.attributes.history import ItemHistory
from goeswith.catalog.questions import top_to_bottom
from goeswith.catalog.slots import BOTTOM
from goeswith.catalog.splits import OutfitRows, linked
from goeswith.models.metrics import shown, summary
from goeswith.models.registry import DEFAULT_MODEL, entry

FOLDS = 5
PATHS = {"whole": "false", "fewer": "auto", "merged": "true"}
folder, seeds = Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 5
everything, outfits = Catalog.read(folder / "items.csv"), Outfits.read(folder / "outfits.csv")
rows = [everything.item(row) for row in np.flatnonzero(everything.slots < 2)]
bare = [{name: row[name] for name in ("id", "slot", "cohort", "image")} for row in rows]


def cross_validated(settings, data) -> np.ndarray:
    catalog, found = data.catalog, []
    looks, cohorts = (
        data.outfit_rows.of("train") + data.outfit_rows.of("valid"),
        np.array(catalog.column("cohort")),
    )
    groups = linked([combinations(look, 2) for look in looks])
    folds = np.random.default_rng(0).integers(FOLDS, size=groups.max() + 1)[groups]
    for fold in range(FOLDS):
        split = OutfitRows(looks, np.where(folds == fold, "test", "train").tolist(), len(catalog))
        history = ItemHistory.of(catalog.keys, split, with_company=True)
        own = replace(
            data,
            outfit_rows=split,
            history=history,
            features=data.features | history.features(catalog),
        )
        tops, bottoms = top_to_bottom(split.pairs("test"), catalog).T
        rivals = (catalog.slots == BOTTOM) & (cohorts == cohorts[bottoms, None])
        runs = []
        for seed in range(2):
            vectors = fitted(DEFAULT_MODEL, settings, own, seed).embeddings()
            scores = vectors["query"][tops] @ vectors["candidate"].T
            beaten = scores < np.take_along_axis(scores, bottoms[:, None], 1)
            runs.append((beaten & rivals).sum(1) / rivals.sum(1))
        found.append(np.mean(runs, 0))
    return np.concatenate(found)


for inputs, items in (("photos and text", rows), ("photos alone", bare)):
    found = {}
    for path, merge in PATHS.items():
        settings = (
            entry(DEFAULT_MODEL).settings().changed({"merge_patches": merge, "sketch_size": 0})
        )
        data = prepared(Catalog.read(items), outfits, settings)
        stylists = [fitted(DEFAULT_MODEL, settings, data, seed) for seed in range(seeds)]
        for split in ("valid", "test"):
            asked = questions(folder / f"questions/{split}_same_year.csv", data)
            found[path, split] = own = [aucs(stylist, asked) for stylist in stylists]
            gap = difference(own, found["whole", split], asked, data)
            report(inputs=inputs, path=path, split=split, auc=float(np.mean(own)), over_whole=gap)

        if items is rows:
            found[path] = own = cross_validated(settings, data)
            gap = shown(summary({"auc": own - found["whole"]}, np.arange(len(own))), "auc", "+")
            report(path=path, cross_validated_pairs=len(own), auc=float(own.mean()), over_whole=gap)
