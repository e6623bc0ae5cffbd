"""From a caller's arguments to the pieces that are asked about, and the request."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from goeswith.api.arguments import as_amount, as_list, as_text, as_texts
from goeswith.catalog.slots import OTHER, SLOTS, displaced, missing_slots, slot_number
from goeswith.errors import InputError, TooLargeError
from goeswith.language.occasions import Occasion
from goeswith.looks.policy import POLICY
from goeswith.looks.scale import scale_of
from goeswith.query.filters import Where
from goeswith.query.pieces import NOT_IN_CATALOG, PieceMaker, Pieces
from goeswith.query.request import Request
from goeswith.query.sizes import Sizes
from goeswith.query.wish import Wish
from goeswith.ranking.ranker import Ranker

if TYPE_CHECKING:
    from PIL.Image import Image

Texts: TypeAlias = str | Sequence[str]
Photos: TypeAlias = "str | Path | bytes | Image | Sequence[str | Path | bytes | Image]"
Ids: TypeAlias = Texts | Pieces

log = logging.getLogger(__name__)
MAX_QUERY_ITEMS = 30


def pieces_of(
    maker: PieceMaker,
    items: Ids,
    images: Photos = (),
    texts: Texts = (),
    slot: str | None = None,
    dismiss: Texts = (),
) -> Pieces:
    photos, texts = as_list(images), as_texts("texts", texts)
    if isinstance(items, Pieces) and items.maker is maker:
        pieces = items
    elif isinstance(items, Pieces):
        from goeswith.query.new_items import adopted

        pieces = adopted(maker, items)
    else:
        pieces = maker.of_rows(list(dict.fromkeys(map(maker.view.row, as_texts("items", items)))))
    if len(pieces) + len(photos) + len(texts) > MAX_QUERY_ITEMS:
        raise TooLargeError(f"a query holds at most {MAX_QUERY_ITEMS} items")
    for row in pieces.rows:
        if row != NOT_IN_CATALOG and not maker.encoded.described[row]:
            item_id = maker.encoded.catalog.ids[row]
            raise InputError(f"{item_id!r} has neither a photo nor text; add one")
    if photos or texts:
        from goeswith.query.new_items import new_piece, photo_bytes
        from goeswith.query.photos import photo_pieces

        dismissed = set(map(slot_number, as_texts("dismiss", dismiss)))
        for photo in map(photo_bytes, photos):
            pieces += photo_pieces(maker, _new_id("photo", pieces), photo, as_slot(slot), dismissed)
        for text in texts:
            pieces += new_piece(maker, _new_id("text", pieces), b"", text, as_slot(slot))
    if len(pieces) > MAX_QUERY_ITEMS:
        raise TooLargeError(
            f"a query holds at most {MAX_QUERY_ITEMS} items, a photo's pieces among them"
        )
    if not pieces.new_items:
        return pieces
    given = [slot for at, slot in enumerate(pieces.slots) if not pieces.is_of_outfit(at)]
    return pieces.making_way_for(displaced(given))


def _new_id(kind: str, pieces: Pieces) -> str:
    """`photo`, then `photo-2` and so on. A photo's pieces add their slots to that."""
    ids = (new.item["id"].removesuffix(f"-{new.item['slot']}") for new in pieces.new_items)
    earlier = len({each for each in ids if each.startswith(kind)})
    return f"{kind}-{earlier + 1}" if earlier else kind


def as_slot(given: str | None) -> int | None:
    return None if given is None or not as_text("slot", given) else slot_number(given)


def as_filters(where: Texts, size: Texts = ()) -> Where:
    sizes = [str(each) if isinstance(each, int | float) else each for each in as_list(size)]
    return (*as_texts("where", where), *([Sizes.read(as_texts("size", sizes))] if sizes else []))


def request_of(
    ranker: Ranker,
    where: Texts,
    size: Texts = (),
    occasion: str | None = None,
    like: str | None = None,
    *,
    without: Texts = (),
    budget: float | str | None = None,
    is_steered: bool = False,
) -> Request:
    filters, maker = as_filters(where, size), ranker.maker
    for remark in ranker.eligibility.remarks(filters):  # A bad one fails even with nothing to rank.
        log.warning("%s", remark)
    amount = None if budget is None else as_amount("budget", budget)
    if amount is not None and np.isnan(ranker.encoded.columns["price"].numbers).all():
        raise InputError("this catalogue has no prices, so a budget cannot be kept; add `price`")
    occasion = "" if occasion is None else as_text("occasion", occasion).strip()
    like = "" if like is None else as_text("like", like).strip()
    return Request(
        filters,
        _occasion(maker, occasion) if occasion else None,
        Wish.read(like, maker.trained, maker.view) if like else None,
        is_steered,
        without=tuple(map(slot_number, as_texts("without", without))),
        budget=amount,
    )


def _occasion(maker: PieceMaker, text: str) -> Occasion:
    wearable = np.concatenate(maker.encoded.rows_of[:OTHER])  # A correction may have given a few.
    if 2 * np.isnan(maker.encoded.columns["warmth"].numbers[wearable]).sum() > len(wearable):
        raise InputError("this folder's items have no warmth or formality yet; index it again")
    return Occasion.read(text, maker.trained.spec, POLICY.occasion_weight * scale_of(maker).spread)


def partners_wanted(
    ranker: Ranker, pieces: Pieces, request: Request, slot_name: str | None
) -> tuple[Pieces, Request, list[int]]:
    """The pieces that stay, the request with its wish weighed, and the slots to rank."""
    scoring, slot, wish = ranker.scorer.scoring, as_slot(slot_name), request.wish
    if wish and wish.slots and slot not in (None, *wish.slots):
        own = SLOTS[wish.slots[0]]
        raise InputError(f"{wish.text!r} is of the slot {own}, but another was asked for")
    named = [slot] if slot is not None else wish.slots if wish else []
    pieces = pieces.making_way_for(displaced(named))
    related = scoring.partners_of(pieces.slots)
    if not related or not set(named) <= set(related):
        learned = ", ".join(f"{SLOTS[a]} with {SLOTS[b]}" for a, b in scoring.directions)
        raise InputError(
            f"this model has only learned {learned}; for other slots, "
            "train the default model, or this one with --set pairs=all"
        )
    slots = [each for each in named or missing_slots(pieces.slots) if each in related]
    return pieces, ranker.weighing_wish(pieces, request), slots
