"""The pieces that looks are put together from: those given, and each slot's best for them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from goeswith.catalog.slots import ACCESSORY, BAG, EXTRAS
from goeswith.errors import InputError
from goeswith.looks.score import Judge
from goeswith.query.filters import Where
from goeswith.query.order import best_first
from goeswith.query.pieces import NOT_IN_CATALOG, Query
from goeswith.query.wish import Liking
from goeswith.ranking.ranker import Ranker
from goeswith.ranking.shortlist import Rough

BOOST_STEP = 0.5  # What a piece's boost of 1 adds to its look, in spreads of real outfits' harmony.
CHEAPEST = 4  # Of each slot, so that a look is found whenever the budget allows one.


@dataclass(frozen=True)
class Terms:
    """What a look must keep to."""

    where: Where = ()
    without: tuple[int, ...] = ()
    budget: float | None = None  # For the whole look, given pieces included.
    may_be_partial: bool = False  # It may do without what the catalogue lacks, such as any bottom.
    rough: Rough | None = None  # Picks the candidates of large slots.
    liking: Liking | None = None
    liked_slot: int | None = None  # The one whose piece must come nearest to the liking.


class Pool:
    """A look is a list of places in it. The given pieces have the first places."""

    def __init__(
        self, ranker: Ranker, given: Query, slots: list[int], terms: Terms, depth: int
    ) -> None:
        self.ranker, self.given, self.terms = ranker, given, terms
        pinned = [
            row for row in ranker.pinned(given, depth, terms.where) if self._may_lead(row, slots)
        ]
        depths = [depth // 2 if slot in (BAG, ACCESSORY) else depth for slot in slots]
        found = list(map(self._candidates, slots, depths))
        self.is_whole = all(len(rows) < most for rows, most in zip(found, depths, strict=True))
        rows = list(dict.fromkeys([*pinned, *(row for rows in found for row in rows)]))
        self.pinned = list(range(len(given), len(given) + len(pinned)))
        self.pieces = pieces = given + ranker.query(rows)
        self.judge = Judge(ranker, pieces)
        self.places: dict[int, list[int]] = {slot: [] for slot in slots}
        for place, slot in enumerate(self.judge.slots[len(given) :], len(given)):
            self.places[slot].append(place)
        bias = ranker.bias(given, np.array(rows, np.int64))
        self._scores = self.judge.pairs.scores + np.append(np.zeros(len(given), "f"), bias)
        self._clashing = (pieces.lines[:, None] & pieces.lines) == 0
        if ranker.hard.rules:
            self._clashing |= pieces.hard.among_themselves()
        if ranker.decided.rejected:
            self._clashing |= ranker.decided.among(pieces.rows)
        self._may_clash = bool(self._clashing.any())
        self._sums: dict[tuple[int, ...], list[float]] = {}
        if terms.budget is not None:  # What is given and has no price is owned already.
            self._cents = np.nan_to_num(cents(ranker, pieces.rows), nan=np.inf)
            self._cents[: len(given)] = np.nan_to_num(self._cents[: len(given)], posinf=0)

    def choices(self, look: list[int], slot: int, still_open: list[int]) -> list[int]:
        """What can join a look in this slot, best first."""
        related, slots = self.ranker.scoring.related, self.judge.slots
        voters = tuple([place for place in look if related.item(slots[place], slot)] or look)
        if voters not in self._sums:  # With no piece yet, the pool's own order stands.
            self._sums[voters] = (-self._scores.take(np.array(voters, int), 0).sum(0)).tolist()
        places = self.fitting(look, self.places[slot], still_open)
        return sorted(places, key=self._sums[voters].__getitem__)

    def fitting(self, look: list[int], places: list[int], still_open: list[int]) -> list[int]:
        """Those that can be worn with a look, and leave money for its open slots."""
        if self._may_clash:
            clashing = self._clashing[look].any(0).tolist()
            places = [place for place in places if not clashing[place]]
        if (budget := self.terms.budget) is not None:
            least = sum(self._cents[self.places[slot]].min(initial=np.inf) for slot in still_open)
            left = round(100 * budget) - self._cents[look].sum() - least
            places = [place for place in places if self._cents[place] <= left]
        return places

    def clashes(self, choices: Sequence[Sequence[int]]) -> np.ndarray:
        """For all looks that take one piece from each list: whether it cannot be offered."""
        axes, rows = np.ix_(*(np.array(places, np.int64) for places in choices)), self.pieces.rows
        found = np.zeros(list(map(len, choices)), bool)
        for first, second in combinations(axes, 2) if self._may_clash else ():
            found |= self._clashing[first, second]
        numbers = [{rows[place]: at for at, place in enumerate(places)} for places in choices]
        for core in self.ranker.decided.disliked_cores:
            own = [[number[row] for row in core if row in number] for number in numbers]
            if len(core) == len(choices) and all(own):
                found[tuple(each[0] for each in own)] = True
        return found

    def is_disliked(self, look: list[int]) -> bool:
        """Another bag does not make it another look, unless only extras were asked for."""
        if not (decided := self.ranker.decided).disliked:
            return False
        rows, core = self.pieces.rows, [p for p in look if self.judge.slots[p] not in EXTRAS]
        if max(core, default=-1) >= len(self.given):
            return frozenset(rows[place] for place in core) in decided.disliked_cores
        return frozenset(rows[place] for place in look) in decided.disliked

    def added(self, look: list[int]) -> list[tuple[int, int]]:
        """The row and slot of each piece that was not given."""
        return [(self.pieces.rows[p], self.judge.slots[p]) for p in look[len(self.given) :]]

    def merit(self, look: list[int]) -> float:
        """Boosts help to choose a look, but are no part of its score."""
        return self.judge.value(look) + self.lift(look[len(self.given) :])

    def lift(self, places: list[int]) -> float:
        if not self.ranker.steering.boosts:
            return 0
        steps = self.ranker.steering.steps[[self.pieces.rows[place] for place in places]]
        return BOOST_STEP * self.judge.scale.spread * float(steps.sum())

    def _may_lead(self, row: int, slots: list[int]) -> bool:
        """A pin gives way to a liking."""
        slot, liking = int(self.ranker.encoded.embeddings.slot[row]), self.terms.liking
        if liking and (
            liking.is_excluded[row] or (slot == self.terms.liked_slot and not liking.is_met[row])
        ):
            return False
        return slot in slots

    def _candidates(self, slot: int, depth: int) -> list[int]:
        ranker, given, budget = self.ranker, self.given, self.terms.budget
        allowed, rows = ranker.allowed(given, slot, self.terms.where), ranker.encoded.rows_of[slot]
        if given.wish:
            allowed[allowed] = given.wish.bearable(slot, ranker.offsets[rows[allowed], 0])
        if budget is not None:
            prices = cents(ranker, rows)
            left = round(100 * budget) - np.nansum(cents(ranker, given.rows))
            allowed &= prices <= left
        if liking := self.terms.liking:
            allowed &= ~liking.is_excluded[rows]
            if slot == self.terms.liked_slot:
                allowed = liking.nearest(rows, allowed)
        if not allowed.any():
            return []
        rough = self.terms.rough if self.terms.rough and self.terms.rough.serves(slot) else None
        among = ranker.reference_scores(given, slot) if given and not rough else None

        def best(allowed: np.ndarray) -> list[int]:
            if given and rough:
                return rough.leaders(given, slot, depth, allowed).tolist()
            if among is not None:
                return ranker.leaders(given, slot, depth, allowed, among)[0].tolist()
            drawn = np.random.default_rng(0).permutation(rows[allowed])  # Only a wish orders them.
            return drawn[best_first(ranker.bias(given, drawn), depth)].tolist()

        if budget is None:
            return best(allowed)
        cheapest = rows[allowed][best_first(-prices[allowed], CHEAPEST)].tolist()
        return [*best(allowed), *best(allowed & (prices <= left / 3)), *cheapest]


def cents(ranker: Ranker, rows: list[int] | np.ndarray) -> np.ndarray:
    """NaN for what has no price."""
    places = np.array(rows, np.int64)
    prices = ranker.encoded.columns["price"].numbers[places]
    return np.where(places == NOT_IN_CATALOG, np.nan, np.round(100 * prices))


def total(ranker: Ranker, rows: list[int]) -> float | None:
    """Of the catalogue's items among them, if each has a price."""
    prices = cents(ranker, [row for row in rows if row != NOT_IN_CATALOG])
    return None if np.isnan(prices).any() or not len(prices) else float(prices.sum()) / 100


def check_budget(ranker: Ranker, budget: float | None) -> None:
    if budget is not None and np.isnan(ranker.encoded.columns["price"].numbers).all():
        raise InputError("this catalogue has no prices, so a budget cannot be kept; add `price`")
