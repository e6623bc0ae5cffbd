"""Reading a labeller's answer, in the form that `labels/guide.md` asks for."""

import re
from dataclasses import dataclass, field

from goeswith.catalog.fields import STYLES
from goeswith.catalog.kinds import KIND_NUMBERS, PATTERNS
from goeswith.catalog.values import COLORS

SCALES = ("warmth", "formality", *STYLES, "loudness", "lightness", "volume", "womens", "child")
SCALES += ("polish", "rain", "length", "sleeves")
LAYERS = {"b": "base", "j": "jumper", "m": "mid", "o": "outer", "-": "none"}
DRESS_CODES = {"h": "home", "s": "sport", "o": "outdoors", "b": "beach", "c": "everyday"}
DRESS_CODES |= {"w": "office", "p": "party", "g": "wedding", "f": "formal", "m": "funeral"}
FIELDS = ("kind", "color", "second_color", "pattern", "layer", *SCALES, *DRESS_CODES.values())
_ITEM = re.compile(
    r"([^;]+);([^;]+);([^;]+); *(\d\d); *(\d{7}); *(\d{3}); *(\d{3});"
    r" *([bjmo-]) *(\d) *(\d) *(\d); *([hsobcwpgfm]*|-)",
    re.IGNORECASE,
)


@dataclass
class Answer:
    items: dict[str, dict[str, str]] = field(default_factory=dict)
    grids: dict[str, list[str]] = field(default_factory=dict)
    looks: list[list[str]] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)

    @classmethod
    def read(cls, text: str) -> "Answer":
        answer = cls()
        for line in filter(str.strip, text.splitlines()):
            first, _, rest = line.strip().partition(" ")
            try:
                if first == "LOOK":
                    answer.looks.append(rest.split())
                elif first[-1].isdigit():
                    answer.items[first] = {"kind": "none"} if rest == "none" else _item(rest)
                elif re.fullmatch(r"\d{8}( \d{8}){7}", rest):
                    answer.grids[first] = rest.split()
                else:
                    raise ValueError("a grid is eight groups of eight digits")
            except ValueError as error:
                answer.faults.append(f"{line}: {error}")
        return answer


def _item(text: str) -> dict[str, str]:
    if not (found := _ITEM.fullmatch(text)):
        raise ValueError("it is not in the guide's form")
    kind, colors, pattern, *digits, codes = (part.strip() for part in found.groups())
    layer, shades = LAYERS[digits.pop(4).lower()], colors.replace("?", "").split()[:2]
    pattern = pattern.replace("?", "")
    for word, known in ((kind, KIND_NUMBERS), (pattern, PATTERNS), *((s, COLORS) for s in shades)):
        if word and word not in known:
            raise ValueError(f"{word!r} is not in the guide")
    suits = ["2" if c.upper() in codes else "1" if c in codes else "0" for c in DRESS_CODES]
    values = (kind, *[*shades, "", ""][:2], pattern, layer, *"".join(digits), *suits)
    return dict(zip(FIELDS, values, strict=True))
