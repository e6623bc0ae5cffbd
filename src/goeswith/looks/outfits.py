"""Completing garments into a few looks that differ."""

import numpy as np

from goeswith.attributes import roles
from goeswith.errors import InputError
from goeswith.looks.extras import with_extras
from goeswith.looks.policy import POLICY
from goeswith.looks.pool import Pool
from goeswith.looks.score import RatedLook, faults
from goeswith.looks.search import NO_PIN, NO_SHOES, NONE_ON_OFFER, Looks, Search
from goeswith.looks.variety import tolls
from goeswith.query.pieces import Pieces
from goeswith.query.request import Request
from goeswith.ranking.ranker import Ranker


def complete(ranker: Ranker, given: Pieces, request: Request, count: int) -> list[RatedLook]:
    """Distinct looks, best first. The first is the same however many are asked for."""
    if found := faults(given, ranker.decided):
        raise InputError(f"these items make no look: {found[0]}; leave one out")

    def searched(depth: int, is_pinned: bool = True) -> tuple[Search, Looks]:
        pool = Pool(ranker, given, [request], depth)
        search = Search(pool, request.occasion)
        search.width *= 8 if depth >= POLICY.deepest else 1
        if given and request.is_varied:
            search.tolls[len(given) : -1] = tolls(ranker.maker)[pool.pieces.rows[len(given) :]]
        return search, search.whole(pool.worn, pool.pinned if is_pinned else ())

    depth = POLICY.depth if given else POLICY.depth_with_no_piece
    search, looks = searched(depth)
    is_stuck = not len(looks.places) or looks.lacks[0] % NONE_ON_OFFER >= NO_SHOES
    if is_stuck and not search.pool.is_whole:
        search, looks = searched(depth := POLICY.deepest)  # Rules leave no look among the best.
    if not len(looks.places):
        return []
    first = with_extras(search, looks.take(slice(1)), np.zeros(len(search.pool.roles)))
    rated = search.judge.rated(first.places[0])
    if count == 1:
        return [rated]
    is_pinned = np.isin(first.places, search.pool.pinned).any()
    ceiling = np.inf if is_pinned else search.merits(first._replace(lacks=0 * first.lacks))[0]
    if 2 * count > depth and not search.pool.is_whole:
        search, looks = searched(depth + count, is_pinned=False)
    elif search.pool.pinned:
        looks = search.whole(search.pool.worn)
    return [rated, *varied(search, looks, count - 1, rated, ceiling)]


def varied(
    search: Search,
    looks: Looks,
    count: int,
    first: RatedLook | None = None,
    ceiling: float = np.inf,
) -> list[RatedLook]:
    """Each takes the pieces that were used least, and differs in more than its shoes.

    None is over `ceiling`, lacks more than the best one, or suits the day much less.
    """
    pool, uses = search.pool, np.zeros(len(search.pool.roles), np.float32)
    costs = search.merit.day_costs(looks.total) + np.zeros(len(looks.places))
    merits = search.merits(looks._replace(lacks=0 * looks.lacks))
    is_left = (looks.lacks < looks.lacks[:1] + NO_PIN / 2) & (merits <= ceiling)
    is_left &= costs < costs[:1] + POLICY.less_suitable
    is_body, is_shoes = pool.of_roles(*roles.BASES, *roles.LEGS), pool.of_roles(roles.SHOES)
    is_added = np.arange(len(uses)) >= len(pool.worn)
    chosen = (own for own in (is_body, is_shoes) if (own & is_added)[looks.places].any())
    telling = next(chosen, None)  # The pieces in which two looks must differ.
    wear_out = np.where(is_body, POLICY.body_wear_out, POLICY.other_wear_out) * is_added
    found, seen = list[tuple[float, RatedLook]](), set[frozenset[int]]()

    def note(places: np.ndarray) -> bool:
        """Whether it is new. It rules out the looks that would only repeat it."""
        is_in = np.zeros(len(uses), bool)
        is_in[places], is_in[pool.empty] = True, False
        if telling is not None:
            is_left[looks.total(telling & ~is_in) == 0] = False
        is_new = (own := frozenset(np.flatnonzero(is_in).tolist())) not in seen
        seen.add(own)
        uses[is_in] += is_new
        return is_new

    if first:
        note(np.flatnonzero(np.isin(pool.pieces.rows, first.pieces.rows)))
    while len(found) < count and is_left.any():
        freshness = merits - looks.lacks - looks.total(wear_out * uses)
        at = int(np.where(is_left, freshness, -np.inf).argmax())
        core = looks.take(slice(at, at + 1))
        look = with_extras(search, core, uses)
        merit = float(search.merits(look)[0] + look.lacks[0])
        look, merit = (look, merit) if merit <= ceiling else (core, merits[at])
        if note(look.places[0]):
            found.append((merit - look.lacks[0], search.judge.rated(look.places[0])))
        else:
            is_left[at] = False
    return [look for _, look in sorted(found, key=lambda each: -each[0])]
