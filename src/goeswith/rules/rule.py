"""What a rule is."""

from dataclasses import dataclass, field
from typing import Any

KINDS = ("prefer", "avoid", "never")
ANY_SLOT = "any"


@dataclass(frozen=True)
class Condition:
    column: str
    test: str  # has (whole words), not, is (the whole cell), above or below.
    values: tuple[str, ...]

    def __str__(self) -> str:
        test = "" if self.test in ("has", "is") else f"{self.test} "
        return f"{self.column} {test}{' or '.join(self.values)}"


@dataclass(frozen=True)
class Side:
    slot: str
    conditions: tuple[Condition, ...] = ()

    def __str__(self) -> str:
        slot = "any item" if self.slot == ANY_SLOT else self.slot
        return f"{slot} ({', '.join(map(str, self.conditions))})" if self.conditions else slot


@dataclass(frozen=True)
class Rule:
    kind: str
    first: Side
    second: Side
    same: tuple[str, ...] = ()
    different: tuple[str, ...] = ()
    name: str = ""
    line: int = field(default=0, compare=False)
    written: dict[str, Any] = field(default_factory=dict, compare=False)  # Its table in the file.

    def __str__(self) -> str:
        compared = [f", same {c}" for c in self.same] + [f", different {c}" for c in self.different]
        return self.name or f"{self.first} with {self.second}{''.join(compared)}"

    @property
    def columns(self) -> set[str]:
        conditions = self.first.conditions + self.second.conditions
        return {*self.same, *self.different, *(each.column for each in conditions)}
