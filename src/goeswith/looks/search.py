"""The one look search. It tries each role's pieces on many looks at once, and keeps the best."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from goeswith.attributes import roles
from goeswith.catalog import slots
from goeswith.looks.merit import Merit, Total
from goeswith.looks.policy import POLICY
from goeswith.looks.pool import Pool
from goeswith.query.occasion import Occasion
from goeswith.query.order import best_first

# What a look loses for lacking each. Any of them outweighs all else that can be said of it.
NO_BODY, NO_SHOES, NO_PIN = 1e6, 1e5, 1e4
NONE_ON_OFFER = 1e7  # For a part of the body that no deeper search would cover.
AT_ONCE = 200_000  # Looks in one array.


class Looks(NamedTuple):
    """A row each, best first. Places that a look does not use are the pool's empty one."""

    places: np.ndarray
    sums: np.ndarray  # Of its pairs' agreement, and of their weights.
    weights: np.ndarray
    lacks: np.ndarray  # What it has lost for good, by lacking a piece or by a no.

    def take(self, rows: np.ndarray | slice) -> "Looks":
        return Looks(*(each[rows] for each in self))

    def total(self, values: np.ndarray) -> np.ndarray:
        return np.add.reduce(values.take(self.places), 1)


class Search:
    def __init__(self, pool: Pool, occasion: Occasion | None) -> None:
        self.pool, self.judge, self.merit = pool, pool.judge, Merit(pool, occasion)
        self.offered, self.wanted = pool.offered, pool.wanted[0]
        self.tolls = np.zeros_like(pool.lifts)
        self.prices: np.ndarray | None = None  # What each piece costs a suitcase.
        self.width, self.endings = POLICY.width, POLICY.endings

    def starting(self, looks: Sequence[Sequence[int]] | np.ndarray) -> Looks:
        """These, which are equally long, as they are."""
        places = np.array(looks, np.int64)
        return Looks(places, *self.judge.pairs.totals(places), np.zeros(len(places)))

    def whole(self, start: Sequence[int], pinned: Sequence[int] = ()) -> Looks:
        """With the wished and pinned pieces, and the layers that the weather asks for."""
        looks = self.starting([start])
        for places in self.wanted:
            looks = self._step(looks, places, None, np.inf)
        for order, place in enumerate(pinned):
            looks = self._step(looks, np.array([place]), None, NO_PIN * (1 + 0.5**order) / 2)
            looks = looks.take(slice(POLICY.pinned_starts))
        return self.layered(self.cores(looks))

    def cores(self, looks: Looks) -> Looks:
        """With a top and a bottom or a dress, and shoes."""
        request, of_roles = self.pool.request, self.pool.of_roles
        legs, torso = of_roles(*roles.LEGS), of_roles(*roles.BASES, roles.DRESS)
        steps = (slots.BOTTOM, roles.LEGS, legs, 80), (slots.TOP, roles.BASES, torso, 3)
        for slot, own, covering, widening in steps:  # Half a look says little, so more go on.
            places, is_open = self.among(*own), looks.total(covering) == 0
            lack = NO_BODY if len(places) and slot not in request.without else NONE_ON_OFFER
            lack = lack if request.may_be_partial or slot in request.without else np.inf
            looks = self._step(looks, places, is_open, lack, width=widening * self.width)
        if not self.pool.worn:
            looks = looks.take(looks.total(legs | torso) > 0)
        shoes, is_bare = self.among(roles.SHOES), looks.total(of_roles(roles.SHOES)) == 0
        # Where only extras are sought, a no is about those.
        is_chosen = (legs | torso | of_roles(roles.SHOES))[looks.places[:, len(self.pool.worn) :]]
        is_core = bool(is_chosen.any() or (len(shoes) and is_bare.any()))
        lack = NO_SHOES * bool(len(shoes))
        return self._step(looks, shoes, is_bare, lack, self.endings, is_core=is_core)

    def layered(self, looks: Looks) -> Looks:
        if not self.merit.is_weathered:
            return looks
        of_roles = self.pool.of_roles
        coats, tops = self.among(roles.COAT, roles.VEST), self.among(*roles.BASES, roles.CARDIGAN)
        looks = looks.take(slice(self.width // 2))
        looks = self._step(looks, coats, None, 0, POLICY.coats, spare=POLICY.spare_top)
        has_room = looks.total(of_roles(*roles.BASES, roles.CARDIGAN)) < 2
        return self._step(looks, tops, has_room, 0, 1, spare=0)

    def among(self, *wanted: int) -> np.ndarray:
        return self.offered[self.pool.of_roles(*wanted)[self.offered]]

    def scores(self, looks: Looks) -> np.ndarray:
        return self.judge.scores(looks.sums, looks.weights)

    def merits(self, looks: Looks) -> np.ndarray:
        """With boosts and the wear log, but with no tolls and no prices."""
        scores = self.judge.scores(looks.sums, looks.weights, looks.total(self.pool.lifts))
        scores -= looks.total(self.pool.tiredness)
        return scores - self.merit.day_costs(looks.total) - looks.lacks

    def trying(self, looks: Looks, places: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each look with each piece: its sum, its weight, and whether it can be worn."""
        pairs, pool = self.judge.pairs, self.pool
        sums, weights, clashes = (
            np.add.reduce(table.take(places, 1).take(looks.places.T, 0), dtype=table.dtype)
            for table in (pairs.weighted, pairs.weights, pool.clashing)
        )
        if budget := pool.request.budget:
            clashes |= looks.total(pool.cents)[:, None] + pool.cents[places] > round(100 * budget)
        return sums + looks.sums[:, None], weights + looks.weights[:, None], ~clashes

    def _step(
        self,
        looks: Looks,
        places: np.ndarray,
        is_open: np.ndarray | None,
        lack: float,
        each: int | None = None,
        width: int | None = None,
        spare: float = POLICY.spare,
        is_core: bool = False,
    ) -> Looks:
        """An open look takes one of the pieces, or loses `lack`. Its best `each` go on."""
        is_open = np.ones(len(looks.places), bool) if is_open is None else is_open
        if not (is_open.any() or is_core):
            return looks
        places = np.append(places if is_open.any() else places[:0], self.pool.empty)
        step, found = max(AT_ONCE // len(places), 1), []
        for start in range(0, len(is_open), step):
            own, is_own_open = looks.take(slice(start, start + step)), is_open[start : start + step]
            sums, weights, can_join = self.trying(own, places)
            can_join[:, :-1] &= is_own_open[:, None]
            lacks = np.repeat(own.lacks[:, None], len(places), 1)
            lacks[is_own_open, -1] += lack

            def total(values: np.ndarray, own: Looks = own) -> np.ndarray:
                return own.total(values).astype(values.dtype)[:, None] + values[places]

            if is_core:
                lacks += self.merit.objections(total)
            merits = np.where(can_join, self._promise(sums, weights, total, spare) - lacks, -np.inf)
            if each and each < len(places):
                merits[merits < np.partition(merits, -each, 1)[:, -each, None]] = -np.inf
            best = np.flatnonzero(merits > -np.inf)
            best = best[best_first(merits.ravel()[best], width or self.width)]
            rows, columns = np.divmod(best, len(places))
            longer = np.column_stack([own.places[rows], places[columns]])
            found.append((longer, *(a[rows, columns] for a in (sums, weights, lacks, merits))))
        if len(found) < 2:
            return Looks(*found[0][:-1]) if found else looks
        *parts, merits = map(np.concatenate, zip(*found, strict=True))
        return Looks(*parts).take(best_first(merits, width or self.width))

    def _promise(
        self, sums: np.ndarray, weights: np.ndarray, total: Total, spare: float
    ) -> np.ndarray:
        """A piece that stands alone so far, such as a dress, is given the benefit of the doubt.

        A toll weighs as much as one of a look's three pairs.
        """
        lifts = self.pool.lifts - self.tolls / 3
        scores = self.judge.scores(sums, weights, total(lifts) if lifts.any() else 0)
        if self.prices is not None:  # Fewer pieces matter only once a look is good.
            scores += (scores - POLICY.good).clip(-POLICY.piece_price, 0) - total(self.prices)
        if self.pool.request.rotation:
            scores -= total(self.pool.tiredness)
        scores += POLICY.doubt * (weights == 0) * bool(spare)
        return scores - self.merit.day_costs(total, spare)
