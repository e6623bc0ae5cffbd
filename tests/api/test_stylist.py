"""Recommending, completing, judging, scoring and exporting."""

import json
from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from helpers import MARKUP, ids, items_of, read_rows
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from goeswith import InputError, Stylist
from goeswith.query.order import best_first
from goeswith.ranking.scorer import percentiles
from goeswith.ranking.shortlist import highest

NEVER = '[[never]]\ntop.color = "red"\nbottom.color = "black"\n[[never]]\nslots = ["bottom", "shoes"]\ndifferent = "brand"\n'


def cell(stylist, item_id, column):
    return stylist.encoded.catalog.column(column)[stylist.encoded.catalog.row(item_id)]


@given(st.lists(st.integers(-3, 3), min_size=1, max_size=30), st.integers(1, 40))
def test_best_first_is_a_stable_sort_cut_short(values, count):
    scores = np.array(values, float)
    assert (
        best_first(scores, count).tolist()
        == sorted(range(len(values)), key=lambda n: -values[n])[:count]
    )
    assert percentiles(scores, scores) == pytest.approx(
        [100 * (scores < each).mean() if len(scores) > 1 else 50 for each in scores]
    )


@given(st.integers(1, 500), st.integers(1, 30))
def test_leaders_are_the_highest(width, count):
    scores, count = np.random.default_rng(width).random((3, width)), min(count, width)
    assert (np.sort(highest(scores, count)) == np.sort(np.argsort(-scores)[:, :count])).all()


def test_recommend_agrees_with_score_and_its_shares_add_up(stylist):
    query = [items_of(stylist, slot=slot, gender="")[0] for slot in ("top", "shoes")]
    results = stylist.recommend(query, slot="Bottoms", k=500, where="in_stock=any")
    assert set(ids(results)) == set(items_of(stylist, slot="bottom")) - {"blank"}
    scores = [result["score"] for result in results]
    assert scores == sorted(scores, reverse=True)
    for result, scored in zip(
        results, stylist.score([(query, each) for each in ids(results)]), strict=True
    ):
        assert scored == {"score": result["score"], "percentile": result["percentile"]}
        assert sum(result["shares"].values()) == pytest.approx(result["score"], abs=1e-3)
    assert results[0]["percentile"] == pytest.approx(100 * (1 - 1 / len(results)), abs=0.01)


def test_styled_together_is_said_only_where_true(stylist, shop):
    outfits = [row for row in read_rows(shop / "outfits.csv") if row["split"] == "train"]
    top = outfits[0]["top"]
    counts = Counter(row["bag"] for row in outfits if row["top"] == top)
    said = {
        r["id"]: [reason for reason in r["reasons"] if "styled" in reason]
        for r in stylist.recommend(top, slot="bag")
    }
    assert counts[outfits[0]["bag"]] == 2
    assert said == {bag: ["styled together 2 times"] * (bag in counts) for bag in said}


@pytest.mark.parametrize(
    ("query", "slots"),
    [
        (["007"], {"bottom", "outerwear", "shoes", "bag", "accessory"}),
        (["red dress", "red bag"], {"outerwear", "shoes", "accessory"}),
    ],
)
def test_without_a_slot_each_missing_one_gets_a_few(stylist, query, slots):
    assert Counter(result["slot"] for result in stylist.recommend(query)) == dict.fromkeys(slots, 3)


def test_other_is_recommended_only_when_asked_for(stylist):
    assert ids(stylist.recommend("007", slot="other")) == ["card"]


@given(
    color=st.sampled_from(["beige", "BLACK", "blue"]),
    price=st.integers(0, 130),
    k=st.integers(1, 12),
)
def test_filters_apply_before_the_cut(stylist, color, price, k):
    everything = stylist.recommend("007", slot="bottom", k=500)
    wanted = [
        r for r in everything if r["color"] != color.lower() and r.get("price", np.inf) < price
    ]
    assert (
        stylist.recommend("007", slot="bottom", k=k, where=[f"Colour != {color}", f"price<{price}"])
        == wanted[:k]
    )


def test_what_is_sold_out_is_not_recommended_but_can_be_the_query(stylist):
    sold_out = items_of(stylist, in_stock="false")
    assert sold_out
    for item_id in sold_out:
        assert stylist.recommend(item_id)
        assert item_id not in ids(
            stylist.recommend("red bag", slot=cell(stylist, item_id, "slot"), k=500)
        )


@pytest.mark.parametrize("where", ["colr=red", "price<cheap", "black", "price=>3"])
def test_a_bad_filter_is_refused(stylist, where):
    with pytest.raises(InputError):
        stylist.recommend("007", where=where)


def test_a_new_photo_or_text_is_a_query(stylist, shop, tmp_path):
    item = next(row for row in read_rows(shop / "items.csv") if row["title"] == "red blouse")
    picture = Image.open(shop / item["image"])
    picture.save(tmp_path / "query.png")
    by_path = stylist.recommend(
        stylist.query(images=tmp_path / "query.png", slot="top"), slot="bottom"
    )
    assert stylist.recommend(stylist.query(images=picture, slot="top"), slot="bottom") == by_path
    assert by_path[0]["color"] == "black"
    assert stylist.recommend(texts="red blouse", slot="bottom")[0]["color"] == "black"
    assert stylist.query(texts="men's black jeans").items()[0]["slot"] == "bottom"


@given(data=st.data())
def test_looks_are_wearable_and_distinct(stylist, data):
    start = data.draw(
        st.sampled_from([i for i in stylist.encoded.catalog.ids if i not in ("blank", "card")])
    )
    looks = stylist.outfit(start, k=3)
    assert len({frozenset(ids(look["items"])) for look in looks}) == 3
    for look in looks:
        slots = Counter(item["slot"] for item in look["items"])
        assert start in ids(look["items"])
        assert max(slots.values()) == slots["shoes"] == 1
        assert (slots["top"], slots["bottom"], slots["dress"]) in [(1, 1, 0), (0, 0, 1)]
        assert {"men", "women"} - {cell(stylist, each, "gender") for each in ids(look["items"])}


def test_later_looks_mostly_bring_other_shoes(stylist):
    offered = (stylist.outfit(start) for start in items_of(stylist, slot="top")[:30])
    shoes = [
        {i["id"] for look in own for i in look["items"] if i["slot"] == "shoes"} for own in offered
    ]
    assert sum(len(own) > 1 for own in shoes) >= 25


def test_given_pieces_that_clash_make_no_look(stylist):
    with pytest.raises(InputError, match="a dress and a bottom"):
        stylist.outfit(["red dress", "=1+1"])


def test_judging_finds_the_odd_piece_and_a_better_one(stylist):
    top, bottom, shoes = (
        stylist.items([f"title={t}", "gender!=men"])[0]["id"]
        for t in ("red blouse", "black skirt", "brown sneakers")
    )
    verdict = stylist.judge([top, bottom, shoes])
    assert verdict["weakest"] == shoes
    assert (
        verdict["swap"]["outfit_score"]
        == stylist.judge([top, bottom, verdict["swap"]["id"]])["score"]
        > verdict["score"]
    )


def test_never_rules_hold_everywhere_and_change_without_training(model, write, tmp_path, cli):
    stylist = Stylist.load(model)
    red, black = (
        items_of(stylist, slot="top", color="red"),
        items_of(stylist, slot="bottom", color="black"),
    )
    assert set(ids(stylist.recommend("007", slot="bottom", k=500))) & set(black)
    assert cli("rules", "apply", model, write("never.toml", NEVER))[0] == 0
    stylist = Stylist.load(model)

    def is_broken(*pair):
        for a, b in (pair, pair[::-1]):
            brands = {cell(stylist, a, "brand"), cell(stylist, b, "brand")}
            if (a in red and b in black) or (
                a.startswith("bottom") and b.startswith("shoes") and len(brands) > 1
            ):
                return True
        return False

    for query in (red[0], black[0], items_of(stylist, slot="shoes")[0]):
        assert not any(is_broken(query, each) for each in ids(stylist.recommend(query, k=500)))
        looks = stylist.outfit(query, k=5)
        assert len(looks) == 5
        assert not any(
            is_broken(*pair) for look in looks for pair in combinations(ids(look["items"]), 2)
        )
    assert not set(ids(stylist.recommend(texts="red blouse", slot="bottom", k=500))) & set(black)
    assert "never" in stylist.judge([red[0], black[0]])["faults"][-1]
    stylist.export(tmp_path / "all.jsonl", k=4)
    rows = [json.loads(line) for line in (tmp_path / "all.jsonl").read_text().splitlines()]
    assert not any(is_broken(row["query"], row["candidate"]) for row in rows)


@pytest.mark.parametrize(("where", "exact_up_to"), [([], 4000), (["color=navy"], 4000), ([], 50)])
def test_export_is_recommend_for_every_item(stylist, tmp_path, monkeypatch, where, exact_up_to):
    from pyarrow import parquet

    monkeypatch.setattr("goeswith.ranking.shortlist.WHOLE_IN_BLOCKS", exact_up_to)
    stylist.export(tmp_path / "all.parquet", k=2, where=where)
    rows = parquet.read_table(tmp_path / "all.parquet").to_pylist()
    for query in [i for i in stylist.encoded.catalog.ids[::7] if i not in ("blank", "card")]:
        exported = sorted(
            (row for row in rows if row["query"] == query), key=lambda row: -row["score"]
        )
        expected = stylist.recommend(query, k=2, where=where)
        for key in ("score", "percentile"):
            assert [row[key] for row in exported] == pytest.approx(
                [r[key] for r in expected], abs=1e-3 if key == "score" else 3
            )


def test_formulas_stay_text_in_csv_and_our_files_read_back(cli, trained, tmp_path):
    assert (
        cli("export", trained, "--out", tmp_path / "all.csv", "-k", 200, "--where", "slot=bottom")[
            0
        ]
        == 0
    )
    rows = read_rows(tmp_path / "all.csv")
    assert {(row["candidate"], row["title"]) for row in rows if "SUM" in row["title"]} == {
        ("'=1+1", "'@SUM(A1) jeans")
    }
    assert cli("score", trained, tmp_path / "all.csv", "--out", tmp_path / "again.csv")[0] == 0
    again = read_rows(tmp_path / "again.csv")
    assert [row["candidate"] for row in again] == [row["candidate"] for row in rows]
    assert [float(row["score"]) for row in again] == pytest.approx(
        [float(row["score"]) for row in rows], abs=1e-3
    )


def test_score_names_the_row_of_an_unknown_id(cli, trained, write, tmp_path):
    pairs = write("pairs.csv", "Query;Candidate\n007 red bag;red dress\n007;nope\n")
    status, _, error = cli("score", trained, pairs, "--out", tmp_path / "out.csv")
    assert (status, (tmp_path / "out.csv").exists()) == (2, False)
    assert "pairs.csv, row 3: there is no item 'nope'" in error


def test_evaluate_matches_scores_worked_through_by_hand(stylist, write):
    ranked = ids(stylist.recommend("007", slot="bottom", k=500, where="in_stock=any"))
    rows = [
        f"007,{ranked[2]},{ranked[0]},{ranked[-1]}",
        f"007,{ranked[0]},{ranked[-1]},",
        "007,gone,x,y",
    ]
    figures = stylist.evaluate(
        write("q.csv", "\n".join(["query,answer,negative_1,negative_2", *rows]))
    )
    assert [figures[key] for key in ("questions", "skipped", "auc", "mrr", "accuracy")] == [
        2,
        1,
        0.75,
        0.75,
        0.5,
    ]
    assert figures["recall_at_10"] == 1
    assert figures["ndcg_at_10"] == pytest.approx((1 + 1 / np.log2(3)) / 2)


@pytest.mark.parametrize("command", ["recommend", "outfit"])
def test_pages_show_pictures_and_keep_titles_as_text(cli, trained, tmp_path, command):
    status, out, _ = cli(
        command, trained, "--item", "007", "--html", tmp_path / "page.html", "--json"
    )
    page = (tmp_path / "page.html").read_text()
    assert (status, list(json.loads(out))) == (
        0,
        ["results" if command == "recommend" else "outfits"],
    )
    assert page.count("data:image/jpeg") > 5
    assert "&lt;b&gt;bold" in page
    assert MARKUP not in page


def test_known_partners_are_not_wrong_answers_in_the_whole_slot(stylist, write):
    catalog, counts = stylist.encoded.catalog, stylist.encoded.outfit_rows.counts
    top = max(items_of(stylist, title="red blouse"), key=lambda each: counts[catalog.row(each)])
    row = catalog.row(top)
    known = {catalog.ids[each] for each in stylist.encoded.outfit_rows.partners([row])[row]}
    bottoms = [each for each in items_of(stylist, slot="bottom") if each != "blank"]
    ranked = sorted(bottoms, key=lambda each: -stylist.score([(top, each)])[0]["score"])
    first, second = [each for each in ranked if each not in known][:2]
    assert ranked.index(second) > 1  # A known partner is ahead of it.
    rows = [f"{top},{answer},{ranked[-1]}" for answer in (first, second)]
    figures = stylist.evaluate(write("q.csv", "\n".join(["query,answer,negative_1", *rows])))
    assert (figures["ndcg_at_10"], figures["auc_interval"]) == (1, None)


def test_looks_are_found_where_a_rule_makes_most_of_them_dead_ends(model, write):
    stylist = Stylist.load(model)
    stylist.set_rules(write("r.toml", '[[never]]\nshoes = {}\nbottom.color = { not = "navy" }\n'))
    looks = stylist.outfit("red bag", k=20, without="dress")
    assert len(looks) > 3
    for look in looks:
        colors = {item["slot"]: item["color"] for item in look["items"]}
        assert (colors["bottom"], "shoes" in colors) == ("navy", True)


def test_a_query_that_is_kept_follows_later_rules_and_corrections(model, write):
    stylist = Stylist.load(model)
    query = stylist.query("007", texts="red skirt", slot="bottom")
    stylist.set_rules(write("r.toml", '[[never]]\nbottom.color = "red"\nshoes.color = "black"\n'))
    stylist.correct("007", fields={"title": "Renamed"})
    fresh = stylist.query("007", texts="red skirt", slot="bottom")
    assert set(ids(stylist.recommend(query, k=500))) == set(ids(stylist.recommend(fresh, k=500)))
    assert stylist.outfit(query)[0]["items"][0]["title"] == "Renamed"
