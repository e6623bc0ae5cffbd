"""Telling sizes from a product's other options, and children's sizes from adults'."""

import re
from collections.abc import Collection
from functools import lru_cache

from goeswith.catalog.words import fold

_ONE_SIZE = (
    r"(?:(?:taille|tall[ae]|taglia|tamanho|tam|t)\.? ?)?[uú]ni(?:que|ca|co)|unitall[ae]|uni|un|u|"
    r"osf[am]|os|o/s|tu|no ?size|free(?: ?size)?|all ?size|one[ -]?size|einheitsgrösse|"
    r"universal|uniwersalny|jeden rozmiar|[eé]+n maat|standar[dt]|std|tek (?:beden|ebat)|"
    r"(?:единый|один|универсальный)(?: размер)?|"
    r"フリー(?:サイズ)?|均码|均碼|프리(?: ?사이즈)?|مقاس (?:واحد|موحد)"
)
_LETTERS = (
    rf"\d?x{{0,5}}[sl]|m|\dx|pp?|[ex]{{0,2}}g{{1,3}}|ch|sm|md|lg|ml|{_ONE_SIZE}|one|size|fits all|"
    r"(?:x+|extra)[ -]?(?:small|large)|small|medium|large|petite|regular|reg|short|long|tall"
)
_AGE = (
    r"(?:y|yr|yrs|years?|t|m|mo|mos|mths?|months?|ans?|mois|años|anos|meses|anni|mesi|jahre|monate)"
)
_MEASURE = rf"[wl]? ?\d+(?:[.,]\d+)?[½⅓⅔]? ?(?:cm|mm|in|inch|\"|''|[a-h]{{1,2}}|[wlrs]|{_AGE})?"
_REGION = r"eu|eur|us|uk|it|fr|de|au|jp|int|x|nb|newborn"
_LETTER_PART = re.compile(rf"(?:{_LETTERS})(?![^\W_])")
_ANY_PART = re.compile(rf"(?:{_LETTERS}|{_MEASURE})(?![^\W_])|(?:{_REGION})(?![^\W\d_])")
# A lone "8M" or "34T" is an adult's shoe or a tall size, so those need a range or to be small.
_CHILD = re.compile(
    rf"(?:\d\d? ?[-/\u2013] ?\d\d? ?{_AGE}|1?\d ?(?![mt]$){_AGE}|[1-6] ?t|(?:18|24|36) ?m\w*|"
    r"nb|newborn|y(?:x?[sl]|m))"
)

_WORDS = {"small": "s", "medium": "m", "large": "l", "extra": "x"}
_WORDS |= {"sm": "s", "md": "m", "med": "m", "lg": "l"}
_ANY_SIZE = re.compile(rf"one[ -]?size.*|(?:{_ONE_SIZE})(?: ?\(.*)?")
ANY_SIZE = "*"


@lru_cache(4096)
def spellings(size: str) -> tuple[str, ...]:
    """The sizes that one label stands for, in one spelling each. The first is the whole label.

    `S/M` is also `S` and `M`, and `W32 L34` is also `32`, but not `34`.
    """
    text = fold(re.sub(" ?½", ".5", size))
    if _ANY_SIZE.fullmatch(text):
        return (ANY_SIZE,)
    text = re.sub(r"(?<=\d),(?=5\b)|\.0\b", lambda found: "." * (found[0] == ","), text)
    text = re.sub("|".join(rf"{w}\b" for w in _WORDS), lambda found: _WORDS[found[0]], text)
    text = re.sub(r"\b([2-6])x(?:[ -]?([sl]))?\b", lambda f: "x" * int(f[1]) + (f[2] or "l"), text)
    text = re.sub(r"(?:(?<=\bx)|(?<=xx))[ -](?=[xsl]\b)", "", text)
    text = re.sub(
        r"\b[wl](?=\d)|(?<=\d\d)[wl]\b|\b(?:eur?|size)(?![^\W\d])|(?<=\d) ?x ?(?=\d)", " ", text
    )
    parts = re.findall(r"(?:(?:us|uk|it|fr|de|au|jp) ?)?\d+(?:\.\d+)?[^\W\d]*|[^\W\d]+", text)
    parts = [part.replace(" ", "") for part in parts]
    numbers = [part for part in parts if part[0].isdigit()]
    is_range = len(numbers) == 2 and bool(re.search(r"\d[-/]\d", text)) and _are_close(*numbers)
    own = [part for part in parts if is_range or part not in numbers[1:]]
    bare = [re.sub(r"^[a-z]{2}(?=\d)", "", part) for part in own]
    return tuple(dict.fromkeys([" ".join(parts), *own, *bare]))


def _are_close(first: str, second: str) -> bool:
    """Slides come in 39/40, while jeans in 32/34 have a waist and a leg."""
    return first.isdigit() and second.isdigit() and int(second) - int(first) == 1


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
