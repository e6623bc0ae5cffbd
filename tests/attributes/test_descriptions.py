"""Slots, lines and traits from cells and words. Nothing here runs an encoder."""

import json

import numpy as np
import pytest
from helpers import photo
from hypothesis import given
from hypothesis import strategies as st

from goeswith import Catalog, index
from goeswith.attributes import captions, guesses, word_net
from goeswith.attributes.guesses import guessed_from_words
from goeswith.catalog.items import FIELDS
from goeswith.catalog.kinds import KINDS
from goeswith.catalog.slots import SLOTS
from goeswith.catalog.values import COLORS


def read(**cells):
    return Catalog.read([{"id": "1", **cells}])


def described(**cells):
    return guessed_from_words(read(**cells)).item(0)


@pytest.mark.parametrize(
    ("category", "title", "slot"),
    [
        ("", "Linen Shirt Dress", "dress"),
        ("", "Oxford Dress Shirt", "top"),
        ("", "Short Sleeve Tee", "top"),
        ("", "Canvas High Tops", "shoes"),
        ("", "Hoodie with Belt", "top"),
        ("", "Belt Bag", "bag"),
        ("", "Boot Cut Jeans - Navy", "bottom"),
        ("", "HALDEN's - Old Moss Sweatshirt", "top"),
        ("", "Halden | Ada - Black Boots", "shoes"),
        ("", "Tern Trail Short", "bottom"),
        ("", "Linnet Capri", "bottom"),
        ("", "Bottines en cuir Odile", "shoes"),
        ("", "Damen Steppjacke Frida", "outerwear"),
        ("", "Falda plisada Inés", "bottom"),
        ("", "Платье Калина", "dress"),
        ("", "와이드 데님 팬츠", "bottom"),
        ("", "羊毛大衣", "outerwear"),
        ("", "Pyjama Trousers", "other"),
        ("", "Bikini top", "other"),
        ("", "Gift Card", "other"),
        ("", "Folding Camp Stool", "other"),
        ("", "Leather Luggage Tag", "other"),
        ("", "Biscuit Dog Sweater", "other"),
        ("", "Bamboo Shoe Rack", "other"),
        ("", "Aurora", ""),
        ("men's button-ups", "Egret Button-Up", "top"),
        ("men's denim", "Sedge Taper Jean", "bottom"),
        ("Topwear", "Madder Kurta", "top"),
        ("Bottomwear", "Turmeric Salwar", "bottom"),
        ("Jersey", "Millbrook Rovers Home Jersey", "top"),
        ("Innerwear", "Fernhill Grey Vest", "other"),
        ("Saree", "Alder Saree", "dress"),
        ("women's coats & jackets", "Aurora", "outerwear"),
        ("Clothing > Accessories", "Leather Tote", "bag"),
        ("Clothing > Hoodies & Jackets", "Rain Jacket", "outerwear"),
        ("Tops", "Denim Jacket", "outerwear"),
        ("Trousers", "Pyjama Trousers", "other"),
        ("Ski Bindings", "Loafers", "other"),
        ("Apparel & Accessories > Clothing", "Aurora", ""),
        ("Apparel & Accessories > Clothing > Swimwear > Tops", "Triangle", "other"),
        ("Spielzeug > Puppen > Kleider", "Lotte", "other"),
        ("Clothing > Dresses, Collections > Top sellers", "Isla Midi Dress", "dress"),
        ("Clothing > Trousers, Brands > Other brands", "Isla", "bottom"),
        ("Coats, Shop by occasion > Music festival", "Isla Wool Coat", "outerwear"),
        ("Women > Tops, Women > Suits", "Isla Silk Blouse", "top"),
        ("Women > Boots, Sale > Top picks", "Isla Leather Boots", "shoes"),
    ],
)
def test_the_slot_that_words_settle(category, title, slot):
    assert read(category=category, title=title).columns["slot"] == [slot]


def test_every_kind_is_known_by_its_name_and_its_plural():
    garments = [kind for kind in KINDS if kind.slot != "other"]
    plurals = [
        k.name + "es" * k.name.endswith(("ss", "ch")) + "s" * (not k.name.endswith(("s", "ch")))
        for k in garments
    ]
    for names in ([kind.name for kind in garments], plurals):
        catalog = guessed_from_words(Catalog.read([{"id": n, "category": n} for n in names]))
        assert dict(zip(names, catalog.columns["slot"], strict=True)) == {
            name: kind.slot for name, kind in zip(names, garments, strict=True)
        }


def test_a_name_does_not_overrule_its_category():
    assert described(category="Sneakers", title="Polo")["slot"] == "shoes"
    assert described(category="Music", title="Top Hits")["slot"] == "other"


def test_tags_count_where_nothing_else_tells():
    assert described(title="Halden - B7- Bleu jeans", tags="RAYON_SOULIER FEMME")["slot"] == "shoes"
    assert described(title="Silk Blouse", tags="jeans, denim")["slot"] == "top"


def test_an_item_with_only_a_name_follows_its_kin():
    rows = [{"id": n, "title": "Halden Loafers" if n < 5 else "Plain Tee"} for n in range(200)]
    rows += [{"id": "x", "title": "Halden"}, {"id": "y", "title": "Plain"}]
    assert guessed_from_words(Catalog.read(rows)).columns["slot"][-2:] == ["shoes", "other"]


def test_a_word_with_two_meanings_follows_the_shop():
    def slot_among(title):
        rows = [{"id": n, "title": title} for n in range(30)] + [{"id": "x", "category": "Pumps"}]
        return guessed_from_words(Catalog.read(rows)).columns["slot"][-1]

    assert (slot_among("Ankle Boots"), slot_among("Bicycle Saddle")) == ("shoes", "other")


@pytest.mark.parametrize(
    ("cells", "gender", "age"),
    [
        *(
            ({"gender": word}, "men", "adult")
            for word in ("Herren", "Uomo", "Gentlemen", "M", "男")
        ),
        *(({"gender": word}, "women", "adult") for word in ("Damen", "Femme", "Mujer", "Женский")),
        ({"gender": "boy"}, "men", "child"),
        ({"gender": "Girls"}, "women", "child"),
        ({"gender": "men, women"}, "", "adult"),
        ({"gender": "female", "age_group": "toddler"}, "women", "child"),
        ({"age": "adults; teens"}, "", "adult"),
        ({"title": "Larchmont Man Crew Neck", "category": "Men Knitwear"}, "men", "adult"),
        ({"title": "Larchmont Woman Trousers"}, "women", "adult"),
        ({"title": "Herrenhemd Kiel"}, "men", "adult"),
        ({"title": "ウィメンズ シャツ"}, "women", "adult"),
        ({"title": "Baby Girl Cardigan"}, "women", "child"),
        ({"title": "Hair Clip for Women and Girls"}, "women", "adult"),
        ({"title": "Spider-Man Tee in Baby Blue"}, "", "adult"),
        ({"title": "Herringbone Barn Jacket"}, "", "adult"),
        ({"title": "Shirt", "tags": "man-made fibre, gift for men"}, "", "adult"),
        ({"title": "Shirt", "tags": "new, Gender_Men"}, "men", "adult"),
        ({"category": "Men > Tops, Women > Tops"}, "", "adult"),
        ({"category": "Kids > Boys > Tops"}, "men", "child"),
        ({"title": "Shirt", "size": "3-6M"}, "", "child"),
        ({"title": "Loafers", "size": "8M"}, "", "adult"),
    ],
    ids=str,
)
def test_who_an_item_is_for(cells, gender, age):
    catalog = read(**cells)
    assert (catalog.columns["gender"], catalog.columns["age"]) == ([gender], [age])
    assert catalog.problems == []


def test_cells_that_disagree_are_reported_and_the_words_win():
    catalog = read(title="Wrap Dress", category="women's dresses", gender="male")
    assert catalog.columns["gender"] == ["women"]
    assert "its category says women but its cell says men" in catalog.problems[0].message
    assert read(title="Brand Man Midi Dress", category="Women Dresses").columns["gender"] == [
        "women"
    ]
    catalog = read(title="Kids Raincoat", age="adult")
    assert (catalog.columns["age"], len(catalog.problems)) == (["child"], 1)


@pytest.mark.parametrize("name", ["gender", "age", "warmth"])
def test_a_cell_that_is_not_understood_is_reported(name):
    assert [p.message.split(":")[0] for p in read(title="Tee", **{name: "plenty"}).problems] == [
        name
    ]


def test_a_dress_is_womens_unless_the_shop_says_unisex():
    for cells in ({"title": "Midi Dress"}, {"title": "Silk Blouse"}, {"category": "Blouses"}):
        assert described(**cells)["gender"] == "women"
    assert "gender" not in described(title="Midi Dress", gender="unisex")


def test_in_a_childrens_shop_what_says_nothing_is_a_childs():
    rows = [{"id": n, "title": "Kids Tee"} for n in range(6)] + [{"id": "x", "title": "Shorts"}]
    assert Catalog.read(rows).columns["age"][-1] == "child"


def test_traits_are_guessed_in_any_language_and_stated_ones_stay():
    item = described(title="Chemise rayée en lin bleue")
    assert [item[n] for n in ("kind", "color", "pattern", "material")] == [
        *("shirt", "blue", "striped", "linen")
    ]
    item = described(slot="top", title="Red Wool Sweater", color="Cherry", warmth="0.1")
    assert (item["color"], item["warmth"], item["material"]) == ("Cherry", "0.10", "wool")
    assert {"slot", "color", "warmth"}.isdisjoint(item["guessed"].split("|"))
    assert "material" in item["guessed"]


@pytest.mark.parametrize(
    ("scale", "rising"),
    [
        ("warmth", ["Flip-flops", "Linen Shirt", "Oxford Shirt", "Wool Sweater", "Down Parka"]),
        ("formality", ["Gym Shorts", "Ripped Jeans", "Chinos", "Tailored Wool Trousers"]),
    ],
)
def test_warmth_and_formality_rise(scale, rising):
    found = [float(described(title=title)[scale]) for title in rising]
    assert found == sorted(set(found))


@given(
    st.lists(
        st.fixed_dictionaries(
            dict.fromkeys(("title", "category", "tags", "color"), st.text(max_size=30))
        ),
        min_size=1,
        max_size=4,
    )
)
def test_any_words_give_a_whole_description(rows):
    catalog = guessed_from_words(Catalog.read([row | {"id": n} for n, row in enumerate(rows)]))
    assert set(FIELDS) <= set(catalog.columns)
    for slot, warmth in zip(catalog.columns["slot"], catalog.columns["warmth"], strict=True):
        assert slot in SLOTS
        assert slot == "other" or 0 <= float(warmth) <= 1


@given(st.lists(st.sampled_from(["red coat", "", "jupe", "a b c d e", "靴"]), min_size=1))
def test_a_text_reads_the_same_in_any_company(texts):
    alone = np.concatenate([word_net.read([text]).outputs for text in texts])
    assert word_net.read(texts).outputs == pytest.approx(alone, abs=1e-3)


@pytest.fixture
def showing(stylist, write, tmp_path, monkeypatch):
    """Index one item whose photo is exactly like the given captions."""
    names = {
        "kind": [*(c for kind in KINDS for c in kind.captions), *captions.THINGS],
        "color": COLORS,
        "wearer": list(captions.WEARERS),
    }
    sizes = {group: len(labels) for group, labels in captions._GROUPS.items()}
    labels = np.split(np.eye(sum(sizes.values()), dtype="f"), np.cumsum(list(sizes.values()))[:-1])
    labels = dict(zip(sizes, labels, strict=True))
    monkeypatch.setattr(captions, "label_vectors", lambda _: labels)

    def run(cells, beside=(), **seen):
        shown = {"wearer": "", "color": "red"} | seen
        vector = 0.2 * sum(labels[group][names[group].index(n)] for group, n in shown.items())
        monkeypatch.setattr(
            guesses, "Sight", lambda e, v: captions.Sight(e, v.any(1)[:, None] * vector)
        )
        row = {"id": "1", "image": write("1.png", photo()), **cells}
        return index([row, *beside], source=stylist).items()[0]

    return run


def test_the_photo_decides_what_words_cannot(showing, cli, write):
    table = write("items.csv", "id,title,image\n1,Halden - B8- Noir,1.png\n")
    assert json.loads(cli("check", table, "--json")[1])["slots"] == {"unknown": 1}
    item = showing({"title": "Halden - B8- Noir"}, kind="loafers")
    assert (item["slot"], item["kind"], item["color"]) == ("shoes", "loafers", "black")
    assert showing({}, kind="boots")["title"] == "red boots"


def test_the_photo_tells_what_is_no_garment(showing):
    item = showing({"title": "Aurora", "category": "Accessories"}, kind="stool")
    assert (item["slot"], item["unsure"]) == ("other", False)
    item = showing({"title": "Scout Cap"}, kind="water bottle")
    assert (item["slot"], item["unsure"]) == ("other", True)
    assert showing({"slot": "accessory"}, kind="water bottle")["slot"] == "accessory"


def test_a_lone_guess_of_a_child_leaves_the_piece_in_looks(showing):
    adults = [{"id": title, "title": title} for title in ("jeans", "sneakers")]
    assert showing({}, adults, kind="t-shirt", wearer="child")["age"] == "adult"
    theirs = [{"id": f"kids {row['id']}", "title": row["title"], "age": "child"} for row in adults]
    assert showing({}, adults + theirs, kind="t-shirt", wearer="child")["age"] == "child"


def test_the_wearer_in_the_photo_gives_the_line(showing):
    assert showing({"title": "Tee"}, kind="t-shirt", wearer="men")["gender"] == "men"
    assert showing({"title": "Tee"}, kind="t-shirt", wearer="child")["age"] == "child"
    assert showing({"title": "Tee"}, kind="t-shirt")["gender"] == ""
    assert (
        showing({"title": "Unisex Tee", "gender": "unisex"}, kind="t-shirt", wearer="men")["gender"]
        == ""
    )
