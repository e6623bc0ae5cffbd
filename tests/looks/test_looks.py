"""General style, looks, wishes and reasons: the starter's, on words alone and with no encoder."""

import json
from collections import Counter

import numpy as np
import pytest
from helpers import TITLES, ids, of_titles, photo, read_rows, write_rows
from hypothesis import given
from hypothesis import strategies as st

from goeswith import InputError, Stylist, index, train
from goeswith.attributes.twins import twins
from goeswith.catalog.questions import fair_questions
from goeswith.looks import variety
from goeswith.looks.policy import POLICY
from goeswith.looks.scale import LookScale


@pytest.fixture(scope="module")
def wardrobe(offline):
    return of_titles(TITLES, offline)


@pytest.mark.parametrize(
    ("query", "better", "worse"),
    [
        ("white dress shirt", "oxford shoes", "pool slides"),
        ("summer dress", "flat sandals", "snow boots"),
        ("floral blouse", "plain black skirt", "leopard print skirt"),
        ("down parka", "wool beanie", "straw sun hat"),
        ("evening gown", "satin clutch", "backpack"),
        ("grey hoodie", "sweatpants", "tailored wool trousers"),
    ],
)
def test_plain_choices_hold_in_any_catalogue(wardrobe, offline, query, better, worse):
    for stylist in (wardrobe, of_titles([query, better, worse], offline)):
        first, second = stylist.score([(query, better), (query, worse)])
        assert first["score"] > second["score"]


def test_a_piece_with_no_rival_is_not_a_bad_piece(offline):
    good = ["white shirt", "blue jeans", "brown loafers"]
    bad = ["tuxedo shirt", "running shorts", "snow boots"]
    first, second = (of_titles(each, offline).judge(each) for each in (good, bad))
    assert first["score"] > 65 > 30 > second["score"]
    assert [piece["percentile"] for piece in first["items"]] == [50] * 3


@given(st.floats(-9, 9), st.floats(0.01, 1))
def test_a_looks_score_rises_with_its_harmony(harmony, more):
    scale = LookScale(0.2, 0.5)
    assert 0 <= scale.score(harmony) < scale.score(harmony + more) <= 100
    assert round(scale.score(0.2)) == 70


def test_it_is_said_when_nothing_goes(cli, offline, tmp_path):
    of_titles(["evening gown", "snow boots", "enamel mug"], offline, tmp_path)
    for command, key in (("outfit", "outfits"), ("recommend", "results")):
        _, out, said = cli(command, tmp_path, "--item", "enamel mug", "--json")
        assert (json.loads(out)[key], "Nothing goes with 'enamel mug'" in said) == ([], True)
    assert "Nothing here goes well" in cli("outfit", tmp_path, "--item", "evening gown")[2]
    verdict = Stylist.load(tmp_path).judge(["evening gown", "enamel mug"])
    assert (verdict["score"], verdict["weakest"]) == (0, "enamel mug")


@given(start=st.sampled_from([[], *TITLES[:-1]]), k=st.integers(2, 9))
def test_the_best_look_does_not_depend_on_k(wardrobe, start, k):
    looks = wardrobe.outfit(start, k=k)
    assert looks[0] == wardrobe.outfit(start, k=1)[0]
    assert [look["score"] for look in looks] == sorted((x["score"] for x in looks), reverse=True)
    assert len({frozenset(ids(look["items"])) for look in looks}) == len(looks)


def test_extras_keep_to_their_season(wardrobe):
    looks = [set(ids(look["items"])) for t in TITLES[:14] for look in wardrobe.outfit(t, k=3)]
    for look in looks:
        if look & {"flat sandals", "pool slides", "running shorts"}:
            assert "down parka" not in look
        assert not {"straw sun hat", "snow boots"} <= look
    assert 0 < sum(bool(look & {"wool beanie", "straw sun hat"}) for look in looks) < len(looks) / 2


@pytest.mark.parametrize(
    ("occasion", "worn", "never"),
    [
        (
            "job interview",
            {"tailored wool trousers", "white dress shirt", "evening gown"},
            {"grey hoodie", "pool slides"},
        ),
        ("a cold wet day", {"down parka"}, {"flat sandals", "running shorts"}),
        (
            "Strandurlaub",
            {"flat sandals", "pool slides"},
            {"down parka", "snow boots", "navy blazer"},
        ),
    ],
)
def test_a_look_for_an_occasion_needs_no_first_piece(wardrobe, occasion, worn, never):
    look = set(ids(wardrobe.outfit(occasion=occasion)[0]["items"]))
    assert look & worn
    assert not look & never


def test_an_occasion_steers_a_list_and_is_among_its_reasons(wardrobe):
    def best(occasion):
        return wardrobe.recommend("blue jeans", slot="shoes", occasion=occasion)[0]

    assert best("a freezing day")["id"] == "snow boots"
    assert best("a heatwave")["id"] in ("flat sandals", "pool slides")
    match = best("a freezing day")
    assert match["reasons"][0] == "suits the day"
    assert sum(match["shares"].values()) == pytest.approx(match["score"], abs=0.01)
    with pytest.raises(InputError, match="cannot tell the weather or the occasion"):
        best("Aurora")


def test_reasons_are_a_shoppers_words_for_the_real_shares(wardrobe):
    def match(query, slot, wanted):
        return next(m for m in wardrobe.recommend(query, slot=slot) if m["id"] == wanted)

    sandals = match("summer dress", "shoes", "flat sandals")
    assert {"the sandals suit the summer dress", "both boho"} <= set(sandals["reasons"])
    assert (
        "but the winter boots want colder weather"
        in match("summer dress", "shoes", "snow boots")["reasons"]
    )
    calm, loud = (
        match("floral blouse", "bottom", f"{w} skirt") for w in ("plain black", "leopard print")
    )
    assert "the black skirt calms the floral blouse" in calm["reasons"]
    assert "but two prints compete" in loud["reasons"]
    assert calm["shares"]["pattern"] > 0 > loud["shares"]["pattern"]


def test_a_look_says_why_in_one_line_that_names_its_pieces(wardrobe):
    good = wardrobe.judge(["floral blouse", "blue jeans"])
    assert good["reason"].endswith("he blue jeans calm the floral blouse.")
    bad = wardrobe.judge(["evening gown", "snow boots"])
    assert bad["score"] < 40
    assert "winter boots" in bad["reason"]
    assert " but " not in bad["reason"]


def test_a_toll_spreads_first_looks_over_more_partners(offline, monkeypatch):
    tops = [f"{color} t-shirt" for color in ("red", "grey", "white", "green", "navy", "yellow")]
    shoes = ["white sneakers", "black sneakers", "grey sneakers"]
    titles = [*tops, *shoes, "blue jeans", "black jeans", "beige chinos"]

    def partners():
        stylist = of_titles(titles, offline)
        return {each for top in tops for each in ids(stylist.outfit(top, k=1)[0]["items"])}

    varied = partners()
    monkeypatch.setattr(variety, "POLICY", POLICY._replace(toll=0))
    assert len(varied) > len(partners())


def test_a_corrected_description_changes_the_score_at_once(offline, tmp_path):
    stylist = of_titles(TITLES, offline, tmp_path)
    before = stylist.score([("down parka", "blue jeans")])[0]["score"]
    stylist.correct("blue jeans", fields={"warmth": 0.05})
    assert Stylist.load(tmp_path).score([("down parka", "blue jeans")])[0]["score"] < before - 0.3


def test_outside_pieces_get_distinct_ids(stylist):
    verdict = stylist.judge(texts=["red blouse", "black skirt", "brown boots"])
    assert sorted(ids(verdict["items"])) == ["text", "text-2", "text-3"]


def test_a_list_holds_one_colour_of_a_product_and_no_twins(stylist, write, tmp_path):
    same, other = write("a.png", photo("red")), write("b.png", photo("blue"))
    rows = [{"id": "top", "title": "shirt"}]
    rows += [
        {"id": f"chino:{c}", "handle": "chino", "title": "chinos", "color": c}
        for c in ("red", "navy")
    ]
    rows += [
        {"id": f"jeans {n}", "title": f"jeans {n}", "image": i}
        for n, i in enumerate([same, same, other])
    ]
    shop = index(rows, source=stylist)
    listed = ids(shop.recommend("top", slot="bottom"))
    assert Counter(each[:5] for each in listed) == {"chino": 1, "jeans": 2}
    shop.export(tmp_path / "out.csv")
    assert [
        r["candidate"] for r in read_rows(tmp_path / "out.csv") if r["query"] == "top"
    ] == listed
    assert len(shop.score([("top", row["id"]) for row in rows[1:]])) == 5


def test_near_twins_form_no_chain(wardrobe):
    catalog = wardrobe.encoded.catalog.take([0, 0, 0])
    angles = np.array([0, 0.2, 0.4])
    groups = twins(catalog, ["a", "b", "c"], np.stack([np.cos(angles), np.sin(angles)], 1))
    assert len(set(groups)) == 2


def test_a_placeholder_photo_makes_no_twins(wardrobe):
    catalog = wardrobe.encoded.catalog.take(list(range(12)))
    assert len(set(twins(catalog, ["same"] * 12, np.ones((12, 1))))) == 12


def unsplit(sample, count, folder):
    rows = [
        {s: row[s] for s in ("top", "bottom", "shoes")} for row in read_rows(sample / "outfits.csv")
    ]
    return write_rows(folder / "outfits.csv", rows[:count])


def test_a_dozen_outfits_are_all_learned_and_stay_close_to_the_starter(sample, tiny, tmp_path):
    outfits = unsplit(sample, 12, tmp_path)
    model = train(sample / "items.csv", outfits, settings=tiny)
    assert model.trained.facts["outfits"] == {"train": 12}
    assert "too few outfits to tell" in model.trained.facts["verdict"]
    first = read_rows(outfits)[0]
    matches = {m["id"]: m["shares"] for m in model.recommend(first["top"], slot="bottom", k=99)}
    assert max(abs(s["photo"] + s["text"] + s["template"]) for s in matches.values()) < 0.02
    assert matches[first["bottom"]]["company"] > 0.5


def test_a_taste_that_proves_itself_counts_for_more(sample, tiny, tmp_path):
    model = train(
        sample / "items.csv", unsplit(sample, 144, tmp_path), settings=tiny | {"epochs": 12}
    )
    assert model.trained.facts["verdict"].startswith("This model beats the starter")
    assert model.trained.facts["block_weights"]["text"] >= 0.25


def test_starting_from_nothing_has_no_general_style(sample, tiny, tmp_path):
    model = train(sample / "items.csv", sample / "outfits.csv", settings=tiny, start_from="none")
    assert "warmth" not in model.recommend("top-001")[0]["shares"]
    assert not model.trained.facts["starter"]


def test_in_fair_questions_the_wrong_answers_are_as_new_as_the_right_ones(stylist):
    rows, catalog = stylist.encoded.outfit_rows, stylist.encoded.catalog
    questions = fair_questions(rows.pairs("test"), catalog, rows)
    answers = {choices[0] for choices in questions.choices}
    assert len(questions) > 50
    assert {row for choices in questions.choices for row in choices} == answers
