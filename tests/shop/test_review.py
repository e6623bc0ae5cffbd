"""Decisions about products and their colours, approved looks, conflicts and undo."""

import pytest
from helpers import LINKS, client, handles, ids, read_rows, records, serving, shopify_rows

from goeswith import InputError, Stylist, index
from goeswith.shop.widget import served_page

WHITE, NAVY = "linen-shirt:white", "linen-shirt:navy"
LOOK = ["jeans:blue", "loafers:brown", "tote:beige"]


@pytest.fixture
def store(offline, tmp_path):
    return index(shopify_rows(), tmp_path / "shop", source=offline)


def again(store, **changes):
    return index(shopify_rows(**changes), store.folder, source=store.folder)


def page(store, item):
    found = served_page(store.product_looks, item)
    return ids(found["looks"][found["chosen"]])


def pages(store):
    return {item["id"]: page(store, item["id"]) for item in store.items()}


def sheet(store, item):
    return store.review_sheet(item)


def states(store):
    return {e["item"]["handle"]: e["state"] for e in store.review_queue(0, 99)["entries"]}


def is_offered(store, item, partner):
    return partner in ids(store.recommend(item, where=f"id={partner}"))


def test_a_decision_covers_all_colours_unless_it_is_narrowed(store):
    pairs = [(top, jeans) for top in (WHITE, NAVY) for jeans in ("jeans:blue", "jeans:black")]
    store.decide(WHITE, reject="jeans:blue", narrow=True)
    assert [is_offered(store, *pair) for pair in pairs] == [False, True, True, True]
    store.decide("linen-shirt", reject="jeans")
    assert not any(is_offered(store, *pair) or is_offered(store, *pair[::-1]) for pair in pairs)
    assert [(e["handle"], e["all_colors"]) for e in sheet(store, NAVY)["rejected"]] == [
        ("jeans", True)
    ]
    with pytest.raises(InputError, match="take it back for all colours"):
        store.decide(NAVY, undo="jeans:black", narrow=True)
    assert "takes back the rejection" in store.decide(NAVY, "jeans:black", narrow=True)["notes"][0]
    assert [is_offered(store, *pair) for pair in pairs] == [False, False, False, True]


def test_a_stylist_with_no_folder_decides_too(offline):
    held = index(shopify_rows(), source=offline)
    held.decide("tee", LOOK, whole=True)
    held.correct("tote", "shoes")
    held.decide("blouse", reject="skirt")
    assert (page(held, "tee"), is_offered(held, "blouse", "skirt:black")) == (LOOK[:2], False)


def test_a_decision_covers_a_colour_that_comes_later(store):
    store.decide("tee", reject="skirt")
    store.decide("tee", LOOK, whole=True)
    tee = next(row for row in shopify_rows() if row["Handle"] == "tee")
    rows = [*shopify_rows(), tee | {"Option1 Value": "Red", "Variant SKU": "RED"}]
    after = index(rows, store.folder, source=store.folder)
    assert (page(after, "tee:red"), is_offered(after, "tee:red", "skirt:black")) == (LOOK, False)


def test_an_approved_look_is_the_whole_look_everywhere(store, write, tmp_path):
    store.decide(WHITE, approve=LOOK, whole=True)
    store.set_rules(write("r.toml", '[[pin]]\nitem = "linen-shirt"\nwith = "belt"'))
    store.export(tmp_path / "links.csv", format="shopify")
    store.export(tmp_path / "looks.csv", format="looks")
    assert page(store, WHITE) == page(store, NAVY) == LOOK
    assert set(ids(store.outfit(NAVY)[0]["items"])) == {NAVY, *LOOK}
    assert read_rows(tmp_path / "links.csv")[0][LINKS] == "jeans; loafers; tote"
    [row] = [r for r in read_rows(tmp_path / "looks.csv") if r["query"] == WHITE]
    assert [row[slot] for slot in ("bottom", "shoes", "bag", "accessory")] == [*LOOK, ""]


def test_a_look_that_cannot_be_worn_is_not_approved(store):
    with pytest.raises(InputError, match="no room beside “Canvas sneakers”"):
        store.decide("tee", ["skirt", "sneakers", "loafers"], whole=True)
    assert records(store.folder) == []


def test_a_rejection_elsewhere_changes_no_approved_look_in_silence(store):
    for top in ("tee", "blouse"):
        store.decide(top, LOOK, whole=True)
    store.decide("loafers", ["tee", "jeans:black"], whole=True)
    notes = store.decide("jeans", reject="loafers")["notes"]
    assert notes[0] == "A piece that you approved has left the look of “Leather loafers”."
    assert "in the look of “Cotton t-shirt”, “Silk blouse”" in notes[1]
    assert (page(store, "tee"), page(store, "loafers")) == (LOOK, ["tee:black"])
    assert list(states(store).items())[:3] == [(h, "changed") for h in ("tee", "blouse", "loafers")]
    assert "after you approved this look" in sheet(store, "tee")["conflicts"][0]
    store.decide("tee", LOOK, whole=True)
    assert (states(store)["tee"], page(store, "tee")) == ("approved", LOOK)
    store.decide("jeans", undo="loafers")
    assert page(store, "loafers") == ["tee:black", "jeans:black"]
    assert "changed" not in states(store).values()


def test_an_approved_piece_that_is_sold_out_gives_way_only_to_its_other_colour(store):
    store.decide("tee", LOOK, whole=True)
    gone = {"Variant Inventory Qty": "0"}
    rows = [r | gone if r["Option1 Value"] == "Blue" else r for r in shopify_rows(loafers=gone)]
    after = index(rows, store.folder, source=store.folder)
    assert page(after, "tee") == ["jeans:black", "tote:beige"]
    assert sheet(after, "tee")["conflicts"] == [
        "“Leather loafers” has left this look: it is sold out."
    ]
    assert (page(back := again(store), "tee"), states(back)["tee"]) == (LOOK, "approved")


def test_rejecting_a_piece_of_an_approved_look_lets_nothing_else_in(store):
    store.decide("tee", LOOK, whole=True)
    assert "loafers” has left this look" in store.decide("tee", reject="loafers")["notes"][0]
    assert (page(store, "tee"), states(store)["tee"]) == ([LOOK[0], LOOK[2]], "changed")
    assert store.decide("tee", undo="loafers")["notes"] == []
    assert (page(store, "tee"), states(store)["tee"]) == (LOOK, "approved")
    store.decide("tee", reject="tote")
    assert (page(store, "tee"), states(store)["tee"]) == (LOOK[:2], "approved")
    rest = [row for row in shopify_rows() if row["Handle"] != "loafers"]
    [said] = sheet(index(rest, store.folder, source=store.folder), "tee")["conflicts"]
    assert said == "“Leather loafers” has left this look: it is no longer in the catalogue."


def test_approving_all_colours_says_what_one_colour_loses(store):
    store.decide(WHITE, LOOK, whole=True)
    store.decide(NAVY, "sandals", "loafers", narrow=True)
    assert store.decide(WHITE, LOOK, whole=True)["notes"] == [
        "This takes back the rejection of “Leather loafers” with “Linen shirt” in Navy.",
        "The look of “Linen shirt” in Navy no longer has “Flat sandals”.",
    ]


def test_approving_the_last_piece_takes_nothing_from_another_colour(store):
    store.decide(NAVY, "belt", narrow=True)
    store.decide(WHITE, ["skirt"], narrow=True, whole=True)
    store.decide(WHITE, "skirt", whole=False)
    assert (page(store, WHITE), "belt:brown" in page(store, NAVY)) == (["skirt:black"], True)


def test_a_corrected_slot_never_puts_two_of_a_kind_on_a_page(store):
    store.decide("tee", LOOK, whole=True)
    store.correct("tote", "shoes")
    assert (page(store, "tee"), states(store)["tee"]) == (LOOK[:2], "changed")


def test_two_pinned_shoes_are_not_both_on_the_page(store, write):
    store.set_rules(write("r.toml", '[[pin]]\nitem = "tee"\nwith = ["sandals", "loafers", "mug"]'))
    shown = page(store, "tee")
    assert (shown[:2], "loafers:brown" in shown) == (["sandals:black", "mug:white"], False)


def test_replace_and_reject_change_that_piece_alone(store):
    tried = 0
    for item, before in pages(store).items():
        for leaving in sheet(store, item)["partners"]:
            rest = [each for each in before if each != leaving["id"]]
            offered = store.recommend([item, *rest], slot=leaving["slot"])
            for chosen in [m["id"] for m in offered if m["handle"] != leaving["handle"]][-1:]:
                store.decide(item, approve=chosen, reject=leaving["id"])
                assert set(page(store, item)) == {*rest, chosen}
                store.undo()
                store.decide(item, reject=leaving["id"])
                assert set(rest) < set(page(store, item)) - {leaving["id"]}
                store.undo()
                tried += 1
    assert tried > 20


def test_replacing_a_colour_rejects_that_colour_and_keeps_the_look_approved(store):
    store.decide("tee", LOOK, whole=True)
    store.decide("tee", approve="jeans:black", reject="jeans:blue")
    assert (page(store, "tee"), states(store)["tee"]) == (["jeans:black", *LOOK[1:]], "approved")


def test_a_dress_in_a_bottoms_place_says_that_the_top_has_left(store):
    store.decide("loafers", ["tee", "skirt"], whole=True)
    [note] = store.decide("loafers", approve="dress", reject="skirt")["notes"]
    assert (page(store, "loafers"), "t-shirt” is not in this look" in note) == (
        ["dress:navy"],
        True,
    )


def test_each_action_is_undone_exactly(store):
    actions = [
        lambda: store.decide("skirt", reject="tee"),
        lambda: store.decide("tee", approve="sandals"),
        lambda: store.decide("tee", ["skirt", "sneakers"], whole=True),
        lambda: store.decide("tee", undo="skirt"),
        lambda: store.correct(["tee", "dress"], "outerwear", {"tags": "new"}),
        lambda: store.withdraw("tee"),
        lambda: store.like(page(store, "blouse"), False),
        lambda: store.save_look(["tee", "skirt"], "Friday"),
        lambda: store.delete_look(store.user.saved.all()[0]["id"]),
    ]
    earlier = []
    for action in actions:
        earlier.append((records(store.folder), pages(store), store.items(), states(store)))
        action()
    for before in reversed(earlier):
        assert records(store.folder) != before[0]
        Stylist.load(store.folder).undo()
        store.refresh()
        assert (records(store.folder), pages(store), store.items(), states(store)) == before
    with pytest.raises(InputError, match="nothing to undo"):
        store.undo()


def test_undo_in_the_api_leaves_later_changes_alone(store):
    with serving(store.folder) as address, client(address) as api:

        def decide(item, **decision):
            answer = api.post("/api/review/item", json={"id": item, **decision})
            return int(answer.headers["goeswith-action"])

        def undo(action):
            return api.post("/api/undo", json={"action": action}).status_code

        first, other = decide("tee", approve=["skirt"]), decide("blouse", reject=["shorts"])
        later = decide("tee", reject=["skirt"])
        assert [undo(each) for each in (first, later, later, first)] == [409, 200, 404, 200]
        assert ids(api.get("/api/undo").json()["actions"]) == [other]
        assert handles(api.get("/api/review/item?id=blouse").json()["rejected"]) == ["shorts"]
