"""`--like`: what a wish is taken for, and how matches and looks follow it."""

import json

import pytest
from helpers import TITLES, ids, of_titles
from hypothesis import given
from hypothesis import strategies as st

from goeswith import InputError, index
from goeswith.language.wishes import other_words
from goeswith.ranking import faiss_index

MORE = ["red mini skirt", "red pleated skirt", "red jeans", "pink skirt", "red leather boots"]
SHIRT = "white dress shirt"


@pytest.fixture(scope="module")
def wardrobe(offline):
    return of_titles(TITLES + MORE, offline)


@pytest.mark.parametrize(
    ("like", "first"),
    [
        ("a red skirt", {"red mini skirt", "red pleated skirt"}),
        ("  A RED SKIRT, please!", {"red mini skirt", "red pleated skirt"}),
        ("une jupe rouge", {"red mini skirt", "red pleated skirt"}),
        ("a pleated skirt", {"red pleated skirt"}),
        ("a mini skirt", {"red mini skirt"}),
        ("pink or black skirt", {"pink skirt", "plain black skirt"}),
        ("leopard print", {"leopard print skirt"}),
        ("red shoes", {"red leather boots"}),
        ("in red, no skirts, not leather", {"red jeans"}),
        ("a hat", {"straw sun hat"}),
    ],
)
def test_what_was_wished_for_comes_first(wardrobe, like, first):
    found = wardrobe.recommend(SHIRT, like=like)
    assert set(ids(found[: len(first)])) == first
    assert found[0]["reasons"][0] == "as wished"
    for match in found:
        assert sum(match["shares"].values()) == pytest.approx(match["score"], abs=0.01)


@pytest.mark.parametrize(
    ("phrase", "told"),
    [
        ("skinny jeans", ["skinny"]),
        ("a red pleated skirt", ["pleated"]),
        ("une jupe rouge", []),
        ("cargo pants", []),
        ("black long-sleeved top", []),
    ],
)
def test_the_words_that_tell_more_than_a_kind_and_a_colour(phrase, told):
    assert other_words(phrase) == told


def test_a_cut_is_not_taken_for_its_whole_kind(offline):
    stylist = of_titles([SHIRT, "blue skinny jeans", "blue bootcut jeans"], offline)
    for cut in ("skinny", "bootcut"):
        first, second = stylist.recommend(SHIRT, like=f"{cut} jeans")
        assert (first["id"], second["reasons"][0]) == (f"blue {cut} jeans", "not quite as wished")


def test_among_what_was_wished_for_the_score_decides(wardrobe):
    plain = [m for m in wardrobe.recommend(SHIRT, slot="bottom", k=50) if "skirt" in m["id"]]
    wished = wardrobe.recommend(SHIRT, like="a skirt", k=len(plain))
    assert [(m["id"], m["score"]) for m in wished] == [(m["id"], m["score"]) for m in plain]


@pytest.mark.parametrize("like", ["no jeans", "anything but jeans", "not jeans or shorts"])
def test_a_negation_rules_out(wardrobe, like):
    looks = wardrobe.outfit("white t-shirt", like=like, k=20)
    offered = wardrobe.recommend("white t-shirt", like=like, k=50)
    offered += [piece for look in looks for piece in look["items"]]
    assert "sweatpants" in ids(offered)
    assert not {"blue jeans", "red jeans"} & set(ids(offered))


def test_the_nearest_stands_in_and_that_is_said(cli, offline, tmp_path):
    of_titles(TITLES + MORE[2:], offline, tmp_path)
    _, out, said = cli("recommend", tmp_path, "--item", SHIRT, "--like", "a red skirt", "--json")
    best = json.loads(out)["results"][0]
    assert (best["id"], best["reasons"][0]) == ("pink skirt", "not quite as wished")
    assert "Nothing on offer is quite 'a red skirt'" in said


@given(like=st.sampled_from(["red skirt", "boots", "blazer", "backpack"]), k=st.integers(1, 5))
def test_every_look_has_the_wished_piece(wardrobe, like, k):
    looks = wardrobe.outfit(SHIRT, like=like, k=k)
    assert looks[0] == wardrobe.outfit(SHIRT, like=like, k=1)[0]
    for look in looks:
        assert any(set(like.split()) <= set(piece.split()) for piece in ids(look["items"]))
        assert len({piece["slot"] for piece in look["items"]}) == len(look["items"])


def test_a_colour_is_one_piece_and_a_dress_needs_no_query(wardrobe):
    pieces = ids(wardrobe.outfit(SHIRT, like="in red")[0]["items"])
    assert sum(each.startswith("red ") for each in pieces) == 1
    assert {look["items"][0]["slot"] for look in wardrobe.outfit(like="a dress")} == {"dress"}


def test_a_wish_finds_what_the_index_would_not_list(offline, monkeypatch):
    monkeypatch.setattr(faiss_index, "EXACT_UP_TO", 100)
    monkeypatch.setattr("goeswith.ranking.shortlist.SHORTLIST", 5)
    titles = [SHIRT, *(f"grey wool trousers {n}" for n in range(400)), "yellow running shorts"]
    stylist = index([{"id": title, "title": title} for title in titles], source=offline)
    assert not stylist.ranker.scorer.is_exact(1)
    assert ids(stylist.recommend(SHIRT, like="shorts", k=1)) == titles[-1:]


@pytest.mark.parametrize(
    ("call", "options", "said"),
    [
        ("recommend", {"like": "qzxv"}, "cannot tell what 'qzxv' asks for"),
        ("recommend", {"like": "a skirt", "slot": "shoes"}, "is of the slot bottom"),
        ("recommend", {"like": "red " * 100}, "at most"),
        ("sketch", {"like": "socks"}, "nothing that joins a look"),
        ("outfit", {"like": "a dress"}, "no room for 'a dress'"),
    ],
)
def test_a_wish_that_cannot_be_followed_is_refused(wardrobe, call, options, said):
    with pytest.raises(InputError, match=said):
        getattr(wardrobe, call)(SHIRT, **options)


@given(st.text(max_size=30))
def test_any_wish_is_followed_or_refused(wardrobe, like):
    try:
        found = wardrobe.recommend(SHIRT, like=like)
    except InputError:
        return
    assert SHIRT not in ids(found)
