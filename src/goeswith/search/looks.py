"""Completing garments into wearable looks, and judging a look."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from goeswith.catalog.slots import ACCESSORY, BAG, BOTTOM, DRESS, OUTERWEAR, SHOES, SLOTS, TOP
from goeswith.catalog.wearers import clash
from goeswith.errors import InputError
from goeswith.search.query import NOT_IN_CATALOG, Query
from goeswith.search.ranking import Ranker, Where, percentiles
from goeswith.search.view import View

EXTRAS = (OUTERWEAR, BAG, ACCESSORY)
CHOICES = 12  # Tried for each slot, beyond those that earlier looks took.
# Hard rules can make most partial looks dead ends, so only so many are tried for each plan.
MOST_TRIES = 300
MORE_TRIES_A_LOOK = 15


def bases(slots: list[int]) -> list[list[int]]:
    """The ways to clothe the body, as the slots that each still needs."""
    if DRESS in slots:
        return [[]]
    separates = [slot for slot in (TOP, BOTTOM) if slot not in slots]
    return [separates, [DRESS]] if len(separates) == 2 else [separates]


def missing_slots(slots: list[int]) -> list[int]:
    body = [slot for base in bases(slots) for slot in base]
    return sorted(body + [slot for slot in (SHOES, *EXTRAS) if slot not in slots])


def faults(look: Query, view: View) -> list[str]:
    """Why these pieces cannot be worn together."""
    slots = Counter(look.slots)
    found = [
        f"it has {slots[s]} items of the slot {SLOTS[s]}"
        for s in (BOTTOM, DRESS, SHOES)
        if slots[s] > 1
    ]
    if slots[DRESS] and slots[BOTTOM]:
        found.append("it has a dress and a bottom")
    if lines := clash(look.lines):
        found.append(f"it mixes {lines}")
    first, second = np.triu_indices(len(look), 1)
    broken = np.flatnonzero(look.hard.fires(first, look.hard, second).any(0))
    for rule in (look.hard.rules[at] for at in broken.tolist()):
        quoted = f"the rule 'never: {rule}'" if view.may_quote(rule) else "a house rule"
        found.append(f"it breaks {quoted}")
    return found


@dataclass
class RatedLook:
    pieces: Query
    percentiles: list[float]  # Of each piece in its slot, given all the others.

    @property
    def score(self) -> float:
        return float(np.mean(self.percentiles))

    @property
    def weakest(self) -> int:
        return int(np.argmin(self.percentiles))


class LookBuilder:
    def __init__(self, ranker: Ranker) -> None:
        self.ranker = ranker

    def judge(self, pieces: Query) -> RatedLook:
        ranker, ranks = self.ranker, []
        for at, (row, slot) in enumerate(zip(pieces.rows, pieces.slots, strict=True)):
            rest = pieces.without(at) if len(pieces) > 1 else pieces
            if row == NOT_IN_CATALOG:
                voters = ranker.voters(rest, slot)
                own = ranker.scoring.pairs(
                    rest.embeddings, voters, pieces.embeddings, np.full(len(voters), at)
                )
                ranks.append(
                    percentiles(own.mean(keepdims=True), ranker.reference_scores(rest, slot))[0]
                )
            else:
                ranks.append(ranker.rate(rest, slot, np.array([row])).percentiles[0])
        return RatedLook(pieces, [float(rank) for rank in ranks])

    def complete(
        self, given: Query, count: int, where: Where, without: list[int]
    ) -> list[RatedLook]:
        """Distinct looks, best first. Each takes the pieces that earlier ones used least."""
        if found := faults(given, self.ranker.view):
            raise InputError(f"these items make no look: {found[0]}; leave one out")
        plans = [[slot for slot in base if slot not in without] for base in bases(given.slots)]
        if SHOES not in given.slots + without and self._is_known(SHOES):
            plans = [[*plan, SHOES] for plan in plans]
        extras = [s for s in EXTRAS if s not in given.slots + without and self._is_known(s)]
        looks = self._looks(given, plans, extras, count, where)
        if not looks and SHOES in plans[0]:  # No shoes pass; the rest is still a look.
            looks = self._looks(given, [plan[:-1] for plan in plans], extras, count, where)
        return sorted(looks, key=lambda look: -look.score)

    def _is_known(self, slot: int) -> bool:
        return bool(
            len(self.ranker.encoded.rows_of[slot]) and self.ranker.scoring.related[slot].any()
        )

    def _looks(
        self, given: Query, plans: list[list[int]], extras: list[int], count: int, where: Where
    ) -> list[RatedLook]:
        looks: list[RatedLook] = []
        uses: Counter[int] = Counter()
        taken: set[frozenset[int]] = set()
        allowances = [iter(range(MOST_TRIES + MORE_TRIES_A_LOOK * count)) for _ in plans]
        for _ in range(count):
            options = []
            for plan, allowance in zip(plans, allowances, strict=True):
                tries = zip(allowance, self._fill(given, plan, uses, where), strict=False)
                cores = (core for _, core in tries if len(core) == len(given) + len(plan))
                for core in islice(
                    (c for c in cores if not plan or frozenset(c.rows) not in taken), 1
                ):
                    options.append((self.judge(self._with_extras(core, extras, uses, where)), core))
            options = [
                each
                for each in options
                if all(each[0].pieces.rows != look.pieces.rows for look in looks)
            ]
            if not options:
                break
            look, core = max(options, key=lambda option: option[0].score)
            looks.append(look)
            taken.add(frozenset(core.rows))
            uses.update(look.pieces.rows[len(given) :])
        return looks

    def _choices(self, pieces: Query, slot: int, uses: Counter[int], where: Where) -> list[int]:
        rows = self.ranker.top(pieces, slot, CHOICES + len(uses), where).rows.tolist()
        return sorted(rows, key=lambda row: uses[row])

    def _fill(
        self, pieces: Query, slots: list[int], uses: Counter[int], where: Where
    ) -> Iterator[Query]:
        """Every look on the way, partial ones too, so that the caller can bound the work."""
        yield pieces
        if slots:
            # A slot that the model can match with what is there already goes first.
            related = self.ranker.scoring.partners_of(pieces.slots)
            slot = next((slot for slot in slots if slot in related), slots[0])
            rest = [each for each in slots if each != slot]
            for row in self._choices(pieces, slot, uses, where):
                yield from self._fill(pieces + self.ranker.query([row]), rest, uses, where)

    def _with_extras(
        self, pieces: Query, extras: list[int], uses: Counter[int], where: Where
    ) -> Query:
        """An extra helps if it suits the look at least as well as the look's weakest piece."""
        others = range(len(pieces) if extras and len(pieces) > 1 else 0)
        leads = [
            self.ranker.lead(pieces.without(at), pieces.rows[at])
            for at in others
            if pieces.rows[at] != NOT_IN_CATALOG
        ]
        bar = max(min(leads, default=0), 0)
        for slot in extras:
            for row in self._choices(pieces, slot, uses, where)[:1]:
                if self.ranker.lead(pieces, row) >= bar:
                    pieces += self.ranker.query([row])
        return pieces
