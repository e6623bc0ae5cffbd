"""Telling sizes from a product's other options, and children's sizes from adults'."""

import re
from collections.abc import Collection
from functools import lru_cache

from goeswith.catalog.words import fold

_LETTERS = (
    r"\d?x{0,5}[sl]|m|\dx|p|sm|md|lg|ml|os|osfa|o/s|tu|uni|nosize|free|one|onesize|size|fits all|"
    r"(?:x+|extra)[ -]?(?:small|large)|small|medium|large|petite|regular|reg|short|long|tall|"
    r"(?:taille|talla|taglia) [uú]ni(?:que|ca)|[uú]nic[ao]|einheitsgrösse"
)
_AGE = r"(?:y|yr|yrs|years?|t|m|mo|mos|mths?|months?|ans?|mois|años|meses|anni|mesi|jahre|monate)"
_MEASURE = rf"[wl]? ?\d+(?:[.,]\d+)?[½⅓⅔]? ?(?:cm|mm|in|inch|\"|''|[a-h]{{1,2}}|[wlrs]|{_AGE})?"
_REGION = r"eu|eur|us|uk|it|fr|de|au|jp|int|x|nb|newborn"
_LETTER_PART = re.compile(rf"(?:{_LETTERS})(?![^\W_])")
_ANY_PART = re.compile(rf"(?:{_LETTERS}|{_MEASURE})(?![^\W_])|(?:{_REGION})(?![^\W\d_])")
# A lone "8M" or "34T" is an adult's shoe or a tall size, so those need a range or to be small.
_CHILD = re.compile(
    rf"(?:\d\d? ?[-/\u2013] ?\d\d? ?{_AGE}|1?\d ?(?![mt]$){_AGE}|[1-6] ?t|(?:18|24|36) ?m\w*|"
    r"nb|newborn|y(?:x?[sl]|m))"
)


def _is_made_of(part: re.Pattern[str], value: str) -> bool:
    rest, count = part.subn("", fold(value)[:60])
    return bool(count) and not re.search(r"[^\W_]", rest)


@lru_cache(4096)
def is_size(value: str) -> bool:
    return _is_made_of(_ANY_PART, value)


def is_letter_size(value: str) -> bool:
    """`M` is a size whatever its option is called, where `38` could be a colour's code."""
    return _is_made_of(_LETTER_PART, value)


def are_childrens(sizes: Collection[str]) -> bool:
    return 2 * sum(map(_is_childs, sizes)) > len(sizes)


@lru_cache(4096)
def _is_childs(size: str) -> bool:
    return bool(_CHILD.fullmatch(fold(size).partition("(")[0].strip()))
