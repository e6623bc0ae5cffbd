"""Completing garments into looks, as a stylist would."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from heapq import nlargest
from itertools import chain, islice

import numpy as np

from goeswith.catalog.slots import EXTRAS, OUTERWEAR, SHOES, bases
from goeswith.errors import InputError
from goeswith.looks.policy import POLICY
from goeswith.looks.pool import Pool
from goeswith.looks.score import RatedLook, faults
from goeswith.looks.season import needs_coat, suits
from goeswith.query.pieces import Pieces
from goeswith.query.request import Request
from goeswith.ranking.ranker import Ranker

Look = list[int]  # Places in a pool.
Plan = list[int]  # The slots that a look still needs.


def complete(ranker: Ranker, given: Pieces, request: Request, count: int) -> list[RatedLook]:
    """Distinct looks, best first. The first is the same however many are asked for."""
    if found := faults(given, ranker.decided):
        raise InputError(f"these items make no look: {found[0]}; leave one out")
    plans = [[slot for slot in base if slot not in request.without] for base in bases(given.slots)]
    plans = [plan for plan in plans if plan or given]
    taken, related = (*given.slots, *request.without), ranker.scorer.scoring.related
    optional = [slot for slot in (SHOES, *EXTRAS) if slot not in taken and related[slot].any()]
    if (wished := _wished_slot(ranker, given, request, [*chain(*plans), *optional])) is not None:
        request, is_body = replace(request, wished_slot=wished), wished not in (SHOES, *EXTRAS)
        plans = [p for p in plans if wished in p] if is_body else [[*p, wished] for p in plans]
    slots = list(dict.fromkeys([*chain(*plans), *optional]))
    depths = POLICY.depths if given else POLICY.depths_with_no_piece
    pools = [Pool(ranker, given, slots, request, depths[0])]

    def deepening() -> Iterator[Pool]:
        yield pools[0]
        if not pools[0].is_whole:
            pools[1:] = pools[1:] or [Pool(ranker, given, slots, request, depths[1])]
            yield pools[1]

    for each, is_partial in _fallbacks(plans, pools[0]):
        for pool in deepening():
            if best := _Search(pool, each, is_partial).best():
                if count == 1:
                    return [pool.judge.rated(best)]
                is_deep = 2 * count <= depths[0] or pool is not pools[0] or pool.is_whole
                wider = pool if is_deep else Pool(ranker, given, slots, request, depths[0] + count)
                later = _Search(wider, each, is_partial).after(pool, best, count - 1)
                return [pool.judge.rated(best), *map(wider.judge.rated, later)]
    return []


def _wished_slot(ranker: Ranker, given: Pieces, request: Request, free: list[int]) -> int | None:
    """Where a look takes the piece that was wished for: "in red" is one piece, and not all."""
    wish = request.wish
    if not wish or not wish.asks_for_something:
        return None
    if not (slots := [slot for slot in wish.slots or free if slot in free]):
        raise InputError(f"these items leave no room for {wish.text!r}")

    def shortfall(slot: int) -> float:
        rows = ranker.encoded.rows_of[slot][ranker.eligibility.allowed(given, slot, request.where)]
        return float(wish.shortfall[rows].min(initial=np.inf))

    return min(slots, key=shortfall)


def _fallbacks(plans: list[Plan], pool: Pool) -> Iterator[tuple[list[Plan], bool]]:
    """With shoes, and in the cold a coat; and then without those, where none can be worn."""
    stocked = {slot for slot, places in pool.places.items() if places}
    whole = [plan for plan in plans if stocked.issuperset(plan)]
    is_partial = pool.request.may_be_partial and (not whole or bool(pool.request.without))
    if is_partial and plans and not whole:
        whole = [max(([slot for slot in plan if slot in stocked] for plan in plans), key=len)]
    is_cold = needs_coat(pool.request.occasion)
    free = stocked - {pool.request.wished_slot}
    wanted = [slot for slot in (SHOES, *[OUTERWEAR] * is_cold) if slot in free]
    for kept in range(len(wanted) if whole else -1, -1, -1):
        yield [[*plan, *wanted[:kept]] for plan in whole], is_partial


class _Search:
    def __init__(self, pool: Pool, plans: list[Plan], is_partial: bool) -> None:
        self.pool, self.plans, self.judge, self.slots = pool, plans, pool.judge, pool.judge.slots
        self.given = list(range(len(pool.given)))
        self.is_partial = is_partial
        self.uses = [0] * len(self.slots)  # By place: in how many looks it is already.
        self._harmony = cache(self.judge.pairs.harmony)  # Each extra is tried on the same look.

    def best(self) -> Look | None:
        """With as many pinned pieces as fit: the best of each plan's few best openings."""
        pinned = self._pinned()
        for kept in range(len(pinned), -1, -1):
            start, cores = self.given + pinned[:kept], list[Look]()
            for plan in self._plans_for(pinned[:kept]):
                allowance = iter(range(POLICY.most_tries))
                openings = self._next_steps(start, plan) if plan else [(start, plan)]
                endings = (islice(self._cores(*e, allowance), POLICY.endings) for e in openings)
                breadth = POLICY.breadth * (1 if self.given else 2)
                cores += chain(*islice(filter(None, map(list, endings)), breadth))
            if cores:
                finalists = nlargest(POLICY.finalists, cores, key=self.pool.appeal)
                return max(map(self._with_extras, finalists), key=self.pool.appeal)
        return None

    def after(self, first_pool: Pool, first: Look, count: int) -> list[Look]:
        """Each takes the pieces that were used least. None beats the first, unless by its pins."""
        pieces = first_pool.added(first)
        is_pinned = not set(first).isdisjoint(first_pool.pinned)
        ceiling = np.inf if is_pinned else first_pool.merit(first)
        allowances = [
            iter(range(POLICY.most_tries + POLICY.more_tries_a_look * count)) for _ in self.plans
        ]
        looks, taken, rows = list[Look](), set[frozenset[int]](), self.pool.pieces.rows
        while len(looks) < count:
            taken.add(_key(pieces))
            used = {row for row, _ in pieces}
            self.uses = [n + (r in used) for n, r in zip(self.uses, rows, strict=True)]
            offers = (
                self._offer(*each, taken, ceiling)
                for each in zip(self.plans, allowances, strict=True)
            )
            if (look := max(filter(None, offers), key=self._freshness, default=None)) is None:
                break
            pieces = self.pool.added(look)
            if self.pool.merit(look) <= ceiling:
                looks.append(look)
        return sorted(looks, key=self.pool.merit, reverse=True)

    def _freshness(self, look: Look) -> float:
        """Or the only warm dress would be in every look, while trousers wait."""
        body = [p for p in look[len(self.given) :] if self.slots[p] not in (SHOES, *EXTRAS)]
        most = max((self.uses[place] for place in body), default=0)
        return self.pool.merit(look) - self.judge.scale.spread * most

    def _offer(
        self, plan: Plan, allowance: Iterator[int], taken: set[frozenset[int]], ceiling: float
    ) -> Look | None:
        """A plan's next look that is new."""
        for core in self._cores(self.given, plan, allowance):
            if not plan or _key(self.pool.added(core)) not in taken:
                look = self._with_extras(core)
                look = look if self.pool.merit(look) <= ceiling else core
                return None if _key(self.pool.added(look)) in taken else look
        return None

    def _pinned(self) -> Look:
        """Those that can be worn together, the earlier ones first."""
        kept: Look = []
        for place in self.pool.pinned:
            is_free = all(self.slots[place] != self.slots[other] for other in kept)
            if is_free and self._plans_for([*kept, place]):
                kept += self.pool.fitting(self.given + kept, [place], [])
        return kept

    def _plans_for(self, pinned: Look) -> list[Plan]:
        """What is left of the plans that have room for these pieces."""
        filled = {self.slots[place] for place in pinned}
        plans = (plan for plan in self.plans if filled <= {*plan, *EXTRAS})
        return [[slot for slot in plan if slot not in filled] for plan in plans]

    def _cores(self, look: Look, plan: Plan, allowance: Iterator[int]) -> Iterator[Look]:
        """Every way to fill the slots, while the allowance of steps lasts."""
        if next(allowance, None) is None:
            return
        if not plan:
            if look == self.given or not self.pool.is_disliked(look):
                yield look
            return
        for step in self._next_steps(look, plan):
            yield from self._cores(*step, allowance)

    def _next_steps(self, look: Look, plan: Plan) -> Iterator[tuple[Look, Plan]]:
        # A slot that the model can match with what is there already goes first.
        related = self.pool.ranker.scorer.scoring.related
        slot = next((s for s in plan if any(related[self.slots[p], s] for p in look)), plan[0])
        rest = [each for each in plan if each != slot]
        return (([*look, place], rest) for place in self._choices(look, slot, rest))

    def _choices(self, look: Look, slot: int, still_open: Plan) -> list[int]:
        return sorted(self.pool.choices(look, slot, still_open), key=self.uses.__getitem__)

    def _with_extras(self, core: Look) -> Look:
        """An extra joins if it suits the season and raises the look's harmony."""
        look, occasion, warmth = core, self.judge.occasion, self.judge.warmth
        wanted = occasion.warmth if occasion else None
        worn, filled = [warmth[place] for place in core], {self.slots[place] for place in core}
        for slot in (s for s in EXTRAS if s not in filled and self.pool.places.get(s)):
            choices = self._choices(look, slot, [])[: POLICY.extras_tried]
            for place in islice((p for p in choices if suits(slot, warmth[p], worn, wanted)), 1):
                if self._improves(look, place) and not self.pool.is_disliked([*look, place]):
                    look = [*look, place]
        return look

    def _improves(self, look: Look, extra: int) -> bool:
        pairs, scale, joined = self.judge.pairs, self.judge.scale, [*look, extra]
        if self.is_partial:  # Extras are all that it can have, so they need only do no harm.
            return scale.score(self.judge.value(joined)) >= POLICY.poor
        rest = self._harmony(tuple(look)) if len(look) > 1 else scale.mean
        fit = pairs.harmony(joined, extra) + self.pool.lift([extra])
        return rest + POLICY.margins[self.slots[extra]] * scale.spread < fit < np.inf


def _key(added: list[tuple[int, int]]) -> frozenset[int]:
    """What makes a look a different one: its core, or its extras where all that is given."""
    core = frozenset(row for row, slot in added if slot not in EXTRAS)
    return core or frozenset(row for row, _ in added)
