"""The few pieces that give the most good looks."""

from typing import NamedTuple

import numpy as np

from goeswith.catalog.slots import CORE, OUTERWEAR
from goeswith.errors import InputError
from goeswith.looks.grids import Grid, grids
from goeswith.looks.policy import POLICY
from goeswith.looks.pool import Pool
from goeswith.looks.score import RatedLook
from goeswith.looks.season import needs_coat
from goeswith.query.order import best_first
from goeswith.query.pieces import Pieces
from goeswith.query.request import Request
from goeswith.ranking.ranker import Ranker


class Packed(NamedTuple):
    pieces: Pieces
    looks: list[RatedLook]  # The best few.
    good_looks: int


def capsule(ranker: Ranker, given: Pieces, request: Request, size: int, shown: int) -> Packed:
    if size < len(given):
        raise InputError(f"{len(given)} pieces must come, which is more than {size}; ask for more")
    is_cold = needs_coat(request.occasion) and OUTERWEAR not in given.slots
    pool = Pool(ranker, given, [*CORE, *[OUTERWEAR] * is_cold], request, POLICY.counted_depth)
    places, rows = {}, np.array(pool.pieces.rows, np.int64)
    for slot, own in pool.places.items():  # Two colours of one product are one piece to pack.
        distinct = [own[at] for at in ranker.encoded.distinct(rows[own], len(own))]
        places[slot] = [at for at, its in enumerate(given.slots) if its == slot] + distinct
    coats, musts = places.pop(OUTERWEAR, []) if size > len(given) else [], list(range(len(given)))
    chosen = _Packing(grids(pool, places), len(rows)).best(musts, size - bool(coats))
    if coats and chosen:
        fits = pool.judge.pairs.agreement[np.ix_(coats, chosen)].mean(1)
        coats = [coats[at] for at in best_first(fits, len(coats))]
        chosen += (pool.fitting(chosen, coats, []) or coats)[:1]
    packed = {slot: [place for place in own if place in chosen] for slot, own in places.items()}
    is_shod = bool(places.get(CORE[-1])) == bool(packed.get(CORE[-1]))
    looks = [look for grid in grids(pool, packed) if is_shod for look in grid.good_looks()]
    best = [pool.judge.rated(look) for _, look in sorted(looks, reverse=True)[:shown]]
    chosen.sort(key=lambda place: pool.judge.slots[place])
    return Packed(pool.pieces.take(chosen), best, len(looks))


class _Packing:
    """Adds and swaps pieces while that helps, from several first looks."""

    def __init__(self, grids: list[Grid], count: int) -> None:
        self.count, self.axes = count, [list(map(np.array, grid.choices)) for grid in grids]
        self.worths = [
            (grid.scores >= POLICY.good) + np.float32(POLICY.capsule_quality) * grid.scores
            for grid in grids
        ]

    def best(self, musts: list[int], size: int) -> list[int]:
        starts = (list(dict.fromkeys(musts + look)) for look in self._first_looks(musts))
        found = [self._improved(start, len(musts), size) for start in starts if len(start) <= size]
        return max(found, key=self._worth, default=musts)

    def _first_looks(self, musts: list[int]) -> list[list[int]]:
        """The best look of each piece that must come, and of those that are in the most."""
        looks = []
        for axes, worth in zip(self.axes, self.worths, strict=True):
            for number, places in enumerate(axes):
                turned = np.moveaxis(worth, number, 0)
                usefulness = turned.reshape(len(places), -1).sum(1)
                leading = best_first(usefulness, POLICY.capsule_starts // len(axes))
                for at in [*np.flatnonzero(np.isin(places, musts)), *leading]:
                    others = axes[:number] + axes[number + 1 :]
                    have = sum(np.ix_(*(np.isin(own, musts).astype(int) for own in others)))
                    best = np.unravel_index((turned[at] + 2 * have).argmax(), turned[at].shape)
                    looks.append(
                        [places[at], *(own[n] for own, n in zip(others, best, strict=True))]
                    )
        return [list(map(int, look)) for look in looks]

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
        gains, is_chosen = np.zeros(self.count), self._mask(chosen)
        for axes, worth in zip(self.axes, self.worths, strict=True):
            kept = [np.flatnonzero(is_chosen[places]) for places in axes]
            for number, places in enumerate(axes):
                part = worth[np.ix_(*kept[:number], np.arange(len(places)), *kept[number + 1 :])]
                gains[places] += part.sum(tuple(n for n in range(len(axes)) if n != number))
        return gains * ~is_chosen

    def _worth(self, chosen: list[int]) -> float:
        is_chosen = self._mask(chosen)
        kept = (np.ix_(*(is_chosen[places] for places in axes)) for axes in self.axes)
        return float(sum(worth[own].sum() for worth, own in zip(self.worths, kept, strict=True)))

    def _mask(self, chosen: list[int]) -> np.ndarray:
        return np.bincount(np.array(chosen, np.int64), minlength=self.count) > 0
