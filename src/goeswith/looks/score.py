"""Judging a look: whether it can be worn, and how well its pieces go together."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from goeswith.catalog.slots import BOTTOM, DRESS, EXTRAS, OTHER, SHOES, SLOTS
from goeswith.catalog.wearers import clash
from goeswith.language.occasions import Occasion
from goeswith.looks.policy import POLICY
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
    occasion: Occasion | None


class Judge:
    """Rates any look that is made of some pieces. A look is a list of places among them."""

    def __init__(self, pieces: Pieces, occasion: Occasion | None = None) -> None:
        self.pieces, self.slots, self.scale = pieces, pieces.slots, scale_of(pieces.maker)
        self.pairs = Pairs(pieces.maker.trained, pieces.embeddings, pieces.student)
        self.warmth, self.occasion = pieces.offsets[:, 0].tolist(), occasion
        self._shortfalls = occasion.shortfalls(pieces.offsets) if occasion else None

    def value(self, look: Sequence[Any]) -> Any:
        """Its harmony, less what misses the occasion. See `Pairs`."""
        is_many = isinstance(look[0], np.ndarray)
        value = self.pairs.harmony(look) if len(look) > 1 else self.scale.mean
        if self._shortfalls is not None:
            core = [
                p for p in look if self.slots[p.flat[0] if is_many else p] not in EXTRAS
            ] or look
            value = value - POLICY.occasion_share * sum(self._shortfalls[p] for p in core) / len(
                core
            )
        return value if is_many else float(value)

    def scores(self, choices: Sequence[Sequence[int]]) -> np.ndarray:
        """The scores of all looks that take one piece from each list, which is of one slot."""
        return self.scale.scores(self.value(np.ix_(*(np.array(c, np.int64) for c in choices))))

    def rated(self, look: list[int]) -> RatedLook:
        pieces = self.pieces.take(look)
        if OTHER in pieces.slots:
            return RatedLook(pieces, 0, pieces.slots.index(OTHER), self.occasion)
        fits = [self.pairs.harmony(look, place) for place in look]
        score = self.scale.score(self.value(look))
        return RatedLook(pieces, score, fits.index(min(fits)), self.occasion)


def rate(pieces: Pieces) -> RatedLook:
    return Judge(pieces).rated(list(range(len(pieces))))
