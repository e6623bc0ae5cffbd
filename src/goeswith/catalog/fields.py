"""The fields that say how a garment is worn, and how their cells are read."""

from collections import Counter
from collections.abc import Container, Iterable
from contextlib import suppress

from goeswith.catalog import values
from goeswith.catalog.words import fold, words
from goeswith.errors import InputError

STYLES = ("sporty", "casual", "street", "classic", "romantic", "boho", "glam")
SHARES = ("warmth", "formality", *STYLES)  # Each runs from 0 to 1.
# A base can be the only top, a middle layer needs one under it, and an outer one goes over all.
LAYERS = ("base", "mid", "outer")
DRESS_CODES = (
    *("home", "sport", "outdoors", "beach", "casual"),
    *("office", "party", "wedding", "formal", "funeral"),
)
# How much dressier than its slot's ordinary piece each asks for. They are model-chosen.
FORMALITY = dict(
    zip(DRESS_CODES, (-0.3, -0.4, -0.3, -0.2, -0.1, 0.2, 0.2, 0.3, 0.4, 0.3), strict=True)
)
SUITS = 0.25  # Below it, a piece is out of place under a dress code.
CODES = "dress_codes"
WEAR_FIELDS = (*SHARES, "layer", "rainproof", CODES)
OF_THE_STYLE = 0.5  # Above it, a filter or a rule takes a style for a yes.
OWN = "own_"
_LAYER_NAMES = {"middle": "mid", "none": ""} | {name: name for name in ("", *LAYERS)}


def wear_cell(name: str, typed: str) -> str:
    """In the form that a catalogue keeps."""
    if name == "layer":
        if (layer := _LAYER_NAMES.get(fold(typed).removesuffix("layer").strip(" -_"))) is None:
            raise InputError(f"{typed!r} is not a layer; use one of {', '.join(LAYERS)}")
        return layer
    if name == CODES:
        named = set(words(typed)) - {"and", "or"}
        if odd := named.difference(DRESS_CODES, ["none"]):
            raise InputError(f"{min(odd)!r} is no dress code; use {', '.join(DRESS_CODES)} or none")
        return "|".join(code for code in DRESS_CODES if code in named) or "none" * bool(named)
    if name == "rainproof":
        return str(_yes_or_no(typed, "yes or no")).lower()
    is_word = name in STYLES and not any(map(str.isdigit, typed))
    return f"{_yes_or_no(typed, 'yes, no or 0 to 1') if is_word else values.share(typed):.2f}"


def is_foreign(name: str, cells: Iterable[str]) -> bool:
    """Whether a column only shares its name with one of these fields, as an address's street does.

    Such a column is kept as `OWN + name`, and is not public.
    """
    if name not in WEAR_FIELDS[2:]:
        return False
    counts, readable = Counter(cell for cell in cells if not values.is_blank(cell)), 0
    for cell, count in counts.items():
        with suppress(InputError):
            wear_cell(name, cell)
            readable += count
    return 2 * readable < counts.total()


def meant_column(name: str, columns: Container[str]) -> str:
    """In a filter, a rule or a correction, the user's own column goes before our field."""
    return OWN + name if name in WEAR_FIELDS and OWN + name in columns else name


def _yes_or_no(typed: str, wanted: str) -> bool:
    try:
        return values.yes_or_no(typed)
    except InputError:
        raise InputError(f"{typed!r} is not known; write {wanted}") from None
