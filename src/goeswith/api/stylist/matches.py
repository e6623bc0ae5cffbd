"""Asking for a garment's partners, and for what is like it."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from goeswith.api.arguments import as_whole_number
from goeswith.api.notes import Notes
from goeswith.api.queries import (
    Ids,
    Photos,
    Texts,
    as_filters,
    partners_wanted,
    pieces_of,
    request_of,
)
from goeswith.api.results import Hidden, Match, Noted, SeenPiece, Understood
from goeswith.attributes.roles import lacks_a_base
from goeswith.catalog.slots import OTHER, SLOTS, TOP
from goeswith.errors import InputError
from goeswith.query import understanding
from goeswith.query.hidden import hidden as hidden_among
from goeswith.query.pieces import Pieces
from goeswith.ranking.likeness import most_alike

if TYPE_CHECKING:
    from PIL.Image import Image

    from goeswith.api.stylist import Stylist

PER_SLOT, PER_MISSING_SLOT = 10, 3


def query(
    self: "Stylist",
    items: Ids = (),
    images: Photos = (),
    texts: Texts = (),
    slot: str | None = None,
    dismiss: Texts = (),
) -> Pieces:
    """Encode once what several calls will ask about.

    Args:
        items: Catalogue ids, or what `query` returned.
        images: New photos, as paths, bytes or Pillow images.
        texts: Garments in words.
        slot: That of the photos and texts. With none, it is guessed. A photo of a whole
            outfit is split into its pieces, of which this picks one.
        dismiss: The slots of such a photo's pieces to leave out.
    """
    if not (found := pieces_of(self.ranker.maker, items, images, texts, slot, dismiss)):
        raise InputError("say what to match: give an item's id, a photo or some text")
    return found


def recommend(
    self: "Stylist",
    items: Ids = (),
    *,
    images: Photos = (),
    texts: Texts = (),
    slot: str | None = None,
    k: int | None = None,
    where: Texts = (),
    occasion: str | None = None,
    like: str | None = None,
    size: Texts = (),
    wearable: bool = False,
) -> Noted[Match]:
    """Rank what goes with one or more garments, best first, and say why.

    Args:
        items: Catalogue ids, or what `query` returned.
        images: New photos, as paths, bytes or Pillow images.
        texts: Garments in words.
        slot: The slot to rank. With none, each slot that the query lacks.
        k: Results a slot: 10, or 3 with no `slot`.
        where: Filters, such as `"price<80"`. All must hold.
        occasion: What it is for, or the weather, in free words.
        like: What the partner should be like, as in "a red skirt" or "no jeans".
        size: Only what is in stock in one of these sizes, as in `["M", "shoes=39"]`.
        wearable: Only what can be worn with the query as it is, such as a jumper over its shirt.
    """
    ranker = self.ranker
    request = request_of(ranker, where, size, occasion, like, is_steered=True)
    given, request, slots = partners_wanted(ranker, self.query(items, images, texts), request, slot)
    request = replace(
        request, is_wearable=wearable or (TOP in slots and lacks_a_base(given.wear["role"]))
    )
    usual = PER_SLOT if slot or (request.wish and request.wish.slots) else PER_MISSING_SLOT
    count, notes = usual if k is None else as_whole_number("k", k, 1), Notes(ranker, request)
    if not notes.are_garments(given):
        return notes.beside([])
    pinned = {row: at for at, row in enumerate(ranker.pinned(given, request, count))}
    results: list[tuple[tuple[int, float], Match]] = []
    for each in slots:
        ranked = ranker.listed(given, request, each, count)
        keys = zip(ranked.rows.tolist(), (-ranked.scores).tolist(), strict=True)
        order = [(pinned.get(row, len(pinned)), key) for row, key in keys]
        results += zip(order, self.explainer.results(given, request, each, ranked), strict=True)
    matches = [match for _, match in sorted(results, key=lambda result: result[0])]
    if not matches:
        notes.nothing_left(slots, "Nothing is left to recommend after stock, filters and rules.")
    notes.check_wish(matches)
    return notes.beside(matches)


def pieces(
    self: "Stylist",
    photo: "str | Path | bytes | Image",
    *,
    k: int = 5,
    where: Texts = (),
    size: Texts = (),
) -> list[SeenPiece]:
    """Find the pieces that someone wears, and the likest items in the catalogue.

    A photo of one garment gives that one, and a photo of no clothes gives none.

    Args:
        photo: A path, bytes or a Pillow image.
        k: The most items for each piece.
        where: Filters, such as `"price<80"`. All must hold.
        size: Only what is in stock in one of these sizes.
    """
    from goeswith.query.new_items import photo_bytes
    from goeswith.query.photos import boxed_pieces

    ranker, ids, count = self.ranker, self.encoded.catalog.ids, as_whole_number("k", k, 1)
    filters = request_of(ranker, where, size).where
    found, boxes = boxed_pieces(ranker.maker, photo_bytes(photo))

    def seen(at: int) -> SeenPiece:
        alike = most_alike(ranker.eligibility, found.take([at]), count, filters)
        slot, color = SLOTS[found.slots[at]], found.cells(at).get("color", "")
        return {"slot": slot, "box": boxes[at], "color": color, "alike": [ids[r] for r in alike]}

    return [seen(at) for at, slot in enumerate(found.slots) if slot != OTHER]


def understood(
    self: "Stylist", occasion: str | None = None, like: str | None = None
) -> Understood | None:
    """Show what is made of some words, with no other answer.

    Args:
        occasion: What it is for, or the weather, in free words.
        like: What a partner should be like.
    """
    reading = request_of(self.ranker, (), (), occasion, like).reading
    return None if reading is None else understanding.understood(reading)


def hidden(self: "Stylist", items: Ids, where: Texts, size: Texts) -> dict[str, Hidden]:
    # What filters and stock keep out of each slot that these pieces lack.
    count, rows_of = hidden_among(self.ranker.view, as_filters(where, size)), self.encoded.rows_of
    slots = pieces_of(self.ranker.maker, items).missing_slots
    return {SLOTS[slot]: count(rows_of[slot]) for slot in slots}
