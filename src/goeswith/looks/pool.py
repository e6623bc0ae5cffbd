"""The pieces that looks are put together from: those given, and each slot's best for them."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np

from goeswith.catalog.slots import ACCESSORY, BAG, EXTRAS
from goeswith.looks.policy import POLICY
from goeswith.looks.score import Judge
from goeswith.looks.season import bearable
from goeswith.looks.variety import tolls
from goeswith.query.order import best_first
from goeswith.query.pieces import NOT_IN_CATALOG, Pieces
from goeswith.query.request import Request
from goeswith.ranking.ranker import Ranker
from goeswith.store.encoded import EncodedCatalog


class Pool:
    """A look is a list of places in it. The given pieces have the first places."""

    def __init__(
        self, ranker: Ranker, given: Pieces, slots: list[int], request: Request, depth: int
    ) -> None:
        self.ranker, self.given, self.request = ranker, given, request
        pinned = [row for row in ranker.pinned(given, request, depth) if self._may_lead(row, slots)]
        depths = [depth // 2 if slot in (BAG, ACCESSORY) else depth for slot in slots]
        found = list(map(self._candidates, slots, depths))
        self.is_whole = all(len(rows) < most for rows, most in zip(found, depths, strict=True))
        rows = list(dict.fromkeys([*pinned, *(row for rows in found for row in rows)]))
        self.pinned = list(range(len(given), len(given) + len(pinned)))
        self.pieces = pieces = given + ranker.maker.of_rows(rows)
        self.judge = Judge(pieces, request.occasion)
        self.places: dict[int, list[int]] = {slot: [] for slot in slots}
        for place, slot in enumerate(self.judge.slots[len(given) :], len(given)):
            self.places[slot].append(place)
        bias = ranker.scorer.bias(request, np.array(rows, np.int64))
        is_tolled = bool(given) and request.is_varied
        own = tolls(ranker.maker)[rows].tolist() if is_tolled else [0.0] * len(rows)
        self.tolls = [0.0] * len(given) + own
        lifts = np.append(np.zeros(len(given), "f"), bias) - np.array(self.tolls, "f") / 2
        self._scores = self.judge.pairs.agreement + lifts
        self._clashing = ranker.eligibility.clashes(pieces)
        self._may_clash = bool(self._clashing.any())
        self._sums: dict[tuple[int, ...], list[float]] = {}
        if request.budget is not None:  # What is given and has no price is owned already.
            self._cents = np.nan_to_num(cents(ranker.encoded, pieces.rows), nan=np.inf)
            self._cents[: len(given)] = np.nan_to_num(self._cents[: len(given)], posinf=0)

    def choices(self, look: list[int], slot: int, still_open: list[int]) -> list[int]:
        """What can join a look in this slot, best first."""
        related, slots = self.judge.pairs.related, self.judge.slots
        voters = tuple([place for place in look if related[slots[place]][slot]] or look)
        if voters not in self._sums:  # With no piece yet, the pool's own order stands.
            self._sums[voters] = (-self._scores.take(np.array(voters, int), 0).sum(0)).tolist()
        places = self.fitting(look, self.places[slot], still_open)
        return sorted(places, key=self._sums[voters].__getitem__)

    def fitting(self, look: list[int], places: list[int], still_open: list[int]) -> list[int]:
        """Those that can be worn with a look, and leave money for its open slots."""
        if self._may_clash:
            clashing: Any = self._clashing[look].any(0).tolist()
            places = [place for place in places if not clashing[place]]
        if (budget := self.request.budget) is not None:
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

    def appeal(self, look: list[int]) -> float:
        """For the first place. A toll weighs as much as one of a look's three pairs."""
        return self.merit(look) - sum(map(self.tolls.__getitem__, look)) / 3

    def lift(self, places: list[int]) -> float:
        if not self.ranker.rules.boosts:
            return 0
        steps = self.ranker.rules.steps[[self.pieces.rows[place] for place in places]]
        return POLICY.boost_step * self.judge.scale.spread * float(steps.sum())

    def _may_lead(self, row: int, slots: list[int]) -> bool:
        """A pin gives way to a wish."""
        slot, wish = int(self.ranker.encoded.embeddings.slot[row]), self.request.wish
        return slot in slots and not (
            wish and slot == self.request.wished_slot and not wish.is_met[row]
        )

    def _candidates(self, slot: int, depth: int) -> list[int]:
        ranker, given, request, encoded = self.ranker, self.given, self.request, self.ranker.encoded
        allowed = ranker.eligibility.allowed(given, slot, request.where)
        rows = encoded.rows_of[slot]
        if request.occasion:
            warmth = encoded.offsets[rows[allowed], 0]
            allowed[allowed] = bearable(request.occasion.warmth or 0, slot, warmth)
        if request.budget is not None:
            prices = cents(encoded, rows)
            left = round(100 * request.budget) - np.nansum(cents(encoded, given.rows))
            allowed &= prices <= left
        if wish := request.wish:
            allowed &= ~wish.is_excluded[rows]
            if slot == request.wished_slot:
                allowed = wish.nearest(rows, allowed)
        if not allowed.any():
            return []
        leaders = ranker.shortlist.finder(given, request, slot) if given else None

        def best(allowed: np.ndarray) -> list[int]:
            if leaders:
                return leaders(depth, allowed)[0].tolist() if allowed.any() else []
            drawn = np.random.default_rng(0).permutation(rows[allowed])  # Only a bias orders them.
            return drawn[best_first(ranker.scorer.bias(request, drawn), depth)].tolist()

        if request.budget is None:
            return best(allowed)
        cheapest = rows[allowed][best_first(-prices[allowed], POLICY.cheapest)].tolist()
        return [*best(allowed), *best(allowed & (prices <= left / POLICY.budget_parts)), *cheapest]


def cents(encoded: EncodedCatalog, rows: list[int] | np.ndarray) -> np.ndarray:
    """NaN for what has no price."""
    places = np.array(rows, np.int64)
    prices = encoded.columns["price"].numbers[places]
    return np.where(places == NOT_IN_CATALOG, np.nan, np.round(100 * prices))


def total(look: Pieces) -> float | None:
    """Of the catalogue's items among them, if each has a price."""
    prices = cents(look.maker.encoded, [row for row in look.rows if row != NOT_IN_CATALOG])
    return None if np.isnan(prices).any() or not len(prices) else float(prices.sum()) / 100
