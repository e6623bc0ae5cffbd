"""Asking for the ideal partner, in words or as a drawing."""

from typing import TYPE_CHECKING

from goeswith.api.arguments import as_whole_number
from goeswith.api.notes import Notes
from goeswith.api.queries import Ids, Photos, Texts, as_slot, partners_wanted, request_of
from goeswith.api.results import Idea
from goeswith.catalog.slots import OTHER, SLOTS
from goeswith.errors import InputError
from goeswith.query.pieces import Pieces
from goeswith.query.request import Request
from goeswith.ranking.ranker import Ranker

if TYPE_CHECKING:
    from PIL.Image import Image

    from goeswith.api.stylist import Stylist

MAX_IDEAS = 12


def ideas(
    self: "Stylist",
    items: Ids = (),
    *,
    images: Photos = (),
    texts: Texts = (),
    slot: str | None = None,
    k: int = 3,
    where: Texts = (),
    occasion: str | None = None,
    like: str | None = None,
    size: Texts = (),
) -> list[Idea]:
    """Name distinct kinds of partner, best first. These are what `sketch` draws.

    Args:
        items: Catalogue ids, or what `query` returned.
        images: New photos, as paths, bytes or Pillow images.
        texts: Garments in words.
        slot: With none, that of `like`, or a bottom, or else the first slot that is lacking.
        k: How many ideas, up to 12. If a wish leaves fewer, they are repeated.
        where: Filters on the matches that the ideas rest on.
        occasion: What it is for, or the weather, in free words.
        like: What the partner should be like, as in "a red skirt" or "no jeans".
        size: Sizes, in one of which those matches must be in stock.
    """
    from goeswith.sketch.ideas import ideas, named

    request = request_of(self.ranker, where, size, occasion, like, is_steered=True)
    asked = _sketched(self.ranker, self.query(items, images, texts), request, slot, k)
    return [named(asked[2], label) for label in ideas(self.ranker, *asked)[0]]


def sketch(
    self: "Stylist",
    items: Ids = (),
    *,
    images: Photos = (),
    texts: Texts = (),
    slot: str | None = None,
    k: int = 1,
    where: Texts = (),
    occasion: str | None = None,
    like: str | None = None,
    size: Texts = (),
    seed: int = 0,
) -> "Image":
    """Draw the ideal partner, or `k` distinct ideas side by side.

    Args:
        items: Catalogue ids, or what `query` returned.
        images: New photos, as paths, bytes or Pillow images.
        texts: Garments in words.
        slot: With none, that of `like`, or a bottom, or else the first slot that is lacking.
        k: How many ideas, up to 12.
        where: Filters on the matches that the ideas rest on.
        occasion: What it is for, or the weather, in free words.
        like: What the partner should be like, as in "a red skirt" or "no jeans".
        size: Sizes, in one of which those matches must be in stock.
        seed: Any but 0 draws a variation.
    """
    from goeswith.sketch.sketches import sketch

    request = request_of(self.ranker, where, size, occasion, like, is_steered=True)
    asked = _sketched(self.ranker, self.query(items, images, texts), request, slot, k)
    return sketch(self.ranker, *asked, as_whole_number("seed", seed, 0))


def sketchable(self: "Stylist", pieces: Pieces) -> list[str]:
    slots = [] if OTHER in pieces.slots else self.trained.scoring.partners_of(pieces.slots)
    return [SLOTS[slot] for slot in slots if slot != OTHER]


def _sketched(
    ranker: Ranker, pieces: Pieces, request: Request, slot: str | None, k: int
) -> tuple[Pieces, Request, int, int]:
    """With the slot to have ideas for, and how many."""
    from goeswith.sketch.ideas import usual_slot

    if not Notes(ranker, request).are_garments(pieces) or as_slot(slot) == OTHER:
        raise InputError("only a garment is sketched, and only as a partner of garments")
    pieces, request, slots = partners_wanted(ranker, pieces, request, slot)
    slots = slots or ranker.scorer.scoring.partners_of(pieces.slots)
    count = as_whole_number("k", k, 1, MAX_IDEAS)
    return pieces, request, usual_slot(ranker, pieces, request, slots), count
