"""What was understood of some words, for showing it."""

import re

from goeswith.language.day import DRY, RAIN, SNOW
from goeswith.language.reading import Reading
from goeswith.query.results import Part, Understood

CREDIT = "Weather data by Open-Meteo.com"  # Its licence asks for this, as a link, beside the data.


def understood(reading: Reading) -> Understood:
    day = reading.day
    said = [("dress_code", day.dress_code), ("degrees", day.degrees), ("sky", day.sky)]
    said += [("style", day.style), *(("wanted", " or ".join(each)) for each in reading.wanted)]
    said += [
        ("refused", "no " + re.sub("^(an?|the|my|any) ", "", each)) for each in reading.refused
    ]
    said += [("price", each) for each in reading.prices.words]
    found: Understood = {
        "low": day.low,
        "high": day.high,
        "rain": day.sky == RAIN,
        "snow": day.sky == SNOW,
        "dry": day.sky == DRY,
        "dress_code": day.dress_code or None,
        "style": day.style or None,
        "wanted": [" or ".join(each) for each in reading.wanted],
        "refused": list(reading.refused),
        "least_price": reading.prices.least,
        "most_price": reading.prices.most,
        "unused": list(reading.unused),
        "parts": [Part(field=field, words=words) for field, words in said if words],
    }
    if reading.place:
        found["forecast"] = {
            "place": reading.place,
            "credit": CREDIT,
            "url": "https://open-meteo.com/",
        }
        for part in (part for part in found["parts"] if part["field"] in reading.foreseen):
            part["is_forecast"] = True
    return found


def in_words(found: Understood) -> str:
    return ", ".join(part["words"] for part in found["parts"]) or "nothing that can be used"
