"""Judging a look: whether it can be worn, and how well its pieces go together."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from goeswith.catalog.slots import (
    ACCESSORY,
    BAG,
    BOTTOM,
    DRESS,
    OTHER,
    OUTERWEAR,
    SHOES,
    SLOTS,
    TOP,
)
from goeswith.catalog.wearers import clash
from goeswith.search.query import NOT_IN_CATALOG, Query
from goeswith.search.ranking import Ranker, percentiles
from goeswith.search.view import View
from goeswith.training.look_scale import harmony, pair_scores

EXTRAS = (OUTERWEAR, BAG, ACCESSORY)
# Likeness must not carry a summer dress under a winter coat. The cost is in spreads.
ONE_SEASON, SEASONS_COST = 0.25, 4
WISH_SHARE = 0.4
POOR = 40  # Five in six real outfits score more.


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
    if slots[OTHER]:
        found.append("it has something that is no garment")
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
    score: float
    weakest: int  # The place of the piece that goes worst with the others.


def rate(ranker: Ranker, pieces: Query) -> RatedLook:
    if OTHER in pieces.slots:
        return RatedLook(pieces, 0, pieces.slots.index(OTHER))
    pairs = pair_scores(ranker.scoring, pieces.embeddings)
    fits = [np.inf if np.isnan(own).all() else harmony(own) for own in pairs]
    value = harmony(pairs) if len(pieces) > 1 else ranker.look_scale.mean
    seasons = np.ptp(pieces.offsets[:, 0])
    value -= SEASONS_COST * ranker.look_scale.spread * max(float(seasons) - ONE_SEASON, 0)
    if pieces.wish:
        is_core = ~np.isin(pieces.slots, EXTRAS) | np.isin(pieces.slots, EXTRAS).all()
        value -= WISH_SHARE * pieces.wish.shortfall(pieces.offsets[is_core])
    return RatedLook(pieces, ranker.look_scale.score(value), int(np.argmin(fits)))


def piece_percentiles(ranker: Ranker, pieces: Query) -> list[float]:
    """Of each piece in its slot, given all the others."""
    ranks = []
    for at, (row, slot) in enumerate(zip(pieces.rows, pieces.slots, strict=True)):
        rest = pieces.without(at) if len(pieces) > 1 else pieces
        if row == NOT_IN_CATALOG:
            voters = ranker.voters(rest, slot)
            own = ranker.scoring.pairs(
                rest.embeddings, voters, pieces.embeddings, np.full(len(voters), at)
            )
            rank = percentiles(own.mean(keepdims=True), ranker.reference_scores(rest, slot))
        else:
            rank = ranker.rate(rest, slot, np.array([row])).percentiles
        ranks.append(float(rank[0]))
    return ranks
