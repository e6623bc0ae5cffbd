"""The wear log, the wash, plans and figures, on titles alone."""

import json
import zipfile
from collections import Counter
from datetime import date, datetime, timedelta

import pytest
from helpers import TITLES, client, ids, of_titles, records, serving
from hypothesis import given
from hypothesis import strategies as st

from goeswith import InputError, Stylist, backup, index, teach
from goeswith.language.numbers import days_ahead

TOPS = [f"{color} {kind}" for color in ("black", "navy", "grey") for kind in ("t-shirt", "shirt")]
CLOTHES = [*TITLES, *TOPS, "beige chinos", "black jeans"]
LOOK, ODD = (
    ["white t-shirt", "blue jeans", "white sneakers"],
    ["grey hoodie", "leopard print skirt"],
)
MONDAY = date(2027, 3, 1)
WEEK = ["casual", "casual", "", "office", "casual", "party", "casual"]


@pytest.fixture
def wardrobe(offline, tmp_path):
    return of_titles(CLOTHES, offline, tmp_path / "model")


def top_of(look):
    return next(piece["id"] for piece in look["items"] if piece["slot"] in ("top", "dress"))


def looks_of(days):
    return [day["look"] and ids(day["look"]["items"]) for day in days]


def test_like_days_rotate_and_stay_good(wardrobe, offline):
    plain, worn = of_titles(CLOTHES, offline), []
    for day in (MONDAY + timedelta(at) for at in range(14)):
        before = wardrobe.outfit(date=day, k=1)
        worn += before
        wardrobe.wear(ids(before[0]["items"]), day)
    uses = Counter(map(top_of, worn))
    assert (len(uses) >= 8, max(uses.values()) <= 3) == (True, True)
    scores = [plain.judge(ids(look["items"]))["score"] for look in worn]
    assert sum(scores) / len(scores) > 0.9 * scores[0]
    assert (
        max(Counter(p["id"] for w in worn for p in w["items"] if p["slot"] == "shoes").values()) > 3
    )


def test_a_worn_piece_rests_and_then_comes_back(wardrobe):
    first = wardrobe.outfit(date=MONDAY, k=1)[0]
    wardrobe.wear(ids(first["items"]), MONDAY)
    tops = [top_of(wardrobe.outfit(date=MONDAY + timedelta(n), k=1)[0]) for n in (0, 1, 300)]
    assert [top == top_of(first) for top in tops] == [True, False, True]


def test_a_tired_piece_still_comes_before_one_that_is_out_of_place(wardrobe):
    for at in range(10):
        wardrobe.wear(["evening gown", "satin heels"], MONDAY + timedelta(at))
    assert top_of(wardrobe.outfit(occasion="formal", date="2027-03-11")[0]) == "evening gown"


def test_a_neglected_piece_is_found_among_more_than_the_search_takes(offline):
    stylist = index(
        [{"id": str(n), "title": t} for n, t in enumerate(["white t-shirt"] * 80 + LOOK[1:])],
        source=offline,
    )
    for first in range(0, 79, 8):
        stylist.wear([str(n) for n in range(first, min(first + 8, 79))], MONDAY)
    assert top_of(stylist.outfit(date="2027-03-02")[0]) == "79"


def test_what_was_worn_teaches_at_once_and_undo_unteaches(wardrobe):
    def score():
        return Stylist.load(wardrobe.folder).judge(ODD)["score"]

    before, asked = score(), wardrobe.query(texts="red blouse")
    wardrobe.wear(ODD, MONDAY)
    once = score()
    wardrobe.wear(ODD, "2027-03-05")
    assert before < once < score() == wardrobe.judge(ODD)["score"]
    match = next(m for m in wardrobe.recommend(ODD[0], slot="bottom") if m["id"] == ODD[1])
    assert "like what you wear together" in match["reasons"]
    assert wardrobe.recommend(asked)
    wardrobe.like(LOOK)
    assert teach(wardrobe.folder).judge(ODD)["score"] > once
    for _ in range(3):
        wardrobe.undo()
    assert teach(wardrobe.folder).judge(ODD)["score"] == before


def test_the_wash_is_left_out_until_it_is_back(wardrobe):
    first = wardrobe.outfit()
    wardrobe.wash(washed := [top_of(first[0]), "blue jeans"])
    looks = [*wardrobe.outfit(k=20), *wardrobe.outfit("white sneakers", k=20)]
    assert not {each for look in looks for each in ids(look["items"])} & set(washed)
    assert [item["in_wash"] for item in wardrobe.laundry()] == [True, True]
    wardrobe.wash("blue jeans", done=True)
    assert ids(wardrobe.laundry()) == washed[:1]
    wardrobe.wash(done=True)
    assert wardrobe.outfit() == first
    wardrobe.wash("evening gown")
    assert "1 piece is in the wash." in wardrobe.outfit(occasion="formal").notes


def test_a_day_of_the_log_is_changed_and_forgotten(wardrobe):
    entry = wardrobe.wear(LOOK, MONDAY)["id"]
    assert wardrobe.wear(LOOK[::-1], "2027/3/1") == {**wardrobe.wear(LOOK, MONDAY), "action": None}
    wardrobe.wear("evening gown", datetime(2027, 3, 1, 20))
    changed = wardrobe.wear(LOOK[:2], MONDAY, replace=entry)["id"]
    assert [ids(each["items"]) for each in wardrobe.worn()] == [["evening gown"], LOOK[:2]]
    with pytest.raises(InputError, match="no longer in the log"):
        wardrobe.wear(LOOK, MONDAY, replace=entry)
    wardrobe.forget_worn(MONDAY, changed)
    assert (len(wardrobe.worn(MONDAY, MONDAY)), wardrobe.worn("2027-03-02")) == (1, [])
    for odd in ("03/01/2027", "2027-02-30", "soon", "0027-03-01"):
        with pytest.raises(InputError, match="give the year, month and day"):
            wardrobe.wear(LOOK, odd)


@given(
    st.lists(st.tuples(st.integers(0, 3), st.sets(st.sampled_from(LOOK), min_size=1)), max_size=6)
)
def test_the_figures_count_each_pieces_days_and_undo_empties_the_log(offline, entries):
    stylist = of_titles(LOOK, offline)
    changes = [stylist.wear(sorted(own), MONDAY + timedelta(day)) for day, own in entries]
    found = stylist.stats(gaps=0)
    counts = {each: len({day for day, own in entries if each in own}) for each in LOOK}
    assert {piece["id"]: piece["wears"] for piece in found["pieces"]} == counts
    assert found["days"] == len({day for day, _ in entries})
    for change in reversed([each for each in changes if each["action"]]):
        stylist.undo(change["action"])
    assert stylist.worn() == []


def test_the_log_follows_a_new_name_and_outlives_a_piece(offline, tmp_path):
    rows = [{"id": title, "title": title, "sku": f"S{n}"} for n, title in enumerate(CLOTHES)]
    stylist = index(rows, folder := tmp_path / "model", source=offline)
    stylist.wear(LOOK, MONDAY)
    stylist.wash("white t-shirt")
    later = [row | {"id": f"new {row['id']}"} for row in rows if row["id"] != "blue jeans"]
    stylist = index(later, folder, source=folder)
    [look] = stylist.worn()
    assert ids(look["items"]) == ["new white t-shirt", "new white sneakers"]
    assert ([p["title"] for p in look["troubled"]], ids(stylist.laundry())) == (
        ["blue jeans"],
        ["new white t-shirt"],
    )
    stylist.wear("new white t-shirt", MONDAY, replace=look["id"])
    index(rows, folder, source=folder)
    backup(folder, tmp_path / "all.zip")
    zipfile.ZipFile(tmp_path / "all.zip").extractall(tmp_path / "back")
    assert ids(Stylist.load(tmp_path / "back").worn()[0]["items"]) == LOOK[:2]


def test_a_plan_repeats_nothing_and_a_change_leaves_the_other_days(wardrobe):
    wardrobe.wear(LOOK, MONDAY - timedelta(1))
    days = wardrobe.plan(WEEK, MONDAY)["days"]
    assert len({LOOK[0], *(top_of(day["look"]) for day in days)}) >= 7
    assert not any("out of place" in said for day in days for said in day["look"].get("advice", ()))
    assert wardrobe.plan(WEEK, MONDAY)["action"] is None
    changed = looks_of(wardrobe.plan([*WEEK[:2], "gym", *WEEK[3:]], MONDAY)["days"])
    assert [a == b for a, b in zip(looks_of(days), changed, strict=True)] == [
        n != 2 for n in range(7)
    ]
    others = [looks_of(wardrobe.plan("casual", MONDAY, again=True)["days"])[0] for _ in range(4)]
    assert len(set(map(tuple, [changed[0], *others]))) == 5
    assert looks_of(Stylist.load(wardrobe.folder).planned(MONDAY))[1:] == changed[1:]
    assert top_of(wardrobe.outfit(occasion="casual", date=MONDAY)[0]) != changed[1][0]


def test_a_planned_look_gives_way_when_it_can_no_longer_be_worn(wardrobe):
    assert looks_of(wardrobe.plan({"2027-03-01": "casual"}, items=LOOK)["days"]) == [LOOK]
    wardrobe.wash(LOOK[0])
    assert wardrobe.planned(MONDAY, 1)[0]["look"]["items"][0]["in_wash"]
    assert LOOK[0] not in looks_of(wardrobe.plan("casual", MONDAY)["days"])[0]
    wardrobe.unplan(MONDAY)
    assert looks_of(wardrobe.planned(MONDAY, 1)) == [None]
    with pytest.raises(InputError, match="cannot tell the weather"):
        wardrobe.plan(["office", "qzxv"], MONDAY)
    assert not records(wardrobe.folder, "planned")


def test_days_that_were_counted_are_planned_again_one_by_one(cli, wardrobe):
    folder, tuesday = wardrobe.folder, MONDAY + timedelta(1)
    before = wardrobe.plan(["2 days of work", "party"], MONDAY)["days"]
    assert cli("plan", folder, "--date", tuesday, "--again")[0] == 0
    after = Stylist.load(folder).planned(MONDAY, 3)
    assert [day["text"] for day in after] == ["work", "work", "party"]
    assert looks_of(after[::2]) == looks_of(before[::2])
    wardrobe.plan({"2027-03-02": "4 days of gym"})
    texts = [day["text"] for day in wardrobe.planned(MONDAY, 6)]
    assert texts == ["work", "gym", "party", "gym", "gym", ""]
    assert "nothing is planned" in cli("plan", folder, "--date", "2027-04-01", "--again")[2]


def test_the_command_says_what_has_become_of_a_planned_piece(cli, wardrobe, caplog):
    wardrobe.plan({"2027-03-01": "casual"}, items=LOOK)
    wardrobe.wash(LOOK[0])
    said = cli("plan", wardrobe.folder, "--date", MONDAY)[2] + caplog.text
    assert "2027-03-01: white t-shirt: In the wash" in said


@pytest.mark.parametrize(
    ("words", "ahead"),
    [("work tomorrow", 1), ("Büro morgen", 1), ("a wedding on Saturday", 4), ("work", 0)]
    + [(words, 0) for words in ("casual friday", "Sunday best", "frío por la mañana")],
)
def test_words_may_name_the_day(words, ahead):
    assert days_ahead(words.lower(), weekday=1) == ahead


def test_tomorrow_in_words_is_tomorrow_s_date(wardrobe):
    wardrobe.wear(ids(wardrobe.outfit(occasion="work")[0]["items"]))
    found = wardrobe.outfit(occasion="work tomorrow")
    assert (
        found
        == wardrobe.outfit(occasion="work", date="tomorrow")
        != wardrobe.outfit(occasion="work")
    )
    assert str(date.today() + timedelta(1)) in found.notes[0]


def test_the_only_look_for_a_day_is_kept_when_another_is_asked_for(offline):
    stylist = of_titles(LOOK, offline)
    assert looks_of(stylist.plan("2 days of errands", MONDAY)["days"]) == [LOOK, LOOK]
    assert looks_of(stylist.plan("casual", MONDAY, again=True)["days"]) == [LOOK]


def test_the_figures_give_costs_colours_and_what_worth_would_say(offline):
    stylist = of_titles([*TOPS, "white t-shirt", "blue jeans", "white sneakers"], offline)
    stylist.correct("blue jeans", fields={"price": 90})
    for at, top in enumerate(TOPS[:3]):
        stylist.wear([top, "blue jeans"], MONDAY + timedelta(at))
    found = stylist.stats()
    best = found["most_worn"][0]
    assert (best["id"], best["cost_per_wear"], best["last_worn"]) == (
        "blue jeans",
        30,
        "2027-03-03",
    )
    assert found["least_worn"][0]["wears"] == 0
    assert {"color": "black", "pieces": 2, "wears": 2} in found["colors"]
    gap = found["gaps"][0]
    assert (gap["slot"], gap["count"]) == ("bottom", stylist.worth(texts=gap["text"])["count"])


def test_the_commands_and_the_routes_agree(cli, wardrobe):
    folder, items = wardrobe.folder, [part for each in LOOK for part in ("--item", each)]
    assert (
        "2027-03-01  white t-shirt, blue jeans" in cli("wear", folder, *items, "--date", MONDAY)[1]
    )
    assert "blue jeans" in cli("wash", folder, "--item", "blue jeans")[1]
    assert (
        "Tue 2027-03-02 (office)"
        in cli("plan", folder, "--day", "office", "--date", "2027-03-02")[1]
    )
    assert "Days in the log: 1. Pieces worn: 3 of 36." in cli("stats", folder)[1]
    asked = {"worn": ["wear"], "wash": ["wash"], "stats": ["stats"]}
    asked |= {
        f"{name}?date=2027-03-02": [name, "--date", "2027-03-02"] for name in ("plan", "outfit")
    }
    with serving(folder) as address:
        for route, (command, *rest) in asked.items():
            printed = json.loads(cli(command, folder, *rest, "--json")[1])
            assert printed.items() <= client(address).get(f"/api/{route}").json().items()
    assert (
        cli("wear", folder, "--forget", "--date", MONDAY)[0]
        == cli("wash", folder, "--done")[0]
        == 0
    )
    assert cli("plan", folder, "--forget", "--date", "2027-03-02")[0] == 0
    assert records(folder, "worn", "wash", "planned") == []


def test_the_public_learns_nothing_of_the_log(wardrobe):
    def seen():
        with serving(wardrobe.folder, read_only=True) as address, client(address) as public:
            private = [
                public.get(f"/api/{name}").status_code
                for name in ("worn", "wash", "plan", "place", "stats")
            ]
            assert {*private, public.get("/api/pack?day=gym&place=Paris").status_code} == {403}
            return [
                public.get(f"/api/{path}").json()
                for path in ("outfit", "items", "catalog", "recommend?item=grey hoodie")
            ]

    before = seen()
    wardrobe.wear(ODD, "yesterday")
    wardrobe.wash(ids(before[0]["outfits"][0]["items"]))
    wardrobe.set_place("48.85, 2.35")
    assert seen() == before
