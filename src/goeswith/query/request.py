"""All that is asked for besides the pieces themselves."""

from dataclasses import dataclass

from goeswith.language.reading import Reading
from goeswith.query.filters import Where
from goeswith.query.occasion import Occasion
from goeswith.query.wish import Wish


@dataclass(frozen=True)
class Request:
    where: Where = ()
    occasion: Occasion | None = None
    wish: Wish | None = None
    is_steered: bool = False  # Pins, approvals and boosts count.
    is_bulk: bool = False  # Every item will be asked about, so shortened vectors pay.
    is_wearable: bool = False  # Only what has room beside the pieces, and needs nothing more.
    reading: Reading | None = None  # Of the words that the occasion and the wish came from.
    # For whole looks:
    without: tuple[int, ...] = ()
    budget: float | None = None  # Given pieces included.
    may_be_partial: bool = False  # It may do without what the catalogue lacks, such as any bottom.
    is_varied: bool = True  # The first look may give up a little, to avoid an overused piece.


PLAIN = Request()
