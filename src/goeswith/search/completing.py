"""Completing garments into looks, as a stylist would."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice

import numpy as np

from goeswith.catalog.slots import ACCESSORY, BAG, OUTERWEAR, SHOES
from goeswith.errors import InputError
from goeswith.search.looks import EXTRAS, RatedLook, bases, faults, rate
from goeswith.search.query import Query
from goeswith.search.ranking import Ranker, Where
from goeswith.training.look_scale import harmony, pair_scores

CHOICES = 12  # Tried for each slot, beyond those that earlier looks took.
BREADTH = 4  # Looks that each plan offers for the first place; twice that with no given piece.
# Hard rules can make most partial looks dead ends, so only so many are tried for each plan.
MOST_TRIES = 300
MORE_TRIES_A_LOOK = 15
# How far an extra must beat the rest of its look, in spreads of real outfits' harmony.
MARGINS = {OUTERWEAR: 0.1, BAG: 0.0, ACCESSORY: 0.25}
# Warmth, from each slot's ordinary piece.
SEASONAL, SAME_SEASON, HOT, COLD = 0.15, 0.25, -0.16, 0.15


class LookBuilder:
    def __init__(self, ranker: Ranker, given: Query, where: Where, without: list[int]) -> None:
        self.ranker, self.given, self.where, self.without = ranker, given, where, without
        self.uses: Counter[int] = Counter()

    def looks(self, count: int) -> list[RatedLook]:
        """Distinct looks, best first. The first is the same however many are asked for."""
        if found := faults(self.given, self.ranker.view):
            raise InputError(f"these items make no look: {found[0]}; leave one out")
        plans = [[s for s in base if s not in self.without] for base in bases(self.given.slots)]
        shod = [[*plan, SHOES] for plan in plans] if self._is_wanted(SHOES) else []
        # Where no shoes pass, the rest is still a look.
        for each in (shod, plans):
            if best := self._best(each):
                later = islice(self._later(each, best, count), count - 1)
                return [best, *sorted(later, key=lambda look: -look.score)]
        return []

    def _is_wanted(self, slot: int) -> bool:
        ranker = self.ranker
        is_known = len(ranker.encoded.rows_of[slot]) and ranker.scoring.related[slot].any()
        return bool(is_known) and slot not in self.given.slots + self.without

    def _best(self, plans: list[list[int]]) -> RatedLook | None:
        """Of each plan's few best openings, each finished in the best way."""
        cores: list[Query] = []
        for plan in plans:
            allowance = iter(range(MOST_TRIES))
            openings = self._next_steps(self.given, plan) if plan else [(self.given, plan)]
            finished = (next(self._cores(*each, allowance), None) for each in openings)
            cores += islice(filter(None, finished), BREADTH * (1 if self.given else 2))
        looks = (rate(self.ranker, self._with_extras(core)) for core in cores)
        return max(looks, key=lambda look: look.score, default=None)

    def _later(self, plans: list[list[int]], best: RatedLook, count: int) -> Iterator[RatedLook]:
        """Each takes the pieces that were used least, and none scores more than the first."""
        allowances = [iter(range(MOST_TRIES + MORE_TRIES_A_LOOK * count)) for _ in plans]
        look, taken = best, set[frozenset[int]]()
        while True:
            taken |= {self._key(look.pieces, plan) for plan in plans}
            self.uses.update(look.pieces.rows[len(self.given) :])
            options = []
            for plan, allowance in zip(plans, allowances, strict=True):
                cores = self._cores(self.given, plan, allowance)
                fresh = (core for core in cores if not plan or self._key(core, plan) not in taken)
                for core in islice(fresh, 1):
                    option = rate(self.ranker, self._with_extras(core))
                    option = option if option.score <= best.score else rate(self.ranker, core)
                    options += [option] * (self._key(option.pieces, plan) not in taken)
            if not options:
                return
            look = max(options, key=lambda option: option.score)
            if look.score <= best.score:
                yield look

    def _key(self, pieces: Query, plan: list[int]) -> frozenset[int]:
        """What makes a look a different one: its core, or its extras where all that is given."""
        added = zip(pieces.rows[len(self.given) :], pieces.slots[len(self.given) :], strict=True)
        return frozenset(row for row, slot in added if not plan or slot not in EXTRAS)

    def _cores(self, pieces: Query, slots: list[int], allowance: Iterator[int]) -> Iterator[Query]:
        """Every way to fill the slots, while the allowance of steps lasts."""
        if next(allowance, None) is None:
            return
        if not slots:
            yield pieces
            return
        for step in self._next_steps(pieces, slots):
            yield from self._cores(*step, allowance)

    def _next_steps(self, pieces: Query, slots: list[int]) -> Iterator[tuple[Query, list[int]]]:
        # A slot that the model can match with what is there already goes first.
        related = self.ranker.scoring.partners_of(pieces.slots)
        slot = next((slot for slot in slots if slot in related), slots[0])
        rest = [each for each in slots if each != slot]
        return ((pieces + self.ranker.query([row]), rest) for row in self._choices(pieces, slot))

    def _choices(self, pieces: Query, slot: int) -> list[int]:
        count = CHOICES + len(self.uses)
        if pieces:
            rows = self.ranker.top(pieces, slot, count, self.where).rows
        else:
            rows = self.ranker.starts(pieces.wish, slot, count, self.where)
        return sorted(rows.tolist(), key=lambda row: self.uses[row])

    def _with_extras(self, core: Query) -> Query:
        """An extra joins if it suits the season and raises the look's harmony."""
        pieces, warmth = core, core.offsets[:, 0]
        wanted = core.wish.aim[0] if core.wish and core.wish.weights[0] else None
        for slot in filter(self._is_wanted, EXTRAS):
            choices = self._choices(pieces, slot)[:3]
            fitting = (
                r for r in choices if _suits(slot, self.ranker.offsets[r, 0], warmth, wanted)
            )
            for row in islice(fitting, 1):
                joined = pieces + self.ranker.query([row])
                is_needed = slot == OUTERWEAR and wanted is not None and wanted > COLD
                if is_needed or self._improves(joined, slot):
                    pieces = joined
        return pieces

    def _improves(self, joined: Query, slot: int) -> bool:
        pairs, scale = pair_scores(self.ranker.scoring, joined.embeddings), self.ranker.look_scale
        rest = harmony(pairs[:-1, :-1]) if len(joined) > 2 else scale.mean
        return harmony(pairs[-1]) > rest + MARGINS[slot] * scale.spread


def _suits(slot: int, own: float, core: np.ndarray, wanted: float | None) -> bool:
    """By the warmth of an extra, of the look's other pieces, and of any weather that was named."""
    season = core.mean() if wanted is None else wanted
    if slot == OUTERWEAR:  # Over shorts or sandals, only a light one.
        return bool(season > HOT and (core.min() > 2 * HOT or own < 0) and own - season < 0.3)
    return abs(own) < SEASONAL or abs(own - season) < SAME_SEASON
