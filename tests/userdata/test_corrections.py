"""What belongs to a product, withdrawing corrections, and cells that change under them."""

import numpy as np
import pytest
from helpers import ids, records, shopify_rows
from hypothesis import given
from hypothesis import strategies as st

from goeswith import InputError, Stylist, index

FIELDS = [{"slot": "bottom"}, {"kind": "parka"}, {"gender": "men"}, {"price": 3}, {"color": ""}]
FIELDS += [{"warmth": 0.1}, {"published": "no"}]


@pytest.fixture
def store(offline, tmp_path):
    return index(shopify_rows(), tmp_path, source=offline)


def again(store, **changes):
    return index(shopify_rows(**changes), store.folder, source=store.folder)


def test_slot_kind_and_line_belong_to_the_product_and_a_price_to_its_colour(store):
    store.correct("linen-shirt:navy", fields={"kind": "parka", "gender": "men", "price": 5})
    for each in (store, again(store)):
        found = [
            [i[n] for n in ("slot", "kind", "gender", "price")]
            for i in each.items("id=linen-shirt")
        ]
        assert found == [["outerwear", "parka", "men", price] for price in (40, 5)]
        worn = [p["id"] for look in each.outfit("linen-shirt:navy") for p in look["items"]]
        assert "linen-shirt:white" not in worn


def test_colours_get_one_guess_and_keep_what_the_shop_states(offline):
    titles = {"a": "hoodie", "b": "hoodie", "c": "zip jacket", "d": "zorblat"}
    rows = [{"id": key, "handle": "one", "title": title} for key, title in titles.items()]
    rows += [{"id": g, "handle": "two", "title": "shirt", "gender": g} for g in ("men", "women")]
    store = index(rows, source=offline)
    assert {(i["slot"], i["kind"], i["unsure"]) for i in store.items("handle=one")} == {
        ("top", "hoodie", False)
    }
    store.correct("men", fields={"gender": "unisex"})
    assert [item["gender"] for item in store.items("handle=two")] == ["", "women"]


@given(st.lists(st.tuples(st.sampled_from(FIELDS), st.booleans()), min_size=1, max_size=3))
def test_withdrawing_gives_back_what_there_was_with_or_without_an_index(offline, steps):
    rows = [row for row in shopify_rows() if row["Handle"] in ("linen-shirt", "skirt", "belt")]
    store = index(rows, source=offline)
    before, vectors = store.items(), store.embeddings()["query"]
    for fields, is_indexed in steps:
        store.correct("linen-shirt:navy", fields=fields)
        store = index(rows, source=store) if is_indexed else store
    assert store.items() != before
    store.withdraw("linen-shirt:navy")
    assert store.items() == before
    assert np.array_equal(index(rows, source=store).embeddings()["query"], vectors)


def test_one_field_is_withdrawn_and_the_others_stay(cli, store):
    store.correct("tee", "dress", {"price": 5})
    again(store)
    assert cli("correct", store.folder, "--item", "tee", "--withdraw", "Price")[0] == 0
    [tee] = Stylist.load(store.folder).items("id=tee")
    assert (tee["slot"], tee["price"], tee["corrections"]) == ("dress", 15, {"slot": "dress"})
    status, _, said = cli("correct", store.folder, "--item", "tee", "--withdraw", "price")
    assert (status, "no correction of the price" in said) == (2, True)
    assert cli("correct", store.folder, "--item", "tee", "--withdraw", "all")[0] == 0
    assert records(store.folder) == []


def test_a_changed_cell_that_disagrees_is_reported_until_the_user_answers(store, caplog):
    def reports(price):
        caplog.clear()
        after = again(store, tee={"Variant Price": price})
        assert after.items("id=tee")[0]["price"] == 12
        return caplog.text.count("price to '12.00' holds, though the catalogue says")

    store.correct("tee", fields={"price": 12})
    assert [reports(price) for price in ("15", "12", "19", "19")] == [0, 0, 1, 1]
    Stylist.load(store.folder).correct("tee", fields={"price": 12})
    assert reports("19") == 0
    (now := Stylist.load(store.folder)).withdraw("tee")
    assert now.items("id=tee")[0]["price"] == 19


def test_several_items_and_a_new_column(cli, store, write):
    named = ["--item", "tee", "--item", "jeans"]
    assert cli("correct", store.folder, *named, "--set", "Season=summer")[0] == 0
    store = Stylist.load(store.folder)
    store.set_rules(write("r.toml", '[[never]]\nitem = { season = "summer" }'))
    assert ids(again(store).items("season=summer")) == ["tee:black", "jeans:blue", "jeans:black"]
    assert cli("correct", store.folder, *named, "--withdraw", "season")[0] == 0
    assert again(store).items("season=summer") == []  # The rule still finds its column.


def test_one_unknown_item_corrects_none(store):
    with pytest.raises(InputError, match="no item 'skrit'"):
        store.correct(["tee", "skrit"], "dress")
    assert records(store.folder) == []
