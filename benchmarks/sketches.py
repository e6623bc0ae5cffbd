"""How well sketches tell their partner, by the encoder's own reading of them.

    python benchmarks/sketches.py MANGO_DIR MODEL [--split valid] [--beside CHECKOUT ITS_MODEL]

`--beside` also measures the sketches of another checkout, and `--sheet FILE` shows both.
"""

import argparse
import os
import pickle
import subprocess
import sys
import time
from itertools import cycle, product
from pathlib import Path

import numpy as np
from common import report
from PIL import Image

from goeswith import Stylist
from goeswith.catalog.kinds import IN_SLOT, KINDS
from goeswith.catalog.slots import BOTTOM
from goeswith.catalog.values import COLORS
from goeswith.features.cached import photo_vectors
from goeswith.features.describing.captions import Sight
from goeswith.readers import photos
from goeswith.readers.photo_set import PhotoSet
from goeswith.readers.questions import read_questions
from goeswith.training.metrics import choice_metrics

FAMILIES = ("trousers", "jeans", "skirt", "shorts", "leggings")
FAMILY_OF = np.eye(len(FAMILIES))[
    [next((at for at, name in enumerate(FAMILIES) if name in k.name), 0) for k in KINDS]
]
WISHES = list(product(COLORS[:14], FAMILIES[:4]))
SHOWN = 14


def drawn(model: Path, tops: list[str]) -> list[tuple[bytes, str, float]]:
    """For each top, its sketch, its best match and the sketch's seconds."""
    stylist, found = Stylist.load(model), []
    for top in tops:
        started = time.perf_counter()
        sketch = stylist.sketch(top, slot="bottom")
        took, best = time.perf_counter() - started, stylist.recommend(top, slot="bottom", k=1)
        found.append((photos.encode(sketch, "PNG"), best[0]["id"], took))
    return found


def drawn_by(checkout: Path, model: Path, tops: list[str]) -> list[tuple[bytes, str, float]]:
    code = (
        "from sketches import *; pickle.dump(drawn(sys.argv[1], sys.argv[2:]), sys.stdout.buffer)"
    )
    paths = os.pathsep.join([str(checkout / "src"), str(Path(__file__).parent)])
    command = [sys.executable, "-c", code, model, *tops]
    return pickle.loads(subprocess.check_output(command, env=os.environ | {"PYTHONPATH": paths}))


class Reader:
    def __init__(self, stylist: Stylist) -> None:
        self.encoder, self.encoded = stylist.trained.spec.photo_encoder, stylist.encoded
        self.photos = self.encoded.features["photo"].astype(np.float32)

    def vectors(self, pictures: list[bytes]) -> np.ndarray:
        return photo_vectors(self.encoder, PhotoSet.of_uploads(pictures), {}).astype(np.float32)

    def seen(self, vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The slot; the family, taking it for a bottom; and the colour."""
        sight, anything = Sight(self.encoder, vectors), np.ones((len(vectors), len(KINDS)), bool)
        families = sight.kinds(anything & np.isin([k.name for k in KINDS], FAMILIES)) @ FAMILY_OF
        slots = sight.kinds(anything) @ IN_SLOT
        return slots.argmax(1), families.argmax(1), sight.belief("color").argmax(1)

    def stated(self, rows: list[int]) -> tuple[np.ndarray, np.ndarray]:
        codes = self.encoded.codes
        return FAMILY_OF[codes["kind"][rows]].argmax(1), codes["color"][rows]

    def auc(self, vectors: np.ndarray, choices: np.ndarray, is_centred: bool) -> float:
        bottoms = self.photos[self.encoded.rows_of[BOTTOM]]
        candidates = self.photos[choices] - is_centred * bottoms.mean(0)
        candidates /= np.linalg.norm(candidates, axis=2, keepdims=True)
        scores = np.einsum("qw,qcw->qc", vectors - is_centred * vectors.mean(0), candidates)
        return float(choice_metrics(scores)["auc"].mean())


def measure(name: str, reader: Reader, sketches: list, choices: np.ndarray) -> None:
    pictures, best, seconds = zip(*sketches, strict=True)
    vectors, rows = reader.vectors(list(pictures)), list(map(reader.encoded.catalog.row, best))
    (slots, kinds, colors), stated = reader.seen(vectors), reader.stated(rows)
    _, photo_kinds, photo_colors = reader.seen(reader.photos[rows])
    report(
        sketches=name,
        slot=np.mean(slots == BOTTOM),
        kind_as_seen=np.mean(kinds == photo_kinds),
        kind_as_stated=np.mean(kinds == stated[0]),
        color_as_seen=np.mean(colors == photo_colors),
        color_as_stated=np.mean(colors == stated[1]),
        colors=len(set(colors)),
        auc=reader.auc(vectors, choices, False),
        centred_auc=reader.auc(vectors, choices, True),
        best_match_auc=reader.auc(reader.photos[rows], choices, False),
        seconds=float(np.median(seconds)),
    )


def measure_wishes(stylist: Stylist, reader: Reader, tops: list[str]) -> None:
    """Of every colour with every kind, and of those that the catalogue has."""
    asked = list(zip(tops[: 2 * len(WISHES)], cycle(WISHES), strict=False))
    wishes = [{"items": top, "like": " ".join(wish)} for top, wish in asked]
    wanted = np.array([[FAMILIES.index(k), COLORS.index(c)] for _, (c, k) in asked])
    pictures = [photos.encode(stylist.sketch(**wish), "PNG") for wish in wishes]
    best = [reader.encoded.catalog.row(stylist.recommend(**wish, k=1)[0]["id"]) for wish in wishes]
    is_drawn = (np.column_stack(reader.seen(reader.vectors(pictures))[1:]) == wanted).all(1)
    is_found = (np.column_stack(reader.stated(best)) == wanted).all(1)
    stock = set(zip(*reader.stated(reader.encoded.rows_of[BOTTOM]), strict=True))
    is_stocked = np.array([tuple(each) in stock for each in wanted])
    report(
        wishes=len(asked),
        sketch_has_both=is_drawn.mean(),
        match_has_both=is_found.mean(),
        both_have_both=(is_drawn & is_found).mean(),
        stocked=is_stocked.mean(),
        both_where_stocked=(is_drawn & is_found)[is_stocked].mean(),
        missed=sorted({w["like"] for w, hit in zip(wishes, is_drawn, strict=True) if not hit}),
    )


def write_sheet(path: Path, stylist: Stylist, tops: list[str], sets: list[list]) -> None:
    def photo(item: str) -> bytes:
        return stylist.encoded.thumbnails[stylist.encoded.catalog.row(item)]

    rows = [list(map(photo, tops)), *([each[0] for each in own] for own in sets)]
    rows.append([photo(each[1]) for each in sets[-1]])
    cells = [[photos.decode(each, 384).resize((140, 195)) for each in row[:SHOWN]] for row in rows]
    Image.fromarray(np.vstack([np.hstack(row) for row in cells])).save(path)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mango", type=Path)
    parser.add_argument("model", type=Path)
    parser.add_argument("--split", default="test")
    parser.add_argument("--beside", nargs=2, type=Path)
    parser.add_argument("--sheet", type=Path)
    given = parser.parse_args()
    stylist = Stylist.load(given.model)
    catalog, reader = stylist.encoded.catalog, Reader(stylist)
    questions = read_questions(given.mango / f"questions/{given.split}_same_year.csv", catalog)
    tops = [catalog.ids[query[0]] for query in questions.queries]
    sets = {"beside": drawn_by(*given.beside, tops)} if given.beside else {}
    sets["ours"] = drawn(given.model, tops)
    for name, sketches in sets.items():
        measure(name, reader, sketches, np.array(questions.choices))
    measure_wishes(stylist, reader, tops)
    if given.sheet:
        write_sheet(given.sheet, stylist, tops, list(sets.values()))
