"""The reader of phrases, by letters alone. `test_real_encoders.py` holds it to its figures."""

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from goeswith import InputError
from goeswith.catalog.fields import DRESS_CODES
from goeswith.language import numbers
from goeswith.language.day import DAY_STYLES, SKIES, Day
from goeswith.language.reading import Prices, Reading, read
from goeswith.query.understanding import in_words, understood


def day_of(text):
    return read(text, False).day


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("work", "office"),
        ("airport", "casual"),
        ("brunch with friends", "casual"),
        ("court hearing", "office"),
        ("informal dinner", "casual"),
        ("Beerdigung", "funeral"),
        ("casual Friday", "office"),
        ("black tie gala", "formal"),
        ("a casual wedding", "wedding"),
        ("22°C, gym", "sport"),
        ("business trip, 8°C", "office"),
    ],
)
def test_an_occasion_gives_its_dress_code(text, code):
    assert day_of(text).dress_code == code


@pytest.mark.parametrize(
    ("text", "low", "high"),
    [
        ("5 to 25°C", 5, 25),
        ("20 - 25 degrees", 20, 25),
        ("8-14°C", 8, 14),
        ("-5 to -1°C", -5, -1),
        ("-5--1°C", -5, -1),
        ("22°C in the afternoon, 8°C in the morning", 8, 22),
        ("business trip, 8°C", 8, 8),
        ("in the 70s", 21.1, 26.1),
        ("low 60s", 15.6, 17.2),
        ("50 to 68 F", 10, 20),
        ("90 degrees", 32.2, 32.2),
        ("41 degrees and snowing", 5, 5),
        ("zero degrees", 0, 0),
        ("twenty-five degrees and a picnic", 25, 25),
        ("five degrees below zero", -5, -5),
        ("minus three", -3, -3),
        ("- 4°C", -4, -4),
        ("it is -2", -2, -2),
        ("picnic - 25 degrees", 25, 25),
        ("17,5 Grad", 17.5, 17.5),
        ("fünfundzwanzig Grad", 25, 25),
        ("dix-huit degrés", 18, 18),
        ("27ºC", 27, 27),
        ("零下3度", -3, -3),
        ("meeting at 9:30, 12℃", 12, 12),
    ],
)
def test_temperatures_are_read_as_people_write_them(text, low, high):
    assert day_of(text)[:2] == (low, high)


@pytest.mark.parametrize("text", ["dinner, no rain", "sunny, no snow", "baby showers", "80s party"])
def test_what_only_sounds_like_weather_is_none(text):
    day = day_of(text)
    assert (day.low, day.is_wet, bool(day)) == (None, False, True)


@pytest.mark.parametrize(
    ("text", "least", "most"),
    [
        ("it won't be cold", 15, 26),
        ("pas froid", 15, 26),
        ("keep me warm", -6, 8),
        ("something warm", -6, 8),
        ("snow", -6, 2),
    ],
)
def test_words_imply_a_temperature(text, least, most):
    assert least <= day_of(text).low <= most


def test_rain_and_styles():
    assert day_of("il pleut") == Day(sky="rain")
    assert day_of("old money") == Day(style="classic")
    assert day_of("a June wedding").low > 18 > day_of("a cold June wedding").high


@pytest.mark.parametrize(
    ("text", "wanted", "refused"),
    [
        ("I hate jeans", [], ["jeans"]),
        ("avoid jeans", [], ["jeans"]),
        ("keine Jeans", [], ["jeans"]),
        ("skirt rather than jeans", ["skirt"], ["jeans"]),
        ("neither black nor navy", [], ["black", "navy"]),
        ("party, I don't want to wear jeans or a hat", [], ["jeans", "a hat"]),
        ("navy evening dress", ["navy evening dress"], []),
        ("black or navy", ["black or navy"], []),
        ("a rain jacket", ["a rain jacket"], []),
    ],
)
def test_what_is_wanted_and_what_is_refused(text, wanted, refused):
    found = understood(read(text, True))
    assert (found["wanted"], found["refused"], found["rain"]) == (wanted, refused, False)


@pytest.mark.parametrize(
    ("text", "least", "most"),
    [
        ("under 400", None, 400),
        ("max 1.500 €", None, 1500),
        ("less than $49.99", None, 49.99),
        ("over 120", 120, None),
        ("between 60 and 90 euros", 60, 90),
    ],
)
def test_a_price_is_no_temperature(text, least, most):
    assert read(text, True) == Reading(prices=Prices(least, most))


@pytest.mark.parametrize(
    ("text", "unused"), [("8°C, qzxv", "qzxv"), ("office, funeral", None), ("rain, 900°C", "900°c")]
)
def test_no_part_is_dropped_in_silence(text, unused):
    found = read(text, False)
    assert found.unused == (
        unused or {"office": "funeral", "funeral": "office"}[found.day.dress_code],
    )


@given(
    st.none() | st.lists(st.integers(-300, 450), min_size=2, max_size=2).map(sorted),
    *(st.sampled_from(["", *own]) for own in (SKIES, DRESS_CODES, DAY_STYLES)),
)
def test_what_is_shown_reads_back_as_the_same_day(tenths, sky, code, style):
    day = Day(*([each / 10 for each in tenths] if tenths else [None, None]), sky, code, style)
    assume(day)
    again = read(in_words(understood(Reading(day))), False)
    assert again == Reading(day._replace(low=-1, high=-1) if sky == "snow" and not tenths else day)


@given(st.text(max_size=40) | st.text("0123456789-–°cf ,.to", max_size=20), st.booleans())
def test_any_text_is_read(text, is_wish):
    day = read(text, is_wish).day
    assert day.low is day.high is None or -60 <= day.low <= day.high <= 58


def test_too_long_a_text_is_refused():
    with pytest.raises(InputError, match="at most 300 characters"):
        read("rain " * 61, False)


def test_a_word_that_starts_like_a_unit_is_none():
    assert numbers.temperatures("6 graduations", lambda at: False, False) == []
