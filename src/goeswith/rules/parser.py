"""From one table of a rule file to a rule."""

import re
from difflib import get_close_matches
from typing import Any

from goeswith.catalog.slots import SLOTS, slot_named
from goeswith.catalog.words import words
from goeswith.readers.tables import column_name
from goeswith.rules.rule import ANY_SLOT, Condition, Rule, Side

MOST_BOOST = 10
_TESTS = ("not", "is", "above", "below")
_KEYS = ("name", "slots", "same", "different", "counts", "item", "with", "by")
_SYNONYMS = {"item_id": "id", "colour": "color", "name": "title", "photo": "image"}
_SYNONYMS |= {
    "image_url": "image",
    "image_path": "image",
    "instock": "in_stock",
    "stock": "in_stock",
}
EXAMPLE = 'top = { color = "red" }'


class RuleFault(Exception):
    def __init__(self, key: str, message: str) -> None:
        self.key, self.message = key, message


def as_rule(kind: str, table: Any, line: int) -> Rule:
    if not isinstance(table, dict):
        raise RuleFault("", f"start the rule with [[{kind}]] on a line of its own")
    given = {key.lower(): value for key, value in table.items() if key.lower() in _KEYS}
    sides = _named_sides(given) or _slot_sides(table, given)
    _check_sides(kind, table, given, sides)
    same, different = (
        tuple(map(_column, _texts(key, given[key]))) if key in given else ()
        for key in ("same", "different")
    )
    if (same or different) and (kind == "pin" or len(sides) == 1):
        raise RuleFault("same" if same else "different", "this rule cannot compare two items")
    second, name = sides[1] if sides[1:] else None, str(given.get("name", ""))
    return Rule(kind, sides[0], second, same, different, name, _boost(kind, given), line, table)


def _named_sides(given: dict[str, Any]) -> list[Side]:
    """`item` and `with` each take ids, handles or SKUs, or conditions."""
    if "with" in given and "item" not in given:
        raise RuleFault("with", 'with needs an item to go with, as in item = "linen-shirt"')
    return [
        Side(ANY_SLOT, _conditions(key, given[key]))
        if isinstance(given[key], dict)
        else Side(ANY_SLOT, (Condition("id", "names", _texts(key, given[key])),))
        for key in ("item", "with")
        if key in given
    ]


def _slot_sides(table: dict[str, Any], given: dict[str, Any]) -> list[Side]:
    sides = []
    for key, value in table.items():
        if key.lower() not in _KEYS:
            twice = isinstance(value, list) and value and all(isinstance(v, dict) for v in value)
            slot = _slot(key, key)
            sides += [Side(slot, _conditions(key, each)) for each in (value if twice else [value])]
    names = _texts("slots", given["slots"]) if "slots" in given else ()
    bare = [_slot(name, "slots") for name in names]
    for side in sides:
        if side.slot in bare:
            bare.remove(side.slot)
    return [*sides, *map(Side, bare)]


def _check_sides(
    kind: str, table: dict[str, Any], given: dict[str, Any], sides: list[Side]
) -> None:
    is_named = "item" in given
    if is_named and (odd := [k for k in table if k.lower() == "slots" or k.lower() not in _KEYS]):
        raise RuleFault(odd[0], f"{odd[0]!r} cannot stand beside item; name the partner by with")
    if kind == "boost":
        if len(sides) != 1:
            raise RuleFault("", 'a boost names one set of items, as in item = { tags = "new" }')
    elif kind == "pin" or is_named:
        if not is_named or (len(sides) != 2 and kind != "never"):
            raise RuleFault("", 'name both ends, as in item = "linen-shirt" and with = "chinos"')
    elif len(sides) != 2:
        alone = '; to leave items out altogether, write item = { tags = "sale" }'
        raise RuleFault(
            "",
            f"a rule names two slots and this names {len(sides)}; "
            f"write a line for each, as in {EXAMPLE} and bottom = {{}}" + alone * (kind == "never"),
        )


def _boost(kind: str, given: dict[str, Any]) -> float:
    if kind != "boost":
        if "by" in given:
            raise RuleFault("by", "only a boost has a by")
        return 0
    by = given.get("by", 1)
    if type(by) not in (int, float) or not abs(by) <= MOST_BOOST:
        span = f"from -{MOST_BOOST} to {MOST_BOOST}"
        raise RuleFault("by", f"by needs a number {span} with no quotes, as in by = 1 or by = -1")
    return by


def _slot(name: str, key: str) -> str:
    slot = ANY_SLOT if name.lower() == ANY_SLOT else slot_named(name)
    # "jeans" names the bottom slot elsewhere; here it would widen the rule to every bottom.
    if slot and (slot[:4] == name.lower()[:4]):
        return slot
    if slot:
        raise RuleFault(key, f'{name!r} is not a slot; write {slot} = {{ title = "{name}" }}')
    close = "".join(f" ({each}?)" for each in get_close_matches(name.lower(), SLOTS + _KEYS, 1))
    raise RuleFault(key, f"{name!r} is not a slot{close}; use one of {', '.join(SLOTS)} or any")


def _column(name: str) -> str:
    return _SYNONYMS.get(column_name(name), column_name(name))


def _conditions(slot: str, given: Any) -> tuple[Condition, ...]:
    if given is True or given in (ANY_SLOT, "*"):
        return ()
    conditions = []
    for column, wanted in (given if isinstance(given, dict) else {"title": given}).items():
        for test, values in (wanted if isinstance(wanted, dict) else {"has": wanted}).items():
            if isinstance(wanted, dict) and test.lower() not in _TESTS:
                raise RuleFault(test, f"{test!r} is not a test; use one of {', '.join(_TESTS)}")
            if test.lower() in ("above", "below") and type(values) not in (int, float):
                raise RuleFault(test, f"{test} needs a number with no quotes, as in {test} = 80")
            texts = _texts(slot, values)
            if any(re.match(r"\s*[<>!]", text) for text in texts):
                raise RuleFault(
                    slot, 'write a comparison as { above = 80 }, { below = 80 } or { not = "red" }'
                )
            conditions.append(Condition(_column(column), test.lower(), texts))
    return tuple(conditions)


def _texts(key: str, given: Any) -> tuple[str, ...]:
    values = given if isinstance(given, list) else [given]
    if not values or any(isinstance(v, dict | list) or not words(str(v)) for v in values):
        raise RuleFault(key, f'{key} needs a word or a list of words, as in ["stripe", "striped"]')
    return tuple(map(str, values))
