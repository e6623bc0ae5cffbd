"""A changing catalogue, corrections, the cache and the starter."""

import shutil

import pytest
from helpers import ids, items_of, photo, read_rows, write_rows

from goeswith import InputError, Stylist, index, train
from goeswith.encoders.siglip import Int8Photos
from goeswith.store import contents
from goeswith.store.contents import STARTER_FOLDER


@pytest.fixture
def batches(monkeypatch):
    """The size of each batch of photos that reaches the encoder."""
    sizes, original = [], Int8Photos.__call__
    monkeypatch.setattr(
        Int8Photos,
        "__call__",
        lambda self, batch: sizes.append(len(batch)) or original(self, batch),
    )
    return sizes


def test_only_new_and_changed_photos_are_encoded_and_removed_items_vanish(
    shop, model, batches, tmp_path, monkeypatch
):
    folder = shutil.copytree(shop, tmp_path / "shop")
    before = Stylist.load(model).recommend("007", slot="bottom", k=500)
    gone, changed = [each for each in ids(before) if each.startswith("bottom")][:2]
    (folder / "photos" / f"{changed}.jpg").write_bytes(photo("teal"))
    (folder / "new.png").write_bytes(photo("olive"))
    items = [item for item in read_rows(folder / "items.csv") if item["id"] != gone]
    write_rows(folder / "items.csv", [{"id": "new", "slot": "bottom", "image": "new.png"}, *items])
    monkeypatch.setenv("GOESWITH_CACHE", str(tmp_path / "empty cache"))
    index(folder / "items.csv", model, source=model)
    after = Stylist.load(model).recommend("007", slot="bottom", k=500)
    assert sum(batches) == 2
    assert set(ids(after)) == set(ids(before)) - {gone} | {"new"}
    kept = [
        {r["id"]: r["score"] for r in results if r["id"] not in (gone, changed, "new")}
        for results in (before, after)
    ]
    assert kept[1] == pytest.approx(kept[0], abs=0.05)


def test_a_truncated_cache_entry_is_rebuilt_and_no_other(
    stylist, write, batches, tmp_path, monkeypatch
):
    monkeypatch.setenv("GOESWITH_CACHE", str(tmp_path / "cache"))
    for color in ("teal", "olive", "plum"):
        write(f"photos/tops/{color}.png", photo(color))
    first = index(tmp_path / "photos", source=stylist)
    for kind in ("photos", "thumbnails"):
        entry = next(tmp_path.glob(f"cache/{kind}*/*/*"))
        entry.write_bytes(entry.read_bytes()[:20])
    second = index(tmp_path / "photos", source=stylist)
    assert batches == [3, 1]
    assert second.encoded.features["photo"] == pytest.approx(
        first.encoded.features["photo"], abs=1e-2
    )
    assert (second.encoded.thumbnails.content == first.encoded.thumbnails.content).all()


def test_a_correction_lasts_through_indexing_and_training(cli, shop, model, tiny, tmp_path):
    wrong = items_of(Stylist.load(model), slot="top", in_stock="true", gender="")[0]
    assert cli("correct", model, "--item", wrong, "--slot", "Jackets")[0] == 0
    stylists = [
        Stylist.load(model),
        index(shop / "items.csv", tmp_path / "other", source=model),
        index(shop / "items.csv", tmp_path / "other", source=tmp_path / "other"),
        train(shop / "items.csv", shop / "outfits.csv", model, settings=tiny),
    ]
    found = [
        {r["id"]: r["score"] for r in each.recommend("=1+1", slot="outerwear")} for each in stylists
    ]
    assert all(wrong in each for each in found)
    # Until the next index, it has only what is usual for its new slot, whose centre has not moved.
    assert found[0] | {wrong: 0} == pytest.approx(found[1] | {wrong: 0}, abs=0.1)


def test_never_rules_outlive_indexing_and_training(shop, model, tiny, write, tmp_path):
    Stylist.load(model).set_rules(write("rules.toml", "[[never]]\ntop = {}\nbag = {}\n"))
    index(shop / "items.csv", tmp_path / "other", source=model)
    train(shop / "items.csv", shop / "outfits.csv", model, settings=tiny)
    assert [
        Stylist.load(each).recommend("007", slot="bag") for each in (model, tmp_path / "other")
    ] == [[], []]


def test_the_starter_does_not_replace_a_trained_model_unasked(shop, model):
    with pytest.raises(InputError, match="add --from"):
        index(shop / "items.csv", model)


def test_a_folder_of_photos_is_indexed(stylist, write, tmp_path):
    write("photos/Women/Skirts/IMG 1.jpg", photo("green", "JPEG"))
    write("photos/broken.jpg", b"junk")
    indexed = index(tmp_path / "photos", tmp_path / "photos" / "model", source=stylist)
    assert [r["id"] for r in indexed.recommend(texts="red blouse")] == ["Women/Skirts/IMG 1.jpg"]
    assert indexed.recommend(texts="men's shirt") == []
    assert "broken.jpg" in next(tmp_path.glob("photos/model/versions/*/problems.csv")).read_text()


def test_the_starter_is_small_current_and_carded():
    starter = contents.starter()
    assert sum(path.stat().st_size for path in STARTER_FOLDER.iterdir()) < 10_000_000
    assert starter.scoring.blocks == starter.general.blocks, "rebuild it: scripts/build_starter.py"
    card = (STARTER_FOLDER / "README.md").read_text()
    assert all(name in card for name in ("MANGO", "Polyvore", "FashionVC", "MUSINSA", "Co-Parsing"))
