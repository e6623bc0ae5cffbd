"""From a caller's dates and days to requests that know the weather."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import date, timedelta

from goeswith.api.arguments import as_texts
from goeswith.api.queries import Texts, occasion_of
from goeswith.errors import InputError
from goeswith.language.numbers import count_of_days, days_ahead, one_of_the_days
from goeswith.language.reading import MAX_TEXT, Reading
from goeswith.language.tagger import plain
from goeswith.query.pieces import PieceMaker
from goeswith.query.request import Request
from goeswith.wardrobe.forecast import Forecast

MAX_DAYS = 31


def day_texts(days: Texts) -> list[str]:
    """One for each day, so that "3 days of work" is there three times."""
    texts = [text.strip() for text in as_texts("days", days)[: MAX_DAYS + 1]]
    texts = [text for text in texts for _ in range(count_of_days(plain(text[:MAX_TEXT])))]
    if not 0 < len(texts) <= MAX_DAYS:
        raise InputError(f"say what each of 1 to {MAX_DAYS} days is for, as in 'office, 12°C'")
    return texts


def one_day_of(text: str) -> str:
    """A plan keeps "work" for each of "3 days of work", so that one day can be planned again."""
    return one_of_the_days(plain(text)) if count_of_days(plain(text)) > 1 else text


def spread(days: Mapping[int, str], is_free: Callable[[int], bool]) -> dict[int, str]:
    """With "3 days of work" as "work" on its day, and on the next two unless they have words."""
    found = dict(days)
    for first, text in sorted(days.items()):
        if (count := len(day_texts([text]))) > 1:
            following = range(first + 1, first + count)
            own = [day for day in following if not days.get(day, not is_free(day))]
            found |= dict.fromkeys([first, *own], one_day_of(text))
    day_texts([""] * len(found))
    return found


def day_named(text: str | None) -> date:
    """Today, unless the words say otherwise."""
    return date.today() + timedelta(days_ahead(plain(text or ""), date.today().weekday()))


def wants_weather(request: Request) -> bool:
    """Words that give a temperature are about their own weather, and the forecast stays out."""
    return not request.occasion or request.occasion.day.low is None


def with_forecast(
    maker: PieceMaker, request: Request, forecast: Forecast | None, day: date
) -> Request:
    if not (forecast and wants_weather(request)):
        return request
    failed = f"The forecast could not be fetched ({forecast.failure})"
    if not (weather := forecast.days.get(day)):
        cause = failed if forecast.failure else "There is no forecast for that day"
        return replace(request, notes=(*request.notes, f"{cause}, so name the weather yourself."))
    reading = request.reading if request.reading is not None else Reading()
    own = reading.day._replace(
        low=weather.low, high=weather.high, sky=reading.day.sky or weather.sky
    )
    foreseen = ("degrees", *["sky"] * (not reading.day.sky))
    return replace(
        request,
        reading=reading._replace(day=own, place=forecast.place, foreseen=foreseen),
        occasion=occasion_of(maker, own),
        notes=request.notes + (f"{failed}, so this is an earlier one.",) * bool(forecast.failure),
    )
