"""`teach` adds the user's own looks to whatever a model knows."""

import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from helpers import TITLES, of_titles, shop_rows
from hypothesis import given
from hypothesis import strategies as st

from goeswith import InputError, Stylist, index, teach
from goeswith.catalog.splits import OutfitRows
from goeswith.models.embeddings import Embeddings
from goeswith.models.lesson import Lesson
from goeswith.models.trained import WEIGHTS

FIXTURES = Path(__file__).parents[1] / "fixtures"


def scores(stylist, pairs):
    return np.array([each["score"] for each in stylist.score(pairs)])


def test_it_learns_from_yes_and_no_and_forgets_what_was_taken_back(offline, tmp_path):
    before = of_titles(TITLES, offline, tmp_path)
    with pytest.raises(InputError, match="nothing to learn from"):
        teach(tmp_path)
    yes, saved = ["grey hoodie", "plain black skirt"], ["evening gown", "snow boots"]
    no = ["white t-shirt", "blue jeans", "white sneakers"]
    before.like(yes)
    before.like(no, False)
    key, pairs = before.save_look(saved)["id"], [yes, saved, no[:2]]
    taught = teach(tmp_path)
    gains = scores(taught, pairs) - scores(before, pairs)
    assert min(gains[:2]) > 0.5 > -0.1 > gains[2]
    assert taught.items() == before.items()
    assert taught.last_lesson == "It learned from 2 liked looks and 1 rejected look."
    assert (scores(teach(tmp_path), pairs) == scores(taught, pairs)).all()
    before.delete_look(key)
    assert teach(tmp_path).trained.history.looks == [yes]
    while before.opinions():
        before.undo()
    assert (scores(teach(tmp_path), pairs) == scores(before, pairs)).all()


def test_a_no_alone_teaches(offline, tmp_path):
    before, no = of_titles(TITLES, offline, tmp_path), ["white t-shirt", "blue jeans"]
    before.like(no, False)
    assert scores(teach(tmp_path), [no]) < scores(before, [no]) - 0.3


def test_a_lesson_reaches_a_like_garment_that_comes_later(offline, tmp_path):
    of_titles(TITLES, offline, tmp_path).like(["grey hoodie", "plain black skirt"])
    teach(tmp_path)
    more, pair = [*TITLES, "grey zip hoodie"], [["grey zip hoodie", "plain black skirt"]]
    with pytest.raises(InputError, match="to keep that model"):
        of_titles(more, None, tmp_path)
    taught, plain = of_titles(more, tmp_path, tmp_path), of_titles(more, offline)
    assert scores(taught, pair) > scores(plain, pair) + 0.2


def test_a_trained_model_keeps_its_taste_also_while_its_items_are_away(model, shop, stylist):
    rows = shop_rows(shop)
    index([row for row in rows if row["slot"] != "shoes"], model, source=model)
    Stylist.load(model).like(["007", "red bag"])
    taught, earlier = teach(model).trained, stylist.trained.history
    assert taught.files[WEIGHTS] == stylist.trained.files[WEIGHTS]
    assert list(map(set, taught.history.looks)) == [*map(set, earlier.looks), {"007", "red bag"}]
    assert taught.history.splits[:-1] == earlier.splits
    whole = index(rows, model, source=model)
    assert whole.evaluate()["auc"] == pytest.approx(stylist.evaluate()["auc"], abs=0.02)
    whole.undo()
    pairs = [look[:2] for look in earlier.looks]
    assert scores(teach(model), pairs) == pytest.approx(scores(stylist, pairs), abs=0.02)


@pytest.mark.parametrize("name", ["format-1/default", "format-1/atgcm", "format-2/default"])
def test_a_released_folder_can_be_taught(name, tmp_path):
    before = Stylist.load(shutil.copytree(FIXTURES / name, tmp_path / "old"))
    worst = [["top-001", before.recommend("top-001", slot="bottom", k=99)[-1]["id"]]]
    before.like(worst[0])
    taught = teach(before.folder)
    assert scores(taught, worst) > scores(before, worst) + 0.1
    assert "lesson" in taught.recommend("top-001", slot="bottom")[0]["shares"]
    assert taught.sketch("top-001").size


def test_it_does_not_import_pytorch(model):
    Stylist.load(model).like(["007", "red bag"])
    code = "import goeswith, sys; goeswith.teach(sys.argv[1]); sys.exit('torch' in sys.modules)"
    subprocess.run([sys.executable, "-c", code, model], check=True)


@given(st.integers(2, 40), st.integers(1, 30), st.booleans(), st.integers(0, 9))
def test_one_verdict_moves_its_pair_its_way_and_both_ways_round(count, width, is_liked, seed):
    random = np.random.default_rng(seed)
    vectors = random.normal(size=(count, width)).astype(np.float16)
    items = Embeddings(np.arange(count) % 3, vectors, vectors)
    told = OutfitRows([[0, 1]] * is_liked, ["train"] * is_liked, count, [[0, 1]] * (not is_liked))
    taught = Lesson.fitted(items, *told.votes()).added_to(items)
    added = taught.query[:, width:].astype("f") @ taught.candidate[:, width:].astype("f").T
    assert (added[0, 1] > 0) == is_liked
    assert added == pytest.approx(added.T, abs=0.01)
    assert (taught.query[:, :width] == vectors).all()
