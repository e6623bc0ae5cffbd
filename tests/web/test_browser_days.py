"""The app by touch: wearing, the wash, the week, the calendar, the figures and changing several."""

import re
from datetime import date, timedelta

import pytest
from helpers import figure, ids, photo, shop_rows, values, wait_for
from PIL import Image
from playwright.sync_api import expect

from goeswith import Stylist, add, index

pytestmark = pytest.mark.parametrize("hand", ["touch"], indirect=True)
TODAY = date.today()


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def sources(page, selector):
    expect(page.locator("main[aria-busy]")).to_have_count(0)
    return page.locator(selector).evaluate_all("all => all.map((each) => each.src)")


def a_look(model):
    return ids(Stylist.load(model).outfit("007")[0]["items"])


def test_a_look_is_worn_washed_and_brought_back(page, hand, model):
    hand(page.get_by_role("link", name="Today", exact=True))
    hand(button(page, "Wear today").first)
    expect(page.get_by_role("region", name="You are wearing")).to_be_visible()
    [look] = Stylist.load(model).worn(TODAY, TODAY)
    hand(page.get_by_role("button", name=f"In the wash: {look['items'][0]['title']}").first)
    expect(page.locator("#laundry")).to_have_text("Bring 1 piece back")
    [washed] = ids(Stylist.load(model).laundry())
    assert not any(f"item={washed}&" in each for each in sources(page, ".look-card img"))
    hand(page.locator("#laundry"))
    expect(page.locator("#laundry")).to_have_count(0)
    hand(button(page.get_by_role("region", name="You are wearing"), "Worn"))
    expect(page.get_by_role("region", name="You are wearing")).to_have_count(0)
    assert values(model, "worn") == values(model, "wash") == []


def test_today_opens_on_the_forecast_once_a_place_is_named(meteo, page, hand):
    page.goto("/#/today")
    hand(button(page, "Use the forecast"))
    expect(page.get_by_role("dialog")).to_contain_text("sent to Open-Meteo")
    assert meteo.asked == []
    page.get_by_label("Your town").fill("Paris")
    hand(button(page, "Look up"))
    hand(button(page, "Paris, France"))
    page.reload()
    expect(page.get_by_label("Highest temperature")).to_have_value("12")
    hand(button(page, "Work"))
    expect(page.get_by_label("Dress code")).to_have_value("office")
    expect(page.get_by_role("link", name="Open-Meteo.com")).to_have_attribute(
        "href", "https://open-meteo.com/"
    )
    hand(button(page, "Remove rain"))
    expect(page.get_by_label("Sky")).to_have_count(0)
    hand(page.get_by_role("link", name="Back to the forecast"))
    expect(page.get_by_label("Sky")).to_have_value("rain")


def test_a_change_to_one_day_leaves_the_rest_of_the_week(page, hand, model):
    hand(page.get_by_role("link", name="Week", exact=True))
    hand(button(page, "Plan the week"))
    expect(page.locator(".week img")).to_have_count(7)
    before, third = sources(page, ".week img"), page.locator(".week article").nth(2)
    hand(button(third, "Another"))
    expect(third.locator("img")).not_to_have_attribute("src", before[2][before[2].index("api/") :])
    third.get_by_role("textbox").fill("office")
    third.get_by_role("textbox").press("Enter")
    expect(third.locator(".chip")).to_have_text("office")
    hand(third.get_by_role("link", name="Edit"))
    hand(page.locator('.piece[data-slot="shoes"]').get_by_role("button", name="Remove"))
    expect(page.locator('.piece[data-slot="shoes"]')).to_have_count(0)
    hand(page.get_by_role("button", name="Plan for"))
    expect(page.locator(".week img")).to_have_count(7)
    assert [a == b for a, b in zip(before, sources(page, ".week img"), strict=True)] == [
        n != 2 for n in range(7)
    ]
    [day] = Stylist.load(model).planned(TODAY + timedelta(2), 1)
    assert (day["text"], "shoes" in [each["slot"] for each in day["look"]["items"]]) == (
        "office",
        False,
    )
    hand(page.get_by_role("link", name="Today", exact=True))
    hand(button(page.get_by_role("region", name="You planned"), "Wear today"))
    expect(page.get_by_role("region", name="You are wearing")).to_be_visible()


def test_a_past_day_is_changed_in_the_calendar_and_counted(page, hand, model):
    past = TODAY.replace(day=1) - timedelta(3)
    Stylist.load(model).wear(look := a_look(model), past)
    hand(page.get_by_role("link", name="Calendar"))
    hand(page.get_by_role("link", name="Earlier"))
    hand(page.locator(f"#day-{past}:has(img)"))
    entry = page.get_by_role("group", name="Look 1")
    hand(entry.get_by_role("button", name="Remove").last)
    expect(entry.locator(".piece")).to_have_count(len(look) - 1)
    hand(button(entry, "Add a piece"))
    page.get_by_role("dialog").get_by_label("Search").fill("red scarf")
    hand(button(page.get_by_role("dialog"), "Search"))
    expect(page.get_by_role("dialog").locator(".card")).to_have_count(1)
    hand(page.get_by_role("dialog").locator(".card button"))
    expect(entry).to_contain_text("red scarf")
    assert ids(Stylist.load(model).worn()[0]["items"]) == [*look[:-1], "red accessory"]
    hand(page.get_by_role("link", name="Stats"))
    expect(page.get_by_role("region", name="Most worn").locator(".card")).to_have_count(len(look))
    expect(page.get_by_role("region", name="Worth adding")).not_to_contain_text("Trying")
    page.go_back()
    hand(button(entry, "Forget"))
    expect(entry).to_have_count(0)
    hand(button(page, "Undo"))
    expect(entry).to_contain_text("red scarf")


def test_several_pieces_are_tagged_and_corrected_at_once(page, hand, model):
    hand(button(page, "Select"))
    for at in (0, 2):
        hand(page.locator(".chosen").nth(at))
    hand(button(page, "Tag"))
    page.get_by_label("Tags, with").fill("<b>work")
    hand(button(page, "Add"))
    page.locator("#tag").select_option("<b>work")
    expect(page.locator(".chosen")).to_have_count(2)
    hand(button(page, "Correct"))
    page.get_by_role("dialog").get_by_label("Price").fill("12,50")
    hand(button(page, "Save"))
    expect(page.locator(".chosen").last).to_contain_text("12.50")
    hand(button(page, "Undo"))
    expect(page.locator(".chosen").first).not_to_contain_text("12.50")
    assert [each["field"] for each in values(model, "correction")] == ["tags"] * 2


def test_an_open_look_follows_an_index_and_shows_no_id(page, hand, model, shop):
    _, bottom, *others = look = a_look(model)
    page.goto("/#/look?" + "&".join(f"item={each}&pin={each}" for each in look))
    expect(page.locator(".piece[data-slot]")).to_have_count(len(look))
    page.route(
        "**/api/health",
        lambda route: (
            route.continue_() if "goeswith-names" in route.request.headers else route.abort()
        ),
    )
    rows = [
        row | {"in_stock": str(row["id"] != others[0])}
        for row in shop_rows(shop)
        if row["id"] != bottom
    ]
    index(rows, model, source=model)
    wait_for(lambda: page.request.get("/api/item", params={"id": bottom}).status == 404)
    hand(button(page, "Another idea"))
    expect(page.locator("#notice")).to_have_text("That piece is no longer here.")
    expect(page.get_by_role("button", name="Replace")).to_have_count(2)
    assert bottom not in page.locator("body").inner_text()
    hand(button(page, "Another idea"))
    expect(page.locator(".troubled")).to_have_count(0)
    page.unroute("**/api/health")
    Stylist.load(model).wash("007")
    expect(page.locator('.piece[data-slot="top"]')).to_contain_text("In the wash")


def test_a_photo_is_replaced_and_the_added_list_outlives_a_reload(page, hand, model):
    page.goto("/#/add")
    page.locator("#garments").set_input_files(
        {"name": "a.png", "mimeType": "image/png", "buffer": photo()}
    )
    expect(page.get_by_text("1 garment added")).to_be_visible()
    page.route("**/api/garments/photo*", lambda route: None)
    page.locator("#garments").set_input_files(
        {"name": "b.png", "mimeType": "image/png", "buffer": photo("green")}
    )
    expect(page.get_by_text("Adding 1 photo")).to_be_visible()
    page.on("dialog", lambda dialog: dialog.accept())
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("before 1 photo had been added: b.png")
    page.unroute("**/api/garments/photo*")  # While the page loads, this can strand a request.
    hand(page.locator(".piece a"))
    before = page.locator("aside img").get_attribute("src")
    page.locator("#new-photo").set_input_files(
        {"name": "c.png", "mimeType": "image/png", "buffer": photo("blue")}
    )
    expect(page.locator("aside img")).not_to_have_attribute("src", before)
    assert ids(Stylist.load(model).items("id~added")) == add(model, photo("blue"))


def test_a_tapped_box_takes_the_slot_that_it_is_given(painted_people, page, hand, tmp_path):
    figure().save(tmp_path / "me.png")
    held = []
    page.route("**/api/preview/photo", lambda route: held.append(route))
    page.locator("#photo").set_input_files(tmp_path / "me.png")
    expect(page.locator("#notice")).to_have_text("Reading the photo…")
    wait_for(lambda: page.wait_for_timeout(10) or held)
    held[0].continue_()
    hand(page.locator(".box", has_text="top"))
    page.get_by_label("Slot", exact=True).select_option("bottom")
    hand(button(page, "Correct slot"))
    expect(page.get_by_role("region", name="Tops")).to_be_visible()
    expect(page.locator('.box[aria-pressed="true"]')).to_have_text("top")


def test_what_was_set_on_one_page_does_not_spoil_the_next(page, hand, model):
    page.goto("/#/?page=99")
    expect(page.get_by_text("Page 5 of 5")).to_be_visible()
    page.goto("/#/match?id=007&color=blue&like-bottom=jeans")
    page.get_by_label("Wish for the bottom").fill("")
    expect(button(page, "Anything")).to_have_count(0)
    hand(page.get_by_role("link", name="Build a look", exact=True))
    expect(page.locator(".builder #color")).to_have_value("Any")
    hand(button(page, "Save look"))
    hand(page.get_by_role("link", name="Saved looks"))
    hand(page.get_by_role("link", name="Edit"))
    expect(page.locator('.piece [aria-pressed="true"]')).to_have_count(1)


def test_teaching_and_pictures_outlast_a_short_drop(page, hand, model):
    Stylist.load(model).save_look(a_look(model))
    page.route("**/api/picture*", lambda route: route.abort(), times=1)
    page.goto("/#/looks")
    expect(page.locator(".worn")).to_have_attribute("src", "static/blank.svg")
    hand(page.locator("#teach"))
    expect(page.locator("#teach")).to_be_disabled()
    page.route("**/api/teaching", lambda route: route.abort(), times=1)
    expect(page.locator("#notice")).to_have_text("It has learned your taste.")
    expect(page.locator(".worn")).not_to_have_attribute("src", "static/blank.svg")


def test_large_text_never_scrolls_sideways_on_an_older_phone(page, hand, model):
    Stylist.load(model).wear(a_look(model))
    page.add_init_script("delete URLSearchParams.prototype.size")
    page.reload()
    page.evaluate("document.documentElement.style.fontSize = '200%'")
    views = (
        "today?for=office, 5 to 15°C, rain",
        "week",
        "calendar",
        "stats",
        "?select=1",
        "match?id=007",
        "look?pin=007",
        "pack?day=gym",
        "capsule?pieces=3",
        "looks",
        "add",
        "review",
    )
    for view in views:
        page.evaluate("(view) => { document.title = ''; location.hash = `#/${view}`; }", view)
        page.wait_for_function("() => document.title")
        assert "did not work" not in page.title()
        assert page.evaluate("document.documentElement.scrollWidth") <= 390, view
    assert not page.locator('[accept*="heic"]').count()
    manifest = page.request.get(page.locator("link[rel=manifest]").evaluate("link => link.href"))
    assert {
        page.request.get(f"/static/{icon['src']}").status for icon in manifest.json()["icons"]
    } == {200}


def test_one_tap_goes_back_to_the_original_and_the_ground_follows_the_theme(page, hand, model):
    picture = Image.new("RGBA", (90, 90))
    picture.paste("red", (20, 20, 70, 70))
    [item] = add(model, picture, "top")
    page.goto(f"/#/match?id={item}")
    shown = page.locator("aside img")
    expect(shown).to_have_js_property("naturalWidth", 54)
    hand(button(page, "Show the original"))
    expect(shown).to_have_js_property("naturalWidth", 90)
    hand(button(page, "Cut it out"))
    expect(shown).to_have_js_property("naturalWidth", 54)
    page.goto("/#/today")
    page.emulate_media(color_scheme="dark")
    expect(page.locator(".look-card img").first).to_have_attribute("src", re.compile("theme=dark"))
