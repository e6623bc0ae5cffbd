"""Asking about a wardrobe as a whole: what to pack, and what one more garment would add."""

from typing import TYPE_CHECKING

from goeswith.api.arguments import as_whole_number
from goeswith.api.notes import Notes
from goeswith.api.queries import Ids, Photos, Texts, pieces_of, request_of
from goeswith.api.results import Capsule, Worth
from goeswith.api.stylist.looks import MAX_LOOKS, as_look
from goeswith.errors import InputError
from goeswith.looks.capsule import capsule as pack
from goeswith.looks.grids import loners
from goeswith.looks.policy import POLICY
from goeswith.looks.worth import good_looks, is_twin
from goeswith.query.request import Request
from goeswith.ranking.likeness import most_alike

if TYPE_CHECKING:
    from goeswith.api.stylist import Stylist

MAX_PIECES, WORTH_LOOKS = 50, 3


def capsule(
    self: "Stylist",
    pieces: int,
    items: Ids = (),
    *,
    k: int = 12,
    where: Texts = (),
    occasion: str | None = None,
    size: Texts = (),
) -> Capsule:
    """Choose the few pieces that give the most good looks, and name those that go with nothing.

    Args:
        pieces: How many, from 2 to 50.
        items: Catalogue ids of those that must come.
        k: The most looks to list.
        where: Filters, such as `"price<80"`. All must hold.
        occasion: The trip or the season, in free words.
        size: Only what is in stock in one of these sizes.
    """
    ranker, request = self.ranker, request_of(self.ranker, where, size, occasion)
    count = as_whole_number("pieces", pieces, 2, MAX_PIECES)
    shown = as_whole_number("k", k, 0, MAX_LOOKS)
    packed = pack(ranker, pieces_of(ranker.maker, items), request, count, shown)
    alone, notes = loners(ranker, Request(request.where)), Notes(ranker, request)
    if packed.pieces and not packed.good_looks:
        notes.add(f"No look of these scores {POLICY.good} or more; these pieces come nearest.")
    return {
        "pieces": packed.pieces.items(),
        "count": packed.good_looks,
        "looks": [as_look(ranker, look) for look in packed.looks],
        "loners": None if alone is None else list(map(ranker.view.item, alone)),
        **notes.as_key(),
    }


def worth(
    self: "Stylist",
    items: Ids = (),
    *,
    images: Photos = (),
    texts: Texts = (),
    where: Texts = (),
    size: Texts = (),
) -> Worth:
    """Tell how many good looks one garment would add, and the likest item in the catalogue.

    Args:
        items: Catalogue ids, or what `query` returned.
        images: New photos, as paths, bytes or Pillow images.
        texts: Garments in words.
        where: Filters on the rest of the looks.
        size: Sizes, in one of which the rest must be in stock.
    """
    ranker, request = self.ranker, request_of(self.ranker, where, size)
    if len(piece := self.query(items, images, texts)) > 1:
        raise InputError("ask about one garment at a time; --query-slot picks one of a photo's")
    result: Worth = {"item": piece.item(0), "count": 0, "looks": [], "alike": None}
    if (notes := Notes(ranker, request)).are_garments(piece):
        result["count"], looks = good_looks(ranker, piece, request, WORTH_LOOKS)
        result["looks"] = [as_look(ranker, look) for look in looks]
        for row in most_alike(ranker.eligibility, piece, 1, request.where):
            count, _ = good_looks(ranker, ranker.maker.of_rows([row]), request, 0)
            item = ranker.view.item(row)
            result["alike"] = {**item, "count": count, "is_twin": is_twin(piece, row)}
    return {**result, **notes.as_key()}
