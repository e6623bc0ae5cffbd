"""What a rule is."""

from dataclasses import dataclass, field
from typing import Any

SOFT = ("prefer", "avoid")  # Taught by training. The others hold at once.
KINDS = (*SOFT, "never", "pin", "boost")
ANY_SLOT = "any"


@dataclass(frozen=True)
class Condition:
    column: str
    test: str  # has (whole words), not, is (the whole cell), above, below, or names (an item).
    values: tuple[str, ...]

    def __str__(self) -> str:
        test = "" if self.test in ("has", "is", "names") else f"{self.test} "
        return f"{self.column} {test}{' or '.join(self.values)}"


@dataclass(frozen=True)
class Side:
    slot: str
    conditions: tuple[Condition, ...] = ()

    @property
    def references(self) -> list[str]:
        """The ids, handles and SKUs that it names."""
        return [value for each in self.conditions if each.test == "names" for value in each.values]

    def __str__(self) -> str:
        slot = "any item" if self.slot == ANY_SLOT else self.slot
        return f"{slot} ({', '.join(map(str, self.conditions))})" if self.conditions else slot


@dataclass(frozen=True)
class Rule:
    kind: str
    first: Side
    second: Side | None  # None where the rule is about single items.
    same: tuple[str, ...] = ()
    different: tuple[str, ...] = ()
    name: str = ""
    by: float = 0  # How far a boost moves an item.
    line: int = field(default=0, compare=False)
    written: dict[str, Any] = field(default_factory=dict, compare=False)  # Its table in the file.

    def __str__(self) -> str:
        compared = [f", same {c}" for c in self.same] + [f", different {c}" for c in self.different]
        return self.name or " with ".join(map(str, self.sides)) + "".join(compared)

    @property
    def sides(self) -> tuple[Side, ...]:
        return (self.first, self.second) if self.second else (self.first,)

    @property
    def references(self) -> list[str]:
        return [each for side in self.sides for each in side.references]

    @property
    def names_items(self) -> bool:
        return not self.columns.isdisjoint(("id", "handle", "skus"))

    @property
    def columns(self) -> set[str]:
        conditions = (each for side in self.sides for each in side.conditions)
        return {*self.same, *self.different, *(each.column for each in conditions)}
