"""What was understood of some words, for showing it."""

import re

from goeswith.language.day import DRY, RAIN, SNOW
from goeswith.language.reading import Reading
from goeswith.query.results import Part, Understood


def understood(reading: Reading) -> Understood:
    day = reading.day
    said = [("dress_code", day.dress_code), ("degrees", day.degrees), ("sky", day.sky)]
    said += [("style", day.style), *(("wanted", " or ".join(each)) for each in reading.wanted)]
    said += [
        ("refused", "no " + re.sub("^(an?|the|my|any) ", "", each)) for each in reading.refused
    ]
    said += [("price", each) for each in reading.prices.words]
    return {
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


def in_words(found: Understood) -> str:
    return ", ".join(part["words"] for part in found["parts"]) or "nothing that can be used"
