"""Items as they were understood."""

import numpy as np

from goeswith.catalog.fields import CODES, STYLES
from goeswith.catalog.items import GUESSED, LIST_SEPARATOR, UNSURE
from goeswith.catalog.tags import TAGS, tags_in
from goeswith.catalog.wearers import ADULT, CHILD
from goeswith.query.filters import Where, passing
from goeswith.query.results import Description
from goeswith.query.view import View


def descriptions(view: View, where: Where) -> list[Description]:
    """Of hidden items too, unless a filter says otherwise."""
    rows = np.intersect1d(np.flatnonzero(passing(view, where, hidden_too=True)), view.rows())
    return [description_of(view, row) for row in rows.tolist()]


def description_of(view: View, row: int) -> Description:
    encoded, codes = view.encoded, view.encoded.columns[CODES]

    def cell(name: str) -> str:
        return encoded.catalog.column(name)[row]

    def listed(name: str) -> list[str]:
        return cell(name).split(LIST_SEPARATOR) if cell(name) else []

    def share(name: str) -> float | None:
        number = float(encoded.columns[name].numbers[row])
        return number if 0 <= number <= 1 else None

    return {
        "id": cell("id"),
        "title": view.item(row)["title"],
        "slot": cell("slot"),
        "gender": cell("gender"),
        "age": CHILD if cell("age") == CHILD else ADULT,
        "kind": cell("kind"),
        "category": cell("category"),
        "color": cell("color"),
        "pattern": cell("pattern"),
        "material": cell("material"),
        "warmth": share("warmth"),
        "formality": share("formality"),
        "styles": {name: own for name in STYLES if (own := share(name)) is not None},
        "layer": cell("layer"),
        "rainproof": cell("rainproof") == "true",
        "dress_codes": [code for code in codes.values[codes.codes[row]].split("|") if code],
        "tags": tags_in(cell(TAGS)),
        "price": float(cell("price")) if cell("price") else None,
        "in_stock": cell("in_stock") != "false",
        "sizes": listed("sizes"),
        "published": cell("published") != "false",
        "url": cell("url"),
        "image_url": cell("image"),
        "guessed": [name for name in listed(GUESSED) if name != UNSURE]
        + [CODES] * (cell("slot") != "other" and not cell(CODES)),
        "unsure": UNSURE in listed(GUESSED),
        "corrections": dict(encoded.catalog.corrections.get(cell("id"), {})),
    }
