"""The fewest pieces that dress each day of a trip well."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from goeswith.attributes import roles
from goeswith.looks.policy import POLICY
from goeswith.looks.pool import Pool
from goeswith.looks.score import RatedLook
from goeswith.looks.search import Search
from goeswith.query.order import best_first
from goeswith.query.pieces import Pieces
from goeswith.query.request import Request
from goeswith.ranking.ranker import Ranker


class _Worn(NamedTuple):
    places: list[int]
    merit: float
    cost: float = 0  # For not suiting the day.


Plan = list[_Worn]  # A day with no look has no places.


def pack(
    ranker: Ranker, musts: Pieces, days: Sequence[Request]
) -> tuple[Pieces, list[RatedLook | None]]:
    """The pieces, and each day's look."""
    suitcase = _Suitcase(Pool(ranker, musts, days, POLICY.packed_depth, are_worn=False), days)
    plan, judge = suitcase.best(), suitcase.pool.judge
    places = sorted(
        {*suitcase.musts, *chain(*(day.places for day in plan))}, key=lambda p: (judge.slots[p], p)
    )
    return suitcase.pool.pieces.take(places), [
        judge.rated(day.places) if day.places else None for day in plan
    ]


class _Suitcase:
    """Each day in turn takes its best look, where a piece that no other day wears has a price."""

    def __init__(self, pool: Pool, days: Sequence[Request]) -> None:
        self.pool, self.musts = pool, list(range(len(pool.given)))
        self.searches = [Search(pool, day.occasion) for day in days]
        self.offered = list(map(pool.passing, days))
        self.is_on_the_skin = pool.of_roles(roles.SHIRT, roles.DRESS)

    def best(self) -> Plan:
        every = range(len(self.searches))
        nothing = [_Worn([], 0)] * len(every)
        alone = [self._dressed(nothing, day).merit for day in every]
        order = sorted(every, key=alone.__getitem__)  # The hardest day has the least choice.
        plan = self._again(self._again(nothing, order), order)
        for _ in range(POLICY.unpacking_rounds):
            before = plan
            for place in sorted({*chain(*(day.places for day in plan))} - {*self.musts}):
                days = [day for day in order if place in plan[day].places]
                other = self._again(
                    [nothing[d] if d in days else plan[d] for d in every], days, place
                )
                if (
                    all(other[day].places for day in days)
                    and self._value(other) > self._value(plan) + 1e-3
                ):
                    plan = other
            if plan is before:
                break
        return self._with_musts(self._again(plan, order))

    def _again(self, plan: Plan, days: Sequence[int], barred: int | None = None) -> Plan:
        plan = list(plan)
        for day in days:
            other = [*plan[:day], self._dressed(plan, day, barred), *plan[day + 1 :]]
            plan = other if not plan[day].places or self._value(other) > self._value(plan) else plan
        return plan

    def _with_musts(self, plan: Plan) -> Plan:
        """One that no day has taken is worn on the day that it suits best, if it suits any."""
        for place in self.musts:
            if self.pool.roles[place] == roles.OTHER or any(place in day.places for day in plan):
                continue
            others, fits = [], ~self.pool.clashing[place]
            for day, worn in enumerate(plan):
                kept = [each for each in worn.places if each in self.musts and fits[each]]
                other = self._dressed(plan, day, start=[*kept, place])
                if other.places and other.cost < worn.cost + POLICY.less_suitable:
                    others.append([*plan[:day], other, *plan[day + 1 :]])
            plan = max(others, key=self._value, default=plan)
        return plan

    def _dressed(
        self, plan: Plan, day: int, barred: int | None = None, start: Sequence[int] = ()
    ) -> _Worn:
        pool, search, others = self.pool, self.searches[day], [*plan[:day], *plan[day + 1 :]]
        uses = np.bincount(
            np.array([*chain(*(o.places for o in others))], int), minlength=len(pool.roles)
        )
        prices = self._prices(uses + 1) - self._prices(uses)
        prices[pool.empty] = 0
        offered, costs = self.offered[day][self.offered[day] != barred], prices + search.merit.costs
        of_roles = (offered[pool.roles[offered] == role] for role in range(roles.BAG))
        search.offered = np.concatenate(
            [own[best_first(-costs[own], POLICY.packed_choice)] for own in of_roles]
        )
        search.prices, search.width = prices.astype(np.float32), POLICY.packed_width
        search.merit.tired_of = search.merit.keys_of(
            self._rows(each.places) for each in others if each.places
        )[0]
        search.wanted = [own[own != barred] for own in pool.wanted[day]]
        best = search.whole(start).take(slice(1))
        if not len(best.places):
            return _Worn([], 0)
        score = float(search.scores(best)[0])
        merit = search.merits(best)[0] + max(min(score - POLICY.good, 0), -POLICY.piece_price)
        places = [place for place in best.places[0].tolist() if place != pool.empty]
        return _Worn(places, merit, float(np.sum(search.merit.day_costs(best.total) + best.lacks)))

    def _prices(self, uses: np.ndarray) -> np.ndarray:
        """What is worn on the skin is worn twice before another is cheaper. A must is best worn."""
        prices = POLICY.piece_price * (uses > 0).astype(float)
        prices[self.musts] *= -0.5
        again = (
            np.maximum(uses - 1, 0) * POLICY.second_wearing
            + np.maximum(uses - 2, 0) * POLICY.piece_price
        )
        return prices + again * self.is_on_the_skin

    def _value(self, plan: Plan) -> float:
        places = np.array([*chain(*(day.places for day in plan))], int)
        is_body = self.pool.of_roles(*roles.BASES, *roles.LEGS)
        bodies = Counter(
            frozenset(filter(is_body.__getitem__, day.places)) for day in plan if day.places
        )
        prices = self._prices(np.bincount(places, minlength=len(is_body))).sum()
        return (
            sum(day.merit for day in plan)
            - prices
            - POLICY.repeat_cost * (bodies.total() - len(bodies))
        )

    def _rows(self, places: list[int]) -> list[int]:
        return [self.pool.pieces.rows[place] for place in places]
