"""Ranking a slot for a query: exactly where the slot is small, from a shortlist where not."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

import numpy as np

from goeswith.models.codes import Codes
from goeswith.rules.matching import Matches
from goeswith.rules.rule import Rule
from goeswith.stylist import approximate
from goeswith.stylist.filters import passing
from goeswith.stylist.query import LINES, Query, suits
from goeswith.stylist.shelf import Shelf
from goeswith.stylist.trained import Trained

EXACT_WITH_TEMPLATES = 4000  # Each pixel template's distance reads a whole code map.
PERCENTILE_SAMPLE = 2000
SHORTLIST = 2500
SCORED_AT_ONCE = 256  # Small enough to stay in the processor's cache.
RIVALS = 48  # A fixed sample that stands for a slot's typical item.

Where = tuple[str, ...]


@dataclass
class Ranked:
    rows: np.ndarray
    scores: np.ndarray
    percentiles: np.ndarray


def best_first(scores: np.ndarray, count: int) -> np.ndarray:
    """Places of the `count` highest. Ties keep the catalogue's order."""
    if count < len(scores):
        places = np.flatnonzero(scores >= np.partition(scores, -count)[-count])
    else:
        places = np.arange(len(scores))
    return places[np.argsort(-scores[places], kind="stable")[:count]]


def percentiles(scores: np.ndarray, among: np.ndarray) -> np.ndarray:
    return 100 * np.searchsorted(np.sort(among), scores) / max(len(among), 1)


class Ranker:
    def __init__(self, trained: Trained, shelf: Shelf, hard_rules: Sequence[Rule]) -> None:
        self.trained, self.shelf, self.scoring = trained, shelf, trained.scoring
        self.hard = Matches.of(hard_rules, shelf.columns)
        self.soft = Matches.of(trained.soft_rules.soft, shelf.columns)
        self.exact_up_to = (
            EXACT_WITH_TEMPLATES if self.scoring.template_weight else approximate.EXACT_UP_TO
        )
        self.reference, self.vectors = cache(self._reference), cache(self._vectors)
        self.index, self.typical = cache(self._index), cache(self._typical)
        self.rivals = cache(lambda slot: spread(shelf.rows_of[slot], RIVALS))
        self.passing = lru_cache(32)(self._passing)

    @cached_property
    def lines(self) -> np.ndarray:
        column = self.shelf.columns["gender"]
        return np.array([LINES[value] for value in column.values], np.int8)[column.codes]

    def query(self, rows: Sequence[int]) -> Query:
        rows = list(rows)
        codes = self.shelf.codes.take(rows)
        return Query(rows, codes, self.lines[rows], self.hard.take(rows), self.soft.take(rows), [])

    def is_exact(self, slot: int) -> bool:
        return len(self.shelf.rows_of[slot]) <= self.exact_up_to

    def voters(self, query: Query, slot: int) -> np.ndarray:
        """The query's items whose slot the model has learned to match with this one."""
        related = np.flatnonzero(self.scoring.related[query.codes.slot, slot])
        return related if len(related) else np.arange(len(query))

    def parts(self, query: Query, slot: int, rows: np.ndarray) -> dict[str, np.ndarray]:
        """The shares of each row's score, which is a mean over the query's items."""
        voters = self.voters(query, slot)
        i, j = np.repeat(voters, len(rows)), np.tile(rows, len(voters))
        parts = self.scoring.parts(query.codes, i, self.shelf.codes, j)
        return {
            name: part.reshape(len(voters), -1).sum(0) / len(voters) for name, part in parts.items()
        }

    def typical_parts(self, query: Query, slot: int) -> dict[str, float]:
        """The shares of the score of the slot's average item."""
        if self.scoring.template_weight:  # A distance to the mean is not the mean distance.
            rivals = self.parts(query, slot, self.rivals(slot))
            return {name: float(part.mean()) for name, part in rivals.items()}
        voters = self.voters(query, slot)
        parts = self.scoring.parts(query.codes, voters, self.typical(slot), 0 * voters)
        return {name: float(part.sum()) / len(voters) for name, part in parts.items()}

    def scores(self, query: Query, slot: int, rows: np.ndarray) -> np.ndarray:
        return np.sum(list(self.parts(query, slot, rows).values()), 0)

    def reference_scores(self, query: Query, slot: int) -> np.ndarray:
        """The scores that percentiles count: the whole slot's, or a fixed sample's."""
        if self.scoring.template_weight:
            return self.scores(query, slot, self.reference(slot))
        halves = self._halves(query, slot).items()
        return np.sum([self.vectors(slot, side) @ vector for side, vector in halves], 0)

    def rate(self, query: Query, slot: int, rows: np.ndarray) -> Ranked:
        """Scores and percentiles of given items, the same as `top` would give them."""
        among, reference = self.reference_scores(query, slot), self.reference(slot)
        if self.is_exact(slot) and self.shelf.described[rows].all():
            scores = among[np.searchsorted(reference, rows)]
        else:
            scores = self.scores(query, slot, rows)
        return Ranked(rows, scores, percentiles(scores, among))

    def allowed(self, query: Query, slot: int, where: Where) -> np.ndarray:
        """Which of the slot's items pass the filters and hard rules, and suit the query's line."""
        rows = self.shelf.rows_of[slot]
        allowed = self.passing(where, slot).copy()
        for row in query.rows:
            if (at := np.searchsorted(rows, row)) < len(rows) and rows[at] == row:
                allowed[at] = False
        if len(lines := set(query.lines.tolist()) - {0}) == 1:
            allowed &= suits(lines.pop(), self.lines[rows])
        if self.hard.rules:
            allowed &= ~query.hard.forbids(self.hard, rows)
        return allowed

    def top(self, query: Query, slot: int, count: int, where: Where = ()) -> Ranked:
        allowed, rows = self.allowed(query, slot, where), self.shelf.rows_of[slot]
        among = self.reference_scores(query, slot)
        if self.is_exact(slot):
            rows, scores = rows[allowed], among[allowed]
        else:
            rows = self._shortlist(query, slot, allowed, count)
            scores = self.scores(query, slot, rows)
        best = best_first(scores, count)
        return Ranked(rows[best], scores[best], percentiles(scores[best], among))

    def _shortlist(self, query: Query, slot: int, allowed: np.ndarray, count: int) -> np.ndarray:
        """The rows that lead on the inner product: `count`, or more if a template re-ranks them."""
        halves, rows = self._halves(query, slot), self.shelf.rows_of[slot]
        wide = max(SHORTLIST, 3 * count)
        if len(rows) > approximate.EXACT_UP_TO and list(halves) == ["candidate"]:
            rows = rows[np.sort(self.index(slot).search(halves["candidate"], allowed, wide))]
        else:
            rows = rows[allowed]
        scores = np.zeros(len(rows), np.float32)
        for side, vector in halves.items():
            for start in range(0, len(rows), SCORED_AT_ONCE):
                span = slice(start, start + SCORED_AT_ONCE)
                stored = getattr(self.shelf.codes, side).take(rows[span], 0)
                scores[span] += approximate.widened(stored) @ vector
        return np.sort(rows[best_first(scores, wide if self.scoring.template_weight else count)])

    def _halves(self, query: Query, slot: int) -> dict[str, np.ndarray]:
        """The query as a vector for each stored side that it is multiplied with."""
        voters = self.voters(query, slot)
        swap = self.scoring.swapped[query.codes.slot[voters], slot]
        sides = {
            "candidate": query.codes.query[voters[~swap]],
            "query": query.codes.candidate[voters[swap]],
        }
        return {side: v.sum(0, np.float32) / len(voters) for side, v in sides.items() if len(v)}

    def _reference(self, slot: int) -> np.ndarray:
        rows = self.shelf.rows_of[slot]
        return rows if self.is_exact(slot) else spread(rows, PERCENTILE_SAMPLE)

    def _typical(self, slot: int) -> Codes:
        arrays = self.shelf.codes.take(spread(self.shelf.rows_of[slot], 256)).arrays()
        means = {name: array.mean(0, np.float32, keepdims=True) for name, array in arrays.items()}
        return Codes(**means | {"slot": np.array([slot])})

    def _vectors(self, slot: int, side: str) -> np.ndarray:
        return approximate.widened(getattr(self.shelf.codes, side)[self.reference(slot)])

    def _passing(self, where: Where, slot: int) -> np.ndarray:
        return passing(self.shelf.columns, where)[self.shelf.rows_of[slot]]

    def _index(self, slot: int) -> approximate.SlotIndex:
        if slot in self.shelf.search_indexes:
            return approximate.SlotIndex.from_bytes(self.shelf.search_indexes[slot])
        return approximate.SlotIndex.build(self.shelf.codes, self.shelf.rows_of[slot])


def spread(rows: np.ndarray, count: int) -> np.ndarray:
    """A fixed sample."""
    if len(rows) <= count:
        return rows
    return np.sort(np.random.default_rng(0).choice(rows, count, replace=False))
