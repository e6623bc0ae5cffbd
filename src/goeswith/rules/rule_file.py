"""Reading rule files, with errors that give the line and the cure."""

import json
import logging
import re
import tomllib
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from goeswith.catalog.items import COLUMNS, FIELDS
from goeswith.errors import InputError, TooLargeError
from goeswith.readers.text import read_text
from goeswith.rules.parser import EXAMPLE, RuleFault, as_rule
from goeswith.rules.rule import KINDS, SOFT, Rule

log = logging.getLogger(__name__)
MAX_BYTES = 1_000_000
MAX_RULES = 1000
_HEADINGS = "[[prefer]], [[avoid]], [[never]], [[pin]] or [[boost]]"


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
                f"{str(error).split(' (at ')[0]}. Start each rule with {_HEADINGS}, "
                f"and put text in straight quotes, as in {EXAMPLE}"
            ) from error
        if sum(len(each) for each in document.values() if isinstance(each, list)) > MAX_RULES:
            raise TooLargeError(f"{file}: it has over {MAX_RULES} rules; remove some")
        rules = []
        for heading, tables in document.items():
            start = _line_of(heading, lines, 0)
            if heading.lower() not in KINDS or not isinstance(tables, list):
                raise InputError(
                    f"{file}, line {start}: {heading!r} does not start a rule; "
                    f"start each with {_HEADINGS}, in double brackets"
                )
            opening = re.compile(rf"\s*\[\[\s*{heading}\s*\]\]")
            starts = iter(n for n, line in enumerate(lines, 1) if opening.match(line))
            for table in tables:
                start = next(starts, start)
                try:
                    rules.append(as_rule(heading.lower(), table, start))
                except RuleFault as fault:
                    line = _line_of(fault.key, lines, start) if fault.key else start
                    raise InputError(f"{file}, line {line}: {fault.message}") from None
        return cls(sorted(rules, key=lambda rule: rule.line), text, file)

    @property
    def soft(self) -> list[Rule]:
        return [rule for rule in self.rules if rule.kind in SOFT]

    @property
    def hard(self) -> list[Rule]:
        """Those that hold with no training."""
        return [rule for rule in self.rules if rule.kind not in SOFT]

    def keeping(self, earlier: "Rules") -> "Rules":
        """These rules, and after them those of `earlier`'s hard rules that they lack."""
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
