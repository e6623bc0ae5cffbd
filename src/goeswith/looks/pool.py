"""The pieces that looks are put together from: those given, and each role's best for them."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain

import numpy as np

from goeswith.attributes import roles
from goeswith.catalog import slots
from goeswith.errors import InputError
from goeswith.looks.policy import POLICY
from goeswith.looks.score import Judge
from goeswith.query.order import best_first
from goeswith.query.pieces import NOT_IN_CATALOG, Pieces
from goeswith.query.request import Request
from goeswith.query.wish import Want
from goeswith.ranking.ranker import Ranker
from goeswith.store.encoded import EncodedCatalog

# The roles that share a shortlist, with their slot and their share of the depth.
_LISTS = (
    (slots.TOP, roles.BASES, 1),
    (slots.TOP, (roles.CARDIGAN,), 0.25),
    (slots.BOTTOM, (roles.BOTTOM,), 1),
    (slots.DRESS, (roles.DRESS, roles.PINAFORE), 1),
    (slots.OUTERWEAR, (roles.COAT, roles.VEST), 1),
    (slots.SHOES, (roles.SHOES,), 1),
    (slots.BAG, (roles.BAG,), 0.5),
    (slots.ACCESSORY, (roles.ACCESSORY,), 0.5),
)
_FOR_LAYERING = ((slots.TOP, (roles.SHIRT,), 0.5), (slots.TOP, (roles.JUMPER,), 0.5))


class Pool:
    """A look is a list of places in it. The given pieces come first, and the last is empty."""

    def __init__(
        self,
        ranker: Ranker,
        given: Pieces,
        requests: Sequence[Request],
        depth: int,
        are_worn: bool = True,
        others: Sequence[int] = (),
    ) -> None:
        """There is a request for each day. Pieces that are not worn together are merely packed.

        `others` are rows that get places, though they join no look.
        """
        self.ranker, self.given, self.request, self.is_whole = ranker, given, requests[0], True
        self.worn = list(range(len(given) * are_worn))
        has_rival = roles.RIVALS[given.wear["role"][self.worn]].any(0)
        self._room = frozenset(np.flatnonzero(~has_rival).tolist())
        self._of_roles: dict[tuple[int, ...], np.ndarray] = {}
        pinned = list(filter(self._may_lead, ranker.pinned(given, self.request, depth)))
        wanted = [self._wanted_by(request, depth) for request in requests]
        found = [row for request in requests for row in self._listed(request, depth)]
        rows = list(dict.fromkeys(chain(found, pinned, *chain(*wanted), others)))
        place = dict(zip(rows, range(len(given), len(given) + len(rows)), strict=True))
        self.pinned, self.others = ([place[row] for row in own] for own in (pinned, others))
        self.wanted = [
            [np.array([place[row] for row in own], int) for own in day] for day in wanted
        ]
        self.pieces = pieces = given + ranker.maker.of_rows(rows)
        self.judge, self.empty = Judge(pieces), len(pieces)
        self.roles = self.padded(pieces.wear["role"].astype(int), roles.OTHER)
        self.offered = np.arange(len(self.worn), len(given) + len(set(found)))
        self.clashing = np.zeros((len(self.roles),) * 2, bool)
        own = self.roles[:-1]
        self.clashing[:-1, :-1] = ranker.eligibility.clashes(pieces) | roles.RIVALS[:, own][own]
        self.lifts = np.zeros(len(self.roles), np.float32)
        self.tiredness = np.zeros_like(self.lifts)
        if rotation := self.request.rotation:
            self.tiredness[len(given) : -1] = rotation.costs[rows]
        if ranker.rules.boosts and self.request.is_steered:
            self.lifts[len(given) : -1] = (
                POLICY.boost_step * self.judge.scale.spread * ranker.rules.steps[rows]
            )

    @cached_property
    def cents(self) -> np.ndarray:
        """What is given and has no price is owned already."""
        prices = cents(self.ranker.encoded, self.pieces.rows)
        prices[: len(self.given)] = np.nan_to_num(prices[: len(self.given)])
        return self.padded(np.nan_to_num(prices, nan=np.inf))

    @staticmethod
    def padded(values: np.ndarray, empty: int = 0) -> np.ndarray:
        return np.concatenate([values, np.array([empty], values.dtype)])

    def of_roles(self, *wanted: int) -> np.ndarray:
        """Whether each place has one of these."""
        if wanted not in self._of_roles:
            self._of_roles[wanted] = roles.marked(wanted)[self.roles]
        return self._of_roles[wanted]

    def passing(self, request: Request) -> np.ndarray:
        """The offered places that one day's words do not rule out."""
        rows = np.array(self.pieces.rows, np.int64)[self.offered]
        passes = self.ranker.eligibility.on_offer(request.where)[rows]
        passes |= self.offered < len(self.given)
        return self.offered[passes & ~request.wish.is_excluded[rows] if request.wish else passes]

    def _is_open(self, slot: int) -> bool:
        """A model that has learned nothing of shoes does not guess at them."""
        scoring = self.ranker.scorer.scoring
        is_known = slot <= slots.DRESS or scoring.any_slots or scoring.related[slot].any()
        return bool(is_known) and slot not in (slots.OTHER, *self.request.without)

    def _may_lead(self, row: int) -> bool:
        """A pin gives way to a wish."""
        slot, wish = int(self.ranker.encoded.embeddings.slot[row]), self.request.wish
        is_wished = wish and any(slot in want.slots and not want.is_met[row] for want in wish.wants)
        return self._is_open(slot) and not is_wished

    def _listed(self, request: Request, depth: int) -> list[int]:
        is_layered, found = bool(request.occasion and request.occasion.felt), []
        has_base = not self._room.issuperset(roles.BASES)
        for slot, listed, share in (*_LISTS[has_base:], *_FOR_LAYERING * is_layered):
            if (own := self._room.intersection(listed)) and self._is_open(slot):
                allowed = self._allowed(request, slot, own)
                self.is_whole &= bool(np.count_nonzero(allowed) <= depth * share)
                found += self._best(request, slot, allowed, int(depth * share))
        return found

    def _wanted_by(self, request: Request, depth: int) -> list[list[int]]:
        """A day is dressed even if nothing can meet a wish that came with it."""
        wants = request.wish.wants if request.wish else []
        found = (self._wanted(request, want, depth) for want in wants)
        return [rows for rows in found if rows or not request.occasion]

    def _wanted(self, request: Request, want: Want, depth: int) -> list[int]:
        """In the slot that comes nearest: "in red" is one piece, and not all."""
        rows_of, options = self.ranker.encoded.rows_of, {}
        taken = slots.displaced(self.given.slots[place] for place in self.worn)
        for slot in filter(self._is_open, want.slots or range(slots.OTHER)):
            allowed = self._allowed(request, slot, self._room)
            if slot in taken:  # Only what it names may join as another layer.
                allowed &= want.is_met[rows_of[slot]] & bool(want.slots)
            if allowed.any() or slot not in taken:
                options[slot] = allowed
        if not options:
            raise InputError(f"these items leave no room for {want.text!r}")
        slot = min(
            options, key=lambda s: want.shortfall[rows_of[s][options[s]]].min(initial=np.inf)
        )
        return self._best(request, slot, want.nearest(rows_of[slot], options[slot]), depth)

    def _allowed(self, request: Request, slot: int, own: frozenset[int]) -> np.ndarray:
        encoded, allowed = self.ranker.encoded, self.ranker.allowed(self.given, request, slot)
        allowed &= encoded.with_roles(slot, own)
        if request.budget is not None:
            allowed &= cents(encoded, encoded.rows_of[slot]) <= self._money_left()
        return allowed

    def _money_left(self) -> float:
        spent = np.nansum(cents(self.ranker.encoded, self.given.rows))
        return round(100 * (self.request.budget or 0)) - spent

    def _best(self, request: Request, slot: int, allowed: np.ndarray, depth: int) -> list[int]:
        ranker, rows = self.ranker, self.ranker.encoded.rows_of[slot]
        if np.count_nonzero(allowed) <= depth:
            return rows[allowed].tolist()
        leaders = ranker.shortlist.finder(self.given, request, slot) if self.given else None

        def best(allowed: np.ndarray) -> list[int]:
            if leaders:
                return leaders(depth, allowed)[0].tolist() if allowed.any() else []
            drawn = np.random.default_rng(0).permutation(rows[allowed])  # Only a bias orders them.
            return drawn[best_first(ranker.scorer.bias(request, drawn), depth)].tolist()

        if request.budget is None:
            return best(allowed)
        prices = cents(ranker.encoded, rows)
        cheapest = rows[allowed][best_first(-prices[allowed], POLICY.cheapest)].tolist()
        is_cheap = prices <= self._money_left() / POLICY.budget_parts
        return [*best(allowed), *best(allowed & is_cheap), *cheapest]


def cents(encoded: EncodedCatalog, rows: list[int] | np.ndarray) -> np.ndarray:
    """NaN for what has no price."""
    places = np.array(rows, np.int64)
    prices = encoded.columns["price"].numbers[places]
    return np.where(places == NOT_IN_CATALOG, np.nan, np.round(100 * prices))


def total(look: Pieces) -> float | None:
    """Of the catalogue's items among them, if each has a price."""
    prices = cents(look.maker.encoded, [row for row in look.rows if row != NOT_IN_CATALOG])
    return None if np.isnan(prices).any() or not len(prices) else float(prices.sum()) / 100
