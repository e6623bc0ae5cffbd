"""What looks are chosen by: their score, less what misses the day or was turned down."""

from collections.abc import Callable, Collection, Iterable
from typing import Any

import numpy as np

from goeswith.attributes import roles
from goeswith.looks.policy import POLICY
from goeswith.looks.pool import Pool
from goeswith.query.occasion import Occasion, discomfort

Total = Callable[[np.ndarray], Any]  # Adds up a value of each place over each look.


class Merit:
    def __init__(self, pool: Pool, occasion: Occasion | None) -> None:
        self.pool, self.occasion, wear = pool, occasion, pool.pieces.wear
        self.costs = pool.padded(occasion.costs(wear) if occasion else np.zeros(len(wear), "f"))
        self.is_weathered = bool(occasion and occasion.felt)
        has_cardigan = roles.CARDIGAN in wear["role"][: len(pool.given)]
        self.may_be_bulky = self.is_weathered or has_cardigan or bool(pool.request.wish)
        if self.is_weathered:
            self.adds, self.is_shirt = pool.padded(wear["adds"]), pool.of_roles(roles.SHIRT)
            self.kept_on = self.adds * ~pool.of_roles(*roles.LAYERS)
            self.of_jumpers = self.adds * pool.of_roles(roles.JUMPER)
            is_coat = pool.of_roles(roles.COAT, roles.VEST)
            self.of_coats, self.shelter = self.adds * is_coat, pool.padded(wear["rain"]) * is_coat
            is_layer = pool.of_roles(*roles.BASES, roles.DRESS, *roles.LAYERS)
            self.layers = np.float32(POLICY.layer_cost) * is_layer
        decided = pool.ranker.decided
        today = (look for kind, look in decided.not_on if occasion and occasion.day.is_of(kind))
        self.disliked = decided.disliked.union(today)
        self._bodies, self._cores = self.keys_of(self.disliked)
        self.tired_of = self._passed = self._bodies[:0]  # Bodies that are better not worn again.
        if rotation := pool.request.rotation:
            self.tired_of, self._passed = (
                self.keys_of(x)[0] for x in (rotation.recent, rotation.passed)
            )

    def day_costs(self, total: Total, spare: float = 0) -> Any:
        """`spare` are the degrees that layers may yet add."""
        costs = total(self.costs) if self.occasion else np.float32(0)
        if self.may_be_bulky:
            under, over = (total(self.pool.of_roles(r)) for r in (roles.JUMPER, roles.CARDIGAN))
            costs += np.float32(POLICY.bulk_cost) * (under * over)
        if self.occasion and self.is_weathered:
            kept_on = total(self.kept_on) - total(self.of_jumpers) * total(self.is_shirt)
            too_light, too_warm = self.occasion.gaps(total(self.adds), kept_on)
            costs += discomfort(too_light - spare) + discomfort(too_warm) + total(self.layers)
            costs += discomfort(self.occasion.lack_of_a_coat(total(self.of_coats)))
            if self.occasion.is_wet:
                costs += self.occasion.exposure(total(self.shelter))
        return costs

    def objections(self, total: Total) -> Any:
        """A no comes back neither as it was nor barefoot, and last in other shoes."""
        if not len(self._bodies) + len(self.tired_of) + len(self._passed):
            return 0
        keys, of_roles = np.append(_keys(self.pool.pieces.rows), 0), self.pool.of_roles
        body = total(keys * of_roles(*roles.BASES, *roles.LEGS))
        costs = POLICY.repeat_cost * np.isin(body, self.tired_of)
        costs = costs + POLICY.same_body_cost * np.isin(body, self._bodies)
        is_barred = np.isin(body + total(keys * of_roles(roles.SHOES)), self._cores)
        return np.where(is_barred | np.isin(body, self._passed), np.inf, costs)

    def keys_of(self, looks: Iterable[Collection[int]]) -> tuple[np.ndarray, np.ndarray]:
        """Of these looks' bodies, also with one of two tops, and of those with shoes or none."""
        role_of, bodies, cores = self.pool.ranker.encoded.wear["role"], [], []
        for look in looks:
            rows = list(look)
            own = list(zip(role_of[rows].tolist(), _keys(rows).tolist(), strict=True))
            tops, legs, shoes = (
                [key for role, key in own if role in each]
                for each in (roles.BASES, roles.LEGS, [roles.SHOES])
            )
            found = [top + sum(legs) for top in {*tops, sum(tops)}]
            bodies += found
            cores += [body + feet for body in found for feet in (0, *shoes)]
        return np.array(bodies, np.int64), np.array(cores, np.int64)


def _keys(rows: list[int]) -> np.ndarray:
    """So scattered that a sum of them tells one set of rows from any other."""
    mixed = (np.array(rows, np.int64) + 2).view(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ mixed >> np.uint64(29)) * np.uint64(0xBF58476D1CE4E5B9)
    return (mixed >> np.uint64(8)).view(np.int64)
