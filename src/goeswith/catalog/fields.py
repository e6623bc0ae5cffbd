"""The fields that say how a garment is worn, and how their cells are read."""

from goeswith.catalog import values
from goeswith.catalog.words import fold
from goeswith.errors import InputError

STYLES = ("sporty", "casual", "street", "classic", "romantic", "boho", "glam")
SHARES = ("warmth", "formality", *STYLES)  # Each runs from 0 to 1.
# A base can be the only top, a middle layer needs one under it, and an outer one goes over all.
LAYERS = ("base", "mid", "outer")
WEAR_FIELDS = (*SHARES, "layer", "rainproof")
_LAYER_NAMES = {"middle": "mid", "none": ""} | {name: name for name in ("", *LAYERS)}


def wear_cell(name: str, typed: str) -> str:
    """In the form that a catalogue keeps."""
    if name == "layer":
        if (layer := _LAYER_NAMES.get(fold(typed).removesuffix("layer").strip(" -_"))) is None:
            raise InputError(f"{typed!r} is not a layer; use one of {', '.join(LAYERS)}")
        return layer
    if name == "rainproof":
        return str(values.yes_or_no(typed)).lower()
    is_word = name in STYLES and not any(map(str.isdigit, typed))
    return f"{values.yes_or_no(typed) if is_word else values.share(typed):.2f}"
