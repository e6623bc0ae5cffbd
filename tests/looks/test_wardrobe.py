"""Opinions, capsules, purchases, added garments, teaching, pictures and search."""

import io
import json
import shutil
from itertools import combinations, product
from pathlib import Path

import numpy as np
import pytest
from helpers import TITLES, client, ids, of_titles, photo, serving, shop_rows, shopify_rows, values
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from goeswith import InputError, Stylist, add, index, teach, train
from goeswith.looks.policy import POLICY
from goeswith.looks.score import rate
from goeswith.query.word_search import by_words

FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.fixture(scope="module")
def wardrobe(offline):
    return of_titles(TITLES, offline)


def worn(look):
    return set(ids(look["items"]))


def good_looks(stylist, pieces):
    """By judging every combination."""
    slots = {item["id"]: item["slot"] for item in stylist.items()}
    top, bottom, dress, shoes = (
        [p for p in pieces if slots[p] == slot] for slot in ("top", "bottom", "dress", "shoes")
    )
    looks = [*product(top, bottom, shoes), *product(dress, shoes)]
    return sum(rate(stylist.query(look)).score >= POLICY.good for look in looks)


@pytest.mark.parametrize("start", [(), "blue jeans"])
def test_a_no_is_not_offered_again_even_with_another_hat(offline, tmp_path, start):
    stylist, cores = of_titles(TITLES, offline, tmp_path), []
    for _ in range(6):
        look = Stylist.load(tmp_path).outfit(start)[0]
        cores.append(
            {p["id"] for p in look["items"] if p["slot"] in ("top", "bottom", "dress", "shoes")}
        )
        stylist.like([*worn(look), "straw sun hat"], False)
    assert all(a != b for a, b in combinations(cores, 2))
    for opinion in values(tmp_path, "opinion"):
        stylist.like(opinion["items"], None)
    assert cores[0] <= worn(stylist.outfit(start)[0])


def test_a_capsule_is_the_best_that_any_choice_gives(offline):
    titles = [
        "white t-shirt",
        "grey hoodie",
        "white dress shirt",
        "linen tank top",
        "blue jeans",
        "sweatpants",
    ]
    titles += [
        "tailored wool trousers",
        "summer dress",
        "white sneakers",
        "oxford shoes",
        "snow boots",
    ]
    stylist = of_titles(titles, offline)
    found = stylist.capsule(6)
    most = max(good_looks(stylist, pieces) for pieces in combinations(titles, 6))
    assert found["count"] == good_looks(stylist, ids(found["pieces"])) == most > 2
    assert all(worn(look) <= set(ids(found["pieces"])) for look in found["looks"])


@given(st.integers(4, 12), st.lists(st.sampled_from(TITLES[:-1]), max_size=3, unique=True))
def test_a_capsule_holds_what_must_come_and_counts_truly(wardrobe, size, musts):
    found = wardrobe.capsule(size, musts, k=0)
    pieces = ids(found["pieces"])
    assert set(musts) <= set(pieces)
    assert len(set(pieces)) == len(pieces) <= size
    assert found["count"] == good_looks(wardrobe, pieces)


def test_a_winter_capsule_has_a_coat_and_keeps_the_rules(offline, write):
    stylist = of_titles(TITLES, offline)
    assert "down parka" in ids(stylist.capsule(6, occasion="freezing")["pieces"])
    first = ids(stylist.capsule(8)["looks"][0]["items"])
    stylist.set_rules(write("r.toml", f'[[never]]\nitem = "{first[0]}"\nwith = "{first[1]}"'))
    second = ids(stylist.capsule(8)["looks"][0]["items"])
    stylist.like(second, False)
    for look in stylist.capsule(8, k=50)["looks"]:
        assert not set(first[:2]) <= worn(look)
        assert set(second) != worn(look)


def test_the_command_names_what_goes_with_nothing(cli, offline, tmp_path):
    of_titles(["white t-shirt", "blue jeans", "white sneakers", "evening gown"], offline, tmp_path)
    found = json.loads(cli("capsule", tmp_path, "--pieces", 3, "--json")[1])
    assert (found["count"], ids(found["loners"])) == (1, ["evening gown"])
    assert "go well with nothing" in cli("capsule", tmp_path, "--pieces", 3)[1]
    assert cli("capsule", tmp_path, "--pieces", 1)[0] == 2


def test_a_purchase_is_worth_only_the_looks_that_would_be_new(wardrobe):
    def bodies(top):
        slots = {item["id"]: item["slot"] for item in wardrobe.items()}
        bottoms, shoes = ([t for t in TITLES if slots[t] == slot] for slot in ("bottom", "shoes"))
        return sum(good_looks(wardrobe, [top, bottom, *shoes]) > 0 for bottom in bottoms)

    own = wardrobe.worth("white t-shirt")
    assert own["count"] == own["fits"] == bodies("white t-shirt") > 0
    again = wardrobe.worth(texts="white t-shirt")
    assert (again["count"], again["fits"], again["alike"]["id"]) == (
        0,
        own["fits"],
        "white t-shirt",
    )
    found = wardrobe.worth(texts="black jeans")
    assert found["count"] > 0
    assert all("text" in worn(look) and look["score"] >= POLICY.good for look in found["looks"])
    for extra in ("baseball cap", "wool scarf", "grey sneakers"):
        found = wardrobe.worth(texts=extra)
        assert found["count"] == 0 < found["fits"]
    assert wardrobe.worth(texts="rain jacket")["count"] > 0


def test_the_likest_thing_to_a_photo_is_itself(stylist, shop):
    item = next(
        row for row in shop_rows(shop)[1:] if row["slot"] == "bottom" and row["in_stock"] != "false"
    )
    query = stylist.query(images=item["image"], slot="bottom")
    assert stylist.worth(query, where="in_stock=any")["alike"]["id"] == item["id"]


def turned_photo():
    exif = Image.Exif()
    exif[0x0112], exif[0x010F] = 6, "SecretCam"
    return photo("red", "JPEG", (60, 40), exif=exif, comment=b"SecretPlace")


def test_an_added_garment_has_no_metadata_and_outlives_everything(model, shop, tiny, tmp_path):
    [item] = add(model, turned_photo())
    assert add(model, [turned_photo()]) == [item]
    [kept] = (model / "userdata/garments").iterdir()
    assert (Image.open(kept).size, b"Secret" in kept.read_bytes()) == ((40, 60), False)
    Stylist.load(model).correct(item, "top")
    Stylist.load(model).like([item, "red bag"])
    assert item in ids(
        index(shop / "items.csv", model, source=model).recommend("red bag", slot="top", k=500)
    )
    train(shop / "items.csv", shop / "outfits.csv", model, settings=tiny | {"epochs": 1})
    teach(model).save(tmp_path / "moved")
    moved = index(shop / "items.csv", tmp_path / "moved", source=tmp_path / "moved")
    assert [each["slot"] for each in moved.items(f"id={item}")] == ["top"]


def test_adding_changes_no_other_item_and_a_bad_photo_adds_nothing(model, stylist):
    with pytest.raises(InputError, match="not a photo"):
        add(model, [photo(), b"text"])
    add(model, photo("blue"))
    assert Stylist.load(model).items()[:-1] == stylist.items()


def test_a_retired_garment_comes_back_when_it_is_added_again(model):
    [item] = add(model, photo())
    Stylist.load(model).correct(item, fields={"published": "no"})
    add(model, photo())
    assert Stylist.load(model).items(f"id={item}")[0]["published"]


def test_saved_looks_keep_their_names_and_numbers(offline, tmp_path):
    of_titles(TITLES, offline, tmp_path)
    shutil.rmtree(tmp_path / "userdata")
    (tmp_path / "user").mkdir()
    released = {f"look-{n}": {"name": "", "items": TITLES[n : n + 2]} for n in range(3)}
    (tmp_path / "user/looks.json").write_text(json.dumps(released))
    with serving(tmp_path) as address:
        api = client(address)
        api.delete("/api/looks/look-0")
        for name in ("", "Mine", "Mine"):
            api.post("/api/looks", json={"items": TITLES[1:3], "name": name})
        api.put("/api/looks/look-2", json={"items": TITLES[5:7], "name": ""})
        looks = [
            (x["number"], x["name"], ids(x["items"])) for x in api.get("/api/looks").json()["looks"]
        ]
    assert looks == [(4, "Mine", TITLES[1:3]), (3, "", TITLES[5:7]), (2, "", TITLES[1:3])]


def test_a_read_only_server_changes_nothing_and_tells_of_nothing_gone(model, shop):
    Stylist.load(model).save_look(["007", "red bag"], "")
    index([row for row in shop_rows(shop) if row["id"] != "007"], model, source=model)
    with serving(model, read_only=True) as address:
        api, look = client(address), {"items": ["red dress", "red bag"]}
        answers = [
            api.post("/api/garments/photo", content=photo()),
            api.post("/api/teaching"),
            api.put("/api/opinions", json=look | {"liked": False}),
            api.get("/api/opinions"),
            api.put("/api/looks/any", json=look),
            api.put("/api/description", json={"id": "red bag", "fields": {"published": "no"}}),
        ]
        assert {answer.status_code for answer in answers} == {403}
        assert api.get("/api/thumbnail?id=007").status_code == 404
        assert "shirt" not in api.get("/api/standing?item=007").text


def test_a_picture_is_laid_out_as_it_is_worn(stylist):
    colors = {"shoes": "blue", "outerwear": "yellow", "top": "red", "bag": "cyan", "bottom": "lime"}
    query = ()
    for slot, color in colors.items():
        query = stylist.query(query, photo(color), slot=slot)
    pixels = np.array(stylist.picture(query)).astype(int)
    place = {
        slot: np.argwhere(
            abs(pixels - Image.open(io.BytesIO(photo(color))).getpixel((0, 0))).max(2) < 20
        ).mean(0)
        for slot, color in colors.items()
    }
    assert place["top"][0] < place["bottom"][0] < place["shoes"][0]
    assert place["outerwear"][1] < place["top"][1]
    assert place["top"][0] < place["bag"][0]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("dresses", {"dress"}),
        ("Bags", {"tote"}),
        ("gray", {"slacks"}),
        ("pants", {"jeans", "chinos", "slacks"}),
        ("t-shirts", {"tee"}),
        ("black pants", {"jeans"}),
        ("trainers", {"sneakers"}),
        ("lin shi", {"linen-shirt", "linen-shirt-long"}),
        ("coats", set()),
    ],
)
def test_a_search_finds_what_its_words_mean(offline, text, found):
    view = index(shopify_rows(), source=offline).ranker.view
    assert {view.item(row)["handle"] for row in by_words(view, text)} == found


def test_with_every_slot_left_out_there_is_no_look(wardrobe):
    assert all(
        "dress" in {p["slot"] for p in look["items"]}
        for look in wardrobe.outfit(without=["top", "bottom"], k=9)
    )
    assert wardrobe.outfit(without=["top", "bottom", "dress"]) == []


def test_a_colour_family_finds_its_shades(offline):
    rows = [
        {"id": color, "title": "shirt", "color": color}
        for color in ("Charcoal", "slate grey", "Red")
    ]
    assert ids(index(rows, source=offline).items("color_family=grey")) == ["Charcoal", "slate grey"]


def test_a_capsule_of_nothing_is_empty(offline, tmp_path):
    of_titles(TITLES, offline, tmp_path)
    with serving(tmp_path) as address:
        found = client(address).get("/api/capsule?where=title=nothing").json()
    assert (found["pieces"], found["count"]) == ([], 0)


def test_a_purchase_is_worth_only_the_looks_in_your_size(offline, tmp_path):
    index(shopify_rows(), tmp_path, source=offline)
    with serving(tmp_path) as address:
        every, own = (
            client(address).get(f"/api/worth?item=tee{size}").json()
            for size in ("", "&size=S&size=38")
        )
    assert 0 < own["count"] < every["count"]
    assert all(worn(look).isdisjoint({"chinos:beige", "loafers:brown"}) for look in own["looks"])
