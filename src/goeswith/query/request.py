"""All that is asked for besides the pieces themselves."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from goeswith.language.reading import Reading
from goeswith.query.filters import Where
from goeswith.query.occasion import Occasion
from goeswith.query.wish import Wish


@dataclass(frozen=True)
class Rotation:
    """What the wear log means for one day, or a price for a product's page. Arrays are by row."""

    costs: np.ndarray  # In the points of a look's score.
    weight: float  # Of a point, in a ranking.
    is_away: np.ndarray  # In the wash, or hidden by the platform.
    recent: Sequence[list[int]] = ()  # Looks that are better not repeated,
    passed: Sequence[list[int]] = ()  # and those that must not be.

    @classmethod
    def of_nothing(cls, size: int) -> "Rotation":
        return cls(np.zeros(size, np.float32), 0, np.zeros(size, bool))


@dataclass(frozen=True)
class Request:
    where: Where = ()
    occasion: Occasion | None = None
    wish: Wish | None = None
    is_steered: bool = False  # Pins, approvals and boosts count.
    is_bulk: bool = False  # Every item will be asked about, so shortened vectors pay.
    is_wearable: bool = False  # Only what has room beside the pieces, and needs nothing more.
    reading: Reading | None = None  # Of the words that the occasion and the wish came from.
    notes: tuple[str, ...] = ()  # On what it could not be given.
    # For whole looks:
    rotation: Rotation | None = None
    without: tuple[int, ...] = ()
    budget: float | None = None  # Given pieces included.
    may_be_partial: bool = False  # It may do without what the catalogue lacks, such as any bottom.
    is_varied: bool = True  # The first look may give up a little, to avoid an overused piece.


PLAIN = Request()
