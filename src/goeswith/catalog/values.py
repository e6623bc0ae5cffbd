"""Prices, yes-or-no cells, genders and colours, as people write them."""

import re
from collections.abc import Iterable

import regex

from goeswith.catalog.words import fold, words
from goeswith.errors import InputError

_YES = {"true", "yes", "y", "x", "✓", "✔", "on", "in stock", "instock", "available", "backorder"}
_YES |= {"preorder", "active", "wahr", "vrai", "verdadero", "vero", "ja", "oui", "sí", "si", "t"}
_NO = {"false", "no", "n", "off", "out of stock", "outofstock", "sold out", "unavailable", "f"}
_NO |= {"draft", "archived", "falsch", "faux", "falso", "nein", "non", "discontinued"}
_BLANK = {"", "-", "\u2013", "\u2014", "n/a", "#n/a", "na", "nan", "null", "none"}
_WOMEN = {"women", "womens", "woman", "womans", "womenswear", "female", "ladies", "lady", "girls"}
_MEN = {"men", "mens", "man", "menswear", "male", "gents", "boys"}
_CURRENCY = r"(?:(?:[^\W\d_]|\p{Sc}){1,5}\.?)?"
_AMOUNT = regex.compile(rf"{_CURRENCY}\s*(-?[\d.,]*\d)(?:e([-+]?\d\d?))?(?:[.,]-*)?\s*{_CURRENCY}")

COLORS = (
    *("black", "white", "grey", "beige", "brown", "navy", "blue", "green", "khaki"),
    *("yellow", "orange", "red", "pink", "purple", "gold", "silver"),
)
_COLOR_WORDS = {color: color for color in COLORS} | {"gray": "grey", "olive": "khaki"}


def is_blank(cell: str) -> bool:
    return cell.casefold() in _BLANK


def yes_or_no(cell: str) -> bool:
    """A word for yes or no, or a count of stock."""
    text = fold(cell).replace("_", " ").replace("-", " ")
    if text in _YES or text in _NO:
        return text in _YES
    if found := re.fullmatch(r"([-+\u2212]?)(\d[\d., ]*)(e[-+]?\d+)?", fold(cell)):
        return found[1] in "+" and bool(re.search("[1-9]", found[2]))
    raise InputError(f"{cell!r} is neither yes nor no; write yes, no or a count")


def whole_id(written: str) -> str:
    """Data frames and spreadsheets turn the id 191124577 into 191124577.0."""
    return re.sub(r"^(\d+)\.0+$", r"\1", written.strip())


def _digits(cell: str) -> tuple[str, str]:
    """An amount's digits with their marks, and its exponent. Empty if it is no amount."""
    found = _AMOUNT.fullmatch(re.sub(r"(?<=\d)[\s'\u2019](?=\d{3})", "", fold(cell)))
    return (found[1], found[2] or "") if found else ("", "")


def _evident_mark(digits: str) -> str | None:
    """The decimal mark that a number shows by itself. `1,234` shows none."""
    marks = re.findall("[.,]", digits)
    if len(marks) > 1 and len(set(marks)) == 1:
        return "," if marks[0] == "." else "."
    if not marks or re.fullmatch(r"-?[1-9]\d{0,2}[.,]\d{3}", digits):
        return None
    return marks[-1]


def decimal_mark(column: Iterable[str]) -> str | None:
    """The decimal mark that a column's unambiguous numbers agree on."""
    marks = {_evident_mark(_digits(cell)[0]) for cell in set(column)} - {None}
    return marks.pop() if len(marks) == 1 else None


def number(cell: str, mark: str | None = None) -> float:
    """Read `19.99 EUR`, `$1,299.00` or `1.299,00 €`. `mark` settles `1,299`."""
    digits, exponent = _digits(cell)
    mark = _evident_mark(digits) or mark or (exponent and ".")
    if digits and not mark and re.search("[.,]", digits):
        raise InputError(f"{cell!r} could hold decimals or thousands; write it like 1299.00")
    mark = mark or "."
    whole, _, decimals = (digits or "?").partition(mark)
    if not re.fullmatch(r"-?(\d*|\d{1,3}([.,]\d{2,3})*[.,]\d{3})_\d*", f"{whole}_{decimals}"):
        raise InputError(f"{cell!r} is not a number; write it like 19.99")
    return float(f"{re.sub('[.,]', '', whole)}.{decimals}e{exponent or 0}")


def gender(text: str) -> str:
    """`women`, `men`, or empty for both and for neither."""
    found = set(words(text))
    women = bool(found & _WOMEN) or fold(text) in ("f", "w")
    men = bool(found & _MEN) or fold(text) == "m"
    if women == men or "unisex" in found:
        return ""
    return "women" if women else "men"


def color_in(text: str) -> str:
    return next((_COLOR_WORDS[word] for word in words(text) if word in _COLOR_WORDS), "")
