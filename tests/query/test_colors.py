"""Colours in searches, filters and percentiles."""

import pytest
from helpers import ids, photo

from goeswith import index
from goeswith.attributes import guesses
from goeswith.catalog.values import COLORS


def test_a_colour_in_a_search_is_no_brand(offline):
    rows = [
        {"id": "a", "title": "Blue Harbour jumper", "brand": "Blue Harbour", "color": "Red"},
        {"id": "b", "title": "Jumper", "brand": "Acme", "color": "Navy"},
        {"id": "c", "title": "Jumper", "brand": "Acme", "color": "Red/Blue"},
    ]
    stylist = index(rows, source=offline)
    found = {
        q: set(ids(stylist.search(q, None, (), slice(9))["items"]))
        for q in ("blue", "blue jumper", "blue harbour")
    }
    assert found == {"blue": {"b", "c"}, "blue jumper": {"b", "c"}, "blue harbour": {"a"}}


@pytest.mark.parametrize("column", ["color", "color_family"])
def test_a_piece_in_two_colours_passes_either(offline, column):
    colors = ["Red/Black", "Black & White", "Red", "White"]
    stylist = index([{"id": c, "title": "Jumper", "color": c} for c in colors], source=offline)
    assert ids(stylist.items(f"{column}=red")) == ["Red/Black", "Red"]
    assert ids(stylist.items(f"{column}=black")) == ["Red/Black", "Black & White"]
    assert ids(stylist.items(f"{column}!=white")) == ["Red/Black", "Red"]


def test_a_shops_own_colour_name_falls_back_on_its_own_photo(trained, write, monkeypatch):
    def brown(*given):
        return 1.0 * given[-1][:, None] * [name == "brown" for name in COLORS]

    monkeypatch.setattr(guesses, "_colors", brown)
    own, shared = (str(write(f"{name}.png", photo(name))) for name in ("brown", "green"))
    cells = {"a": ("Qwixel", own), "b": ("Zorbit", shared), "c": ("Green", shared)}
    rows = [
        {"id": n, "title": "Boots", "color": c, "image": image} for n, (c, image) in cells.items()
    ]
    stylist = index(rows, source=trained)
    assert [(each["id"], each["color"]) for each in stylist.items("color_family=brown")] == [
        ("a", "Qwixel")
    ]


def test_a_percentile_is_about_the_garment_whatever_is_wished(stylist):
    plain = {
        each["id"]: each["percentile"] for each in stylist.recommend("007", slot="bottom", k=500)
    }
    steered = stylist.recommend("007", like="a red skirt", occasion="hot")
    assert [each["percentile"] for each in steered] == [plain[each] for each in ids(steered)]
