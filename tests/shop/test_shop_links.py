"""The files that a shop imports."""

import json
import os
import time

import pytest
from helpers import LINKS, PRODUCTS, links_in, read_rows, shopify_rows, values, write_rows
from hypothesis import given
from hypothesis import strategies as st

from goeswith import InputError, Stylist, index, train
from goeswith.userdata.kinds import EXPORT

WORDS_ONLY = {"photo_encoder": "none", "text_encoder": "none", "epochs": 1}
LINE_OF = {handle: line for handle, _, line, *_ in PRODUCTS}


@pytest.fixture
def exported(offline, tmp_path):
    """Index these rows into one folder and export them. Returns each product's links."""

    def exported(rows, **options):
        shop = index(rows, tmp_path / "shop", source=offline)
        shop.export(tmp_path / "links.csv", format="shopify", **options)
        return links_in(tmp_path / "links.csv")

    return exported


def imported(links, **changes):
    return [
        row | {LINKS: "; ".join(links.get(row["Handle"], []))} for row in shopify_rows(**changes)
    ]


def test_the_shopify_file_holds_nothing_that_could_do_harm(exported, tmp_path):
    hidden = {"skirt": {"Status": "draft"}, "shorts": {"Variant Inventory Qty": "0"}}
    links = exported(shopify_rows(**hidden))
    rows, options = read_rows(tmp_path / "links.csv"), list(shopify_rows()[0])[4:8]
    assert list(rows[0]) == ["Handle", "Title", *options, "Option3 Name", "Option3 Value", LINKS]
    assert [[row[name] for name in ("Handle", *options)] for row in rows] == [
        [row[name] for name in ("Handle", *options)]
        for row in shopify_rows()
        if row["Handle"] in links
    ]
    assert set(links) == set(LINE_OF) - {"skirt", "mug"}
    for handle, partners in links.items():
        assert 0 < len(set(partners)) == len(partners) <= 10
        assert set(partners).isdisjoint({handle, "skirt", "shorts", "mug"})
        assert {LINE_OF[partner] for partner in partners} == {LINE_OF[handle]}


def test_the_first_links_are_the_best_look(offline, exported):
    links = exported(shopify_rows())["tee"]
    page = index(shopify_rows(), source=offline).product_page("tee")
    look = [card["handle"] for card in page["looks"][page["chosen"]]]
    assert (links[: len(look)], len(look) > 1) == (look, True)


def test_no_correction_reaches_the_shop(offline, tmp_path):
    title, size = 'Tee\xa0&amp; "more", cotton ', "S\xa0 "
    shop = index(
        shopify_rows(tee={"Title": title, "Option2 Value": size}, skirt={"Status": "draft"}),
        source=offline,
    )
    shop.correct("tee", "top", {"title": "Another title"})
    shop.correct("skirt", fields={"published": "yes"})
    shop.export(tmp_path / "links.csv", format="shopify")
    assert "skirt" not in (tmp_path / "links.csv").read_text()
    first = next(row for row in read_rows(tmp_path / "links.csv") if row["Handle"] == "tee")
    assert (first["Title"], first["Option2 Value"]) == (title, size)


def test_a_stale_export_is_refused(offline, tmp_path):
    path = write_rows(tmp_path / "products.csv", shopify_rows())
    os.utime(path, (0, time.time() - 25 * 3600))
    with pytest.raises(InputError, match="over 24 hours old"):
        index(path, source=offline).export(tmp_path / "links.csv", format="shopify")


def test_nothing_is_suggested_that_shopify_would_hide(exported):
    oversold = {"Variant Inventory Qty": "0", "Variant Inventory Policy": "continue"}
    links = exported(shopify_rows(jeans=oversold, sneakers={"Variant Price": "0.00"}))
    assert (links["jeans"] != [], {"jeans", "sneakers"} & set().union(*links.values())) == (
        True,
        set(),
    )


@pytest.mark.parametrize("title", ["=cmd() cotton t-shirt", "+Size t-shirt", "BlÃ¼ten t-shirt"])
def test_a_title_that_cannot_be_written_as_it_is_leaves_its_product_alone(exported, caplog, title):
    assert "tee" not in exported(shopify_rows(tee={"Title": title}))
    assert "'tee'" in caplog.text


def test_the_shops_links_are_kept_and_ours_are_refreshed(exported):
    own = ["mug", "not-in-this-export"]
    first = exported(imported({"tee": own}))
    assert first["tee"][:2] == own
    gone = first["tee"][2]
    exported(imported({"tee": own}), k=3)  # This one is never imported.
    live = first | {"tee": [*first["tee"], "derbies"]}
    second = exported(imported(live, **{gone: {"Variant Inventory Qty": "0"}}))
    assert second["tee"][:3] == [*own, "derbies"]
    assert not any(gone in partners for partners in second.values())
    exported(imported(second, **{gone: {"Variant Inventory Qty": "0"}}))
    by_hand = second | {"tee": [*second["tee"], gone]}  # Once ours, and now the shop's choice.
    assert exported(imported(by_hand))["tee"][:4] == [*own, "derbies", gone]


@given(st.lists(st.integers(1, 10), min_size=1, max_size=4), st.data())
def test_whichever_export_is_imported_only_the_shops_links_stay(
    offline, tmp_path_factory, ks, data
):
    path, files = tmp_path_factory.mktemp("links") / "links.csv", []
    small = ("tee", "jeans", "chinos", "skirt", "sneakers", "sandals", "mug")

    def links(rows, source, **options):
        shop = index([row for row in rows if row["Handle"] in small], source=source)
        shop.export(path, format="shopify", **options)
        return shop, links_in(path)

    shop = index(shopify_rows(), source=offline)
    for k in ks:
        shop, found = links(imported({"tee": ["mug"]}), shop, k=k)
        files.append(found)
    live = imported(data.draw(st.sampled_from(files)))
    assert links(live, shop, where="price>1000")[1] == {"tee": ["mug"]}


def test_more_than_ten_links_of_the_shops_own_all_stay(exported):
    own = list(LINE_OF)[3:15]
    assert exported(imported({"tee": own}))["tee"] == own


def test_a_product_whose_links_ran_out_is_named_and_not_blanked(exported, caplog):
    live = imported(exported(shopify_rows()))
    assert "oxford" not in exported(live, where="gender=women")
    assert "remove their earlier links in the shop: 'oxford'" in caplog.text


def test_our_links_are_not_learned_from(exported, tmp_path):
    live = write_rows(tmp_path / "products.csv", imported(exported(imported({"tee": ["skirt"]}))))
    index(live, tmp_path / "copy", source=tmp_path / "shop")
    for folder in ("shop", "copy"):
        taught = train(live, live, tmp_path / folder, settings=WORDS_ONLY)
        assert taught.trained.history.looks == [["tee:black", "skirt:black"]]


def test_a_record_that_was_held_in_memory_is_saved_with_its_model(offline, tmp_path):
    shop = index(shopify_rows(), source=offline)
    shop.export(tmp_path / "links.csv", format="shopify")
    held = shop.user.values(EXPORT)
    shop.save(tmp_path / "shop")
    assert values(tmp_path / "shop", "export") == held
    assert "tee" in [each["product"] for each in held]


WOO = """ID,Type,SKU,Name,Published,In stock?,Regular price,Parent,Cross-sells,Attribute 1 name,Attribute 1 value(s)
11,variable,tee,T-shirt,1,1,,,"{}",Color,"Red, Blue"
12,variation,tee-red,T-shirt - Red,1,1,15,tee,,Color,Red
13,variation,tee-blue,T-shirt - Blue,1,1,15,tee,,Color,Blue
21,simple,,Blue jeans,1,1,50,,,,
22,simple,"cap,1",Baseball cap,1,1,10,,,,
23,simple,draft,Denim shorts,-1,1,10,,,,
31,simple,sneakers,White sneakers,1,1,40,,,,
"""


def test_woocommerce_gets_ids_skus_and_cross_sells_for_parents_alone(offline, write, tmp_path):
    def exported(cross_sells, text=WOO, **options):
        shop = index(write("woo.csv", text.format(cross_sells)), tmp_path / "shop", source=offline)
        shop.export(tmp_path / "links.csv", format="woocommerce", **options)
        assert (tmp_path / "links.csv").read_text().startswith("ID,SKU,Cross-sells\n11,tee,")
        return {row["ID"]: row["Cross-sells"] for row in read_rows(tmp_path / "links.csv")}

    links = exported(r"cap\,1")  # The jeans have no SKU, so their row could become a product.
    assert (set(links), links["11"]) == ({"11", "22", "31"}, r"cap\,1, id:21, id:31")
    live = WOO  # WooCommerce exports a link by SKU wherever the product has one.
    for product, cells in (("22", "cap,1,1,10,,"), ("31", "40,,")):
        live = live.replace(cells, f'{cells}"{links[product].replace("id:11", "tee")}"')
    refreshed = exported(r"cap\,1, id:21, sneakers", live, where="slot!=shoes")
    assert refreshed["11"] == r"cap\,1, id:21"
    assert "id:31" not in exported("", WOO.replace("1,1,40", "1,1,"))["11"]  # It has no price.


def test_a_shop_with_no_bottoms_still_gets_partners(exported):
    rows = [r for r in shopify_rows() if r["Handle"] in ("tee", "tote", "sneakers")]
    assert set(exported(rows)["tee"]) == {"tote", "sneakers"}


def test_a_catalogue_that_could_erase_or_misname_links_is_refused(offline, write, tmp_path):
    product = {"handle": "tee", "title": "T-shirt", "variants": [{"price": "5"}]}
    cases = [
        (write("woo.csv", WOO.format("")), "shopify", "not indexed from Shopify's own"),
        (shopify_rows(), "woocommerce", "not indexed from WooCommerce's own"),
        (write("products.json", json.dumps([product])), "shopify", "would erase"),
        (write("few.csv", "ID,Type,Name,Regular price\n1,simple,Cap,5"), "woocommerce", "erase"),
    ]
    for catalog, platform, cause in cases:
        with pytest.raises(InputError, match=cause):
            index(catalog, source=offline).export(tmp_path / "links.csv", format=platform)
    assert not (tmp_path / "links.csv").exists()


@pytest.mark.parametrize("name", ["shopify", "looks", "matches", "widget"])
def test_the_shops_own_export_is_never_written_over(cli, exported, tmp_path, name):
    exported(shopify_rows())
    before = write_rows(tmp_path / "products.csv", shopify_rows()).read_bytes()
    status, _, said = cli(
        "export", tmp_path / "shop", "--format", name, "--out", tmp_path / "products.csv"
    )
    assert (status, "left alone" in said) == (2, True)
    assert (tmp_path / "products.csv").read_bytes() == before


def test_looks_are_whole_and_coverage_counts_what_was_written(cli, exported, tmp_path):
    exported(shopify_rows(derbies={"Tags": "boys"}))
    asked = ("export", tmp_path / "shop", "--format", "looks", "--out", tmp_path / "looks.csv")
    assert "Wearable products with a look: 17 of 18 (94%)" in cli(*asked)[2]
    coverage = json.loads(cli(*asked, "--json")[1])
    rows = read_rows(tmp_path / "looks.csv")
    assert all(r["dress"] or (r["top"] and r["bottom"]) for r in rows)
    pairs = {
        (r["query"].split(":")[0], piece.split(":")[0])
        for r in rows
        for piece in [*r.values()][4:]
        if piece not in ("", r["query"])
    }
    most = coverage["most_repeated"][0]
    assert coverage["suggested"] == len({partner for _, partner in pairs})
    assert most["times"] == sum(partner == most["product"] for _, partner in pairs)


def test_shortened_vectors_give_the_same_looks(offline, monkeypatch, tmp_path):
    shop, found = index(shopify_rows(), source=offline), []
    for exact_up_to in (500, 1):
        monkeypatch.setattr("goeswith.ranking.shortlist.WHOLE_UP_TO", exact_up_to)
        shop.export(tmp_path / "looks.parquet", format="looks", budget=200)
        found.append((tmp_path / "looks.parquet").read_bytes())
    assert found[0] == found[1]


def test_a_link_picked_by_hand_stays_though_an_export_that_was_never_imported_had_it(exported):
    picked = exported(shopify_rows(), k=2)["tee"]
    for own in (picked[:1], picked):
        assert exported(imported({"tee": own}), where="price>1000") == {"tee": own}


def test_our_links_stay_ours_when_their_neighbours_are_deleted(exported):
    live = exported(shopify_rows(), k=3)
    *deleted, left = live["tee"]
    live = {handle: [each for each in own if each not in deleted] for handle, own in live.items()}
    rows = [row for row in imported(live) if row["Handle"] not in deleted]
    assert left not in exported(rows, where=f"id!={left}")["tee"]


def test_a_budget_or_a_no_to_one_colour_beats_a_pin(exported, write, tmp_path):
    exported(shopify_rows())
    rules = '[[pin]]\nitem = "tee"\nwith = ["blazer", "jeans"]\n[[never]]\nitem = "tee"\nwith = "jeans:blue"'
    Stylist.load(tmp_path / "shop").set_rules(write("rules.toml", rules))
    links = exported(shopify_rows())["tee"]
    assert (links[0], "jeans" in links) == ("blazer", False)
    assert "blazer" not in exported(shopify_rows(), budget=100)["tee"]


def test_an_export_that_has_lost_its_column_of_links_is_refused(exported, caplog):
    bare = [{name: cell for name, cell in row.items() if name != LINKS} for row in shopify_rows()]
    assert exported(bare)  # A shop that has never had links has no such column.
    assert "no column of complementary products" in caplog.text
    assert exported(imported({"tee": ["mug"]}))["tee"][0] == "mug"
    for _ in range(3):
        with pytest.raises(InputError, match=r"would erase.*column of complementary products"):
            exported(bare)
    assert exported(imported({"tee": ["mug"]}))["tee"][0] == "mug"


def test_an_export_with_no_options_is_refused_and_not_written_empty(exported, tmp_path):
    rows = [{"Handle": h, "Title": title, "Variant Price": "9"} for h, title, *_ in PRODUCTS]
    with pytest.raises(InputError, match="no product can be written safely"):
        exported(rows)
    assert not (tmp_path / "links.csv").exists()
