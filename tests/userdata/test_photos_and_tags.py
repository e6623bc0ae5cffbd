"""Replacing a piece's photo, and tags."""

import shutil

import numpy as np
import pytest
from helpers import client, figure, ids, photo, serving
from PIL import Image

from goeswith import InputError, Stylist, add, index, remove, replace_photo
from goeswith.attributes import traits
from goeswith.readers.photos import decode, encode


@pytest.fixture
def photos(sample, tmp_path):
    (folder := tmp_path / "photos").mkdir()
    for at, path in enumerate(sorted((sample / "photos").iterdir())[::40]):
        shutil.copy(path, folder / f"{at}{path.suffix}")
    return folder


def color_of(folder, item):
    found = decode(Stylist.load(folder).thumbnail(item), 8).resize((1, 1)).getpixel((0, 0))
    return tuple(round(each / 255) for each in found)


def test_a_new_photo_keeps_the_history_and_outlives_an_index_and_a_new_name(
    photos, trained, tmp_path, caplog
):
    stylist = index(photos, folder := tmp_path / "model", source=trained)
    order = ids(stylist.items())
    item, before = order[0], stylist.thumbnail(order[0])
    stylist.correct(item, "top", {"price": 20})
    stylist.wear(order[:2])
    replace_photo(folder, item, photo("red"))
    replace_photo(folder, item, photo("blue"))
    (photos / item).rename(photos / f"renamed-{item}")
    for stylist in (Stylist.load(folder), index(photos, folder, source=folder)):
        assert color_of(folder, item) == (0, 0, 1)
        assert stylist.item(item)["id"] in ids(stylist.worn()[0]["items"])
        assert (stylist.item(item)["price"], len(stylist.items())) == (20, len(order))
    assert "Another photo has the name" not in caplog.text
    assert add(folder, photo("blue")) == [f"renamed-{item}"]
    stylist.undo()
    assert color_of(folder, item) == (1, 0, 0)
    stylist.undo()
    assert abs(len(stylist.thumbnail(item)) / len(before) - 1) < 0.2
    assert index(photos, folder, source=folder).thumbnail(item) == before


def test_a_tag_does_not_turn_guesses_into_statements(photos, trained, tmp_path):
    stylist = index(photos, folder := tmp_path / "model", source=trained)
    item = ids(stylist.items())[0]
    stylist.tag(item, "work")
    replace_photo(folder, item, photo("red"))
    before = Stylist.load(folder).description(item)
    assert before["guessed"]
    assert index(photos, folder, source=folder).description(item) == before


def test_a_still_newer_photo_in_the_catalogue_wins(photos, trained, tmp_path):
    order = ids(index(photos, folder := tmp_path / "model", source=trained).items())
    replace_photo(folder, order[1], photo("red"))
    assert ids(Stylist.load(folder).items()) == order
    Image.new("RGB", (30, 30), "blue").save(photos / order[1])
    index(photos, folder, source=folder)
    assert color_of(folder, order[1]) == (0, 0, 1)


def test_an_added_garment_goes_with_all_of_its_photos(model, cli, write):
    [item] = add(model, photo("red"), "top")
    assert cli("add", model, write("new.png", photo("blue")), "--replace", item)[0] == 0
    assert (color_of(model, item), Stylist.load(model).item(item)["added"]) == ((0, 0, 1), True)
    with pytest.raises(InputError, match="not a"):
        replace_photo(model, item, b"words")
    remove(model, item)
    assert list(model.glob("userdata/*/*")) == []


def test_shreds_of_a_small_photo_are_not_added(model, painted_people, caplog):
    whole = figure()
    added = add(model, encode(whole.resize((180, 240), Image.Resampling.NEAREST), "PNG"))
    assert [Stylist.load(model).item(each)["slot"] for each in added] == ["top", "bottom"]
    assert "Too little shows of the shoes" in caplog.text
    with pytest.raises(InputError, match="Too little shows"):
        add(model, encode(whole.resize((75, 100), Image.Resampling.NEAREST), "PNG"))


def test_tags_are_added_and_removed_and_stay_private(model, cli):
    stylist, both = Stylist.load(model), ["007", "=1+1"]
    stylist.tag(both, ["Work", "on  loan; summer"])
    assert (
        "Work, summer, x"
        in cli("tag", model, "--item", "007", "--add", "work,x", "--remove", "ON LOAN")[1]
    )
    stylist = Stylist.load(model)
    assert (ids(stylist.items("tags=work")), ids(stylist.items("tags=on loan"))) == (both, both[1:])
    for read_only in (False, True):
        with serving(model, read_only=read_only) as address:
            page = client(address).get("/api/items?q=loan").json()
            assert (ids(page["items"]) == both[1:]) != read_only
            assert ("Work" in client(address).get("/api/catalog").json()["tags"]) != read_only
    stylist.undo()
    stylist.undo()
    assert stylist.description("007")["tags"] == []


def test_a_photo_that_looks_like_a_childs_joins_the_adults_looks(model, monkeypatch):
    monkeypatch.setattr(
        traits, "_wearers", lambda _, kinds, *rest: {"age": np.array(["child"] * len(kinds))}
    )
    [item] = add(model, photo("red"), "top")
    assert len(Stylist.load(model).outfit(item)[0]["items"]) > 2
