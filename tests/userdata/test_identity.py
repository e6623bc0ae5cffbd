"""An item stays the same one under a new file name, folder, handle or colour name."""

import json
import logging
import os
import shutil

import numpy as np
import pytest
from helpers import LINKS, client, ids, read_rows, serving, shopify_rows
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from goeswith import Stylist, index, teach, train
from goeswith.demo.garments import draw_garment
from goeswith.demo.sample import PALETTE
from goeswith.userdata.keys import follow
from goeswith.userdata.known_items import KnownItem
from goeswith.userdata.matches import match

WORDS_ONLY = {"photo_encoder": "none", "text_encoder": "none", "epochs": 1}
CLOTHES = {"top/a": "red t-shirt", "top/b": "green sweater", "bottom/c": "blue jeans"}
CLOTHES |= {"bottom/d": "black skirt", "shoes/e": "brown boots"}


@pytest.fixture
def photos(tmp_path):
    for name, garment in CLOTHES.items():
        color, kind = garment.split()
        (path := tmp_path / f"photos/{name}.png").parent.mkdir(parents=True, exist_ok=True)
        draw_garment(kind, PALETTE[color], False, np.random.default_rng(0)).save(path)
    return tmp_path / "photos"


@pytest.fixture
def again(photos, trained, tmp_path, caplog):
    """A wardrobe with some of the user's work. Returns what indexes its photos again."""
    wardrobe = index(photos, tmp_path / "model", source=trained)
    wardrobe.correct("top/a.png", fields={"title": "Mine"})
    wardrobe.decide("top/a.png", reject="bottom/c.png")
    wardrobe.save_look(["top/a.png", "bottom/d.png"], "Friday")
    caplog.set_level(logging.INFO, "goeswith")
    return lambda: index(photos, wardrobe.folder, source=wardrobe.folder)


def saved(stylist):
    with serving(stylist.folder) as address, client(address) as api:
        return [
            ids(look["items"]) + look["missing"] for look in api.get("/api/looks").json()["looks"]
        ]


def assert_is_mine(stylist, top, bottoms="bottom"):
    assert ids(stylist.items("title=Mine")) == [top]
    assert ids(stylist.recommend(top, slot="bottom")) == [f"{bottoms}/d.png"]
    assert saved(stylist) == [[top, f"{bottoms}/d.png"]]


def test_a_photo_is_followed_to_a_new_name_and_folder(photos, again, caplog):
    (photos / "top/a.png").rename(photos / "top/favourite.png")
    (photos / "bottom").rename(photos / "trousers")
    assert_is_mine(again(), "top/favourite.png", "trousers")
    assert "followed to a new name, with all your work: 3" in caplog.text
    assert "belongs to nothing" not in caplog.text


def test_photos_that_swap_names_keep_their_own(photos, again):
    for old, new in ("ax", "ba", "xb"):
        (photos / f"top/{old}.png").rename(photos / f"top/{new}.png")
    assert_is_mine(again(), "top/b.png")


def test_a_new_photo_under_a_name_that_was_given_up_inherits_nothing(photos, again):
    (photos / "top/a.png").rename(photos / "top/z.png")
    again()
    Image.new("RGB", (40, 50), "purple").save(photos / "top/a.png")
    assert_is_mine(again(), "top/z.png")


def test_another_photo_under_the_same_name_has_the_work_until_the_first_is_back(
    photos, again, caplog
):
    first = (photos / "top/a.png").read_bytes()
    for color in ("purple", "orange", "orange"):
        Image.new("RGB", (40, 50), color).save(photos / "top/a.png")
        assert_is_mine(stylist := again(), "top/a.png")
    assert caplog.text.count("taken for the same garment: 'top/a.png'") == 2
    stylist.correct("top/a.png", fields={"brand": "Orange"})
    (photos / "top/back.png").write_bytes(first)
    assert_is_mine(stylist := again(), "top/back.png")
    assert ids(stylist.items("brand=Orange")) == ["top/a.png"]


def test_a_page_from_before_a_new_name_never_changes_the_wrong_garment(photos, again, tmp_path):
    with serving(tmp_path / "model") as address, client(address) as api:
        shown = {"Goeswith-Names": api.get("/api/health").json()["names"]}
        for old, new in ("ax", "ba"):
            (photos / f"top/{old}.png").rename(photos / f"top/{new}.png")
        again()
        retire = {"id": "top/a.png", "fields": {"published": "no"}}
        assert api.put("/api/description", json=retire, headers=shown).status_code == 409
        assert api.get("/api/item?id=top/b.png").json()["id"] == "top/a.png"


def test_a_photo_that_was_converted_is_followed(photos, again):
    with Image.open(photos / "top/a.png") as picture:
        picture.resize((2 * picture.width, 2 * picture.height)).save(photos / "top/IMG.jpg")
    (photos / "top/a.png").unlink()
    assert_is_mine(again(), "top/IMG.jpg")


def test_a_copy_carries_on_for_its_original(photos, again):
    shutil.copy(photos / "top/a.png", photos / "top/copy.png")
    assert ids(again().items("title=Mine")) == ["top/a.png"]
    (photos / "top/a.png").unlink()
    assert_is_mine(again(), "top/copy.png")


def test_work_that_belongs_to_nothing_is_told_of_and_waits(photos, again, tmp_path, caplog):
    (photos / "top/a.png").rename(tmp_path / "aside.png")
    assert saved(again()) == [["bottom/d.png", "top/a.png"]]
    assert "belongs to nothing: 1 correction, 1 decision, 1 saved look." in caplog.text
    assert "come back: 'top/a.png'" in caplog.text
    again()
    (tmp_path / "aside.png").rename(photos / "top/back.png")
    assert_is_mine(again(), "top/back.png")


def test_a_stylist_from_before_the_new_name_writes_for_the_right_garment(photos, again, tmp_path):
    stale = Stylist.load(tmp_path / "model")
    (photos / "top/b.png").rename(photos / "top/new.png")
    again()
    stale.correct("top/b.png", fields={"title": "Late"})
    assert ids(Stylist.load(stale.folder).items("title=Late")) == ["top/new.png"]


def test_a_file_name_that_is_not_utf8_works_in_the_app(photos, again):
    os.rename(photos / "top/a.png", os.fsencode(photos / "top") + b"/caf\xe9.png")
    stylist = again()
    assert_is_mine(stylist, item_id := r"top/caf\xe9.png")
    with serving(stylist.folder) as address, client(address) as api:
        assert item_id in ids(api.get("/api/items").json()["items"])
        assert api.get("/api/thumbnail", params={"id": item_id}).status_code == 200


def renamed(rows, **handles):
    return [row | {"Handle": handles.get(row["Handle"], row["Handle"])} for row in rows]


def test_a_new_handle_keeps_outfits_rules_and_exported_links(write, tmp_path, caplog):
    outfits, folder = [{"top": "tee", "bottom": "skirt"}], tmp_path / "shop"
    before = train(shopify_rows(), outfits, folder, settings=WORDS_ONLY)
    before.set_rules(write("r.toml", '[[never]]\nitem = "tee"\nwith = "jeans:blue"'))
    before.export(tmp_path / "links.csv", format="shopify")
    links = {
        r["Handle"]: r[LINKS].replace("skirt", "midi")
        for r in read_rows(tmp_path / "links.csv")
        if r["Title"]
    }
    live = [row | {LINKS: links.get(row["Handle"], "")} for row in shopify_rows()]
    links = {"skirt": "midi", "jeans": "denim"}
    for tee in ("t-shirt", "basic"):
        rows = [r | {LINKS: r[LINKS].replace("jeans", "denim").replace("tee", tee)} for r in live]
        after = index(renamed(rows, tee=tee, **links), folder, source=folder)
    assert after.score([("basic", "midi")]) == before.score([("tee", "skirt")])
    assert "denim:blue" not in ids(after.recommend("basic", slot="bottom", where="color=blue"))
    after.export(tmp_path / "links.csv", format="shopify", where="price>1000")
    assert (read_rows(tmp_path / "links.csv"), "nothing:" in caplog.text) == ([], False)
    assert train(renamed(rows, tee=tee, **links), outfits, folder, settings=WORDS_ONLY).score(
        [("basic", "midi")]
    )


def test_a_model_from_another_folder_finds_its_outfits_under_this_ones_keys(offline, tmp_path):
    rows = renamed(shopify_rows(), tee="basic")
    index(shopify_rows(), tmp_path / "live", source=offline).correct("tee", fields={"brand": "Own"})
    other = train(
        rows, [{"top": "basic", "bottom": "skirt"}], tmp_path / "other", settings=WORDS_ONLY
    )
    other.decide("basic", reject="shorts")
    live = index(rows, tmp_path / "live", source=other.folder)
    assert live.encoded.outfit_rows.looks == other.encoded.outfit_rows.looks
    assert (ids(live.items("brand=Own")), live.judge(["basic", "shorts"])["faults"] != []) == (
        ["basic:black"],
        True,
    )
    live.decide("basic", undo="shorts")
    assert index(rows, live.folder, source=other.folder).judge(["basic", "shorts"])["faults"] == []


def test_a_platform_id_carries_an_item_with_no_sku_or_photo(offline, write, tmp_path):
    def export(handle, title, color):
        variants = [{"id": 71, "option1": color}, {"id": 72, "option1": "Red"}]
        product = {"handle": handle, "title": title, "options": [{"name": "Color"}]}
        return write("products.json", json.dumps([product | {"variants": variants}]))

    index(export("a", "Shirt", "Navy"), tmp_path / "m", source=offline).correct(
        "a:navy", fields={"price": 5}
    )
    after = index(export("b", "Blouse", "Midnight"), tmp_path / "m", source=offline)
    assert ids(after.items("price=5")) == ["b:midnight"]


def test_a_product_that_gains_colours_lives_on_in_the_one_with_its_sku(offline, tmp_path):
    plain = {"Handle": "vik", "Title": "Shirt", "Option1 Name": "Color", "Variant SKU": "V"}
    rest = [row for row in shopify_rows() if row["Handle"] == "skirt"]
    shop = index([plain, *rest], tmp_path, source=offline)
    shop.correct("vik", fields={"warmth": 0.9})
    shop.save_look(["vik", "skirt"])
    rows = [plain | {"Option1 Value": "Red", "Variant SKU": "R"}, plain | {"Option1 Value": "Blue"}]
    for _ in range(2):
        after = index(rows + rest, tmp_path, source=tmp_path)
        assert ids(after.items("warmth=0.9")) == ["vik:red", "vik:blue"]
        assert saved(after) == [["vik:blue", "skirt:black"]]


def test_colours_that_become_products_keep_their_past_and_go_their_own_ways(offline, tmp_path):
    index(shopify_rows(), tmp_path, source=offline).decide("jeans", reject="tee")
    rows = [
        r | {"Handle": f"jeans-{r['Option1 Value']}"} if r["Handle"] == "jeans" else r
        for r in shopify_rows()
    ]
    after = index(rows, tmp_path, source=tmp_path)
    after.decide("jeans-Blue", reject="blouse")
    offered = [
        ids(after.recommend(top, slot="bottom", where="title~jeans")) for top in ("tee", "blouse")
    ]
    assert offered == [[], ["jeans-Black:black"]]


def test_two_products_that_swap_their_codes_keep_their_own_work():
    known = [item("a", "Tee", "x", "a-M"), item("b", "Cap", "y", "b-M")]
    new = [item("b", "Tee", "x", "b-M"), item("a", "Cap", "y", "a-M")]
    assert match(known, new).same == {0: 0, 1: 1}


def item(name, title="", photo="", sku=""):
    return KnownItem(name, name, name, "", title, photo, [sku] if sku else [], [])


@pytest.mark.parametrize(
    ("known", "new", "same"),
    [
        (  # SKUs are renumbered.
            [item("a", "Tee", sku="1"), item("b", "Cap", sku="2")],
            [item("a", "Tee", sku="2"), item("b", "Cap", sku="3")],
            {0: 0, 1: 1},
        ),
        (  # Photos were mixed up.
            [item("a", "Tee", "x"), item("b", "Cap", "y")],
            [item("a", "Tee", "y"), item("b", "Cap", "x")],
            {0: 0, 1: 1},
        ),
        (  # A placeholder, and a SKU that says nothing.
            [item("a", "Tee", "none", "N/A"), item("b", "Cap", "none", "N/A")],
            [item("b", "Cap", "none", "N/A"), item("c", "Boots", "none", "N/A")],
            {0: 1},
        ),
        (  # A product has gone, and another has its SKU now.
            [item("a", "Tee", sku="1"), item("b", "Cap", sku="2")],
            [item("b", "Cap", sku="1")],
            {0: 1},
        ),
        ([item("a", "Tee")], [item("b", "Tee")], {}),
    ],
)
def test_weak_evidence_moves_nothing(known, new, same):
    assert match(known, new) == (same, {})


@given(
    st.lists(
        st.lists(
            st.tuples(st.sampled_from("abcde"), st.integers(0, 6)),
            unique_by=(lambda e: e[0], lambda e: e[1]),
        ),
        max_size=6,
    )
)
def test_keys_are_never_shared_and_a_photo_that_stays_keeps_its_own(folders):
    known, before = [], {}
    for files in folders:
        new = [item(name, photo=str(picture)) for name, picture in files]
        found = follow(known, new, match(known, new))
        known, now = found.present + found.away, {e.photo: e.item for e in found.present}
        assert len({each.item for each in known}) == len(known)
        assert all(now[photo] == before[photo] for photo in now.keys() & before.keys())
        before = now


@pytest.mark.parametrize("cause", ["away", "rejected", "rejected in training"])
def test_teaching_keeps_the_outfits_that_are_away_or_rejected(offline, tmp_path, cause):
    outfits = [
        {"top": "tee", "bottom": "skirt", "shoes": "sandals"},
        {"top": "blouse", "bottom": "chinos"},
    ]
    if cause == "rejected in training":
        index(shopify_rows(), tmp_path, source=offline).decide("tee", reject="skirt")
    shop = train(shopify_rows(), outfits, tmp_path, settings=WORDS_ONLY)
    shop.like(["dress", "belt"])
    if cause == "away":
        index(
            [r for r in shopify_rows() if r["Handle"] not in ("skirt", "sandals")],
            tmp_path,
            source=tmp_path,
        )
    else:
        shop.decide("tee", reject="skirt")
    whole = {"tee:black", "skirt:black", "sandals:black"}
    assert (whole in map(set, teach(tmp_path).trained.history.looks)) == (cause == "away")
    index(shopify_rows(), tmp_path, source=tmp_path).decide("tee", undo="skirt")
    assert whole in map(set, teach(tmp_path).trained.history.looks)
