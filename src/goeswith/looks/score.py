"""Judging a look: whether it can be worn, and how well its pieces go together."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import combinations

import numpy as np

from goeswith.catalog.slots import (
    BOTTOM,
    DRESS,
    EXTRAS,
    OTHER,
    SHOES,
    SLOTS,
    TOP,
)
from goeswith.catalog.wearers import clash
from goeswith.looks.scale import Pairs
from goeswith.query.pieces import NOT_IN_CATALOG, Query
from goeswith.ranking.ranker import Ranker, percentiles

# Likeness must not carry a summer dress under a winter coat, or gym shorts under a tuxedo.
TOLERATED = (0.25, 0.5)  # Differences of warmth and of formality within a look.
MISMATCH_COST = 4  # In spreads, for each unit beyond.
WISH_SHARE = 0.4
POOR, GOOD = 40, 70


def bases(slots: list[int]) -> list[list[int]]:
    """The ways to clothe the body, as the slots that each still needs."""
    if DRESS in slots:
        return [[]]
    separates = [slot for slot in (TOP, BOTTOM) if slot not in slots]
    return [separates, [DRESS]] if len(separates) == 2 else [separates]


def missing_slots(slots: list[int]) -> list[int]:
    body = [slot for base in bases(slots) for slot in base]
    return sorted(body + [slot for slot in (SHOES, *EXTRAS) if slot not in slots])


def faults(ranker: Ranker, look: Query) -> list[str]:
    """Why these pieces cannot be worn together."""
    if len(look) < 2 and OTHER not in look.slots:
        return []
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
    if ranker.decided.among(look.rows).any():
        found.append("two of its pieces were rejected together")
    return found + prohibitions(ranker, look)


def prohibitions(ranker: Ranker, look: Query) -> list[str]:
    """The faults that hold whatever the slots, and that no decision can lift."""
    found = [f"it mixes {lines}"] if (lines := clash(look.lines)) else []
    first, second = np.triu_indices(len(look), 1)
    broken = np.flatnonzero(look.hard.fires(first, look.hard, second).any(0))
    for rule in (look.hard.rules[at] for at in broken.tolist()):
        quoted = f"the rule 'never: {rule}'" if ranker.view.may_quote(rule) else "a house rule"
        found.append(f"it breaks {quoted}")
    return found


@dataclass
class RatedLook:
    pieces: Query
    score: float
    weakest: int  # The place of the piece that goes worst with the others.


class Judge:
    """Rates any look that is made of some pieces. A look is a list of places among them."""

    def __init__(self, ranker: Ranker, pieces: Query) -> None:
        self.pieces, self.scale = pieces, ranker.look_scale
        self.pairs, self.slots = Pairs(ranker.scoring, pieces.embeddings), pieces.slots
        self.scales: list[list[float]] = pieces.offsets.T.tolist()

    def value(self, look: Sequence[int]) -> float:
        """Its harmony, less what sets its pieces apart or misses the wish."""
        value = self.pairs.harmony(look) if len(look) > 1 else self.scale.mean
        for scale, tolerated in zip(self.scales, TOLERATED, strict=True):
            own = [scale[place] for place in look]
            value -= MISMATCH_COST * self.scale.spread * max(max(own) - min(own) - tolerated, 0)
        if wish := self.pieces.wish:
            core = [place for place in look if self.slots[place] not in EXTRAS] or list(look)
            value -= WISH_SHARE * float(wish.shortfalls(self.pieces.offsets[core]).mean())
        return value

    def scores(self, choices: Sequence[Sequence[int]]) -> np.ndarray:
        """The scores of all looks that take one piece from each list, which is of one slot."""
        axes, scale = np.ix_(*(np.array(places, np.int64) for places in choices)), self.scale
        pairs = list(combinations(range(len(axes)), 2))
        pairs = [
            (a, b) for a, b in pairs if self.pairs.learned[choices[a][0], choices[b][0]]
        ] or pairs
        value = sum(self.pairs.agreement[axes[a], axes[b]] for a, b in pairs) / np.float32(
            len(pairs)
        )
        for offsets, tolerated in zip(self.pieces.offsets.T, TOLERATED, strict=True):
            own = [offsets[axis] for axis in axes]
            apart = reduce(np.maximum, own) - reduce(np.minimum, own)
            value = value - MISMATCH_COST * scale.spread * (apart - tolerated).clip(0)
        if wish := self.pieces.wish:
            core = [axis for axis in axes if self.slots[axis.flat[0]] not in EXTRAS]
            shortfalls = wish.shortfalls(self.pieces.offsets)
            value = value - WISH_SHARE * sum(shortfalls[axis] for axis in core) / len(core)
        return scale.scores(value)

    def rated(self, look: list[int]) -> RatedLook:
        pieces = self.pieces.take(look)
        if OTHER in pieces.slots:
            return RatedLook(pieces, 0, pieces.slots.index(OTHER))
        fits = [self.pairs.fit(place, look) for place in look]
        return RatedLook(pieces, self.scale.score(self.value(look)), fits.index(min(fits)))


def rate(ranker: Ranker, pieces: Query) -> RatedLook:
    return Judge(ranker, pieces).rated(list(range(len(pieces))))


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
