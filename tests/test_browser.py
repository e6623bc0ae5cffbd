"""The app in headless Chromium."""

import re

import pytest
from helpers import MARKUP, ids, read_rows, serving
from playwright.sync_api import expect

from goeswith import Stylist
from goeswith.store.user_data import UserData


@pytest.fixture
def page(browser, model):
    with (
        serving(model, token="sesame") as address,
        browser.new_context(base_url=address) as context,
    ):
        page, faults = context.new_page(), []
        page.on("pageerror", faults.append)
        page.on("request", lambda request: address in request.url or faults.append(request.url))
        page.goto("/#token=sesame")
        expect(page.locator(".card")).to_have_count(48)
        yield page
        assert faults == []


def piece(page, slot):
    return page.locator(f'.piece[data-slot="{slot}"]')


def test_browse_search_and_filter_by_keyboard(page):
    page.get_by_role("searchbox").fill("red blouse")
    page.keyboard.press("Enter")
    expect(page.locator(".card").filter(has_not_text="blouse")).to_have_count(0)
    page.locator(".card").first.focus()
    page.keyboard.press("Enter")
    bottoms = page.get_by_role("region", name="Bottoms")
    expect(bottoms.get_by_role("img", name="sketch")).to_be_visible()
    expect(bottoms.locator(".percentile")).to_have_count(3)
    expect(bottoms.locator(".reasons").first).to_contain_text("styled together")
    page.get_by_label("Colour").select_option("navy")
    expect(bottoms.locator(".card:not(.sketch) .title")).to_have_text([re.compile("navy")] * 3)
    page.reload()
    expect(page.get_by_label("Colour")).to_have_value("navy")


def test_upload_a_photo_and_a_file_that_is_none(page, shop):
    page.locator("#photo").set_input_files(next(shop.glob("photos/top-*")))
    page.get_by_label("Slot", exact=True).select_option("top")
    page.get_by_role("button", name="Correct slot").click()
    expect(page.get_by_role("region", name="Bottoms").locator(".percentile")).to_have_count(3)
    page.locator("#photo").set_input_files(shop / "items.csv")
    expect(page.get_by_role("alert")).to_contain_text("not a photo")


def test_build_save_and_download_a_look(page):
    page.goto("/#/match?id=007")
    page.get_by_role("link", name="Build a look", exact=True).click()
    expect(page.locator(".weakest")).to_have_count(1)
    piece(page, "bottom").get_by_role("button", name="Swap").click()
    choice = page.locator("dialog .bare").last
    title = choice.locator(".title").text_content()
    choice.click()
    expect(piece(page, "bottom").get_by_role("button", name="Pin")).to_have_attribute(
        "aria-pressed", "true"
    )
    expect(piece(page, "bottom").locator(".title")).to_have_text(title)
    piece(page, "shoes").get_by_role("button", name="Remove").click()
    expect(piece(page, "shoes")).to_have_count(0)
    count = page.locator(".piece").count()
    page.get_by_label("Name of the look").fill("Friday")
    page.get_by_role("button", name="Save look").click()
    expect(page.get_by_role("status")).to_have_text("Saved.")
    page.get_by_role("link", name="Saved looks").click()
    expect(page.get_by_role("region", name="Friday").locator(".card")).to_have_count(count)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download as outfits").click()
    rows = read_rows(download.value.path())
    assert (len(rows), rows[0]["item"]) == (count, "007")


def test_markup_in_a_title_stays_text(page):
    for address in ("/#/?q=bold", "/#/match?id=007", "/#/look?pin=007"):
        page.goto(address)
        page.reload()
        expect(page.get_by_text(MARKUP).first).to_be_visible()
        assert page.locator("main b").count() == 0
    assert page.evaluate("() => window.hacked") is None


def test_a_corrected_slot_shows_at_once(page):
    page.goto("/#/match?id=card")
    page.get_by_label("Slot", exact=True).select_option("dress")
    page.get_by_role("button", name="Correct slot").click()
    expect(page.get_by_role("region", name="Bottoms")).to_have_count(0)
    page.goto("/#/?slot=dress")
    expect(page.locator(".card").filter(has_text="Gift card")).to_have_count(1)


def test_review_a_product_in_single_steps(page, model):
    page.goto("/#/review?id=007")
    bottom = piece(page, "bottom")
    rejected = bottom.locator(".title").text_content()
    bottom.get_by_role("button", name="Reject").click()
    expect(page.get_by_role("region", name="Rejected").locator(".title")).to_have_text([rejected])
    bottom.get_by_role("button", name="Replace").click()
    page.locator("dialog .bare").last.click()
    expect(bottom.get_by_role("button", name="Approve")).to_have_attribute("aria-pressed", "true")
    page.get_by_role("button", name="Approve look").click()
    expect(page.get_by_role("heading", level=1)).not_to_have_text(MARKUP)
    decided = UserData(model).decisions()["007"]
    look = Stylist.load(model).outfit("007")[0]["items"]
    assert list(decided.values()).count(False) == 2
    assert {each for each in decided if decided[each]} == set(ids(look)) - {"007"}
