"""What the shop asked for without training: pins, boosts and exclusions."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, cached_property

import numpy as np

from goeswith.catalog.lookup import Columns
from goeswith.models.embeddings import Scoring
from goeswith.rules.rule import Rule, Side
from goeswith.rules.sides import meets
from goeswith.store.encoded import EncodedCatalog

SPREAD_SAMPLE = 200


class HouseRules:
    """The rules about single items and their partners. Those about pairs are `RuleSides`."""

    def __init__(self, encoded: EncodedCatalog, scoring: Scoring, rules: Sequence[Rule]) -> None:
        self.encoded, self.scoring, self.rules = encoded, scoring, rules
        self.met = cache(lambda side: meets(side, encoded.columns))
        self.groups = cache(self._groups)
        self.pins = [rule for rule in rules if rule.kind == "pin"]
        self.boosts = [rule for rule in rules if rule.kind == "boost"]

    @cached_property
    def excluded(self) -> np.ndarray:
        """The items that are never suggested."""
        sides = (rule.first for rule in self.rules if rule.kind == "never" and not rule.second)
        none = np.zeros(len(self.encoded.catalog), bool)
        return np.logical_or.reduce([none, *map(self.met, sides)])

    @cached_property
    def steps(self) -> np.ndarray:
        """The sum of each item's boosts."""
        none = np.zeros(len(self.encoded.catalog), np.float32)
        return sum((np.float32(rule.by) * self.met(rule.first) for rule in self.boosts), none)

    @cached_property
    def lifts(self) -> np.ndarray:
        """The same in points of score. A step is the usual spread of one query's scores."""
        if not self.boosts:
            return self.steps
        rows = np.random.default_rng(0).permutation(np.flatnonzero(self.encoded.described))
        sample = self.encoded.embeddings.take(rows[:SPREAD_SAMPLE])
        related = self.scoring.related[sample.slot[:, None], sample.slot]
        is_pair = related & (sample.slot[:, None] != sample.slot)
        scores = zip(self.scoring.table(sample), is_pair, strict=True)
        spreads = [own[counted].std() for own, counted in scores if counted.sum() > 1]
        return self.steps * np.float32(np.mean(spreads or 1) or 1)

    def pinned_to(self, row: int) -> list[np.ndarray]:
        return self._partners(self.pins[at] for at in self._pins_by_row.get(row, ()))

    def pinned_to_new(self, cells: dict[str, str]) -> list[np.ndarray]:
        columns = Columns({name: [cell] for name, cell in cells.items()})
        return self._partners(rule for rule in self.pins if meets(rule.first, columns)[0])

    def idle_rules(self, on_sale: np.ndarray) -> list[str]:
        """What a rule names in vain, which would otherwise go unnoticed."""
        found = []
        for rule in self.rules:
            for side in rule.sides:
                unknown = [r for r in side.references if not self.encoded.columns.rows_named([r])]
                found += [f"line {rule.line}: there is no item {each!r}" for each in unknown]
                if not unknown and not self.met(side).any():
                    found.append(f"line {rule.line}: no item matches this rule")
            offered = self.met(rule.sides[-1]) if rule.kind == "pin" else on_sale
            if offered.any() and not on_sale[offered].any():
                found.append(f"line {rule.line}: what it pins is sold out, unpublished or excluded")
        return list(dict.fromkeys(found))

    @cached_property
    def _pins_by_row(self) -> dict[int, list[int]]:
        numbers = defaultdict(list)
        for at, rule in enumerate(self.pins):
            for row in np.flatnonzero(self.met(rule.first)).tolist():
                numbers[row].append(at)
        return numbers

    def _partners(self, pins: Iterable[Rule]) -> list[np.ndarray]:
        return [group for rule in pins for group in self.groups(rule.sides[1])]

    def _groups(self, side: Side) -> list[np.ndarray]:
        """Named partners keep their order. The score orders those that one name or test gives."""
        named = [self.encoded.columns.rows_named([each]) for each in side.references]
        return [np.array(rows, np.int64) for rows in named] or [np.flatnonzero(self.met(side))]
