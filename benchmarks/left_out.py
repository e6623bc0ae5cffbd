"""The starter on sources that it never saw: `python benchmarks/left_out.py DATA [valid]`.

Each source is left out of general style in turn, and then indexed and asked about. With `--teach`,
that starter also learns a few of the source's outfits, by `teach` and by `train`.
"""

import random
import shutil
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from common import report
from safetensors.numpy import load, save

import goeswith
from goeswith.evaluation.evaluate import choice_scores
from goeswith.looks.policy import POLICY
from goeswith.looks.score import rate
from goeswith.models.metrics import choice_metrics, outfit_auc
from goeswith.models.trained import WEIGHTS
from goeswith.readers.questions import HEADERS, read_questions
from goeswith.readers.tables import read_table
from goeswith.store import contents

sys.path.append(str(Path(__file__).parent.parent / "scripts"))
from build_starter import SOURCES, with_style_of
from general_style import Source, unit

COUNTS, SEEDS, SHUFFLES = (12, 100, 500), 3, 20
data, split = Path(sys.argv[1]), "valid" if "valid" in sys.argv else "test"
shipped = contents.starter()
sources = {name: Source.read(data / name, shipped.spec) for name in (*SOURCES, "fashionhow")}


def questions_of(source):
    name = {"mango": f"{split}_same_year", "fashionhow": "valid"}.get(source.name, split)
    table = read_table(data / source.name / "questions" / f"{name}.csv", HEADERS)
    return read_questions(table, source.catalog)


def auc(stylist, questions):
    return float(choice_metrics(choice_scores(stylist.ranker, questions))["auc"].mean())


def cosine(source, questions):
    """Of the photos, or else the texts, after subtracting each slot's mean."""
    vectors = source.content["photo" if source.content["photo"].any() else "sentence"].astype("f")
    for slot in set(source.catalog.slots):
        vectors[source.catalog.slots == slot] -= vectors[source.catalog.slots == slot].mean(0)
    vectors = unit(vectors)
    scores = (vectors[np.array(questions.queries)] * vectors[np.array(questions.choices)]).sum(-1)
    return float(choice_metrics(scores)["auc"].mean())


def judging(stylist, source):
    """Real outfits against those with each piece drawn from another outfit's."""
    real = source.outfit_rows.of("valid" if source.name == "fashionhow" else split)[:300]
    worn, slots, draw = np.concatenate(real), source.catalog.slots, np.random.default_rng(0)
    pools = {slot: worn[slots[worn] == slot] for slot in set(slots[worn])}
    shuffled = [[draw.choice(pools[slots[row]]) for row in look] for look in real * SHUFFLES]
    ranker = stylist.ranker
    scores = np.array([rate(ranker.maker.of_rows(look)).score for look in real + shuffled])
    is_real = np.arange(len(scores)) < len(real)
    return {
        "judge": outfit_auc(scores, is_real),
        "median_score": float(np.median(scores[is_real])),
        "called_poor": float(np.mean(scores[is_real] < POLICY.poor)),
    }


def taught(catalog, start, looks, seed):
    with tempfile.TemporaryDirectory() as scratch:
        stylist = goeswith.Stylist.load(shutil.copytree(start, Path(scratch, "model")))
        for look in looks:
            stylist.like([catalog.ids[row] for row in look])
        return goeswith.teach(stylist.folder)


def trained(catalog, start, looks, seed):
    rows = [{"outfit": n, "item": catalog.ids[row]} for n, look in enumerate(looks) for row in look]
    return goeswith.train(catalog, rows, start_from=start, seed=seed)


def indexed_without(name, catalog, stylist):
    """By a starter that was fitted without this source."""
    blocks = {b: n for b, n in shipped.scoring.blocks.items() if b not in shipped.general.blocks}
    network = replace(shipped, scoring=replace(shipped.scoring, blocks=blocks))
    if name == "mango":  # The template was learned from it.
        silenced = load(shipped.files[WEIGHTS])
        network.files = {WEIGHTS: save(silenced | {"weights": 0 * silenced["weights"]})}
    others = [sources[each] for each in SOURCES if each != name]
    other_starter = goeswith.Stylist(with_style_of(others, network), stylist.encoded)
    return goeswith.index(catalog, source=other_starter)


def measure(name, source):
    catalog, questions = goeswith.Catalog.read(data / name / "items.csv"), questions_of(source)
    stylist = goeswith.index(catalog)
    left_out = indexed_without(name, catalog, stylist) if name in SOURCES else stylist
    figures = {"starter": auc(stylist, questions), "left_out": auc(left_out, questions)}
    report(source=name, cosine=cosine(source, questions), **figures, **judging(stylist, source))
    if "--teach" in sys.argv and name in ("polyvore", "musinsa", "street"):
        with tempfile.TemporaryDirectory() as start:
            left_out.save(start)
            for count in COUNTS:
                outfits, means = source.outfit_rows.of("train"), {}
                samples = [random.Random(seed).sample(outfits, count) for seed in range(SEEDS)]
                for way in (taught, trained):
                    runs = (way(catalog, start, own, seed) for seed, own in enumerate(samples))
                    means[way.__name__] = float(np.mean([auc(run, questions) for run in runs]))
                report(source=name, outfits=count, **means)


if __name__ == "__main__":
    for name, source in sources.items():
        measure(name, source)
