"""The widget in a shop: its cart, its events and what the server makes of them."""

import json
import re

import pytest
from helpers import client, serving, shopify_rows, wait_for
from playwright.sync_api import expect

from goeswith import Stylist, index, sync
from goeswith.shop.counts import _rate

PAGE = """<!doctype html><html lang="fr"><meta charset="utf-8">
<script>
delete URL.canParse; delete ShadowRoot.prototype.adoptedStyleSheets; // As on iOS 15.
window.heard = [];
for (const kind of ["view", "click", "add"]) addEventListener(`goeswith:${{kind}}`, () => heard.push(kind));
</script>
<div onclick="for (const each of this.children) each.ariaChecked = each === event.target">
<button role="radio" aria-checked="true" value="white">White</button>
<button role="radio" aria-checked="false" value="navy">Navy</button></div>
<select aria-label="Taille"><option>S<option selected>M</select>
<script src="{script}/widget.js"></script><goeswith-look {attributes} currency="$"></goeswith-look>"""


def reference(platform, handle):
    return handle if type(platform).__name__ == "Shopify" else platform.number[handle]


@pytest.fixture
def storefront(platform, synced, browser):
    """Opens a page of the mock shop, with the widget from a public server that counts."""
    sync(synced, platform.address)
    options = {"read_only": True, "origins": [platform.address], "counts": True}
    with serving(synced, **options) as address, browser.new_context() as context:
        page, faults = context.new_page(), []
        page.on("pageerror", faults.append)

        def visit(attributes):
            platform.pages["/fr/page"] = PAGE.format(script=address, attributes=attributes)
            page.goto(f"{platform.address}/fr/page")
            return page

        yield visit
        assert (faults, context.cookies()) == ([], [])


def test_a_piece_and_a_whole_look_reach_the_cart_and_are_counted(platform, synced, storefront):
    page = storefront(f'product="{reference(platform, "linen-shirt")}"')
    cards, status = page.locator("li"), page.get_by_role("status")
    expect(cards.first).to_contain_text(re.compile(r"\$\d+,00"))
    expect(page.locator("ul")).to_have_css("display", "grid")
    page.get_by_role("radio", name="Navy").click()
    page.wait_for_timeout(500)
    page.get_by_role("button", name="Look 2").click()
    page.get_by_role("button", name="Add the whole look").click()
    expect(status).to_have_text("Choose a size first.")
    for each in cards.get_by_role("combobox").all():
        each.select_option(index=1)
    for name in ("Look 1", "Look 2"):
        page.get_by_role("button", name=name).click()
    page.get_by_role("button", name="Add the whole look").click()
    expect(status).to_have_text("Added to your cart.")
    known = {own["id"]: (product, own) for _, product, own in platform.variants()}
    (shirt, own), *partners = map(known.get, platform.cart)
    assert (shirt["handle"], own["color"], own["size"]) == ("linen-shirt", "Navy", "M")
    assert [each["title"] for each, _ in partners] == page.locator("[part=title]").all_inner_texts()
    cards.first.get_by_role("button").click()
    wait_for(lambda: page.wait_for_timeout(20) or len(page.evaluate("heard")) == 3)
    assert (page.evaluate("heard"), platform.cart[-1]) == (["view", "add", "add"], platform.cart[1])
    link = cards.first.get_by_role("link")
    link.evaluate("(own) => own.addEventListener('click', (event) => event.preventDefault())")
    link.click()
    assert re.match(rf"{platform.address}/fr/products?/", link.get_attribute("href"))
    page.wait_for_timeout(300)
    value = sum(float(each["price"]) for each, _ in (*partners, partners[0]))
    wait_for(lambda: Stylist.load(synced).report()["total"]["clicks"]["count"])
    [found] = Stylist.load(synced).report()["products"]
    assert (found["views"], found["adds"]["count"], found["value"]) == (1, 1, value)


def test_a_cart_s_products_get_partners_that_are_not_in_it(platform, synced, storefront):
    held = [reference(platform, each) for each in ("tee", "jeans")]
    page = storefront(f'products="gone, {held[0]}, {held[1]}"')
    expect(page.locator("li").nth(2)).to_be_visible()
    titles = page.locator("[part=title]").all_inner_texts()
    own = {platform.products[platform.number[each]]["title"] for each in ("tee", "jeans")}
    assert (len(set(titles)), own & {*titles}) == (len(titles), set())
    stylist = Stylist.load(synced)
    cards = (c for look in stylist.product_page(str(held[0]))["looks"].values() for c in look)
    for card in (each for each in cards if len(stylist.encoded.catalog.named(each["handle"])) > 1):
        color = card["id"].partition(":")[2]
        assert re.search(
            rf"\?(variant={card['sizes'][0]['id']}|attribute_pa_color={color})", card["url"]
        )


@pytest.fixture
def folder(offline, tmp_path):
    return index(shopify_rows(), tmp_path / "shop", source=offline).folder


def test_nothing_is_counted_unless_asked_and_then_within_limits(folder, monkeypatch):
    event = "/api/widget?product=tee&kind=view&arm=ours"
    with serving(folder, read_only=True) as address, client(address) as api:
        assert (
            "arm" in api.get("/api/widget?product=tee").json(),
            api.post(event).status_code,
        ) == (False, 403)
    monkeypatch.setattr("goeswith.web.counter.monotonic", lambda: 90)
    with serving(folder, read_only=True, counts=True) as address, client(address) as api:
        assert api.post(event.replace("tee", "no-such-product")).status_code == 404
        statuses = [
            api.post(event, headers={"X-Forwarded-For": "203.0.113.7"}).status_code
            for _ in range(62)
        ]
        assert statuses == [204] * 60 + [429] * 2
        assert (api.post(event).status_code, api.get("/api/report").status_code) == (204, 403)
    assert Stylist.load(folder).report()["total"]["views"] == 61
    assert not any(
        b"203.0.113" in path.read_bytes() for path in folder.rglob("*") if path.is_file()
    )


def test_random_partners_keep_the_slots_and_the_report_tells_which_do_better(folder, cli):
    stylist = Stylist.load(folder)
    with serving(folder, random_share=0.5) as address, client(address) as api:
        pages = [api.get("/api/widget?product=tee").json() for _ in range(60)]
        looks = {
            arm: {tuple(c["id"] for c in p["looks"][p["chosen"]]) for p in pages if p["arm"] == arm}
            for arm in ("compared", "random")
        }
        assert (len(looks["compared"]), len(looks["random"]) > 3) == (1, True)
        every = looks["compared"] | looks["random"]
        assert len({tuple(stylist.item(each)["slot"] for each in look) for look in every}) == 1
        for arm, clicks in (("compared", 30), ("random", 8), ("ours", 0)):
            for kind in ["view"] * 100 + ["click"] * clicks:
                api.post(f"/api/widget?product=tee&kind={kind}&arm={arm}")
        served = api.get("/api/report").json()
    assert served == json.loads(cli("report", folder, "--json")[1])
    assert (served["total"]["views"], served["total"]["clicks"]["share"]) == (200, 0.15)
    assert "get more clicks than random ones. The counts do not yet" in cli("report", folder)[1]


def test_an_interval_is_wilson_s():
    own = _rate(81, 263)  # Newcombe (1998), table 1.
    assert (own["low"], own["high"]) == pytest.approx((0.2553, 0.3662), abs=1e-4)


def test_partners_keep_to_the_price_and_every_product_is_shown(offline, tmp_path):
    def partners(price):
        rows = [
            *({"id": f"{c} t-shirt", "price": 30} for c in ("white", "black", "grey", "navy")),
            *({"id": f"{c} jeans", "price": 50} for c in ("black", "grey", "white")),
            {"id": "blue jeans", "price": price},
        ]
        shop = index([row | {"title": row["id"]} for row in rows], source=offline)
        coverage = shop.export(tmp_path / "site", format="widget")
        assert coverage["suggested"] == coverage["on_sale"] == 8
        pages = [shop.product_page(row["id"]) for row in rows[:4]]
        assert all(each["several"] and each["looks"][each["chosen"]][1:] for each in pages)
        return [each["looks"][each["chosen"]][0]["id"] for each in pages]

    assert "blue jeans" in partners(50)
    assert "blue jeans" not in partners(600)
    assert len(list((tmp_path / "site/looks").iterdir())) <= 2
