"""The fields that say how a garment is worn, and how their cells are read."""

from goeswith.catalog import values
from goeswith.catalog.words import fold
from goeswith.errors import InputError

STYLES = ("sporty", "casual", "street", "classic", "romantic", "boho", "glam")
SHARES = ("warmth", "formality", *STYLES)  # Each runs from 0 to 1.
# A base can be the only top, a middle layer needs one under it, and an outer one goes over all.
LAYERS = ("base", "mid", "outer")
WEAR_FIELDS = (*SHARES, "layer", "rainproof")
OF_THE_STYLE = 0.5  # Above it, a filter or a rule takes a style for a yes.
_LAYER_NAMES = {"middle": "mid", "none": ""} | {name: name for name in ("", *LAYERS)}


def wear_cell(name: str, typed: str) -> str:
    """In the form that a catalogue keeps."""
    if name == "layer":
        if (layer := _LAYER_NAMES.get(fold(typed).removesuffix("layer").strip(" -_"))) is None:
            raise InputError(f"{typed!r} is not a layer; use one of {', '.join(LAYERS)}")
        return layer
    if name == "rainproof":
        return str(_yes_or_no(typed, "yes or no")).lower()
    is_word = name in STYLES and not any(map(str.isdigit, typed))
    return f"{_yes_or_no(typed, 'yes, no or 0 to 1') if is_word else values.share(typed):.2f}"


def _yes_or_no(typed: str, wanted: str) -> bool:
    try:
        return values.yes_or_no(typed)
    except InputError:
        raise InputError(f"{typed!r} is not known; write {wanted}") from None
