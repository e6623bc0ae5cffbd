"""What rules are worth to the default model on 100, 500 and all of Mango's training outfits.

    python benchmarks/scarce_outfits.py MANGO_DIR

Validation outfits are cut in proportion: a shop with 100 outfits has no 800 more to tune on.
"""

import random
import sys
from pathlib import Path

import numpy as np
from common import report
from study import aucs, difference, fitted, prepared, questions

from goeswith import Catalog, Outfits
from goeswith.models.registry import DEFAULT_MODEL, entry
from goeswith.rules.rule_file import Rules

folder = Path(sys.argv[1])
catalog, everything = (
    Catalog.read(folder / "items.csv"),
    Outfits.read(folder / "outfits.csv").outfits,
)
training, validation = ([o for o in everything if o.split == split] for split in ("train", "valid"))
rules = Rules.read(Path(__file__).parent.parent / "examples" / "rules.toml")
settings = entry(DEFAULT_MODEL).settings().changed({"sketch_size": 0})
for size, seeds in ((100, 3), (500, 3), (len(training), 1)):
    plain, taught = [], []
    for seed in range(seeds):
        draw = random.Random(seed).sample
        outfits = Outfits(
            draw(training, size) + draw(validation, size * len(validation) // len(training))
        )
        data = prepared(catalog, outfits, settings)
        asked = questions(folder / "questions/test_same_year.csv", data)
        for results, given in ((plain, None), (taught, rules)):
            results.append(aucs(fitted(DEFAULT_MODEL, settings, data, seed, given), asked))
    report(
        outfits=size,
        seeds=seeds,
        auc=float(np.mean(plain)),
        with_rules=float(np.mean(taught)),
        difference=difference(taught, plain, asked, data),
    )
