"""Temperatures and amounts in a phrase that is in lower case. The word lists are model-labelled."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import regex

from goeswith.catalog import values
from goeswith.errors import InputError

COLDEST, HOTTEST = -60, 58
MOST_CELSIUS, MOST_COLD_CELSIUS = 45, 24  # Above these, degrees with no unit are Fahrenheit.
# From 0 to 19, and then the tens. A longer number is the sum of its parts.
_SPELT = """
zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety;
null ein|eins|einen zwei drei vier fünf sechs sieben acht neun zehn elf zwölf _ _ _ sechzehn
siebzehn _ _ zwanzig dreissig vierzig;
nul een twee drie vier vijf zes zeven acht negen tien elf twaalf dertien veertien _ _ _ _ _ twintig
dertig veertig;
zéro un deux trois quatre cinq six sept huit neuf dix|dizaine onze douze treize quatorze
quinze|quinzaine seize _ _ _ vingt|vingtaine trente|trentaine quarante;
cero uno dos|dós tres|trés cuatro cinco seis|séis siete ocho nueve diez|dieci once doce trece
catorce quince _ _ _ _ veinte|veinti treinta cuarenta;
zero uno due tre|tré quattro cinque sei sette otto nove dieci undici dodici tredici quattordici
quindici sedici diciassette diciotto diciannove venti|vent|ventina trenta|trent|trentina quaranta;
zero um dois três quatro cinco seis sete oito nove dez onze doze treze catorze quinze dezesseis
dezessete dezoito dezenove vinte trinta quarenta"""
_VALUES = {
    word: at if at < 20 else 10 * (at - 18)
    for language in _SPELT.split(";")
    for at, forms in enumerate(language.split())
    for word in forms.split("|")
    if word != "_"
} | {"teens": 10}
_VALUES |= {f"{w[:-1]}ies": n for w, n in _VALUES.items() if w.endswith("ty")}
_PART = rf"(?P<part>{'|'.join(sorted(_VALUES, key=len, reverse=True))})"
# A dash is a minus unless it joins two numbers or two words.
_DASH = r"[-\u2212\u2013\u2014]"
_MINUS = rf"(?<![\w°]|[\d°] (?={_DASH} )){_DASH} ?(?<!\w {_DASH} )|(?<![\d°a-z]){_DASH}"
_MINUS += r"|\b(?:minus|negative|moins|menos|meno|min(?= \S+ graden)|минус|eksi) ?"
_MINUS += "|(?:영하|零下|マイナス|氷点下) ?"
_BELOW = r"below(?: zero| 0| freezing|(?! ?\d))|unter null|minus(?:grade\w*|(?! ?\w))|bajo cero|"
_BELOW += r"sotto (?:lo )?zero|(?:sous|en dessous de) zéro|abaixo de zero|negativos?|onder nul|"
_BELOW += r"мороза|ниже нуля|mrozu|poniżej zera"
_DEGREE = (
    r"°|degr\w*|(?:degs?|grad(?:[io]|os|e[nr])?|graad|graus?)\b|градус\w*|stopni\w*|derece\w*|"
)
_DEGREE += "度|도|درجة|डिग्री"
_SCALE = r"celsius|centigrade|fahrenheit|[cf](?![a-z])"
_NUMBER = regex.compile(
    rf"(?:(?P<third>low|mid|high|upper)[ -])?(?P<minus>{_MINUS})?"
    rf"(?:(?<![\d]|\d[.,:])(?P<digits>\d{{1,3}}(?:[.,]\d)?)(?!\d|:\d| ?%)(?P<decade>'?s\b)?"
    rf"|\b{_PART}(?:(?:und|[eë]n|(?<=[ytex])[ -]|(?<=[at]|te) (?:et|y|e) )?{_PART})?\b)"
    rf"(?:[ -]?(?P<degree>{_DEGREE}))?(?: ?(?P<scale>{_SCALE}))?(?: ?(?P<below>{_BELOW}))?"
)
_RANGE = regex.compile(rf" ?(?:{_DASH}|[/~]|to|bis|à|a|tot|到|至) ?\+?")
_THIRDS = {"low": (0, 3), "mid": (4, 6), "high": (7, 9), "upper": (7, 9)}
_AMOUNT = regex.compile(r"(\d+(?:[.,]\d+| \d{3}\b)*) ?(k\b|[千천万만])?")
_COUNT = rf"(?:(?P<digits>\d{{1,3}})|{_PART})"
_DAYS = regex.compile(
    rf"(?:^|[,(] ?|for ){_COUNT}(?: (?:days|tage|jours|días|dias|giorni|dagen)\b| ?[x\u00d7] )"
    rf"|[ (][x\u00d7] ?(?P<digits>\d{{1,3}})\)?$"
)
_TOMORROW = regex.compile(  # In Spanish, German and Dutch, the morning has the same word.
    r"\b(?:tomorrow|demain|domani|amanhã|imorgon|jutro|yarin|завтра)\b|明[天日]|내일"
    r"|(?<!\b(?:la|esta|de|am|heute|guten|der) )\b(?:mañana|morgen)\b"
)
_WEEKDAYS = (
    *(f"(?<!casual |good |black ){name}day" for name in ("mon", "tues", "wednes", "thurs", "fri")),
    *("saturday", "sunday(?! best)"),
)
_FACTORS = {"k": 1000, "千": 1000, "천": 1000, "万": 10_000, "만": 10_000}


class Degrees(NamedTuple):
    celsius: list[float]
    start: int
    end: int


def temperatures(text: str, is_degrees: Callable[[int], bool], is_cold: bool) -> list[Degrees]:
    """A number with no unit counts where `is_degrees` says so of its place, or it opens a range."""
    found: list[regex.Match[str]] = []
    for each in reversed(list(_NUMBER.finditer(text))):
        opens_range = found and _RANGE.fullmatch(text, each.end(), found[0].start())
        place = each.start("digits") if each["digits"] else each.start("part")
        if each["degree"] or each["scale"] or is_degrees(place) or opens_range:
            found.insert(0, each)
    numbers = list(map(_values, found))
    named = [each["scale"] for each in found if each["scale"]]
    is_high = max(map(max, numbers), default=0) > MOST_CELSIUS
    is_high |= is_cold and min(map(min, numbers), default=0) > MOST_COLD_CELSIUS
    read = []
    for each, own in zip(found, numbers, strict=True):
        if (each["scale"] or next(iter(named), "f" if is_high else "c")).startswith("f"):
            own = [round((number - 32) / 1.8, 1) for number in own]
        if min(own) >= COLDEST and max(own) <= HOTTEST:
            read.append(Degrees(own, *each.span()))
    return read


def is_only_degrees(text: str) -> bool:
    return bool(regex.fullmatch(r"(?:-?\d+(?:\.\d)? to )?-?\d+(?:\.\d)? ?°[cf]", text))


def _values(found: regex.Match[str]) -> list[float]:
    """The seventies are a range."""
    parts = found.captures("part")
    number = float(
        sum(map(_VALUES.__getitem__, parts)) if parts else found["digits"].replace(",", ".")
    )
    is_decade = found["decade"] or (parts and parts[0].endswith(("ies", "teens")))
    steps = _THIRDS.get(found["third"], (0, 9)) if is_decade else (0,)
    return [
        0.0 + (number + step) * (-1 if found["minus"] or found["below"] else 1) for step in steps
    ]


def amounts(text: str) -> list[float]:
    found = []
    for digits, factor in _AMOUNT.findall(text):
        with suppress(InputError):
            is_grouped = regex.fullmatch(r"\d{1,3}(?:[., ]\d{3})+", digits)
            number = float(regex.sub(r"\D", "", digits)) if is_grouped else values.number(digits)
            found.append(number * _FACTORS.get(factor, 1))
    return sorted(each for each in found if 0 < each < 1e15)


def count_of_days(text: str) -> int:
    """Of "3 days of meetings", or "gym x2"."""
    found = _DAYS.search(text)
    return max(int(found["digits"] or _VALUES[found["part"]]), 1) if found else 1


def one_of_the_days(text: str) -> str:
    """The words without their count: "meetings"."""
    return regex.sub(r"^ ?(?:of|de|di) ", "", _DAYS.sub(" ", text, 1).strip()).strip(" ,()")


def days_ahead(text: str, weekday: int) -> int:
    """Of "work tomorrow", or "a wedding on Saturday". `weekday` is today's."""
    if _TOMORROW.search(text):
        return 1
    named = [at for at, name in enumerate(_WEEKDAYS) if regex.search(rf"\b{name}\b", text)]
    return (named[0] - weekday) % 7 if len(named) == 1 else 0
