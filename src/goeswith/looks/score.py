"""Judging a look: whether it can be worn, and how well its pieces go together."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from goeswith.catalog.slots import BOTTOM, DRESS, OTHER, SHOES, SLOTS
from goeswith.catalog.wearers import clash
from goeswith.looks.scale import Pairs, scale_of
from goeswith.query.pieces import Pieces
from goeswith.userdata.verdicts import Verdicts


def faults(look: Pieces, decided: Verdicts) -> list[str]:
    """Why these pieces cannot be worn together."""
    if len(look) < 2 and OTHER not in look.slots:
        return []
    slots, single = Counter(look.slots), (BOTTOM, DRESS, SHOES)
    found = [f"it has {slots[s]} items of the slot {SLOTS[s]}" for s in single if slots[s] > 1]
    if slots[DRESS] and slots[BOTTOM]:
        found.append("it has a dress and a bottom")
    if slots[OTHER]:
        found.append("it has something that is no garment")
    if decided.among(look.rows).any():
        found.append("two of its pieces were rejected together")
    return found + prohibitions(look)


def prohibitions(look: Pieces) -> list[str]:
    """The faults that hold whatever the slots, and that no decision can lift."""
    found = [f"it mixes {lines}"] if (lines := clash(look.lines)) else []
    first, second = np.triu_indices(len(look), 1)
    broken = np.flatnonzero(look.hard.fires(first, look.hard, second).any(0))
    for rule in (look.hard.rules[at] for at in broken.tolist()):
        quoted = f"the rule 'never: {rule}'" if look.maker.view.may_quote(rule) else "a house rule"
        found.append(f"it breaks {quoted}")
    return found


class RatedLook(NamedTuple):
    pieces: Pieces
    score: float
    weakest: int  # The place of the piece that goes worst with the others.


class Judge:
    """Rates any look that is made of some pieces. No day, boost or toll is part of a score."""

    def __init__(self, pieces: Pieces) -> None:
        self.pieces, self.slots, self.scale = pieces, pieces.slots, scale_of(pieces.maker)
        self.pairs = Pairs(pieces.maker.trained, pieces.embeddings, pieces.student)

    def scores(self, sums: np.ndarray, weights: np.ndarray, lifts: Any = 0) -> np.ndarray:
        """From what `Pairs.totals` gives. A single piece counts as an ordinary look."""
        return self.scale.scores((sums + 1e-12 * self.scale.mean) / (weights + 1e-12) + lifts)

    def rated(self, places: Sequence[int] | np.ndarray) -> RatedLook:
        look = [int(place) for place in places if place < len(self.slots)]
        pieces = self.pieces.take(look)
        if OTHER in pieces.slots:
            return RatedLook(pieces, 0, pieces.slots.index(OTHER))
        score = self.scores(*self.pairs.totals(np.array([look])))[0]
        return RatedLook(pieces, float(score), int(self.pairs.fits(look).argmin()))


def rate(pieces: Pieces) -> RatedLook:
    return Judge(pieces).rated(list(range(len(pieces))))
