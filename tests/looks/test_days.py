"""Dress codes, weather, layers and packing, on titles alone."""

import json
from itertools import combinations

import pytest
from helpers import TITLES, client, ids, of_titles, read_rows, serving
from hypothesis import given
from hypothesis import strategies as st

from goeswith import InputError, Stylist, index, teach
from goeswith.catalog.fields import DRESS_CODES
from goeswith.shop.widget import served_page

LAYERS = ["beige cardigan", "grey sweater vest", "quilted gilet"]
MORE = ["yellow rain jacket", "running shoes", "plain black dress", "black ankle boots"]
CLOTHES = [*TITLES, *LAYERS, *MORE]
DAYS = st.tuples(
    st.sampled_from(["", *DRESS_CODES]),
    st.sampled_from(["", "-5°C", "6°C", "14°C", "5 to 22°C", "30°C"]),
    st.sampled_from(["", "rain"]),
).map(lambda parts: ", ".join(filter(None, parts)))
WEEK = [
    "travel, 12°C",
    "office, 8 to 17°C, rain",
    "office, 15°C",
    "gym",
    "party, 14°C",
    "casual, 20°C",
]


@pytest.fixture(scope="module")
def wardrobe(offline):
    return of_titles(CLOTHES, offline)


def worn(look):
    return set(ids(look["items"]))


def body(look):
    return {p["id"] for p in look["items"] if p["slot"] in ("top", "bottom", "dress")} - {*LAYERS}


def first(stylist, day, items=()):
    return worn(stylist.outfit(items, occasion=day, k=1)[0])


@pytest.mark.parametrize(
    ("day", "has", "never"),
    [
        ("a funeral", None, {"blue jeans", "floral blouse", "evening gown", "white sneakers"}),
        ("black tie gala", "evening gown", {"brown loafers"}),
        ("22°C, gym", "running shoes", {"flat sandals", "blue jeans"}),
        ("office", None, {"evening gown", "grey hoodie", "running shorts", "white t-shirt"}),
    ],
)
def test_each_dress_code_gets_its_own_pieces(wardrobe, day, has, never):
    look = first(wardrobe, day)
    assert has in {*look, None}
    assert look.isdisjoint(never)


def test_with_nothing_right_it_gives_the_nearest_and_names_what_is_missing(offline):
    stylist = of_titles(
        ["white dress shirt", "running shorts", "blue jeans", "oxford shoes"], offline
    )
    looks = stylist.outfit(occasion="wedding, -5°C, rain")
    assert "blue jeans" in worn(looks[0])
    assert "The blue jeans look out of place at a wedding." in looks[0]["advice"]
    for missing in ("Missing: dress trousers", "Missing: a winter coat", "Missing: a rain jacket"):
        assert any(missing in note for note in looks.notes)


def test_a_corrected_dress_code_or_formality_counts(offline):
    stylist = of_titles(["white dress shirt", "black jeans", "blue jeans", "oxford shoes"], offline)
    assert ids(stylist.items("dress_codes=wedding")) == ["white dress shirt", "oxford shoes"]
    stylist.correct("blue jeans", fields={"dress_codes": "Casual, wedding"})
    assert "blue jeans" in first(stylist, "wedding")
    assert stylist.outfit(occasion="wedding").notes == []
    stylist.correct("black jeans", fields={"formality": 0.9})
    assert "office" in stylist.items("id=black jeans")[0]["dress_codes"]
    with pytest.raises(InputError, match="'gala' is no dress code"):
        stylist.correct("blue jeans", fields={"dress_codes": "gala"})


def test_teaching_carries_no_look_into_a_day_that_it_does_not_suit(offline, tmp_path):
    stylist = of_titles(CLOTHES, offline, tmp_path)
    for top in ("white t-shirt", "white dress shirt", "floral blouse"):
        for shoes in ("white sneakers", "oxford shoes", "satin heels"):
            stylist.like([top, "running shorts", shoes])
    looks = teach(tmp_path).outfit(occasion="a wedding, 28°C", k=20)
    assert not any("running shorts" in worn(look) for look in looks)


@pytest.mark.parametrize(
    "weather", ["a freezing day", "-10 degrees", "25°F", "10 below zero, office"]
)
def test_in_frost_every_look_has_a_winter_coat_and_none_has_shorts(wardrobe, weather):
    looks = wardrobe.outfit(occasion=weather, k=20)
    assert looks
    for look in looks:
        assert "down parka" in worn(look)
        assert worn(look).isdisjoint({"running shorts", "summer dress", "flat sandals"})


@pytest.mark.parametrize("weather", ["a heatwave", "32 °C", "90 degrees"])
def test_in_a_heatwave_no_look_has_a_coat(wardrobe, weather):
    slots = {p["slot"] for look in wardrobe.outfit(occasion=weather, k=20) for p in look["items"]}
    assert {"top", "shoes"} <= slots
    assert "outerwear" not in slots


def test_warmth_adds_up_and_follows_the_temperature_with_no_cliff(wardrobe):
    def added(degrees):
        look = wardrobe.query(list(first(wardrobe, f"{degrees}°C")))
        return float(look.wear["adds"].sum())

    for degrees in range(0, 29):
        assert abs(degrees + added(degrees) - 31) < 6.5


@pytest.mark.parametrize("day", ["rain", "office, rain, 12°C", "rain, 24°C"])
def test_rain_brings_the_rain_jacket_and_no_sandals(wardrobe, day):
    for look in wardrobe.outfit(occasion=day, k=5):
        assert worn(look) & {"yellow rain jacket", "down parka"}
        assert worn(look).isdisjoint({"flat sandals", "pool slides"})


def test_a_coat_that_is_said_to_be_rainproof_is_as_good_as_a_rain_jacket(offline):
    titles = ["white dress shirt", "tailored wool trousers", "oxford shoes", "camel wool coat"]
    stylist = of_titles([*titles, "yellow rain jacket"], offline)
    [look] = stylist.outfit(occasion="office, rain, 10°C")
    assert look["advice"] == ["Take off the yellow rain jacket when you arrive."]
    stylist.correct("camel wool coat", fields={"rainproof": "yes"})
    assert first(stylist, "office, rain, 10°C") == set(titles)


def test_a_cardigan_gets_no_jumper_under_it_and_a_coat_stays_on_in_frost(wardrobe):
    assert first(wardrobe, None, "beige cardigan").isdisjoint({"wool sweater", "grey hoodie"})
    assert "parka" not in str(wardrobe.outfit(occasion="-5 to 3°C")[0]["advice"])


@pytest.mark.parametrize(
    ("text", "count"),
    [("3 days of meetings", 3), ("two days at the beach", 2), ("gym x2", 2), ("gym in 2 days", 1)],
)
def test_a_line_may_stand_for_several_days(wardrobe, text, count):
    assert len(wardrobe.pack(text)["days"]) == count


def test_a_cold_morning_and_a_warm_afternoon_get_a_layer_to_take_off(wardrobe):
    [look] = wardrobe.outfit(occasion="6 to 24°C", k=1)
    assert any(said.startswith("Take off ") for said in look["advice"])
    assert body(look) - {"wool sweater", "grey hoodie", "blue jeans", "sweatpants"}


def test_a_jumper_goes_over_a_shirt_and_a_coat_over_a_gilet(offline):
    titles = ["white dress shirt", "wool sweater", "blue jeans", "snow boots", "down parka"]
    stylist = of_titles([*titles, "quilted gilet"], offline)
    assert first(stylist, "-5°C", "white dress shirt") == set(titles)
    assert "down parka" in first(stylist, "-5°C", "quilted gilet")


@given(start=st.sampled_from([(), *LAYERS, "blue jeans", "oxford shoes"]), day=DAYS)
def test_a_middle_layer_is_never_the_only_top_and_looks_differ_in_more_than_shoes(
    wardrobe, start, day
):
    looks = wardrobe.outfit(start, occasion=day, k=6)
    assert looks[0] == wardrobe.outfit(start, occasion=day, k=1)[0]
    for look in looks:
        slots = [p["slot"] for p in look["items"] if p["id"] not in LAYERS]
        assert "dress" in slots or {"top", "bottom"} <= set(slots)
        assert look["score"] == wardrobe.judge(list(worn(look)))["score"]
    assert all(body(first) != body(second) for first, second in combinations(looks, 2))


def test_a_cardigan_alone_is_said_to_need_a_top_and_is_offered_one(wardrobe):
    verdict = wardrobe.judge(["beige cardigan", "blue jeans"])
    assert verdict["advice"] == ["The beige cardigan needs a top underneath."]
    tops = [m["id"] for m in wardrobe.recommend("beige cardigan", k=20) if m["slot"] == "top"]
    assert "white t-shirt" in tops
    assert "grey sweater vest" not in tops
    over = ids(wardrobe.recommend("white dress shirt", slot="top", wearable=True))
    assert sorted(over) == ["beige cardigan", "grey hoodie", "grey sweater vest", "wool sweater"]


def test_exports_the_widget_the_review_and_pictures_keep_both_tops(offline, tmp_path):
    titles = ["beige cardigan", "white t-shirt", "blue jeans", "white sneakers"]
    stylist = of_titles(titles, offline, tmp_path / "model")
    stylist.export(tmp_path / "looks.csv", format="looks")
    [row] = (r for r in read_rows(tmp_path / "looks.csv") if r["query"] == "beige cardigan")
    assert (row["top"], row["layer"]) == ("white t-shirt", "beige cardigan")
    stylist.decide("beige cardigan", approve=titles[1:])
    page = served_page(stylist.product_looks, "beige cardigan")
    assert sorted(ids(page["looks"]["beige cardigan"])) == sorted(titles[1:])
    assert stylist.picture(titles).tobytes() != stylist.picture(titles[1:]).tobytes()


def test_a_no_belongs_to_its_kind_of_day(offline, tmp_path):
    stylist = of_titles(CLOTHES, offline, tmp_path)
    look = first(stylist, "casual, 18°C")
    stylist.like(list(look), False, occasion="errands, 17°C")
    assert first(stylist, "casual, 18°C") != look
    assert first(Stylist.load(tmp_path), "18°C") == first(of_titles(CLOTHES, offline), "18°C")
    assert [each["day"] for each in stylist.opinions()] == ["casual, 17°C"]
    assert stylist.opinions("office, 17°C") == stylist.opinions("casual, 30°C") == []
    with pytest.raises(InputError, match="nothing to learn"):
        teach(tmp_path)
    stylist.like(list(look), None, occasion="casual")
    assert first(stylist, "casual, 18°C") == look


def test_a_look_that_got_a_no_does_not_come_back_barefoot(offline):
    stylist = of_titles(titles := ["white t-shirt", "blue jeans", "white sneakers"], offline)
    stylist.like(titles, False)
    assert stylist.outfit() == stylist.outfit("blue jeans") == []


def test_words_may_name_a_day_and_pieces_in_either_option(cli, offline, tmp_path):
    rows = [
        {"id": title, "title": title, "price": 20 + 80 * ("blazer" in title)} for title in CLOTHES
    ]
    stylist = index(rows, tmp_path, source=offline)
    looks = stylist.outfit(occasion="12°C, I hate jeans", like="a skirt and boots", k=10)
    for look in looks:
        assert all(any(kind in each for each in worn(look)) for kind in ("skirt", "boots"))
    assert (looks.understood["low"], looks.understood["refused"]) == (12, ["jeans"])
    cheap = ids(stylist.recommend("blue jeans", slot="outerwear", like="under 50"))
    assert "denim jacket" in cheap
    assert "navy blazer" not in cheap
    assert stylist.outfit(occasion="casual, under 70")[0]["total"] <= 70
    _, out, said = cli("outfit", tmp_path, "--for", "work, 5 to 25°C, qzxv")
    assert out.startswith("Understood: office, 5 to 25°C.")
    assert "no effect: 'qzxv'" in said
    found = json.loads(
        cli("recommend", tmp_path, "--item", "blue jeans", "--for", "rain", "--json")[1]
    )
    wanted = {"low": None, "high": None, "rain": True, "dress_code": None}
    assert wanted.items() <= found["understood"].items()


@pytest.mark.parametrize(
    ("words", "found"),
    [
        ("boots, not black", {"snow boots"}),
        ("a dress for a funeral", {"plain black dress"}),
        ("something for rain", {"yellow rain jacket", "down parka", "snow boots"}),
        ("sun hat", {"straw sun hat"}),
        ("hoodie or blazer", {"grey hoodie", "navy blazer"}),
    ],
)
def test_a_search_is_read_as_a_wish_is(offline, tmp_path, words, found):
    of_titles(CLOTHES, offline, tmp_path)
    with serving(tmp_path) as address:
        assert (
            set(ids(client(address).get("/api/items", params={"q": words}).json()["items"]))
            == found
        )


def test_a_capsule_for_snow_shows_its_coat_in_every_look_and_each_must_in_one(wardrobe):
    found = wardrobe.capsule(9, ["down parka", "backpack"], occasion="snow")
    assert found["looks"]
    assert all("down parka" in worn(look) for look in found["looks"])
    assert any("backpack" in worn(look) for look in found["looks"])


def test_a_trip_takes_fewer_pieces_than_its_days_would_alone(wardrobe):
    trip = wardrobe.pack(WEEK)
    looks = [day["look"] for day in trip["days"]]
    alone = set().union(
        *(worn(wardrobe.outfit(occasion=d, without=["bag", "accessory"])[0]) for d in WEEK)
    )
    assert set(ids(trip["pieces"])) == set().union(*map(worn, looks))
    assert len(trip["pieces"]) < len(alone)
    assert not any("out of place" in said for look in looks for said in look["advice"])
    assert worn(looks[1]) & set(ids(wardrobe.items(["slot=outerwear", "rainproof=yes"])))
    assert all(body(first) != body(second) for first, second in combinations(looks, 2))


@given(
    st.lists(DAYS.filter(bool), min_size=1, max_size=3),
    st.lists(st.sampled_from(TITLES[:-1]), max_size=2, unique=True),
)
def test_a_trip_has_a_look_for_each_day_and_lists_what_is_worn_when(wardrobe, days, musts):
    trip = wardrobe.pack(days, musts)
    assert set(musts) <= set(ids(trip["pieces"]))
    for piece in trip["pieces"]:
        assert piece["days"] == [
            n for n, d in enumerate(trip["days"], 1) if piece["id"] in worn(d["look"])
        ]
        assert piece["days"] or (piece["id"] in musts and trip["notes"])


def test_what_cannot_be_worn_or_found_spoils_no_day(wardrobe, offline):
    trip = wardrobe.pack("casual", ["enamel mug", "backpack", "straw sun hat"])
    assert [p["id"] for p in trip["pieces"] if not p["days"]] == ["enamel mug"]
    assert "socks" in wardrobe.outfit(occasion="office", like="socks").notes[0]
    stylist = of_titles(["white dress shirt", "blue jeans"], offline)
    looks = stylist.outfit(occasion="casual", like="a hat")
    assert (len(looks), "Nothing on offer is quite 'a hat'" in looks.notes[0]) == (1, True)


def test_packing_by_command_and_by_server(cli, offline, tmp_path):
    of_titles(CLOTHES, offline, tmp_path)
    days = ["--day", "gym", "--day", "casual, no jeans", "--item", "backpack"]
    status, out, _ = cli("pack", tmp_path, *days)
    assert (status, "Day 2 (casual, no jeans)" in out, "[ ]  bag" in out) == (0, True, True)
    assert "blue jeans" not in out
    with serving(tmp_path) as address:
        asked = {"day": days[1:4:2], "item": "backpack"}
        found = client(address).get("/api/pack", params=asked).json()
    assert found == json.loads(cli("pack", tmp_path, *days, "--json")[1])
    assert "cannot tell the weather" in cli("pack", tmp_path, "--day", "qzxv")[2]
    assert "1 to 31 days" in cli("pack", tmp_path, *["--day", "gym"] * 32)[2]
