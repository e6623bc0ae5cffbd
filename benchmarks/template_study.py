"""Does the default model's template help? `python benchmarks/template_study.py DATA [SEEDS]`.

On each source the model is trained from nothing, with and without it. Then the starter's template,
which knows only Mango, is tried at several weights on the validation questions of the others.
"""

import sys
from pathlib import Path

import numpy as np
from common import report
from study import aucs, difference, fitted, prepared, questions

import goeswith
from goeswith import Catalog, Outfits
from goeswith.models.metrics import choice_metrics
from goeswith.models.registry import DEFAULT_MODEL, entry
from goeswith.readers.questions import read_questions

sys.path.append(str(Path(__file__).parent.parent / "scripts"))
from build_starter import TEMPLATE_WEIGHT

ASKED = {"mango": ("test_same_year", "test_any_year", "test_fill_in_the_blank")}
ASKED |= dict.fromkeys(("polyvore", "musinsa", "street"), ("test",))
WEIGHTS = (0, TEMPLATE_WEIGHT, 0.1, 0.4)
folder, seeds = Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 3
settings = entry(DEFAULT_MODEL).settings().changed({"sketch_size": 0})

for source, names in ASKED.items():
    files = (
        Catalog.read(folder / source / "items.csv"),
        Outfits.read(folder / source / "outfits.csv"),
    )
    data = prepared(*files, settings)
    without, default = (
        [fitted(DEFAULT_MODEL, settings.changed({"template": has}), data, s) for s in range(seeds)]
        for has in (False, True)
    )
    for name in names:
        asked = questions(folder / source / f"questions/{name}.csv", data)
        theirs, ours = ([aucs(stylist, asked) for stylist in own] for own in (without, default))
        gain = difference(ours, theirs, asked, data)
        report(source=source, asked=name, without=np.mean(theirs), default=np.mean(ours), gain=gain)

for source in ("fashionhow", "polyvore", "musinsa", "street"):
    stylist = goeswith.index(folder / source / "items.csv")
    asked = read_questions(folder / source / "questions/valid.csv", stylist.encoded.catalog)
    choices, vectors = np.array(asked.choices), stylist.encoded.embeddings
    queries = np.repeat(asked.queries, choices.shape[1])
    parts = stylist.trained.scoring.parts(vectors, queries, vectors, choices.ravel())
    template = parts.pop("template") / TEMPLATE_WEIGHT
    tables = {"alone": template} | {f"at {w}": sum(parts.values()) + w * template for w in WEIGHTS}
    figures = {n: choice_metrics(t.reshape(choices.shape))["auc"].mean() for n, t in tables.items()}
    report(left_out=source, **figures)
