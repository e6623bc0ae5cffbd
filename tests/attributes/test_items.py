"""Seeing how items were understood, mending that, and keeping the lines apart."""

import json

import pytest
from helpers import ids, read_rows, records, write_rows

from goeswith import InputError, Stylist, index

LINES = {"man": "men", "woman": "women", "boy": "boys", "girl": "girls"}
ROWS = [
    {
        "id": f"{who} {kind}",
        "title": kind,
        "gender": gender,
        "price": "20",
        "tags": "new, summer sale",
    }
    for who, gender in LINES.items()
    for kind in ("shirt", "jeans", "sneakers")
] + [
    {"id": "dress", "title": "Midi dress", "tags": "sale", "url": "https://shop.example/dress"},
    {"id": "bag", "title": "Backpack", "tags": "wholesale", "in_stock": "no"},
    {"id": "jacket", "title": "Wool coat"},
    {"id": "mug", "title": "Enamel mug"},
    {"id": "vague", "title": "Aurora"},
]


@pytest.fixture(scope="module")
def mixed(stylist):
    return index(ROWS, source=stylist)


@pytest.fixture
def folder(mixed, tmp_path):
    index(ROWS, tmp_path / "shop", source=mixed)
    return tmp_path / "shop"


def by_id(stylist):
    return {item["id"]: item for item in stylist.items()}


@pytest.mark.parametrize("who", LINES)
def test_lines_never_mix(mixed, who, tmp_path):
    may_wear = {i for i in by_id(mixed) if i.startswith(who)}
    may_wear |= {"man": {"jacket"}, "woman": {"jacket", "dress"}}.get(who, set())
    shoes = f"{who} sneakers"
    assert set(ids(mixed.recommend(shoes, k=50))) == may_wear - {shoes}
    assert all(set(ids(look["items"])) <= may_wear for look in mixed.outfit(shoes, k=9))
    mixed.export(tmp_path / "out.csv")
    exported = {r["candidate"] for r in read_rows(tmp_path / "out.csv") if r["query"] == shoes}
    assert {f"{who} shirt"} <= exported <= may_wear


def test_a_look_around_a_unisex_piece_keeps_to_one_line(mixed):
    looks = [{i.split()[0] for i in ids(look["items"])} for look in mixed.outfit("jacket", k=9)]
    assert {"jacket", "man"} in looks
    assert all(look == {"jacket", "man"} or look <= {"jacket", "woman", "dress"} for look in looks)


def test_judge_and_typed_queries_know_the_lines(mixed):
    assert mixed.judge(["boy shirt", "man jeans"])["faults"] == [
        "it mixes children's and adults' clothes"
    ]
    assert ids(mixed.recommend(texts="girls' red blouse", slot="bottom")) == ["girl jeans"]
    assert ids(mixed.recommend(texts="chemise homme", slot="bottom")) == ["man jeans"]


def test_items_shows_everything_and_what_was_guessed(cli, folder):
    items = {i["id"]: i for i in json.loads(cli("items", folder, "--json")[1])["items"]}
    assert list(items) == ids(ROWS)
    shown = ("slot", "gender", "age", "price", "in_stock", "published")
    assert [items["girl shirt"][n] for n in shown] == ["top", "women", "child", 20, True, True]
    assert [items["bag"][n] for n in shown] == ["bag", "", "adult", None, False, True]
    assert items["dress"]["url"] == "https://shop.example/dress"
    assert ["gender" in items[i]["guessed"] for i in ("dress", "man shirt")] == [True, False]
    assert [(items[i]["slot"], items[i]["unsure"]) for i in ("mug", "vague")] == [
        *(("other", False), ("other", True))
    ]
    assert "women?" in cli("items", folder, "--where", "id=dress")[1]


def test_index_ends_with_what_it_guessed_and_left_out(cli, trained, tmp_path):
    table = write_rows(tmp_path / "items.csv", ROWS)
    last = cli("index", table, "--from", trained, "--out", tmp_path / "out")[2].splitlines()[-4:]
    assert last[0].startswith("Guessed the slot of 15")
    assert [line.partition(". List")[0] for line in last[1:]] == [
        "Left out as no garment: 1 ('Enamel mug')",
        "Left out as unsure: 1 ('Aurora')",
        "Left out as sold out: 1 ('Backpack')",
    ]


@pytest.mark.parametrize(
    ("where", "found"),
    [
        (["tags=sale"], ["dress"]),
        (["tags~sale", "age=child", "slot=top"], ["boy shirt", "girl shirt"]),
        (["tags!~sale", "slot!=other"], ["bag", "jacket"]),
        (["gender=girls", "kind=jeans"], ["girl jeans"]),
        (["warmth>0.8", "material=wool"], ["jacket"]),
        (["guessed=unsure"], ["vague"]),
        (["in_stock=no"], ["bag"]),
    ],
    ids=str,
)
def test_filters_use_every_field(mixed, where, found):
    assert ids(mixed.items(where)) == found


def test_rules_use_guessed_fields(folder, write):
    stylist = Stylist.load(folder)
    assert ids(stylist.recommend("man sneakers", slot="outerwear")) == ["jacket"]
    rule = '[[never]]\nshoes = { kind = "sneakers" }\nouterwear = { warmth = { above = 0.8 } }\n'
    stylist.set_rules(write("rules.toml", rule))
    assert stylist.recommend("man sneakers", slot="outerwear") == []
    assert index(ROWS, folder, source=folder).recommend("man sneakers", slot="outerwear") == []


def test_a_correction_mends_any_field_for_good(cli, folder):
    changes = {
        "dress": ["gender=unisex", "Colour=teal", "warmth=0,9"],
        "vague": ["kind=sandals"],
        "man jeans": ["gender=Damen", "price=€15"],
    }
    for item, fields in changes.items():
        options = [part for each in fields for part in ("--set", each)]
        assert cli("correct", folder, "--item", item, *options)[0] == 0
    assert cli("correct", folder, "--item", "dress", "--slot", "top")[0] == 0
    for stylist in (Stylist.load(folder), index(ROWS, folder, source=folder)):
        dress, vague, jeans = (by_id(stylist)[each] for each in changes)
        assert [dress[n] for n in ("slot", "gender", "color", "warmth")] == ["top", "", "teal", 0.9]
        assert {"slot", "gender", "color", "warmth"}.isdisjoint(dress["guessed"])
        assert (vague["slot"], vague["unsure"], vague["warmth"] < 0.2) == ("shoes", False, True)
        assert (jeans["gender"], jeans["price"]) == ("women", 15)
        assert stylist.recommend("man shirt", slot="bottom") == []


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({}, "say what to correct"),
        ({"id": "x"}, "no field to correct"),
        ({"warmht": 1}, "no field to correct"),
        ({"price": -5}, "0 or more"),
        ({"warmth": 3}, "0 to 1"),
        ({"color": "red", "gender": "tall"}, "not a gender"),
    ],
)
def test_a_bad_correction_changes_nothing(folder, fields, message):
    with pytest.raises(InputError, match=message):
        Stylist.load(folder).correct("dress", fields=fields)
    assert records(folder) == []


def test_corrections_follow_a_product_that_gains_an_option(stylist, tmp_path):
    def export(*washes):
        head = {"Handle": "vik", "Title": "Vik", "Option1 Name": "Wash"}
        return [head | {"Option1 Value": wash} for wash in washes]

    index(export("Light"), tmp_path, source=stylist).correct("vik", "bottom")
    items = index(export("Light", "Dark"), tmp_path, source=tmp_path).items()
    assert [(i["id"], i["slot"]) for i in items] == [
        ("vik:light", "bottom"),
        ("vik:dark", "bottom"),
    ]


def test_alike_problems_are_grouped(cli, tmp_path):
    rows = [
        {"id": n, "title": "Tee", "price": f"{n} for 2", "image": f"{n}.png"} for n in range(30)
    ]
    out = cli("check", write_rows(tmp_path / "items.csv", rows))[1].partition("Problems: 60\n")[2]
    assert [
        line.endswith("(30 alike; also row 3, row 4, row 5, row 6, ...)")
        for line in out.splitlines()
    ] == [True, True]
