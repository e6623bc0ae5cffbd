"""What the word network cannot read of the weather: numbers, a "not", rain and snow."""

import re
from dataclasses import dataclass

MILD, WET, SNOWY = 18, 12, -1  # Degrees Celsius.
_UNITS = "zero one two three four five six seven eight nine".split()  # noqa: SIM905
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {word: n for n, word in enumerate(_UNITS + _TEENS.split())}
_VALUES |= {word: 10 * n for n, word in enumerate(_TENS.split(), 2)}
_SPELT = re.compile(rf"\b({'|'.join(_VALUES)})(?:[ -]({'|'.join(_UNITS[1:])}))?\b")
_SCALE = r"(?:c|f|celsius|fahrenheit)\b"
_DEGREE = r"(?:[°º]|deg(?:rees?|r[ée]s?)?\b|grad(?:os|i)?\b)"
_TEMPERATURE = re.compile(
    r"(?P<minus>^[-\u2212\u2013] ?|(?<![\w°])(?<!\d )[-\u2212\u2013]|minus )?"  # Not a mere dash.
    r"(?<![\d.,])(?P<number>\d{1,3})(?:[.,]\d)?(?!\d) ?"
    rf"(?:{_DEGREE} ?(?P<scale>{_SCALE})?|(?P<bare>{_SCALE})|(?=below)|(?(minus)(?!\w)|(?!)))"
    r"(?P<below> ?below(?: 0| freezing)?)?"
)
_NOT = r"\b(?:not|nothing|isn'?t|neither|nor)(?: (?:too|very|so|that|really|a))* "
_NOT_EXTREME = re.compile(rf"{_NOT}(?:cold|hot|warm|chilly|freezing)\b")
_OPPOSITES = {"casual": "smart"} | dict.fromkeys(("formal", "smart", "dressy", "fancy"), "casual")
_SNOW = re.compile(r"\b(?:snow(?:s|y|ing)?|sleet\w*|blizzard|frosty?|icy)\b")
_RAIN = re.compile(r"\b(?:rain(?:s|y|ing)?|drizzl\w+|showers|wet|storm[sy]?|windy)\b")


@dataclass
class Weather:
    rest: str  # The words that are left for the network.
    degrees: float | None = None
    scale: str = ""
    otherwise: float | None = None  # What holds if those words tell of neither heat nor cold.

    def celsius(self, coldness: int) -> float | None:
        """`coldness` is 1, 0 or -1 by the other words. Snow at 40 degrees is in Fahrenheit."""
        if self.degrees is None:
            return None if coldness else self.otherwise
        is_cold = coldness > 0 or self.otherwise == SNOWY
        is_implied = self.degrees > 45 or (self.degrees > 24 and is_cold)
        is_fahrenheit = self.scale.startswith("f") or (not self.scale and is_implied)
        return (self.degrees - 32) / 1.8 if is_fahrenheit else self.degrees


def read(text: str) -> Weather:
    text = " ".join(text.lower().split())
    text = re.sub(rf"{_NOT}({'|'.join(_OPPOSITES)})\b", lambda found: _OPPOSITES[found[1]], text)
    text, is_mild = _NOT_EXTREME.subn("", text)
    text, is_wet = _RAIN.subn("", text)
    otherwise = SNOWY if _SNOW.search(text) else WET if is_wet else MILD if is_mild else None
    spelt = _SPELT.sub(lambda found: str(sum(_VALUES.get(w, 0) for w in found.groups())), text)
    if not (found := _TEMPERATURE.search(spelt)):
        return Weather(re.sub(rf"\b{_DEGREE}", "", text), otherwise=otherwise)
    degrees = float(found["number"]) * (-1 if found["minus"] or found["below"] else 1)
    rest = _TEMPERATURE.sub("", spelt)
    return Weather(rest, degrees, found["scale"] or found["bare"] or "", otherwise)
