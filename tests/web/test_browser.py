"""The app in headless Chromium: browsing, typing, keeping one's place, and its words."""

import re
from pathlib import Path

import pytest
from helpers import MARKUP, serving
from playwright.sync_api import expect

from goeswith.web.guard import Access

EACH_HAND = pytest.mark.parametrize("hand", ["mouse", "touch", "keyboard"], indirect=True)


def test_browse_search_and_filter_by_keyboard(page):
    page.get_by_role("searchbox").fill("red blouses")
    page.keyboard.press("Enter")
    expect(page.locator(".card").filter(has_not_text="blouse")).to_have_count(0)
    page.locator(".card").first.press("Enter")
    bottoms = page.get_by_role("region", name="Bottoms")
    expect(bottoms.get_by_role("img", name="sketch")).to_be_visible()
    expect(bottoms.locator(".percentile")).to_have_count(3)
    expect(bottoms.locator(".reasons").first).to_contain_text("styled together")
    page.get_by_label("Colour").select_option("navy")
    expect(bottoms.locator(".card:not(.sketch) .title")).to_have_text([re.compile("navy")] * 3)
    page.reload()
    expect(page.get_by_label("Colour")).to_have_value("navy")


@EACH_HAND
def test_a_typed_price_and_the_tap_after_it_both_count(page, hand):
    page.get_by_label("Price up to").press_sequentially("30")
    hand(page.get_by_role("link", name="Bottoms"))
    expect(page.locator("#tab-bottom")).to_have_attribute("aria-current", "page")
    expect(page.get_by_label("Price up to")).to_have_value("30")
    assert max(map(float, page.locator(".card .quiet").all_text_contents())) <= 30


@EACH_HAND
def test_an_idea_or_a_wish_re_ranks_its_row(page, hand):
    page.goto("/#/match?id=007")
    bottoms, shoes = (page.get_by_role("region", name=name) for name in ("Bottoms", "Shoes"))
    titles = bottoms.locator(".card:not(.sketch) .title")
    expect(titles).to_have_count(3)
    first, others = titles.first.inner_text(), shoes.inner_text()
    idea = bottoms.get_by_role("group", name="Ideas").get_by_role("button").nth(2)
    hand(idea)
    expect(idea).to_have_attribute("aria-pressed", "true")
    expect(titles.first).to_contain_text(idea.get_attribute("title").split()[-1])
    expect(titles.first).not_to_have_text(first, use_inner_text=True)
    for wish, shown in (("a green skirt", titles.first), ("boots", bottoms.get_by_role("alert"))):
        bottoms.get_by_role("searchbox").fill(wish)
        page.keyboard.press("Enter")
        expect(shown).to_contain_text(re.compile("green.*skirt|slot shoes"))
    page.go_back()
    expect(bottoms.get_by_role("img", name="A sketch: a green skirt")).to_be_visible()
    hand(bottoms.get_by_role("button", name="Anything"))
    expect(titles.first).to_have_text(first, use_inner_text=True)
    assert shoes.inner_text() == others


def test_typing_goes_on_where_it_was(page):
    def settled(box, keys, asked):
        with page.expect_response(lambda response: asked in response.url):
            for key in keys:
                box.page.keyboard.press(key, delay=30)
        expect(page.locator("main[aria-busy]")).to_have_count(0)

    search, price, color = (
        page.get_by_role("searchbox"),
        page.locator("#price"),
        page.locator("#color"),
    )
    search.focus()
    settled(search, [*"black", "Enter"], "q=black")
    settled(search, ["Space", *"dress"], "q=black+dress")
    expect(search).to_have_value("black dress")
    price.focus()
    settled(price, "30", "%3D30")
    settled(price, ["Backspace", "Backspace", *"50"], "%3D50")
    expect(price).to_have_value("50")
    price.fill("")
    settled(price, "19,99", "%3D19%2C99")
    color.focus()
    settled(color, "b", "family%3Db")
    settled(color, "lu", "family%3Dblue")
    expect(color).to_have_value("blue")
    expect(price).to_have_value("19,99")
    price.fill("1,299")
    expect(page.get_by_text("Write the price like")).to_be_visible()


@EACH_HAND
def test_back_returns_to_the_place_and_filters_come_along(page, hand):
    page.locator("#price").fill("500")
    expect(page.get_by_text("The filters hide")).to_be_visible()
    card = page.locator(".card").nth(30)
    card.scroll_into_view_if_needed()
    card.focus()
    top, name = page.evaluate("scrollY"), card.get_attribute("id")
    hand(card)
    expect(page.get_by_role("link", name="Build a look", exact=True)).to_be_visible()
    expect(page.locator("#price")).to_have_value("500")
    hand(page.get_by_role("link", name="See more").last)
    expect(page.get_by_role("link", name="All slots")).to_be_visible()
    assert page.evaluate("scrollY") == 0
    page.go_back()
    expect(page.get_by_role("link", name="See more").first).to_be_visible()
    page.go_back()
    expect(page.locator(f'[id="{name}"]')).to_be_focused()
    assert page.evaluate("scrollY") == top > 500


def test_each_photo_keeps_its_own_page_and_heic_has_a_preview(page, shop):
    shown = page.locator("aside img")
    page.locator("#photo").set_input_files(Path(__file__).parents[1] / "fixtures/red.heic")
    page.get_by_label("Slot", exact=True).select_option("top")
    page.get_by_role("button", name="Correct slot").click()
    expect(page.get_by_role("region", name="Bottoms").locator(".percentile")).to_have_count(3)
    expect(page.get_by_role("region", name="Worth buying?")).to_contain_text("likest thing")
    expect(shown).not_to_have_js_property("naturalWidth", 0)
    first = shown.get_attribute("src")
    page.locator("#photo").set_input_files(next(shop.glob("photos/bottom-*")))
    expect(shown).not_to_have_attribute("src", first)
    page.go_back()
    expect(shown).to_have_attribute("src", first)
    expect(page.get_by_label("Slot", exact=True)).to_have_value("top")


@pytest.mark.parametrize(
    ("content", "said"),
    [(b"text", "not a photo"), (b"", "is empty"), (bytes(20_000_001), "over 20 MB")],
    ids=["text", "empty", "large"],
)
def test_a_file_that_cannot_be_used_is_explained(page, write, content, said):
    page.locator("#photo").set_input_files(write("a.jpg", content))
    expect(page.get_by_role("status")).to_contain_text(said)
    assert not re.search("header|body|bytes", page.get_by_role("status").text_content())


def test_it_is_said_what_filters_and_stock_hide(page):
    page.goto("/#/match?id=007&price=1")
    bottoms = page.get_by_role("region", name="Bottoms")
    expect(bottoms).to_contain_text(re.compile(r"The filters hide \d+ items"))
    bottoms.get_by_role("button", name="Clear the filters").click()
    expect(bottoms.locator(".percentile")).to_have_count(3)
    bottoms.get_by_role("button", name="Show sold out").click()
    expect(page.get_by_label("In stock only")).not_to_be_checked()


def test_markup_in_a_title_stays_text(page):
    for address in ("?q=bold", "match?id=007", "look?pin=007", "review?id=007", "capsule?item=007"):
        page.goto(f"/#/{address}")
        page.reload()
        expect(page.get_by_text(MARKUP).first).to_be_visible()
        assert page.locator("main b").count() == 0
    assert page.evaluate("() => window.hacked") is None


def test_a_correction_shows_at_once(page):
    page.goto("/#/match?id=card")
    page.get_by_label("Slot", exact=True).select_option("dress")
    page.get_by_role("button", name="Correct slot").click()
    expect(page.get_by_role("region", name="Shoes")).to_be_visible()
    page.get_by_role("button", name="Correct description").click()
    page.get_by_role("dialog").get_by_label("Price").fill("lots")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("not a number")
    page.get_by_role("dialog").get_by_label("Price").fill("12,50")
    page.get_by_role("dialog").get_by_label("Title").fill("Gift dress")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("Gift dress")
    page.goto("/#/?slot=dress")
    expect(page.locator(".card").filter(has_text="Gift dress12.50")).to_have_count(1)


def test_a_wrong_token_is_said_and_a_changed_one_is_asked_for(browser, model, monkeypatch):
    access = Access(token="sesame")
    monkeypatch.setattr("goeswith.web.guard.Access", lambda: access)
    with serving(model) as address, browser.new_context(base_url=address) as context:
        page = context.new_page()
        page.goto("/#token=wrong")
        expect(page.get_by_role("alert")).to_have_text("That token is wrong.")
        page.get_by_role("textbox", name="Token").fill("sesame")
        page.keyboard.press("Enter")
        expect(page.locator(".card")).to_have_count(48)
        page.goto("/#/look?pin=007")
        page.get_by_label("Name of the look").fill("Friday")
        access.token = "changed"
        page.get_by_role("button", name="Save look").click()
        page.get_by_role("textbox", name="Token").fill("changed")
        page.keyboard.press("Enter")
        expect(page.get_by_role("status")).to_have_text("Saved.")


def test_a_read_only_server_says_so_and_offers_no_change(browser, model):
    changes = re.compile("Save|Yes|Teach|Correct|Retire|Choose photos|Approve")
    with (
        serving(model, read_only=True) as address,
        browser.new_context(base_url=address) as context,
    ):
        page = context.new_page()
        for place in (
            "today",
            "match?id=007",
            "look?pin=007",
            "looks",
            "add",
            "capsule",
            "pack?day=office, 8 to 17°C, rain",
        ):
            page.goto(f"/#/{place}")
            page.reload()
            expect(page.locator("main :is(h1, h2)").first).not_to_have_text("That did not work")
            expect(page.locator("#read-only")).to_be_visible()
            assert page.get_by_role("button", name=changes).count() == 0


def test_a_wish_that_nothing_meets_is_said_on_the_page(page):
    page.goto("/#/match?id=007")
    bottoms = page.get_by_role("region", name="Bottoms")
    bottoms.get_by_role("searchbox").fill("gold leather leggings")
    page.keyboard.press("Enter")
    expect(bottoms).to_contain_text("Nothing on offer is quite 'gold leather leggings'")
