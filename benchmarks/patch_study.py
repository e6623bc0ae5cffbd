"""What reading fewer patches, or merging them, costs against whole float32 patches.

    python benchmarks/patch_study.py MANGO_DIR [SEEDS]

The default model is trained on the tops and bottoms, with their text and from photos alone.
"""

import sys
from pathlib import Path

import numpy as np
from common import report
from study import aucs, difference, fitted, prepared, questions

from goeswith import Catalog, Outfits
from goeswith.models.registry import DEFAULT_MODEL, entry

PATHS = {"whole": "false", "fewer": "auto", "merged": "true"}
folder, seeds = Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 5
everything, outfits = Catalog.read(folder / "items.csv"), Outfits.read(folder / "outfits.csv")
rows = [everything.item(row) for row in np.flatnonzero(everything.slots < 2)]
bare = [{name: row[name] for name in ("id", "slot", "cohort", "image")} for row in rows]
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
