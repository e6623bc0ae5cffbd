"""The starter on outfits that it never saw: `left_out.py DATA [valid] [SOURCE]...`.

Each source's outfits are left out in turn, and it is then indexed and asked about. With `--teach`,
that starter is also taught a few of the source's outfits.
"""

import random
import shutil
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np
from common import report
from safetensors.numpy import load, save

import goeswith
from goeswith.catalog.items import ItemTable
from goeswith.catalog.splits import OutfitRows
from goeswith.encoders.base import unit
from goeswith.evaluation.evaluate import choice_scores
from goeswith.looks.policy import POLICY
from goeswith.looks.score import rate
from goeswith.models.metrics import choice_metrics, outfit_auc
from goeswith.models.trained import GENERAL
from goeswith.readers.questions import HEADERS, read_questions
from goeswith.readers.tables import read_table
from goeswith.store import contents

sys.path.append(str(Path(__file__).parent.parent / "scripts"))
from build_starter import SOURCES
from student import likeness

COUNTS, SEEDS, SHUFFLES = (12, 100, 500), 3, 20
NAMES = ("fashionhow", "polyvore", "musinsa", "street", "fashionvc", "mango")
data, split = Path(sys.argv[1]), "valid" if "valid" in sys.argv else "test"
shipped = contents.starter()


class Source(NamedTuple):
    name: str
    catalog: ItemTable
    content: dict[str, np.ndarray]
    outfit_rows: OutfitRows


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
    vectors = unit(vectors).astype("f")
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


def taught(catalog, start, looks):
    with tempfile.TemporaryDirectory() as scratch:
        stylist = goeswith.Stylist.load(shutil.copytree(start, Path(scratch, "model")))
        for look in looks:
            stylist.like([catalog.ids[row] for row in look])
        return goeswith.teach(stylist.folder)


def indexed_without(name, catalog, stylist):
    """Only the words' part learns from outfits. Its centre is left to the catalogue."""
    others = [likeness.Source.read(data / each) for each in SOURCES if each != name]
    stored = load(shipped.files[GENERAL])
    words = likeness.of_words(others) | {"words.centre": 0 * stored["words.centre"]}
    general = save(stored | {part: np.ascontiguousarray(own) for part, own in words.items()})
    return goeswith.index(
        catalog, source=goeswith.Stylist(shipped.with_general(general), stylist.encoded)
    )


def indexed(name):
    """The catalogue, the starter's stylist for it, and its outfits."""
    catalog = goeswith.Catalog.read(data / name / "items.csv")
    stylist = goeswith.index(catalog)
    outfits, encoded = goeswith.Outfits.read(data / name / "outfits.csv"), stylist.encoded
    rows = outfits.match(encoded.catalog)[0]
    return catalog, stylist, Source(name, encoded.catalog, encoded.features, rows)


def measure(name):
    catalog, stylist, source = indexed(name)
    questions = questions_of(source)
    left_out = indexed_without(name, catalog, stylist) if name in SOURCES else stylist
    figures = {"starter": auc(stylist, questions), "left_out": auc(left_out, questions)}
    report(source=name, cosine=cosine(source, questions), **figures, **judging(stylist, source))
    if "--teach" in sys.argv and name in ("polyvore", "musinsa", "street"):
        with tempfile.TemporaryDirectory() as start:
            left_out.save(start)
            for count in COUNTS:
                outfits = source.outfit_rows.of("train")
                samples = (random.Random(seed).sample(outfits, count) for seed in range(SEEDS))
                aucs = [auc(taught(catalog, start, own), questions) for own in samples]
                report(source=name, outfits=count, auc=float(np.mean(aucs)))


if __name__ == "__main__":
    for name in [each for each in NAMES if each in sys.argv] or NAMES:
        measure(name)
