"""Which items meet each side of each rule. Pairs are tested only when they are asked about."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from goeswith.catalog.fields import WEAR_FIELDS
from goeswith.catalog.lookup import Columns
from goeswith.errors import InputError
from goeswith.rules.rule import ANY_SLOT, Condition, Rule, Side


@dataclass
class RuleSides:
    rules: Sequence[Rule]
    first: np.ndarray  # (items, rules)
    second: np.ndarray
    identities: dict[str, np.ndarray]  # Of the columns that rules compare.

    @classmethod
    def of(cls, rules: Sequence[Rule], columns: Columns) -> "RuleSides":
        shape = len(columns.cells["id"]), len(rules)
        first, second = np.zeros(shape, bool), np.zeros(shape, bool)
        for at, rule in enumerate(rules):
            met = [meets(side, columns) for side in rule.sides]
            first[:, at], second[:, at] = met[0], met[-1]
        compared = {name for rule in rules for name in rule.same + rule.different}
        identities = {name: columns[columns.meant(name)].identities for name in compared}
        return cls(rules, first, second, identities)

    def fires(self, i: Any, other: "RuleSides", j: Any) -> np.ndarray:
        """(..., rules): whether our item `i` and their item `j` trigger each, either way round."""
        fired = (self.first[i] & other.second[j]) | (self.second[i] & other.first[j])
        for name, identities in self.identities.items():
            ours, theirs = identities[i][..., None], other.identities[name][j][..., None]
            known = (ours != 0) & (theirs != 0)
            must_match = np.array([name in rule.same for rule in self.rules], bool)
            must_differ = np.array([name in rule.different for rule in self.rules], bool)
            fired &= ~must_match | (known & (ours == theirs))
            fired &= ~must_differ | (known & (ours != theirs))
        return fired

    def rewards(self, i: Any, other: "RuleSides", j: Any) -> np.ndarray:
        """1 where a pair triggers a rule that prefers it, -1 where one that is against it."""
        signs = [1 if rule.kind in ("prefer", "pin") else -1 for rule in self.rules]
        return self.fires(i, other, j) * np.array(signs, np.int8)

    def among_themselves(self) -> np.ndarray:
        """(items, items): which two trigger a rule."""
        live = self.only(np.flatnonzero(self.first.any(0) & self.second.any(0)))
        rows = np.arange(len(self.first))
        return np.asarray(live.fires(rows[:, None], live, rows).any(-1))

    def only(self, chosen: np.ndarray) -> "RuleSides":
        rules = [self.rules[at] for at in chosen]
        return RuleSides(rules, self.first[..., chosen], self.second[..., chosen], self.identities)

    def take(self, rows: Any) -> "RuleSides":
        identities = {name: values[rows] for name, values in self.identities.items()}
        return RuleSides(self.rules, self.first[rows], self.second[rows], identities)

    def joined(self, other: "RuleSides") -> "RuleSides":
        first = np.concatenate([self.first, other.first])
        second = np.concatenate([self.second, other.second])
        identities = {n: np.append(own, other.identities[n]) for n, own in self.identities.items()}
        return RuleSides(self.rules, first, second, identities)

    def forbids(self, other: "RuleSides", rows: np.ndarray) -> np.ndarray:
        """Which of their `rows` trigger a rule with each of ours: a row for each, or for all."""
        if len(rows) < len(self.first):  # One at a time, few rules are live.
            return np.vstack([self.take([i]).forbids(other, rows) for i in range(len(self.first))])
        theirs = other.take(rows)
        first, second = theirs.first.any((0, 1)), theirs.second.any((0, 1))
        live = np.flatnonzero((self.first.any(0) & second) | (self.second.any(0) & first))
        ours = np.arange(len(self.first))[:, None]
        return np.asarray(self.only(live).fires(ours, theirs.only(live), slice(None)).any(-1))


def meets(side: Side, columns: Columns) -> np.ndarray:
    slots = columns["slot"]
    met = np.ones(len(slots.codes), bool) if side.slot == ANY_SLOT else slots.equals([side.slot])
    for condition in side.conditions:
        met &= _passes(condition, columns)
    return met


def _passes(condition: Condition, columns: Columns) -> np.ndarray:
    test, values = condition.test, condition.values
    if test == "names":
        return columns.named(values)
    column = columns[name := columns.meant(condition.column)]
    if test in ("above", "below"):
        limit = float(values[0])
        return column.numbers > limit if test == "above" else column.numbers < limit
    if name in WEAR_FIELDS[2:]:
        with suppress(InputError):  # Any other word matches nothing, which is reported.
            return columns.worn_as(name, values) != (test == "not")
    if test == "is":
        return column.equals(values)
    if name in ("id", "handle"):  # `linen-shirt` must not name `linen-shirt-long` too.
        has = columns.named(values) | column.has(v for v in values if not columns.rows_named([v]))
    else:
        has = column.has(values)
    return ~has if test == "not" else has
