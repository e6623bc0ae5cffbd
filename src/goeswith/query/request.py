"""All that is asked for besides the pieces themselves."""

from dataclasses import dataclass

from goeswith.language.occasions import Occasion
from goeswith.query.filters import Where
from goeswith.query.wish import Wish


@dataclass(frozen=True)
class Request:
    where: Where = ()
    occasion: Occasion | None = None
    wish: Wish | None = None
    is_steered: bool = False  # Pins, approvals and boosts count.
    is_bulk: bool = False  # Every item will be asked about, so shortened vectors pay.
    # For whole looks:
    without: tuple[int, ...] = ()
    budget: float | None = None  # Given pieces included.
    may_be_partial: bool = False  # It may do without what the catalogue lacks, such as any bottom.
    wished_slot: int | None = None  # The one whose piece must come nearest to the wish.
    is_varied: bool = True  # The first look may give up a little, to avoid an overused piece.


PLAIN = Request()
