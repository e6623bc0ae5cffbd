"""From a caller's dates and days to requests that know the weather."""

from dataclasses import replace
from datetime import date

from goeswith.api.arguments import as_texts
from goeswith.api.queries import Texts, occasion_of
from goeswith.errors import InputError
from goeswith.language.numbers import count_of_days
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
        cause = failed if forecast.failure else f"There is no forecast for {day}"
        return replace(request, notes=(f"{cause}, so name the weather yourself.",))
    reading = request.reading if request.reading is not None else Reading()
    own = reading.day._replace(
        low=weather.low, high=weather.high, sky=reading.day.sky or weather.sky
    )
    foreseen = ("degrees", *["sky"] * (not reading.day.sky))
    return replace(
        request,
        reading=reading._replace(day=own, place=forecast.place, foreseen=foreseen),
        occasion=occasion_of(maker, own),
        notes=(f"{failed}, so this is an earlier one.",) * bool(forecast.failure),
    )
