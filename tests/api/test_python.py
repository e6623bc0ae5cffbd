"""The library as a program calls it."""

import runpy
from pathlib import Path

import numpy as np
import pandas
import pyarrow
import pytest
from helpers import read_rows, scores, shop_rows, weights

import goeswith
from goeswith import Catalog, InputError, Outfits, Stylist, index, train

ROOT = Path(__file__).parents[2]


def test_data_frames_and_dicts_train_and_index_like_files(shop, tiny, stylist):
    items, outfits = pandas.DataFrame(shop_rows(shop)), read_rows(shop / "outfits.csv")
    from_files = train(shop / "items.csv", shop / "outfits.csv", settings=tiny)
    assert weights(train(items, outfits, settings=tiny)) == weights(from_files)
    assert scores(index(items.set_index("id"), source=stylist)) == scores(stylist)


@pytest.mark.parametrize(
    "form",
    [lambda f: f, lambda f: f.convert_dtypes(), lambda f: f.to_dict("records"), pyarrow.table],
)
def test_a_data_frames_types_and_gaps_read_as_text(form):
    frame = pandas.DataFrame(
        {
            "ID": [12, 13],
            "Name": ["Tee", None],
            "price": [19.9, np.nan],
            "in_stock": [True, False],
            "tags": [np.array(["a", "b"]), np.array([], str)],
        }
    )
    catalog = Catalog.read(form(frame))
    found = [catalog.column(name) for name in ("id", "title", "price", "in_stock", "tags")]
    assert found == [["12", "13"], ["Tee", ""], ["19.90", ""], ["true", "false"], ["a, b", ""]]


def test_pairs_may_be_tuples_dicts_or_a_data_frame(stylist):
    pairs = [("007", "red bag"), (["007", "red bag"], "red dress")]
    frame = pandas.DataFrame(pairs, columns=["Query", "Candidate"])
    assert stylist.score(frame) == stylist.score(frame.to_dict("records")) == stylist.score(pairs)


def test_embeddings_multiply_to_the_score(stylist):
    found = stylist.embeddings()
    top, bag = map(found["ids"].index, ("007", "red bag"))
    assert (found["slots"][bag], found["query"].dtype) == ("bag", np.float32)
    expected = stylist.score([("007", "red bag")])[0]["score"]
    assert found["query"][top] @ found["candidate"][bag] == pytest.approx(expected, abs=1e-4)


ROWS = [{"id": "a", "title": "tee"}]
WRONG = {
    "items": lambda s: s.recommend(7),
    "images": lambda s: s.recommend(images=7),
    "texts": lambda s: s.outfit(texts=[None]),
    "slot": lambda s: s.sketch("007", slot=1),
    "k": lambda s: s.recommend("007", k="3"),
    "where": lambda s: s.judge(["007", "red bag"], where={"color": "red"}),
    "without": lambda s: s.outfit("007", without=[4]),
    "pairs": lambda s: s.score("007"),
    "each pair": lambda s: s.score(("007", "red bag")),
    "each candidate": lambda s: s.score([("007", 7)]),
    "questions": lambda s: s.evaluate(7),
    "path": lambda s: s.export(None),
    "item": lambda s: s.correct(7, "top"),
    "folder": lambda s: Stylist.load(None),
    "the catalogue": lambda s: Catalog.read({"id": ["a"]}),
    "columns": lambda s: Catalog.read(ROWS, ["id"]),
    "each row of the outfits": lambda s: Outfits.read([["a", "b"]]),
    "source": lambda s: index(ROWS, source=7),
    "out": lambda s: index(ROWS, 7, source=s),
    "the seed": lambda s: train(ROWS, ROWS, seed=1.5),
    "settings": lambda s: train(ROWS, ROWS, settings="epochs=1"),
    "model": lambda s: train(ROWS, ROWS, model=["pop"]),
    "start_from": lambda s: train(ROWS, ROWS, start_from=s),
    "rules": lambda s: train(ROWS, ROWS, rules={}),
}


@pytest.mark.parametrize("name", WRONG)
def test_a_wrong_type_is_an_input_error_that_names_the_argument(stylist, name):
    with pytest.raises(InputError, match=f"{name} must be"):
        WRONG[name](stylist)


def test_a_huge_seed_is_refused():
    with pytest.raises(InputError, match="the seed is"):
        train(ROWS, ROWS, seed=10**30)


def test_the_reference_is_current_and_covers_every_name():
    page = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
    built = runpy.run_path(ROOT / "scripts" / "build_reference.py")["reference"]()
    assert page == built, "rebuild it: python scripts/build_reference.py"
    assert all(f"`{name}" in page for name in goeswith.__all__)
