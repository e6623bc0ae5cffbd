"""The few pieces that give the most good looks."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from goeswith.attributes import roles
from goeswith.catalog.slots import OTHER
from goeswith.errors import InputError
from goeswith.looks.outfits import complete, varied
from goeswith.looks.policy import POLICY
from goeswith.looks.pool import Pool
from goeswith.looks.score import RatedLook
from goeswith.looks.search import Looks, Search
from goeswith.query.order import best_first
from goeswith.query.pieces import Pieces
from goeswith.query.request import Request
from goeswith.ranking.ranker import Ranker


class Packed(NamedTuple):
    pieces: Pieces
    looks: list[RatedLook]  # The best few.
    good_looks: int


def capsule(ranker: Ranker, musts: Pieces, request: Request, size: int, shown: int) -> Packed:
    if size < len(musts):
        raise InputError(f"{len(musts)} pieces must come, which is more than {size}; ask for more")
    pool = Pool(ranker, musts, [request], POLICY.counted_depth, are_worn=False)
    search, fixed = Search(pool, request.occasion), list(range(len(musts)))
    search.offered = np.append(fixed, distinct(pool, search.offered[len(fixed) :])).astype(int)
    wished = [int(places[0]) for places in search.wanted if len(places)]
    search.offered, search.wanted = np.union1d(search.offered, wished).astype(int), []
    fixed = list(dict.fromkeys(fixed + wished))[:size]
    layers = _layers(search, fixed)[: max(size - len(fixed) - 3, size > len(fixed))]
    fixed = list(dict.fromkeys(fixed + layers))
    search.width, search.endings = POLICY.most_counted, POLICY.counted_shoes
    every = search.cores(search.starting([layers]))
    every = every.take(every.lacks <= every.lacks[:1])
    costs = search.merit.day_costs(every.total) + np.zeros(len(every.places))
    limit = costs.min(initial=np.inf) + POLICY.less_suitable

    def is_good(looks: Looks) -> np.ndarray:
        is_right = search.merit.day_costs(looks.total) < limit
        return (search.scores(looks) >= POLICY.good) & is_right & (looks.lacks <= every.lacks[:1])

    worths = is_good(every) + POLICY.capsule_quality * (search.scores(every) - costs).clip(1)
    chosen = _Packing(every.places, worths * (costs < limit), pool.empty).best(fixed, size)
    search.offered, search.endings = np.array(chosen, np.int64), len(chosen)
    count = int(is_good(search.cores(search.starting([layers]))).sum()) if len(costs) else 0
    search.width, search.endings = POLICY.width, POLICY.endings
    chosen.sort(key=pool.judge.slots.__getitem__)
    return Packed(pool.pieces.take(chosen), _shown(search, fixed, shown), count)


def distinct(pool: Pool, places: np.ndarray) -> np.ndarray:
    """Two colours of one product are one piece to pack."""
    rows = np.array(pool.pieces.rows, np.int64)[places]
    return places[pool.ranker.encoded.distinct(rows, len(rows))]


def _layers(search: Search, musts: list[int]) -> list[int]:
    """Those that the weather asks for, the coat first. Every look is worn with them."""
    if not search.merit.is_weathered:
        return []
    is_layer = search.pool.of_roles(*roles.LAYERS)
    search.prices = POLICY.piece_price * (is_layer & ~np.isin(range(len(is_layer)), musts)).astype(
        "f"
    )
    best, search.prices = search.whole([]).places[:1].ravel(), None
    return best[is_layer[best]].tolist()


def _shown(search: Search, musts: list[int], count: int) -> list[RatedLook]:
    """Whole looks of the packed pieces, among which each that must come is worn."""
    looks, rows = varied(search, search.whole([]), count), search.pool.pieces.rows
    found = [look for look in looks if look.score >= POLICY.good] or looks[:3]
    needed = list[RatedLook]()
    for place in (each for each in musts if search.pool.roles[each] != roles.OTHER):
        if not any(rows[place] in look.pieces.rows for look in needed):
            own = [look for look in found if rows[place] in look.pieces.rows]
            needed += own[:1] or varied(search, search.whole([place]), 1)
    others = [look for look in found if all(look is not each for each in needed)]
    return sorted([*needed, *others][:count], key=lambda look: -look.score)


def loners(ranker: Ranker, request: Request) -> list[int] | None:
    """The pieces whose best look is not good. None where there are too many to check."""
    passing = ranker.eligibility.on_offer(request.where)
    rows = [row for own in ranker.encoded.rows_of[:OTHER] for row in own[passing[own]].tolist()]
    if len(rows) > POLICY.most_checked:
        return None

    def is_alone(piece: Pieces) -> bool:
        looks = complete(ranker, piece, replace(request, is_varied=False), 1)
        return not looks or len(looks[0].pieces) < 2 or looks[0].score < POLICY.good

    return [row for row in rows if is_alone(ranker.maker.of_rows([row]))]


class _Packing:
    """Adds and swaps pieces while that helps, from several first looks."""

    def __init__(self, looks: np.ndarray, worths: np.ndarray, empty: int) -> None:
        self.looks, self.worths, self.empty = looks[worths > 0], worths[worths > 0], empty

    def best(self, musts: list[int], size: int) -> list[int]:
        starts = (list(dict.fromkeys(musts + look)) for look in self._first_looks(musts))
        found = [self._improved(start, len(musts), size) for start in starts if len(start) <= size]
        return max(
            found, key=lambda own: self.worths[self._lacking(own)[1] == 0].sum(), default=musts
        )

    def _first_looks(self, musts: list[int]) -> list[list[int]]:
        """The best look of each piece that must come, and of those that are in the most."""
        usefulness = np.bincount(
            self.looks.ravel(), self.worths.repeat(self.looks.shape[1]), self.empty + 1
        )
        appeal, looks = self.worths + 2 * np.isin(self.looks, musts).sum(1), dict[int, None]()
        smallest = (self.looks == self.empty).sum(1) * 1e3 + appeal  # For a capsule of two.
        for place in [*musts, *best_first(usefulness[:-1], POLICY.capsule_starts)]:
            if (has_it := (self.looks == place).any(1)).any():
                looks[int((appeal * has_it).argmax())] = None
        best = [*looks, *best_first(smallest, 1)]
        return [[place for place in self.looks[at].tolist() if place != self.empty] for at in best]

    def _improved(self, chosen: list[int], fixed: int, size: int) -> list[int]:
        while len(chosen) < size and (gains := self._gains(chosen)).max() > 0:
            chosen = [*chosen, int(gains.argmax())]
        is_better = True
        while is_better:
            is_better = False
            for place in chosen[fixed:]:
                rest = [each for each in chosen if each != place]
                gains = self._gains(rest)
                if gains.max() > gains[place] + 1e-4:
                    chosen, is_better = [*rest, int(gains.argmax())], True
        return chosen

    def _gains(self, chosen: list[int]) -> np.ndarray:
        """What each other piece would add."""
        is_lacking, counts = self._lacking(chosen)
        near = np.flatnonzero(counts == 1)
        return np.bincount(self.looks[near][is_lacking[near]], self.worths[near], self.empty)

    def _lacking(self, chosen: list[int]) -> tuple[np.ndarray, np.ndarray]:
        is_left = np.ones(self.empty + 1, bool)
        is_left[[*chosen, self.empty]] = False
        is_lacking = is_left[self.looks]
        return is_lacking, is_lacking.view(np.uint8) @ np.ones(is_lacking.shape[1], np.uint8)
