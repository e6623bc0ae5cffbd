"""`--where` filters, and the items that may be shown at all."""

import operator
import re
from difflib import get_close_matches
from enum import Enum

import numpy as np

from goeswith.catalog import values
from goeswith.catalog.fields import SHARES, WEAR_FIELDS
from goeswith.catalog.items import COLUMNS, FAMILY, GUESSED, LIST_SEPARATOR
from goeswith.catalog.lookup import Columns
from goeswith.catalog.slots import SLOTS, slot_number
from goeswith.catalog.wearers import UNISEX, age_cell, gender_cell
from goeswith.errors import InputError
from goeswith.query.sizes import Sizes
from goeswith.query.view import View
from goeswith.readers.headers import own_name

_EXPRESSION = re.compile(r"([^<>=!~]+)(<=|>=|!=|==|!~|=|<|>|~)(?![<>=~])(.*)", re.DOTALL)
_COMPARE = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_AVAILABILITY = ("in_stock", "published")
_LISTS = dict.fromkeys(("tags", "category"), "[,;|]")  # What stands between a cell's members.
_LISTS |= dict.fromkeys(("color", "material", "pattern"), values.BETWEEN_NAMES)
_LISTS |= dict.fromkeys(("sizes", "skus", FAMILY, GUESSED), re.escape(LIST_SEPARATOR))
MOST_COMPARED = 2000


class Audience(Enum):
    CUSTOMERS = "customers"  # As a filter, it keeps out the garments that the user added.


Where = tuple[str | Sizes | Audience, ...]


def passing(view: View, where: Where, hidden_too: bool = False) -> np.ndarray:
    """Out-of-stock and unpublished items fail, unless a filter speaks of that column."""
    columns, parsed = view.encoded.columns, [_parse(e, view) for e in where if isinstance(e, str)]
    fitting = [each.fits(view.encoded) for each in where if isinstance(each, Sizes)]
    spoken_of = _AVAILABILITY if hidden_too else {name for name, _, _ in parsed}
    parsed += [(name, "=", "true") for name in _AVAILABILITY if name not in spoken_of]
    is_for_customers, catalog = view.is_public or Audience.CUSTOMERS in where, view.encoded.catalog
    shown = ~catalog.mask(catalog.added if is_for_customers else ())
    return np.logical_and.reduce([shown, *fitting, *(_test(columns, *each) for each in parsed)])


def remarks(view: View, where: Where) -> list[str]:
    """The values that no item has. A slip there would change nothing, or hide everything."""
    columns, rows, found = view.encoded.columns, view.rows(), []
    for each in where:
        if isinstance(each, Sizes):
            found += each.remarks(view)
        if not isinstance(each, str):
            continue
        name, sign, text = _parse(each, view)
        if sign in _COMPARE or name in _AVAILABILITY:
            continue
        for value in text.split("|"):
            if not _test(columns, name, "~" if "~" in sign else "=", value)[rows].any():
                found.append(
                    f"{each}: no item has {value!r} as its {name}{_hint(view, name, sign, value)}"
                )
    return found


def _hint(view: View, name: str, sign: str, value: str) -> str:
    column, rows = view.encoded.columns[name], view.rows()
    if "=" in sign and column.has([value])[rows].any():
        return f"; {name}{'!~' if '!' in sign else '~'}{value} looks for it inside the cell"
    cells = (column.values[code] for code in np.unique(column.codes[rows])[:MOST_COMPARED])
    members = {m.strip().lower() for cell in cells for m in re.split("[,;|]", cell[:300])}
    return "".join(
        f"; did you mean {m!r}?" for m in get_close_matches(value[:40].lower(), members, 1, 0.7)
    )


def _parse(expression: str, view: View) -> tuple[str, str, str]:
    if not (found := _EXPRESSION.fullmatch(expression)):
        raise InputError(
            f"{expression!r} is not a filter; write color=black, color!=red, tags~sale or price<80"
        )
    offered = list(dict.fromkeys([*filter(view.shows, view.encoded.catalog.columns), FAMILY]))
    name = own_name(found[1], offered)
    if name not in offered and not (name in _AVAILABILITY and view.shows(name)):
        lacks = "this catalogue has no" if name in COLUMNS else "there is no"
        lacks = "this read-only server filters by no" if view.is_public else lacks
        raise InputError(
            f"{expression!r}: {lacks} column {name!r}; use one of {', '.join(offered)}"
        )
    return name, found[2], found[3].strip().strip("\"'")


def _test(columns: Columns, name: str, sign: str, text: str) -> np.ndarray:
    column = columns[name]
    if sign in _COMPARE:
        return _COMPARE[sign](column.numbers, values.number(text))
    wanted = text.split("|")
    if sign in ("~", "!~"):
        return column.has(wanted) == (sign == "~")
    if name in _AVAILABILITY:
        available = ~column.equals(["false"])
        states = [True, False] if text.lower() == "any" else list(map(values.yes_or_no, wanted))
        equal = np.where(available, True in states, False in states)
    elif name in ("price", *SHARES) and re.search(r"\d", text):
        equal = np.isin(column.numbers, [values.number(each) for each in wanted])
    elif name in WEAR_FIELDS[2:]:
        equal = columns.worn_as(name, wanted)
    elif name == "slot":
        equal = column.equals(SLOTS[slot_number(each)] for each in wanted)
    elif name == "id":
        equal = columns.named(wanted)
    elif name == "gender":
        equal = np.logical_or.reduce([_is_for(columns, each) for each in wanted])
    elif name == "age":
        equal = column.equals(map(age_cell, wanted))
    else:
        equal = column.equals(wanted)
        if name in _LISTS:
            equal |= column.lists(wanted, _LISTS[name])
    return ~equal if sign == "!=" else equal


def _is_for(columns: Columns, text: str) -> np.ndarray:
    gender, age = gender_cell(text or UNISEX)
    is_of_age = columns["age"].equals([age]) if age else True
    return is_of_age & (columns["gender"].equals([gender.replace(UNISEX, "")]) | (not gender))
