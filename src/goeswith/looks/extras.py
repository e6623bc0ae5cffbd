"""Adding a bag, an accessory and, where no weather decides that, a layer."""

from typing import Any

import numpy as np

from goeswith.attributes import roles
from goeswith.attributes.style import USUAL
from goeswith.catalog.slots import OUTERWEAR
from goeswith.looks.policy import POLICY
from goeswith.looks.search import NO_BODY, Looks, Search
from goeswith.query.occasion import TOLERABLE


def with_extras(search: Search, core: Looks, uses: np.ndarray) -> Looks:
    """One look, with each extra that suits its season and goes with it as well as the rest does."""
    pool, merit, scale = search.pool, search.merit, search.judge.scale
    # Extras are all that a partial look can have, so they need only do no harm.
    is_partial = pool.request.may_be_partial and (core.lacks[0] >= NO_BODY or pool.request.without)
    look, worn = core, set(pool.roles[core.places[0]].tolist())
    layers = (
        [] if merit.is_weathered or worn & {roles.COAT, roles.VEST} else [roles.COAT, roles.VEST]
    )
    layers += [roles.CARDIGAN] * bool(
        layers and roles.JUMPER not in worn and OUTERWEAR not in pool.request.without
    )
    for own, margin in zip((layers, [roles.BAG], [roles.ACCESSORY]), POLICY.margins, strict=True):
        if not len(places := search.among(*own)):
            continue
        sums, weights, can_join = (each[0] for each in search.trying(look, places))
        added = weights - look.weights[0]
        fits = (sums - look.sums[0]) / added.clip(1e-9) + pool.lifts[places]
        if is_partial:
            can_join &= search.judge.scores(sums, weights) >= POLICY.poor
        else:
            rest = look.sums[0] / look.weights[0] if look.weights[0] else scale.mean
            can_join &= (fits > rest + margin * scale.spread) & (added >= 1)
        if not (can_join := can_join & (merit.costs[places] < TOLERABLE)).any():
            continue
        if not merit.is_weathered:
            can_join &= in_season(search, core, places)[0]
        used = uses[places] + POLICY.occasion_weight * pool.tiredness[places]
        order = np.argsort(scale.spread * used + search.tolls[places] - fits, kind="stable")
        rows = [pool.pieces.rows[place] for place in look.places[0] if place != pool.empty]
        for at in order[can_join[order]].tolist():
            if frozenset([*rows, pool.pieces.rows[places[at]]]) not in merit.disliked:
                longer = np.append(look.places, places[None, at : at + 1], 1)
                look = Looks(longer, sums[at : at + 1], weights[at : at + 1], look.lacks)
                break
    return look


def in_season(search: Search, looks: Looks, places: np.ndarray) -> Any:
    """For each look and extra: whether they are for the same time of year."""
    pool, warmth = search.pool, search.pool.padded(search.pool.pieces.offsets[:, 0])
    is_core = pool.of_roles(*roles.BASES, *roles.LEGS, roles.SHOES)
    season = (looks.total(warmth * is_core) / looks.total(is_core).clip(1))[:, None]
    if pool.roles[places[0]] in roles.LAYERS:  # Over shorts or sandals, only a light one.
        own = pool.pieces.wear["warmth"][places] - USUAL[OUTERWEAR, 0]
        is_covered = looks.total(is_core & (warmth <= POLICY.bare))[:, None] == 0
        return (season > POLICY.hot) & (is_covered | (own < 0)) & (own - season < POLICY.coat_lead)
    own = warmth[places]
    return (abs(own) < POLICY.seasonal) | (abs(own - season) < POLICY.same_season)
