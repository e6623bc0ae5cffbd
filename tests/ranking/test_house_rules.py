"""Pins, boosts, exclusions, decisions, budgets and sizes."""

from itertools import product

import pytest
from helpers import client, handles, ids, read_rows, records, serving, shopify_rows
from hypothesis import given
from hypothesis import strategies as st

from goeswith import InputError, Stylist, index, train
from goeswith.catalog.sizes import spellings
from goeswith.rules.rule_file import Rules

SHIRT = "linen-shirt:white"
SOLD_OUT = {"Variant Inventory Qty": "0"}


@pytest.fixture(scope="module")
def plain(offline):
    return index(shopify_rows(), source=offline)


@pytest.fixture
def ruled(offline, write, tmp_path):
    def ruled(rules, **changes):
        shop = index(shopify_rows(**changes), tmp_path / "shop", source=offline)
        shop.set_rules(write("rules.toml", rules))
        return Stylist.load(tmp_path / "shop")

    return ruled


def everywhere(shop, item, slot, folder):
    """The handles that each command suggests for an item in a slot, first to last."""
    shop.export(folder / "matches.csv")
    shop.export(folder / "looks.csv", format="looks")
    shop.export(folder / "links.csv", format="shopify")
    slots = {each["id"].split(":")[0]: each["slot"] for each in shop.items()}
    links = next(r for r in read_rows(folder / "links.csv") if r["Handle"] == item.split(":")[0])
    with serving(shop.folder, read_only=True) as address:
        page = client(address).get("/api/widget", params={"product": item}).json()
        served = client(address).get("/api/recommend", params={"item": item, "slot": slot}).json()
    found = {
        "recommend": ids(shop.recommend(item, slot=slot)),
        "api": ids(served["results"]),
        "outfit": [piece["id"] for look in shop.outfit(item) for piece in look["items"]],
        "matches": [
            r["candidate"] for r in read_rows(folder / "matches.csv") if r["query"] == item
        ],
        "looks": [r[slot] for r in read_rows(folder / "looks.csv") if r["query"] == item],
        "shopify": [*links.values()][-1].split("; "),
        "widget": ids(page["looks"][item]),
    }
    named = {where: [each.split(":")[0] for each in own] for where, own in found.items()}
    return {where: [h for h in own if slots.get(h) == slot] for where, own in named.items()}


def firsts(found):
    return {own[0] for own in found.values()}


def test_a_pin_goes_first_everywhere(plain, ruled, tmp_path):
    worst = plain.recommend(SHIRT, slot="bottom")[-1]["handle"]
    shop = ruled(f'[[pin]]\nitem = "linen-shirt"\nwith = ["{worst}", "belt"]')
    assert firsts(everywhere(shop, SHIRT, "bottom", tmp_path)) == {worst}
    assert "belt" in handles(shop.outfit(SHIRT)[0]["items"])
    assert handles(shop.recommend(SHIRT))[:2] == [worst, "belt"]
    assert shop.recommend(SHIRT)[0]["reasons"][0] == "pinned"
    assert shop.recommend("linen-shirt-long") == plain.recommend("linen-shirt-long")


def test_a_pin_by_conditions_holds_for_typed_garments_too(ruled):
    shop = ruled('[[pin]]\nitem = { title = "jeans" }\nwith = "DERBIES-BLACK-43"')
    assert shop.recommend(texts="grey jeans", slot="shoes")[0]["handle"] == "derbies"
    assert "derbies" not in handles(shop.recommend("jeans:blue", slot="shoes"))  # Another line.


@pytest.mark.parametrize(
    ("rules", "changes"),
    [
        ('[[never]]\nitem = "skirt"\nwith = "linen-shirt"', {}),
        ('[[never]]\nitem = "SKIRT-BLACK-S"', {}),
        ('[[never]]\nitem = { tags = "outlet" }', {"skirt": {"Tags": "women, Outlet"}}),
        ('[[never]]\ntop = { handle = "linen-shirt" }\nbottom = { id = "skirt:black" }', {}),
        ("", {"skirt": SOLD_OUT}),
        ("", {"skirt": {"Status": "draft"}}),
    ],
)
def test_never_and_stock_beat_a_pin_and_a_boost(ruled, tmp_path, rules, changes):
    wanted = '[[pin]]\nitem = "linen-shirt"\nwith = "skirt"\n[[boost]]\nitem = "skirt"\nby = 9\n'
    found = everywhere(ruled(wanted + rules, **changes), SHIRT, "bottom", tmp_path)
    assert all(own and "skirt" not in own for own in found.values()), found


def test_an_id_in_a_rule_names_that_item_alone(ruled):
    shop = ruled('[[never]]\ntop = { id = "linen-shirt" }\nbottom = {}')
    assert set(handles(shop.recommend("chinos", slot="top"))) == {
        "linen-shirt-long",
        "tee",
        "blouse",
    }


def test_an_excluded_product_still_gets_a_look_of_its_own(ruled):
    assert "skirt" in handles(ruled('[[never]]\nitem = "skirt"').outfit("skirt")[0]["items"])


def test_a_boost_moves_an_item_everywhere_but_in_score(plain, ruled, tmp_path):
    best, *_, worst = plain.recommend(SHIRT, slot="bottom")
    tagged = {worst["handle"]: {"Tags": "women, overstock"}}
    up = ruled('[[boost]]\nbottom = { tags = "overstock" }\nby = 6', **tagged)
    assert firsts(everywhere(up, SHIRT, "bottom", tmp_path)) == {worst["handle"]}
    match = up.recommend(SHIRT, slot="bottom")[0]
    assert sum(match["shares"].values()) == pytest.approx(match["score"], abs=1e-3)
    assert up.score([(SHIRT, worst["id"])])[0]["score"] == pytest.approx(worst["score"], abs=1e-3)
    look = up.outfit(SHIRT)[0]
    assert look["score"] == plain.judge(ids(look["items"]))["score"]
    down = ruled(f'[[boost]]\nitem = "{best["handle"]}"\nby = -6')
    assert best["handle"] not in firsts(everywhere(down, SHIRT, "bottom", tmp_path))


def test_the_public_is_not_told_of_boosts_or_pins(plain, ruled):
    shop = ruled('[[boost]]\nitem = "skirt"\nby = 5\n[[pin]]\nitem = "tee"\nwith = "skirt"')
    shop.public_columns = ()
    shown = shop.recommend("tee", slot="bottom")[0]
    usual = next(m for m in plain.recommend("tee", slot="bottom") if m["handle"] == "skirt")
    assert (shown["shares"], shown["reasons"]) == (usual["shares"], usual["reasons"])
    assert shown["score"] == pytest.approx(usual["score"], abs=1e-3)


def test_pins_and_boosts_outlive_indexing_into_another_folder(ruled, tmp_path):
    shop = ruled('[[pin]]\nitem = "tee"\nwith = "skirt"\n[[boost]]\nitem = "belt"')
    index(shopify_rows(), tmp_path / "other", source=shop.folder)
    assert Stylist.load(tmp_path / "other").rules.rules == shop.rules.rules


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[[pin]]\nitem = "a"', "line 1: name both ends"),
        ('[[pin]]\nwith = "a"', "line 2: with needs an item"),
        ('[[pin]]\ntop = "a"\nbottom = "b"', "name both ends"),
        ('[[boost]]\nitem = "a"\nby = "2"', "line 3: by needs a number"),
        ('[[boost]]\nitem = "a"\nby = nan', "by needs a number"),
        ("[[boost]]\ntop = {}\nbottom = {}", "one set of items"),
        ('[[never]]\nitem = "a"\nbottom = {}', "line 3: 'bottom' cannot stand beside item"),
        ('[[never]]\nany = { tags = "sale" }', "to leave items out altogether"),
        ('[[never]]\nitem = "a"\nby = 2', "only a boost"),
    ],
)
def test_a_bad_rule_says_what_to_write(text, cause):
    with pytest.raises(InputError, match=cause):
        Rules.parse(text)


def test_a_rule_that_names_no_item_is_pointed_out(cli, ruled, write):
    rules = write("typo.toml", '[[pin]]\nitem = "tee"\nwith = ["skirt", "skrit"]')
    assert "line 1: there is no item 'skrit'" in cli("rules", "apply", ruled("").folder, rules)[2]


def test_a_handle_or_a_sku_stands_for_an_id(ruled):
    shop = ruled("")
    assert shop.recommend("tee") == shop.recommend("TEE-BLACK-M") == shop.recommend("tee:black")
    assert shop.score([("tee skirt", "BELT-BROWN-ONE SIZE")]) == shop.score(
        [(["tee:black", "skirt:black"], "belt:brown")]
    )
    shop.correct("tee", "dress")
    assert ids(Stylist.load(shop.folder).items(["slot=dress", "id=tee"])) == ["tee:black"]
    with pytest.raises(InputError, match=r"names 2 items.*jeans:blue, jeans:black"):
        shop.outfit("jeans")


@pytest.mark.parametrize(
    ("where", "said"),
    [
        ("tags!=SALE", "no item has 'SALE' as its tags"),
        ("color=black|nvy", "did you mean 'navy'?"),
        ("title!=linen", "title!~linen looks for it inside the cell"),
        ("tags~outlet", "no item has 'outlet'"),
        ("tags!=women", ""),
        ("price<1", ""),
    ],
)
def test_a_filter_on_a_value_that_no_item_has_says_so(plain, caplog, where, said):
    remarks = [note for note in plain.recommend("tee", where=where).notes if "is left" not in note]
    assert said in caplog.text
    assert said in remarks[0] if said else not remarks


def test_the_api_says_so_too_but_not_of_what_is_hidden(ruled):
    shop = ruled("", skirt={"Status": "draft", "Option1 Value": "Mauve"})
    asked = {"item": "tee", "where": "color=mauve"}
    for read_only in (False, True):
        with serving(shop.folder, read_only=read_only) as address:
            notes = client(address).get("/api/outfit", params=asked).json()["notes"]
            assert any("mauve" in note for note in notes) == read_only


@given(st.integers(10, 300), st.sampled_from(["tee", "skirt", "loafers", ()]))
def test_a_look_keeps_to_its_budget_and_is_found_if_there_is_one(plain, budget, start):
    looks = plain.outfit(start, budget=budget)
    for look in looks:
        assert look["total"] == sum(piece["price"] for piece in look["items"]) <= budget
    assert bool(looks) == (budget >= {"tee": 35, "skirt": 50, "loafers": 145, (): 35}[start])


def test_a_tight_budget_reaches_past_a_slots_best(offline):
    rows = [{"id": "top", "title": "white shirt", "price": 10}]
    rows += [{"id": f"dear {n}", "title": f"blue jeans {n}", "price": 90} for n in range(300)]
    rows += [
        {"id": "cheap", "title": "ski trousers", "price": 19.99},
        {"id": "x", "title": "jeans"},
    ]
    assert ids(index(rows, source=offline).outfit("top", budget="29,99")[0]["items"]) == [
        "top",
        "cheap",
    ]


def test_the_command_shows_prices_and_the_total(cli, ruled):
    status, out, _ = cli("outfit", ruled("").folder, "--item", "tee", "--budget", "60", "-k", 1)
    assert (status, "total 60.00" in out, "15.00" in out) == (0, True, True)


def test_only_what_is_in_stock_in_a_size_is_offered(offline, caplog):
    rows = shopify_rows()
    next(r for r in rows if r["Variant SKU"] == "CHINOS-BEIGE-M").update(SOLD_OUT)
    shop = index(rows, source=offline)
    offered = set(handles(shop.recommend("tee", k=9, size=["medium", "EU 39"])))
    assert offered == {"jeans", "shorts", "blazer", "sneakers", "loafers", "tote", "belt"}
    assert not caplog.text
    assert handles(shop.recommend("tee", slot="shoes", size="shoes=40")) == ["loafers"]
    assert not shop.recommend("tee", slot="shoes", size="M")
    assert "nothing in the slot shoes comes in M; add its size, as in shoes=38" in caplog.text


@pytest.mark.parametrize(
    ("label", "fits", "others"),
    [
        ("X-Large", ["XL", "extra large"], ["L", "XXL"]),
        ("2XL", ["XXL", "xx-large", "2x"], ["XL"]),
        ("S/M", ["S", "m", "s / m"], ["L"]),
        ("W32 L34", ["32", "32/34", "32x34"], ["34", "L", "32/32"]),
        ("38,5", ["38.5", "38½", "EU 38.5"], ["38", "5"]),
        ("39/40", ["39", "40"], ["41"]),
        ("UK 8", ["8", "uk8"], ["US 8"]),
        ("10.0", ["10"], ["1", "100"]),
        ("M (38)", ["M", "38"], ["S"]),
    ],
)
def test_sizes_match_however_they_are_spelt(label, fits, others):
    assert [size for size in fits + others if spellings(size)[0] in spellings(label)] == fits


def test_one_size_fits_in_any_language(offline):
    sizes = ["M", "U", "Unitalla", "Tamanho único", "Taille unique", "フリーサイズ", "L"]
    rows = [{"id": s, "title": f"{s} tee", "sizes": s} for s in sizes]
    stylist = index([*rows, {"id": "jeans", "title": "Jeans"}], source=offline)
    assert set(ids(stylist.recommend("jeans", k=9, size="M"))) == set(sizes[:-1])


def test_budgets_and_sizes_need_their_columns(offline):
    shop = index([{"id": "a", "title": "shirt"}, {"id": "b", "title": "jeans"}], source=offline)
    for asked, cause in (({"budget": 5}, "no prices"), ({"size": "M"}, "no sizes")):
        with pytest.raises(InputError, match=cause):
            shop.outfit("a", **asked)


def test_decisions_act_at_once_everywhere_and_can_be_undone(plain, ruled, tmp_path):
    shop, (best, *_, worst) = ruled(""), plain.recommend(SHIRT, slot="bottom")
    shop.decide(SHIRT, approve=worst["id"], reject=best["id"])
    index(shopify_rows(), shop.folder, source=shop.folder)
    for each in (shop, Stylist.load(shop.folder)):
        found = everywhere(each, SHIRT, "bottom", tmp_path)
        assert firsts(found) == {worst["handle"]}
        assert best["handle"] not in found["shopify"]
        assert best["id"] not in ids(each.recommend(SHIRT, slot="bottom"))
    assert SHIRT not in ids(shop.recommend(best["id"], slot="top"))
    assert shop.judge([SHIRT, best["id"]])["faults"]
    shop.decide(best["id"], undo=SHIRT)
    shop.decide(SHIRT, undo=worst["id"])
    assert shop.recommend(SHIRT) == plain.recommend(SHIRT)
    assert records(shop.folder) == []


def test_a_decision_waits_for_an_item_that_is_gone(ruled):
    shop = ruled("")
    shop.decide("tee", approve="skirt")
    index([r for r in shopify_rows() if r["Handle"] != "skirt"], shop.folder, source=shop.folder)
    Stylist.load(shop.folder).decide("tee", reject="shorts")
    back = index(shopify_rows(), shop.folder, source=shop.folder)
    assert back.recommend("tee", slot="bottom")[0]["reasons"][0] == "pinned"


def test_decisions_teach_the_next_training(plain, ruled):
    shop = ruled("")
    liked = list(product(["tee:black", "blouse:white"], ["skirt:black", "sandals:black"]))
    for item, partner in liked:
        shop.decide(item, approve=partner)
    shop.decide("tee", reject="shorts")
    outfits = [{"top": "tee", "bottom": "shorts"}, {"top": "blouse", "bottom": "chinos"}]
    settings = {"photo_encoder": "none", "text_encoder": "none", "epochs": 2}
    taught = train(shopify_rows(), outfits, shop.folder, settings=settings)
    looks = set(map(frozenset, taught.trained.history.looks))
    assert looks == set(map(frozenset, [*liked, ("blouse:white", "chinos:beige")]))
    pairs = [("tee", "skirt"), ("tee", "shorts")]
    gains = [
        a["score"] - b["score"]
        for a, b in zip(taught.score(pairs), plain.score(pairs), strict=True)
    ]
    assert gains[0] > 0.2 > -0.2 > gains[1]
    assert (
        len(train(shopify_rows(), None, shop.folder, settings=settings).trained.history.looks) == 4
    )


def test_the_review_lists_first_what_needs_an_eye(offline, tmp_path):
    rows = shopify_rows(tee={"Title": "Zorblat"}, derbies={"Tags": "boys"})
    index(rows, tmp_path, source=offline)
    with serving(tmp_path) as address:
        api = client(address)

        def states():
            return [
                (e["item"]["handle"], e["state"]) for e in api.get("/api/review").json()["entries"]
            ]

        assert states()[:3] == [
            ("derbies", "no_look"),
            ("tee", "in_doubt"),
            ("linen-shirt", "open"),
        ]
        partners = api.get("/api/review/item", params={"id": SHIRT}).json()["partners"]
        api.post("/api/review/item", json={"id": SHIRT, "approve": ids(partners)})
        api.put("/api/description", json={"id": "tee", "fields": {"slot": "top"}})
        assert (states()[1], states()[-1]) == (
            ("linen-shirt-long", "open"),
            ("linen-shirt", "approved"),
        )
    with serving(tmp_path, read_only=True) as address:
        api = client(address)
        answers = api.get("/api/review"), api.post("/api/review/item", json={"id": "tee"})
        assert [answer.status_code for answer in answers] == [403, 403]


def test_a_rule_on_ids_is_not_quoted_to_the_public(ruled):
    shop = ruled('[[never]]\nitem = "tee"\nwith = ["skirt", "shorts"]', shorts={"Status": "draft"})
    shop.public_columns = ()
    assert shop.judge(["tee", "skirt"])["faults"] == ["it breaks a house rule"]


def test_an_approval_that_could_not_hold_is_refused(ruled):
    shop = ruled('[[never]]\nitem = "tee"\nwith = "skirt"')
    for partner, cause in (("skirt", "breaks the rule"), ("slacks", "mixes")):
        with pytest.raises(InputError, match=cause):
            shop.decide("tee", approve=partner)
    with pytest.raises(InputError, match="once"):
        shop.decide("tee", approve="chinos", reject="chinos")
    assert records(shop.folder) == []
