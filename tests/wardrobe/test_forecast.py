"""The forecast, from a server of our own on loopback."""

from datetime import date, timedelta

import pytest
from helpers import TITLES, ids, of_titles

from goeswith import InputError
from goeswith.wardrobe import forecast

TOMORROW = date.today() + timedelta(1)


@pytest.fixture
def wardrobe(offline, tmp_path):
    return of_titles([*TITLES, "yellow rain jacket"], offline, tmp_path)


def weather(understood):
    return understood["low"], understood["high"], understood["rain"], understood["snow"]


def test_nothing_is_asked_until_a_place_is_named(meteo, wardrobe):
    assert wardrobe.outfit().understood is None
    wardrobe.plan(["office", ""])
    assert "no place was named" in wardrobe.pack("gym", date="today")["notes"][0]
    wardrobe.set_place("48.8534, 2.3488")
    assert meteo.asked == []
    wardrobe.outfit()
    [asked] = meteo.asked
    assert (asked["latitude"], asked["longitude"]) == ("48.85", "2.35")
    assert asked.keys() == {"apikey", "latitude", "longitude", "daily", "timezone", "forecast_days"}
    wardrobe.set_place(None)
    assert (wardrobe.outfit().understood, len(meteo.asked)) == (None, 1)


def test_it_gives_the_weather_that_no_words_do(meteo, wardrobe):
    wardrobe.set_place("paris")
    looks = wardrobe.outfit(occasion="casual")
    assert weather(looks.understood) == (6, 12, True, False)
    assert looks.understood["forecast"]["place"] == "Paris, France"
    assert set(ids(looks[0]["items"])) & {"yellow rain jacket", "down parka"}
    assert weather(wardrobe.outfit(occasion="dry").understood) == (6, 12, False, False)
    assert weather(wardrobe.outfit(occasion="25°C").understood) == (25, 25, False, False)
    assert weather(wardrobe.outfit("blue jeans", date=TOMORROW).understood) == (
        24,
        32,
        False,
        False,
    )
    assert (
        wardrobe.outfit("blue jeans").understood
        is wardrobe.outfit(forecast=False).understood
        is None
    )
    for days in (
        wardrobe.plan(["casual"] * 4)["days"],
        wardrobe.pack(["casual"] * 4, date="today")["days"],
    ):
        assert [day["understood"]["low"] for day in days] == [6, 24, -6, None]
        assert (days[2]["understood"]["snow"], "no forecast for" in days[3]["notes"][0]) == (
            True,
            True,
        )
    assert len(meteo.asked) == 2


def test_a_trip_has_its_own_place(meteo, wardrobe):
    assert (
        wardrobe.pack("casual", date=TOMORROW, place="Paris")["days"][0]["understood"]["high"] == 32
    )
    assert wardrobe.place() is None
    trip = wardrobe.pack("casual", place="Atlantis")
    assert ("no place is called 'Atlantis'" in trip["notes"][0], bool(trip["pieces"])) == (
        True,
        True,
    )


@pytest.mark.parametrize(
    ("status", "body"), [(429, b""), (200, b"<html>"), (200, b'{"daily": {"time": 5}}')]
)
def test_when_it_fails_the_day_is_dressed_by_hand(meteo, wardrobe, monkeypatch, status, body):
    wardrobe.set_place("1, 2")
    meteo.status, meteo.body, now = status, body, forecast.time()
    looks = wardrobe.outfit(occasion="office")
    assert (len(looks) > 0, "name the weather yourself" in looks.notes[0]) == (True, True)
    assert "apikey" not in wardrobe.outfit().notes[0]
    assert len(meteo.asked) == 1
    meteo.status, meteo.body = 200, b""
    monkeypatch.setattr(forecast, "time", lambda: now + 600)
    assert wardrobe.outfit().understood["low"] == 6
    meteo.status, meteo.body = status, body
    monkeypatch.setattr(forecast, "time", lambda: now + 86400)
    looks = wardrobe.outfit()
    assert (looks.understood["low"], "an earlier one" in looks.notes[0]) == (6, True)


def test_a_plan_is_made_anew_only_where_the_weather_has_turned(meteo, wardrobe, monkeypatch):
    wardrobe.set_place("1, 2")
    before, now = wardrobe.plan(["casual"] * 2)["days"], forecast.time()
    meteo.days[:2] = [(7, 13, 5, 90, 0), (-3, 2, 0, 0, None)]
    monkeypatch.setattr(forecast, "time", lambda: now + 86400)
    assert "too light" in " ".join(wardrobe.planned(TOMORROW, 1)[0]["look"]["advice"])
    after = wardrobe.plan(["casual"] * 2)["days"]
    assert [
        ids(a["look"]["items"]) == ids(b["look"]["items"])
        for a, b in zip(before, after, strict=True)
    ] == [True, False]


def test_the_commands_say_what_is_sent_and_credit_it(cli, meteo, wardrobe):
    _, out, said = cli("place", wardrobe.folder, "Paris")
    assert (out, "sent to Open-Meteo" in said, "Texas" in said) == (
        "Paris, France (48.85, 2.35)\n",
        True,
        True,
    )
    for command in (
        ["outfit"],
        ["plan", "--day", "gym"],
        ["pack", "--day", "gym", "--date", "today"],
    ):
        assert "https://open-meteo.com/" in cli(command[0], wardrobe.folder, *command[1:])[1]
    assert "no place is called" in cli("place", wardrobe.folder, "Atlantis")[2]
    with pytest.raises(InputError, match="latitude from -90 to 90"):
        wardrobe.set_place("120, 10")
    assert "No place is set" in cli("place", wardrobe.folder, "--forget")[2]
