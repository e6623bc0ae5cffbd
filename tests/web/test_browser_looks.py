"""The app in headless Chromium: the builder, saved looks, Today, capsules, garments and the review."""

import re

import pytest
from helpers import (
    MARKUP,
    figure,
    find,
    ids,
    photo,
    read_rows,
    records,
    shop_rows,
    values,
    wait_for,
)
from PIL import Image
from playwright.sync_api import expect

from goeswith import Stylist, index

EACH_HAND = pytest.mark.parametrize("hand", ["touch", "keyboard"], indirect=True)


def piece(page, slot):
    return page.locator(f'.piece[data-slot="{slot}"]')


def pieces(page):
    """The builder's links by slot, once it has caught up."""
    expect(page.locator("main[aria-busy]")).to_have_count(0)
    found = page.locator(".piece[data-slot]").evaluate_all(
        "all => all.map((each) => [each.dataset.slot, each.querySelector('a').hash])"
    )
    return dict(found)


def button(within, name):
    return within.get_by_role("button", name=name)


def pictures(page):
    return page.locator(".look-card img").evaluate_all("all => all.map((each) => each.src)")


def saved_look(model, name=""):
    look = ids(Stylist.load(model).outfit("007")[0]["items"])
    return look, Stylist.load(model).save_look(look, name)["id"]


@EACH_HAND
def test_a_change_to_one_piece_changes_nothing_else(page, hand, model):
    page.goto("/#/look?pin=007")
    first = page.locator(".worn").get_attribute("src")
    hand(button(page, "Another idea"))
    expect(page.locator(".worn")).not_to_have_attribute("src", first)
    before = pieces(page)
    page.get_by_label("Name of the look").fill("Friday")
    hand(button(piece(page, "bottom"), "Swap"))
    hand(page.locator("dialog .bare").last)
    expect(button(piece(page, "bottom"), "Pin")).to_have_attribute("aria-pressed", "true")
    swapped = pieces(page)
    assert swapped["bottom"] != before["bottom"]
    assert swapped | {"bottom": before["bottom"]} == before
    hand(button(piece(page, "shoes"), "Remove"))
    expect(piece(page, "shoes")).to_have_count(0)
    assert pieces(page) | {"shoes": before["shoes"]} == swapped
    for _ in range(2):
        count = piece(page, "accessory").count()
        hand(button(page, "Add accessory"))
        hand(page.locator("dialog .bare").first)
        expect(piece(page, "accessory")).to_have_count(count + 1)
    hand(button(page, "Save look"))
    expect(page.get_by_role("status")).to_have_text("Saved.")
    [look] = values(model, "look")
    assert (look["name"], len(look["items"])) == ("Friday", page.locator(".piece").count())


def test_the_picker_opens_once_and_ends_with_its_page(page):
    page.goto("/#/match?id=007")
    page.get_by_role("link", name="Build a look", exact=True).click()
    button(piece(page, "bottom"), "Swap").dblclick(delay=80)
    expect(page.locator("dialog .bare").first).to_be_visible()
    assert page.locator("dialog").count() == 1
    page.go_back()
    expect(page.locator("dialog")).to_have_count(0)


@EACH_HAND
def test_editing_changes_that_look_and_numbers_stay(page, hand, model):
    Stylist.load(model).save_look(["red dress", "red bag"], "")
    look, key = saved_look(model)
    hand(page.get_by_role("link", name="Saved looks"))
    page.on("dialog", lambda question: question.accept())
    hand(button(page.get_by_role("article", name="Look 1"), "Delete"))
    expect(page.get_by_role("article")).to_have_count(1)
    hand(page.get_by_role("article", name="Look 2").get_by_role("link", name="Edit"))
    hand(button(piece(page, "shoes"), "Remove"))
    expect(piece(page, "shoes")).to_have_count(0)
    hand(button(page, "Save changes"))
    expect(page.get_by_role("article", name="Look 2")).to_be_visible()
    looks = {each["id"]: each for each in values(model, "look")}
    assert (list(looks), len(looks[key]["items"])) == ([key], len(look) - 1)
    with page.expect_download() as download:
        hand(page.get_by_role("link", name="Download as outfits"))
    assert [row["item"] for row in read_rows(download.value.path())] == looks[key]["items"]


@pytest.mark.parametrize("change", ["gone", "shoes", "top", "rule"])
def test_a_look_that_was_changed_underneath_opens_with_that_piece_marked(
    page, model, shop, write, change
):
    look, key = saved_look(model, "Friday")
    stylist, bottom = Stylist.load(model), look[1]
    title = stylist.items(f"id={bottom}")[0]["title"]
    if change == "gone":
        index([row for row in shop_rows(shop) if row["id"] != bottom], model, source=model)
    elif change != "rule":
        stylist.correct(bottom, change)
    else:
        stylist.set_rules(write("r.toml", f'[[never]]\nitem = "007"\nwith = "{bottom}"'))
    wait_for(lambda: page.request.get("/api/looks").json()["looks"][0]["troubled"])
    page.get_by_role("link", name="Saved looks").click()
    expect(page.locator(".trouble")).to_contain_text(title)
    page.get_by_role("link", name="Edit").click()
    marked = page.locator(".troubled")
    expect(marked.locator(".title")).to_have_text(title)
    expect(marked.locator("img")).not_to_have_js_property("naturalWidth", 0)
    button(marked, "Replace").click()
    page.get_by_role("dialog", name="Bottoms").locator(".bare").first.click()
    button(page, "Save changes").click()
    expect(page.get_by_role("article", name="Friday")).to_be_visible()
    assert set(look) - set(find(values(model, "look"), key)["items"]) == {bottom}


def test_saved_looks_mark_what_is_sold_out_or_retired(page, model):
    look, _ = saved_look(model)
    page.request.put("/api/description", data={"id": look[1], "fields": {"in_stock": "no"}})
    page.goto("/#/match?id=007")
    button(page, "Retire").click()
    expect(button(page, "Bring back")).to_be_visible()
    page.get_by_role("link", name="Saved looks").click()
    expect(page.locator(".trouble .mark")).to_have_text(["Retired", "Sold out"])


@pytest.mark.parametrize("hand", ["touch"], indirect=True)
def test_on_a_phone_the_look_fills_the_first_screen_and_can_be_downloaded(page, hand):
    page.goto("/#/look?pin=007")
    expect(page.locator(".worn")).to_be_in_viewport(ratio=1)
    assert page.locator(".worn").bounding_box()["height"] > page.viewport_size["height"] / 2
    assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]
    with page.expect_download() as download:
        hand(button(page, "Download"))
    assert Image.open(download.value.path()).size == (840, 1050)


@EACH_HAND
def test_today_gives_three_looks_and_a_no_is_replaced_alone(page, hand, model):
    hand(page.get_by_role("link", name="Today"))
    with page.expect_response(lambda response: "casual" in response.url):
        hand(button(page, "Weekend"))
    expect(button(page, "Weekend")).to_have_attribute("aria-pressed", "true")
    looks, before = page.get_by_role("article"), pictures(page)
    hand(button(looks.nth(0), "Yes"))
    expect(button(looks.nth(0), "Yes")).to_have_attribute("aria-pressed", "true")
    hand(looks.nth(1).get_by_role("button", name="No", exact=True))
    expect(looks.nth(1).locator("img")).not_to_have_attribute("src", before[1])
    assert pictures(page)[::2] == before[::2]
    page.reload()
    expect(looks).to_have_count(3)
    assert before[1] not in pictures(page)
    assert [each["liked"] for each in values(model, "opinion")] == [True, False]
    hand(button(page, "Weekend"))
    page.get_by_label("Occasion or weather").fill("zzqx")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("Cannot tell the weather")
    expect(page.get_by_label("Occasion or weather")).to_have_value("zzqx")


def test_what_was_understood_can_be_changed_and_words_replace_taps(page):
    page.get_by_role("link", name="Today").click()
    chips, words = (
        page.get_by_role("group", name="Understood"),
        page.get_by_label("Occasion or weather"),
    )
    button(page, "Freezing").click()
    button(page, "Work").click()
    expect(chips.get_by_label("Dress code")).to_have_value("office")
    expect(chips.get_by_label("Lowest temperature")).to_have_value("-5")
    words.fill("a June wedding, no jeans")
    words.press("Enter")
    expect(chips.get_by_label("Lowest temperature")).to_have_value("24")
    expect(button(page, "Freezing")).to_have_attribute("aria-pressed", "false")
    chips.get_by_label("Dress code").select_option("party")
    expect(button(page, "Evening")).to_have_attribute("aria-pressed", "true")
    chips.get_by_label("Lowest temperature").fill("0")
    page.keyboard.press("Tab")
    button(chips, "Remove 0 to 24°C").wait_for()
    button(page, "Show").click()
    chips.get_by_label("Lowest temperature").fill("30")
    page.keyboard.press("Tab")
    button(chips, "Remove 30°C").wait_for()
    button(chips, "Remove no jeans").click()
    expect(chips).not_to_contain_text("jeans")
    page.go_back()
    expect(chips).to_contain_text("no jeans")


def test_other_ideas_never_go_dead(page):
    page.get_by_role("link", name="Today").click()
    expect(page.get_by_role("article")).to_have_count(3)
    for _ in range(18):
        before = pictures(page)
        button(page, "Other ideas").click()
        expect(page.get_by_role("article").first.locator("img")).not_to_have_attribute(
            "src", before[0]
        )


@EACH_HAND
def test_a_trip_gets_a_look_a_day_and_a_list_whose_ticks_outlast_a_reload(page, hand):
    hand(page.get_by_role("link", name="Pack", exact=True))
    page.get_by_label("The days of the trip").fill("office, 12°C\n\ncasual, 25°C")
    hand(page.get_by_role("button", name="Pack", exact=True))
    expect(page.get_by_role("article")).to_have_count(2)
    ticks = page.get_by_role("region", name="Packing list").get_by_role("checkbox")
    ticks.nth(1).check()
    page.reload()
    expect(ticks.nth(1)).to_be_checked()
    expect(ticks.nth(0)).not_to_be_checked()
    page.get_by_role("group", name="Day 2").get_by_label("Dress code").select_option("party")
    expect(page.get_by_label("The days of the trip")).to_have_value("office, 12°C\nparty, 25°C")


def test_one_button_teaches_and_the_app_takes_it_up(page, model):
    Stylist.load(model).save_look(["007", "red bag"], "")
    page.get_by_role("link", name="Saved looks").click()
    button(page, "Teach it my taste").click()
    expect(button(page, "Learning")).to_be_disabled()
    page.goto("/#/match?id=007")
    expect(page.get_by_role("status")).to_have_text("It has learned your taste.", timeout=120_000)
    page.reload()
    expect(page.get_by_role("region", name="Bags")).to_contain_text("styled together 1 time")


@EACH_HAND
def test_a_capsule_around_a_piece(page, hand):
    hand(page.get_by_role("link", name="Capsule"))
    page.locator("#pieces").fill("6")
    packed = page.get_by_role("region", name="Pieces", exact=True)
    expect(packed.locator(".card")).to_have_count(6)
    hand(button(page, "Choose a piece"))
    page.get_by_role("dialog").get_by_role("searchbox").fill("red tote")
    page.keyboard.press("Enter")
    expect(page.locator("dialog .bare")).to_have_count(1)
    hand(page.locator("dialog .bare"))
    expect(button(packed, "Must come red tote bag")).to_have_attribute("aria-pressed", "true")
    expect(packed.locator(".card")).to_have_count(6)
    expect(page.get_by_role("region", name="Pieces that go with nothing")).to_be_visible()


@EACH_HAND
def test_garments_are_added_several_at_once(page, hand, write, model):
    hand(page.get_by_role("link", name="Add garments"))
    with page.expect_file_chooser() as chooser:
        hand(button(page, "Choose photos"))
    chooser.value.set_files(
        [write("a.png", photo("red")), write("b.png", "text"), write("c.png", photo("blue"))]
    )
    expect(page.get_by_text("2 garments added")).to_be_visible()
    expect(page.get_by_role("alert")).to_contain_text("b.png: The file is not a photo")
    assert page.locator("#camera").get_attribute("capture") == "environment"
    hand(button(page, "Correct description").first)
    page.get_by_role("dialog").get_by_label("Kind").select_option("parka")
    hand(button(page.get_by_role("dialog"), "Save"))
    expect(page.locator(".card").first).to_contain_text("Outerwear")
    assert len(Stylist.load(model).items("kind=parka")) >= 1


@EACH_HAND
def test_review_a_product_in_single_steps(page, hand, model):
    page.goto("/#/review?id=007")
    bottom = piece(page, "bottom")
    rejected = bottom.locator(".title").text_content()
    hand(button(bottom, "Reject"))
    expect(page.get_by_role("region", name="Rejected").locator(".title")).to_have_text([rejected])
    hand(button(bottom, "Replace"))
    hand(page.locator("dialog .bare").last)
    expect(button(bottom, "Approve")).to_have_attribute("aria-pressed", "true")
    hand(button(page, "Approve look"))
    expect(page.get_by_role("heading", level=1)).not_to_have_text(MARKUP)
    decided = {each["partner"]: each["approved"] for each in values(model, "decision")}
    look = Stylist.load(model).outfit("007")[0]["items"]
    assert list(decided.values()).count(False) == 2
    assert {each for each in decided if decided[each]} == set(ids(look)) - {"007"}


def test_replace_can_search_and_approve_look_can_be_undone(page, model):
    page.goto("/#/review?id=007")
    expect(piece(page, "shoes")).to_be_visible()
    before = page.locator(".sheet .piece .title").all_text_contents()
    button(piece(page, "bottom"), "Replace").click()
    page.get_by_role("dialog").get_by_role("searchbox").fill("SUM")
    page.keyboard.press("Enter")
    expect(page.locator("dialog .bare")).to_have_count(1)
    page.locator("dialog .bare").click()
    expect(piece(page, "bottom")).to_contain_text("@SUM(A1) jeans")
    replaced = records(model)
    after = page.locator(".sheet .look .title").all_text_contents()
    assert after == [before[0], "@SUM(A1) jeans", *before[2:]]
    button(page, "Approve look").click()
    expect(page.get_by_role("heading", level=1)).not_to_have_text(MARKUP)
    page.locator("#undo").click()
    expect(page.get_by_role("heading", level=1)).to_have_text(MARKUP)
    assert records(model) == replaced
    button(page, "Undo that").click()
    expect(page.locator(".sheet .piece .title")).to_have_text(before)
    assert records(model) == []


def test_saving_again_changes_the_new_look_and_never_the_original(page, model):
    def saved():
        return [(each["name"], len(each["items"])) for each in values(model, "look")]

    def rename_and_save(name):
        page.get_by_label("Name of the look").fill(name)
        button(page, "Save changes").click()
        expect(page.get_by_role("article", name=name)).to_be_visible()

    page.goto("/#/look?item=007&item=red bag")
    button(page, "Save look").click()
    expect(button(page, "Save changes")).to_be_visible()
    rename_and_save("First")
    assert saved() == [("First", 2)]
    page.get_by_role("link", name="Edit").click()
    for notice in ("Saved.", "That look is saved already."):
        button(page, "Save as a new look").click()
        expect(page.get_by_role("status")).to_have_text(notice)
        expect(page).not_to_have_url(re.compile(values(model, "look")[0]["id"]))
    rename_and_save("Second")
    assert saved() == [("First", 2), ("Second", 2)]


def test_a_late_answer_does_not_write_into_the_next_page(page):
    page.goto("/#/look?pin=007")
    expect(page.locator(".worn")).to_be_visible()
    held = []
    page.route("**/api/outfit*", lambda route: held.append(route))
    with page.expect_request("**/api/outfit*"):
        button(page, "Another idea").click()
    page.get_by_role("link", name="Saved looks").click()
    expect(page.get_by_text("No saved looks yet")).to_be_visible()
    with page.expect_request_finished():
        held[0].continue_()
    page.evaluate("() => new Promise((resolve) => setTimeout(resolve, 100))")
    assert page.url.endswith("#/looks")


@pytest.mark.parametrize("hand", ["touch", "keyboard"], indirect=True)
def test_an_outfits_pieces_are_boxed_picked_and_dismissed(painted_people, page, hand, tmp_path):
    figure().save(tmp_path / "selfie.png")
    page.locator("#photo").set_input_files(tmp_path / "selfie.png")
    boxes = page.locator(".box")
    expect(boxes).to_have_count(3)
    frame, shoes = page.get_by_alt_text("Your photo").bounding_box(), boxes.last.bounding_box()
    assert (shoes["y"] - frame["y"]) / frame["height"] == pytest.approx(340 / 400, abs=0.02)
    expect(page.get_by_role("region", name="Verdict")).to_contain_text("weakest piece")
    hand(page.get_by_role("button", name="Dismiss the shoes"))
    expect(boxes).to_have_count(2)
    expect(page.get_by_role("region", name="Shoes", exact=True)).to_be_visible()
    hand(boxes.filter(has_text="bottom"))
    expect(page.get_by_role("region", name="Tops")).to_be_visible()
    hand(page.get_by_role("button", name="All pieces"))
    expect(boxes).to_have_count(3)
    hand(page.get_by_role("link", name="Build a look", exact=True))
    expect(page.locator(".piece img[src^='blob:']")).to_have_count(3)
