"""How well sketches tell their partner, by the encoder's own reading of them.

    python benchmarks/sketches.py MANGO_DIR MODEL [--split valid] [--beside CHECKOUT ITS_MODEL]

`--beside` also measures the sketches of another checkout, and `--sheet FILE` shows both.
"""

import argparse
import logging
from itertools import cycle, product
from pathlib import Path
from unittest.mock import patch

import numpy as np
from common import report
from PIL import Image
from sketch_readers import FAMILIES, FAMILY_OF, Reader, Stranger
from sketch_sets import drawn, drawn_by

from goeswith import Catalog, Stylist, index
from goeswith.catalog.slots import BOTTOM
from goeswith.catalog.values import COLORS
from goeswith.encoders.base import unit
from goeswith.query import wish
from goeswith.query.request import PLAIN
from goeswith.readers import photos
from goeswith.readers.questions import read_questions
from goeswith.sketch.sketches import template

WISHES = list(product(COLORS[:14], FAMILIES[:4]))
SHOWN, ASKED, LISTED = 14, 20, 5
LACKING = (
    *("red skirt", "navy skirt", "green trousers", "brown trousers", "white jeans", "grey jeans"),
    *("pink shorts", "blue shorts"),
)


def measure(
    name: str, reader: Reader, stranger: Stranger, sketches: list, choices: np.ndarray
) -> None:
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
        **stranger.figures(list(pictures), stated[0], choices),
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


def measure_template(
    stylist: Stylist, reader: Reader, tops: list[str], choices: np.ndarray
) -> None:
    """As a prediction of the true bottom, before it is drawn. Another top's is the baseline."""
    ranker, truth = stylist.ranker, np.column_stack(reader.stated(choices[:, 0]))
    own = [template(ranker, stylist.query(top), PLAIN, BOTTOM, 3) for top in tops]
    for name, found in ("own", own), ("another's", np.random.default_rng(0).permutation(own)):
        labels = np.array([[mode.label for mode in each.modes] for each in found])
        labels[..., 0] = FAMILY_OF[labels[..., 0]].argmax(2)
        hits = labels == truth[:, None]
        report(
            template=name,
            first_has_kind=hits[:, 0, 0].mean(),
            any_has_kind=hits[..., 0].any(1).mean(),
            any_has_both=hits.all(2).any(1).mean(),
        )


def measure_lacking(mango: Path, stylist: Stylist, reader: Reader, tops: list[str]) -> None:
    """With all that a wish asks for taken away, how like those pieces its matches look."""
    catalog, bottoms = Catalog.read(mango / "items.csv"), reader.encoded.rows_of[BOTTOM]
    kinds, colors = reader.stated(bottoms)
    gone = {
        wish: bottoms[(kinds == FAMILIES.index(kind)) & (colors == COLORS.index(color))]
        for wish, (color, kind) in zip(LACKING, map(str.split, LACKING), strict=True)
    }
    kept = np.setdiff1d(np.arange(len(catalog)), np.concatenate(list(gone.values())))
    shop = index(Catalog(catalog.take(kept.tolist()).columns), source=stylist)
    centred = reader.photos - reader.photos[bottoms].mean(0)

    def likeness(wish: str) -> float:
        matches = (m for top in tops[:ASKED] for m in shop.recommend(top, like=wish, k=LISTED))
        rows = [catalog.row(match["id"]) for match in matches]
        return np.mean(unit(centred[rows]) @ unit(centred[gone[wish]].mean(0)[None])[0])

    with patch.object(wish, "REMOTE", 0):
        by_names = np.mean(list(map(likeness, LACKING)))
    report(
        lacking_by_names=float(by_names), by_template=float(np.mean(list(map(likeness, LACKING))))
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
    logging.disable(logging.WARNING)  # That a wish is not quite met.
    stylist = Stylist.load(given.model)
    catalog, reader = stylist.encoded.catalog, Reader(stylist)
    questions = read_questions(given.mango / f"questions/{given.split}_same_year.csv", catalog)
    tops = [catalog.ids[query[0]] for query in questions.queries]
    sets = {"beside": drawn_by(*given.beside, tops)} if given.beside else {}
    sets["ours"] = drawn(given.model, tops)
    stranger = Stranger(reader)
    for name, sketches in sets.items():
        measure(name, reader, stranger, sketches, np.array(questions.choices))
    measure_template(stylist, reader, tops, np.array(questions.choices))
    measure_wishes(stylist, reader, tops)
    measure_lacking(given.mango, stylist, reader, tops)
    if given.sheet:
        write_sheet(given.sheet, stylist, tops, list(sets.values()))
