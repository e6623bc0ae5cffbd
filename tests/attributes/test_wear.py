"""Styles, layers and rain: guessed, stated, filtered by and corrected. No encoder runs."""

import pytest
from helpers import ids, of_titles

from goeswith import Catalog, InputError, index
from goeswith.catalog.fields import STYLES

TITLES = ["running shorts", "tailored wool trousers", "evening gown", "white t-shirt", "cardigan"]
TITLES += ["rain jacket", "blazer", "running shoes", "oxford shoes", "enamel mug"]


@pytest.fixture
def wardrobe(offline):
    return of_titles(TITLES, offline)


def test_each_garment_gets_its_styles_its_layer_and_whether_it_keeps_off_rain(wardrobe):
    items = {item["id"]: item for item in wardrobe.items()}
    leading = [max(STYLES, key=items[title]["styles"].get) for title in TITLES[:3]]
    assert leading == ["sporty", "classic", "glam"]
    assert [items[title]["layer"] for title in TITLES[3:8]] == ["base", "mid", "outer", "mid", ""]
    assert [title for title in TITLES if items[title]["rainproof"]] == ["rain jacket"]
    assert items["enamel mug"]["styles"] == {}


@pytest.mark.parametrize(
    ("where", "found"),
    [
        ("sporty>0.8", ["running shorts", "running shoes"]),
        ("glam=yes", ["evening gown"]),
        ("rainproof=Yes", ["rain jacket"]),
        ("layer=Middle", ["cardigan", "blazer"]),
    ],
)
def test_filters_take_them(wardrobe, where, found):
    assert ids(wardrobe.items(where)) == found


def test_rules_take_them(wardrobe, write):
    rule = '[[never]]\ntop.layer = "base"\nshoes.classic = { above = 0.7 }\n'
    wardrobe.set_rules(write("rules.toml", rule))
    assert ids(wardrobe.recommend("white t-shirt", slot="shoes")) == ["running shoes"]


@pytest.mark.parametrize(
    ("condition", "left_out"),
    [
        ('rainproof = "Yes"', "rain jacket"),
        ('classic = "yes"', "blazer"),
        ("classic = false", "rain jacket"),
    ],
)
def test_a_rule_takes_a_yes_or_a_no_for_them(wardrobe, write, condition, left_out):
    wardrobe.set_rules(write("rules.toml", f"[[never]]\nitem = {{ {condition} }}\n"))
    offered = ids(wardrobe.recommend("tailored wool trousers", slot="outerwear"))
    assert set(offered) == {"rain jacket", "blazer"} - {left_out}


def test_a_corrected_style_changes_the_score_and_can_be_withdrawn(wardrobe):
    def score():
        return wardrobe.score([("running shorts", "white t-shirt")])[0]["score"]

    before, described = score(), wardrobe.items()
    wardrobe.correct("white t-shirt", fields={"sporty": "yes", "layer": "mid", "rainproof": "1"})
    item = wardrobe.items("id=white t-shirt")[0]
    assert (item["styles"]["sporty"], item["layer"], item["rainproof"]) == (1, "mid", True)
    assert score() > before + 0.3
    wardrobe.withdraw("white t-shirt")
    assert wardrobe.items() == described
    with pytest.raises(InputError, match="not a layer; use one of base, mid, outer"):
        wardrobe.correct("cardigan", fields={"layer": "third"})


def test_a_corrected_kind_brings_what_is_usual_for_it(wardrobe):
    wardrobe.correct("white t-shirt", fields={"kind": "rain jacket"})
    item = wardrobe.items("id=white t-shirt")[0]
    assert (item["layer"], item["rainproof"], "layer" in item["guessed"]) == ("outer", True, True)


def test_stated_cells_stay_and_an_odd_one_is_reported_and_guessed(offline):
    cells = [("Mid layer", "x", "0,9"), ("OUTER", "no", "Yes"), ("5th", "", "")]
    rows = [
        {"id": n, "title": "t-shirt", "Layer": layer, "Rainproof": rain, "Glam": glam}
        for n, (layer, rain, glam) in enumerate(cells)
    ]
    assert ["not a layer" in str(problem) for problem in Catalog.read(rows).problems] == [True]
    items = index(rows, source=offline).items()
    assert [(i["layer"], i["rainproof"], round(i["styles"]["glam"], 1)) for i in items[:2]] == [
        ("mid", True, 0.9),
        ("outer", False, 1),
    ]
    assert (items[2]["layer"], "layer" in items[2]["guessed"]) == ("base", True)


@pytest.mark.parametrize("cell", ["0.3", ",3", "3E-01", "０.３"])
def test_a_share_is_read_as_spreadsheets_write_it(cell):
    assert Catalog.read([{"id": "a", "title": "shirt", "warmth": cell}]).item(0)["warmth"] == "0.30"


def test_a_column_that_only_shares_a_styles_name_stays_the_users_and_private(offline):
    rows = [{"id": title, "title": title, "street": "12 Elm Row"} for title in TITLES[:2]]
    stylist = index(rows, source=offline)
    assert len(stylist.items("street~elm")) == 2
    assert "Elm" not in str(stylist.new_ranker(()).view.item(0))
    assert stylist.new_ranker(()).eligibility.on_offer(("street~elm",)).sum() == 0
    assert stylist.new_ranker(["street"]).view.item(0)["details"] == {"street": "12 Elm Row"}
