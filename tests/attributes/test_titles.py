"""Titles as shops write them around the world. None of these is among the labelled ones."""

import pytest

from goeswith import Catalog, index
from goeswith.attributes.guesses import guessed_from_words


def described(rows, names):
    catalog = guessed_from_words(Catalog.read([{"id": at, **row} for at, row in enumerate(rows)]))
    return ["|".join(row) for row in zip(*map(catalog.column, names.split()), strict=True)]


@pytest.mark.parametrize(
    ("title", "slot"),
    [
        ("T-Shirt Box Fit Jangada Azul Marinho (G / Azul Marinho)", "top"),
        ("Camiseta Box-Fit Duna Verde Musgo (M / Verde Musgo)", "top"),
        ("Pantalón Negro M - de lino con bolsas traseras", "bottom"),
        ("Falda larga con bolsas Azul S", "bottom"),
        ("Organic jhabla with front snaps - elephants", "top"),
        ("Cinto de segurança para cadeira de bebê no carro", "other"),
        ("Conjunto fitness de academia", "dress"),
        ("حقيبة ظهر للسفر", "bag"),
        ("حقيبة لتخزين الملابس تحت السرير", "other"),
        ("حقيبة عدة للكهربائي", "other"),
    ],
)
def test_the_slot_of_a_title(title, slot):
    assert described([{"title": title}], "slot") == [slot]


@pytest.mark.parametrize(
    ("title", "line"),
    [
        ("حقيبة يد جلدية للرجال", "men|adult"),
        ("قميص كتان للرجال", "men|adult"),
        ("حقيبة كتف نسائية", "women|adult"),
        ("حقيبة ظهر للسفر", "|adult"),
        ("Kemeja flanel pria lengan panjang", "men|adult"),
    ],
)
def test_the_line_of_a_title(title, line):
    assert described([{"title": title}], "gender age") == [line]


@pytest.mark.parametrize(
    "title", ["Jaqueta Violetas Preto", "Moletom Silver 20 Anos Preto (G / Preto)"]
)
def test_a_colour_in_a_prints_name_is_not_the_garments(title):
    assert described([{"title": title}], "color") == ["black"]


def test_a_babys_romper_is_for_either_and_a_dress_for_girls():
    titles = ["Jumpsuit with foxes", "Striped romper", "Smocked dress"]
    rows = [{"title": title, "sizes": "6-9 months"} for title in titles]
    assert described(rows, "gender age") == ["|child", "|child", "women|child"]


def test_a_tag_tells_what_a_fanciful_title_does_not():
    row = {"title": "Moon and fern in copper", "tags": "necklace, handmade, woodland"}
    assert described([row], "slot") == ["accessory"]


def test_tags_that_name_slots_are_the_categories_of_a_shop_that_has_none():
    tags = {"Parka Trail 2": "shoes|sport", "Cardigan Loafer Top": "new|shoes", "Plain Tee": "top"}
    rows = [{"title": title, "tags": own} for title, own in tags.items()]
    assert described(rows, "slot") == ["shoes", "shoes", "top"]
    rows = [{"title": "Oxford Shoes", "tags": "dress"}, *[{"title": "Tee", "tags": "new"}] * 4]
    assert described(rows, "slot")[0] == "shoes"


@pytest.mark.parametrize(
    ("cells", "title"),
    [
        ({"color": "Gris", "category": "Falda"}, "Gris Falda"),
        ({"color": "Gris", "kind": "skirt", "slot": "bottom"}, "skirt"),
        ({"color": "Light grey", "kind": "skirt", "slot": "bottom"}, "Light grey skirt"),
    ],
)
def test_a_title_that_is_made_up_is_in_one_language(offline, cells, title):
    assert index([{"id": "1", **cells}], source=offline).items()[0]["title"] == title
