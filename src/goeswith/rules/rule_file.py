"""Reading rule files, with errors that give the line and the cure."""

import json
import logging
import re
import tomllib
from collections.abc import Collection
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from goeswith.catalog.items import COLUMNS, FIELDS
from goeswith.catalog.slots import SLOTS, slot_named
from goeswith.catalog.words import words
from goeswith.errors import InputError, TooLargeError
from goeswith.readers.tables import column_name, read_text
from goeswith.rules.rule import ANY_SLOT, KINDS, Condition, Rule, Side

log = logging.getLogger(__name__)
MAX_BYTES = 1_000_000
MAX_RULES = 1000
_TESTS = ("not", "is", "above", "below")
_KEYS = ("name", "slots", "same", "different", "counts")
_SYNONYMS = {"item_id": "id", "colour": "color", "name": "title", "photo": "image"}
_SYNONYMS |= {
    "image_url": "image",
    "image_path": "image",
    "instock": "in_stock",
    "stock": "in_stock",
}
_EXAMPLE = 'top = { color = "red" }'


class _Fault(Exception):
    def __init__(self, key: str, message: str) -> None:
        self.key, self.message = key, message


@dataclass
class Rules:
    rules: list[Rule] = field(default_factory=list)
    text: str = ""
    file: str = "rules"

    @classmethod
    def read(cls, path: str | Path) -> "Rules":
        return cls.parse(read_text(Path(path), MAX_BYTES), str(path))

    @classmethod
    def parse(cls, text: str, file: str = "rules") -> "Rules":
        lines = text.splitlines()
        text = "".join(f"{line}\n" for line in lines)
        try:
            document = tomllib.loads(text)
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            place = re.search(r"line (\d+)", str(error))
            raise InputError(
                f"{file}, line {place[1] if place else len(lines)}: "
                f"{str(error).split(' (at ')[0]}. Start each rule with [[prefer]], [[avoid]] or "
                f"[[never]], and put text in straight quotes, as in {_EXAMPLE}"
            ) from error
        if sum(len(each) for each in document.values() if isinstance(each, list)) > MAX_RULES:
            raise TooLargeError(f"{file}: it has over {MAX_RULES} rules; remove some")
        rules = []
        for heading, tables in document.items():
            start = _line_of(heading, lines, 0)
            if heading.lower() not in KINDS or not isinstance(tables, list):
                raise InputError(
                    f"{file}, line {start}: {heading!r} does not start a rule; "
                    "start each with [[prefer]], [[avoid]] or [[never]], in double brackets"
                )
            opening = re.compile(rf"\s*\[\[\s*{heading}\s*\]\]")
            starts = iter(n for n, line in enumerate(lines, 1) if opening.match(line))
            for table in tables:
                start = next(starts, start)
                try:
                    rules.append(_rule(heading.lower(), table, start))
                except _Fault as fault:
                    line = _line_of(fault.key, lines, start) if fault.key else start
                    raise InputError(f"{file}, line {line}: {fault.message}") from None
        return cls(sorted(rules, key=lambda rule: rule.line), text, file)

    @property
    def soft(self) -> list[Rule]:
        return [rule for rule in self.rules if rule.kind != "never"]

    @property
    def hard(self) -> list[Rule]:
        return [rule for rule in self.rules if rule.kind == "never"]

    def keeping(self, earlier: "Rules") -> "Rules":
        """These rules, and after them those of `earlier`'s `never` rules that they lack."""
        if not (lacking := [rule for rule in earlier.hard if rule not in self.rules]):
            return self
        added = "\n# Kept from the rules that were in force before.\n" + _as_toml(lacking)
        try:
            return self.parse(self.text + added, self.file)
        except InputError:  # TOML cannot add to a list that was written as never = [...].
            return self.parse(_as_toml(self.rules) + added, self.file)

    def check_columns(self, columns: Collection[str], *, only_hard: bool = False) -> None:
        """A misspelt column would switch a rule off unnoticed."""
        for rule in self.hard if only_hard else self.rules:
            for column in sorted(rule.columns.difference(columns, FIELDS)):
                fault = f"{self.file}, line {rule.line}: the catalogue has no column {column!r}"
                if column not in COLUMNS:
                    raise InputError(f"{fault}; use one of {', '.join(columns)}")
                log.warning("%s, so the rule sees it as empty", fault)


def _as_toml(rules: list[Rule]) -> str:
    def lines(table: dict[str, Any]) -> list[str]:
        return [
            f"{k if re.fullmatch('[a-z_]+', k) else value(k)} = {value(table[k])}" for k in table
        ]

    def value(given: Any) -> str:
        if isinstance(given, dict):
            return f"{{ {', '.join(lines(given))} }}"
        if isinstance(given, list):
            return f"[{', '.join(map(value, given))}]"
        is_bare = isinstance(given, int | float)
        return str(given).lower() if is_bare else json.dumps(str(given), ensure_ascii=False)

    return "\n".join("\n".join([f"[[{rule.kind}]]", *lines(rule.written), ""]) for rule in rules)


def _line_of(key: str, lines: list[str], after: int) -> int:
    pattern = re.compile(rf"[^#]*?(?<![\w]){re.escape(key)}[\"']?\s*[=.\]]")
    numbered = enumerate(lines[after:], after + 1)
    return next((number for number, line in numbered if pattern.match(line)), max(after, 1))


def _rule(kind: str, table: Any, line: int) -> Rule:
    if not isinstance(table, dict):
        raise _Fault("", f"start the rule with [[{kind}]] on a line of its own")
    given = {key.lower(): value for key, value in table.items() if key.lower() in _KEYS}
    sides = []
    for key, value in table.items():
        if key.lower() not in _KEYS:
            twice = isinstance(value, list) and value and all(isinstance(v, dict) for v in value)
            slot = _slot(key, key)
            sides += [Side(slot, _conditions(key, each)) for each in (value if twice else [value])]
    bare = (
        [_slot(name, "slots") for name in _texts("slots", given["slots"])]
        if "slots" in given
        else []
    )
    for side in sides:
        if side.slot in bare:
            bare.remove(side.slot)
    sides += map(Side, bare)
    if len(sides) != 2:
        raise _Fault(
            "",
            f"a rule names two slots and this names {len(sides)}; "
            f"write a line for each, as in {_EXAMPLE} and bottom = {{}}",
        )
    same, different = (
        tuple(map(_column, _texts(key, given[key]))) if key in given else ()
        for key in ("same", "different")
    )
    return Rule(kind, sides[0], sides[1], same, different, str(given.get("name", "")), line, table)


def _slot(name: str, key: str) -> str:
    slot = ANY_SLOT if name.lower() == ANY_SLOT else slot_named(name)
    # "jeans" names the bottom slot elsewhere; here it would widen the rule to every bottom.
    if slot and (slot[:4] == name.lower()[:4]):
        return slot
    if slot:
        raise _Fault(key, f'{name!r} is not a slot; write {slot} = {{ title = "{name}" }}')
    close = "".join(f" ({each}?)" for each in get_close_matches(name.lower(), SLOTS + _KEYS, 1))
    raise _Fault(key, f"{name!r} is not a slot{close}; use one of {', '.join(SLOTS)} or any")


def _column(name: str) -> str:
    return _SYNONYMS.get(column_name(name), column_name(name))


def _conditions(slot: str, given: Any) -> tuple[Condition, ...]:
    if given is True or given in (ANY_SLOT, "*"):
        return ()
    conditions = []
    for column, wanted in (given if isinstance(given, dict) else {"title": given}).items():
        for test, values in (wanted if isinstance(wanted, dict) else {"has": wanted}).items():
            if isinstance(wanted, dict) and test.lower() not in _TESTS:
                raise _Fault(test, f"{test!r} is not a test; use one of {', '.join(_TESTS)}")
            if test.lower() in ("above", "below") and type(values) not in (int, float):
                raise _Fault(test, f"{test} needs a number with no quotes, as in {test} = 80")
            texts = _texts(slot, values)
            if any(re.match(r"\s*[<>!]", text) for text in texts):
                raise _Fault(
                    slot, 'write a comparison as { above = 80 }, { below = 80 } or { not = "red" }'
                )
            conditions.append(Condition(_column(column), test.lower(), texts))
    return tuple(conditions)


def _texts(key: str, given: Any) -> tuple[str, ...]:
    values = given if isinstance(given, list) else [given]
    if not values or any(isinstance(v, dict | list) or not words(str(v)) for v in values):
        raise _Fault(key, f'{key} needs a word or a list of words, as in ["stripe", "striped"]')
    return tuple(map(str, values))
