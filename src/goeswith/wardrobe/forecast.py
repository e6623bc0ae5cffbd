"""Places and their weather, from Open-Meteo. Nothing is asked until the user has named a place."""

import json
import os
import re
from collections.abc import Callable
from datetime import date
from time import time
from typing import Any, NamedTuple, TypeVar

from goeswith.cache import Cache, digest
from goeswith.errors import InputError, certificate_fault, first_line
from goeswith.language.day import DRY, RAIN, SNOW, Day
from goeswith.query.results import Place

T = TypeVar("T")
ADDRESSES = {
    "GOESWITH_FORECAST_URL": "https://api.open-meteo.com/v1/forecast",
    "GOESWITH_GEOCODING_URL": "https://geocoding-api.open-meteo.com/v1/search",
}
DAYS_AHEAD, MOST_PLACES, LONGEST_NAME = 16, 6, 100
TIMEOUT, FRESH, AFTER_A_FAILURE = 4, 2 * 3600, 300  # Seconds.
_DAILY = (
    *("temperature_2m_min", "temperature_2m_max", "precipitation_sum"),
    *("precipitation_probability_max", "snowfall_sum"),
)
WET = (1, 40), (0.3, 70)  # So many millimetres, with so many percent of chance.
SNOWY = 0.5  # Centimetres.
_COORDINATES = re.compile(r"([-+]?\d+(?:\.\d+)?)\s*[,; ]\s*([-+]?\d+(?:\.\d+)?)")


class Forecast(NamedTuple):
    place: str
    days: dict[date, Day]
    failure: str  # Of the last request. The days are then those of an earlier one.


def places(name: str) -> list[Place]:
    """Best first. Coordinates are taken as they are, and are looked up nowhere."""
    if not 2 <= len(name := " ".join(name.split())) <= LONGEST_NAME:
        raise InputError(f"name a town in 2 to {LONGEST_NAME} characters, as in 'Paris, France'")
    if found := _COORDINATES.fullmatch(name):
        return [place_at(name, float(found[1]), float(found[2]))]

    def read(answer: Any) -> list[Place]:
        found = []
        for each in answer.get("results", ()):
            parts = dict.fromkeys(filter(None, map(each.get, ("name", "admin1", "country"))))
            found.append(place_at(", ".join(parts), each["latitude"], each["longitude"]))
        return found

    try:
        matches = _asked("GOESWITH_GEOCODING_URL", {"name": name, "count": MOST_PLACES}, read)
    except InputError as error:
        cure = "try again, or give its coordinates, as in '48.85, 2.35'"
        raise InputError(f"the place could not be looked up ({error}); {cure}") from error
    if not matches:
        raise InputError(f"no place is called {name!r}; try the nearest town, or its coordinates")
    return matches


def remembered_place(name: str) -> Place:
    """For a trip, whose page asks again at every tick."""
    known, key = Cache("places"), digest(ascii(name.casefold().split()))
    if (stored := known.get(key)) is None:
        known.put(key, stored := json.dumps(places(name)[0]).encode())
    return json.loads(stored)


def place_at(name: str, latitude: float, longitude: float) -> Place:
    """To about a kilometre, which is all that a forecast needs."""
    if not (abs(latitude) <= 90 and abs(longitude) <= 180):
        raise InputError("give a latitude from -90 to 90, and then a longitude from -180 to 180")
    return Place(name=name, latitude=round(latitude, 2), longitude=round(longitude, 2))


def forecast(place: Place) -> Forecast:
    """After a failure it is not asked again at once, so that no answer waits twice."""
    stored = json.loads(Cache("forecasts").get(_key(place)) or '{"until": 0, "days": {}}')
    if not 0 < stored["until"] - time() <= FRESH:
        asked = {"latitude": place["latitude"], "longitude": place["longitude"]}
        terms = {"daily": ",".join(_DAILY), "timezone": "auto", "forecast_days": DAYS_AHEAD}
        try:
            fresh = _asked("GOESWITH_FORECAST_URL", asked | terms, _days_in)
            stored = {"until": time() + FRESH, "days": fresh, "failure": ""}
        except InputError as error:
            stored |= {"until": time() + AFTER_A_FAILURE, "failure": str(error)}
        Cache("forecasts").put(_key(place), json.dumps(stored).encode())
    days = {date.fromisoformat(day): Day(*own) for day, own in stored["days"].items()}
    return Forecast(place["name"], days, stored["failure"])


def forget(place: Place) -> None:
    Cache("forecasts").discard(_key(place))


def _key(place: Place) -> str:
    return digest(f"{_address('GOESWITH_FORECAST_URL')} {place['latitude']} {place['longitude']}")


def _address(variable: str) -> str:
    return os.environ.get(variable) or ADDRESSES[variable]


def _days_in(answer: Any) -> dict[str, Any]:
    found, columns = {}, (answer["daily"][name] for name in ("time", *_DAILY))
    for day, low, high, rain, chance, snow in zip(*columns, strict=True):
        if low is not None and high is not None:
            is_wet = any((rain or 0) >= mm and (chance is None or chance >= p) for mm, p in WET)
            sky = SNOW if (snow or 0) >= SNOWY else RAIN if is_wet else DRY
            found[date.fromisoformat(day).isoformat()] = [round(low), round(high), sky]
    return found


def _asked(variable: str, values: dict[str, Any], read: Callable[[Any], T]) -> T:
    import httpx2

    try:  # The address may hold a key of its own, and so is in no message.
        url = httpx2.URL(_address(variable)).copy_merge_params(values)
        response = httpx2.get(url, timeout=TIMEOUT, headers={"User-Agent": "goeswith"})
    except httpx2.InvalidURL as error:
        raise InputError(f"{variable} is no address") from error
    except (httpx2.HTTPError, ValueError) as error:
        cause = first_line(error) or "no answer in time"
        raise InputError(certificate_fault(error) or cause) from error
    if not response.is_success:
        raise InputError(f"Open-Meteo answered with HTTP {response.status_code}")
    try:
        return read(response.json())
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError) as error:
        raise InputError("the answer was not Open-Meteo's") from error
