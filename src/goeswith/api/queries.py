"""From a caller's arguments to the pieces that are asked about, and the request."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from goeswith.api.arguments import as_amount, as_list, as_text, as_texts
from goeswith.catalog.slots import OTHER, SLOTS, displaced, slot_number
from goeswith.errors import InputError, TooLargeError
from goeswith.language.day import Day
from goeswith.language.reading import Prices, Reading, read
from goeswith.looks.policy import POLICY
from goeswith.looks.scale import scale_of
from goeswith.query.filters import Where
from goeswith.query.occasion import Occasion
from goeswith.query.pieces import NOT_IN_CATALOG, PieceMaker, Pieces
from goeswith.query.request import Request
from goeswith.query.sizes import Sizes
from goeswith.query.wish import wish_of
from goeswith.ranking.ranker import Ranker

if TYPE_CHECKING:
    from PIL.Image import Image

Texts: TypeAlias = str | Sequence[str]
Photos: TypeAlias = "str | Path | bytes | Image | Sequence[str | Path | bytes | Image]"
Ids: TypeAlias = Texts | Pieces

log = logging.getLogger(__name__)
MAX_QUERY_ITEMS = 30
_REFUSALS = {
    "occasion": "cannot tell the weather or the occasion from {!r}; "
    "name either, as in 'office', 'rain' or '12°C'",
    "like": "cannot tell what {!r} asks for; name a kind, a colour, a pattern or a material, "
    "as in 'a red skirt'",
}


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
        if not maker.encoded.catalog:
            raise InputError(
                "this wardrobe is empty, so nothing can go with that; add some garments"
            )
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
    typed = {"occasion": occasion, "like": like}
    texts = {
        n: text for n, own in typed.items() if own is not None and (text := as_text(n, own).strip())
    }
    request = Request(
        filters,
        is_steered=is_steered,
        without=tuple(map(slot_number, as_texts("without", without))),
        budget=amount,
    )
    return _with_words(request, maker, texts) if texts else request


def _with_words(request: Request, maker: PieceMaker, texts: dict[str, str]) -> Request:
    """Either text may speak of the day, of pieces and of a price."""
    readings = {name: read(text, name == "like") for name, text in texts.items()}
    if "like" in readings and not readings["like"]:  # It may be a word of this catalogue's own.
        readings["like"] = Reading(wanted=((texts["like"],),))
    wish, reading = wish_of(reduce(Reading.with_more, readings.values()), maker.trained, maker.view)
    if any(reading.prices) and np.isnan(maker.encoded.columns["price"].numbers).all():
        reading = reading._replace(prices=Prices(), unused=(*reading.unused, *reading.prices.words))
    if not (reading or ("occasion" in texts and reading.asks_in_vain)):
        raise InputError(_REFUSALS[name := next(iter(texts))].format(texts[name]))
    where = (*request.where, *reading.prices.filters)
    occasion = occasion_of(maker, reading.day) if reading.day else None
    return replace(request, where=where, occasion=occasion, wish=wish, reading=reading)


def occasion_of(maker: PieceMaker, day: Day) -> Occasion:
    wearable = np.concatenate(maker.encoded.rows_of[:OTHER])  # A correction may have given a few.
    if 2 * np.isnan(maker.encoded.columns["warmth"].numbers[wearable]).sum() > len(wearable):
        raise InputError("this folder's items have no warmth or formality yet; index it again")
    return Occasion(day, POLICY.occasion_weight * scale_of(maker).spread)


def partners_wanted(
    ranker: Ranker, pieces: Pieces, request: Request, slot_name: str | None
) -> tuple[Pieces, Request, list[int]]:
    """The pieces that stay, the request with its wish weighed, and the slots to rank."""
    scoring, slot, wish = ranker.scorer.scoring, as_slot(slot_name), request.wish
    if wish and wish.slots and slot not in (None, *wish.slots):
        want = next(want for want in wish.wants if want.slots)
        own = SLOTS[want.slots[0]]
        raise InputError(f"{want.text!r} is of the slot {own}, but another was asked for")
    named = [slot] if slot is not None else wish.slots if wish else []
    pieces = pieces.making_way_for(displaced(named))
    related = scoring.partners_of(pieces.slots)
    if not related or not set(named) <= set(related):
        learned = ", ".join(f"{SLOTS[a]} with {SLOTS[b]}" for a, b in scoring.directions)
        raise InputError(
            f"this model has only learned {learned}; for other slots, "
            "train the default model, or this one with --set pairs=all"
        )
    slots = [each for each in named or pieces.missing_slots if each in related]
    return pieces, ranker.weighing_wish(pieces, request), slots
