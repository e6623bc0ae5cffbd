"""From a caller's arguments to a query and its terms."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from goeswith.api.arguments import as_amount, as_list, as_text, as_texts, as_whole_number
from goeswith.catalog.slots import INSTEAD, OTHER, SLOTS, slot_number
from goeswith.errors import InputError, TooLargeError
from goeswith.language.occasions import Wish
from goeswith.looks.pool import Terms, check_budget, total
from goeswith.looks.score import RatedLook, missing_slots, piece_percentiles
from goeswith.query.filters import Where
from goeswith.query.pieces import NOT_IN_CATALOG, Query
from goeswith.query.results import Item, Look, Piece
from goeswith.query.sizes import Sizes
from goeswith.query.wish import Liking
from goeswith.ranking.ranker import Ranker

if TYPE_CHECKING:
    from PIL.Image import Image

Texts: TypeAlias = str | Sequence[str]
Photos: TypeAlias = "str | Path | bytes | Image | Sequence[str | Path | bytes | Image]"
Ids: TypeAlias = Texts | Query

log = logging.getLogger(__name__)
MAX_QUERY_ITEMS, MAX_IDEAS = 30, 12


def encoded(
    ranker: Ranker,
    items: Ids,
    images: Photos,
    texts: Texts,
    slot: str | None = None,
    dismiss: Texts = (),
) -> Query:
    photos, texts = as_list(images), as_texts("texts", texts)
    if isinstance(items, Query):
        query = items
    else:
        rows = map(ranker.view.row, as_texts("items", items))
        query = ranker.query(list(dict.fromkeys(rows)))
    if len(query) + len(photos) + len(texts) > MAX_QUERY_ITEMS:
        raise TooLargeError(f"a query holds at most {MAX_QUERY_ITEMS} items")
    for row in query.rows:
        if row != NOT_IN_CATALOG and not ranker.encoded.described[row]:
            item_id = ranker.encoded.catalog.ids[row]
            raise InputError(f"{item_id!r} has neither a photo nor text; add one")
    if photos or texts:
        from goeswith.query.new_items import as_query, photo_bytes
        from goeswith.query.photos import photo_query

        dismissed = set(map(slot_number, as_texts("dismiss", dismiss)))
        for photo in map(photo_bytes, photos):
            query += photo_query(ranker, _new_id("photo", query), photo, as_slot(slot), dismissed)
        for text in texts:
            query += as_query(ranker, _new_id("text", query), b"", text, as_slot(slot))
    if len(query) > MAX_QUERY_ITEMS:
        raise TooLargeError(
            f"a query holds at most {MAX_QUERY_ITEMS} items, a photo's pieces among them"
        )
    if not query.new_items:
        return query
    given = [slot for at, slot in enumerate(query.slots) if not query.is_of_outfit(at)]
    return query.making_way_for(displaced(given))


def displaced(slots: Sequence[int]) -> set[int]:
    """The slots that pieces of these take the place of."""
    return {each for slot in slots for each in (slot, *INSTEAD.get(slot, ()))}


def _new_id(kind: str, query: Query) -> str:
    """`photo`, then `photo-2` and so on. A photo's pieces add their slots to that."""
    ids = (new.item["id"].removesuffix(f"-{new.item['slot']}") for new in query.new_items)
    earlier = len({each for each in ids if each.startswith(kind)})
    return f"{kind}-{earlier + 1}" if earlier else kind


def as_slot(given: str | None) -> int | None:
    return None if given is None or not as_text("slot", given) else slot_number(given)


def wishing(ranker: Ranker, query: Query, occasion: str | None) -> Query:
    if occasion is None or not as_text("occasion", occasion).strip():
        return query
    wearable = np.concatenate(ranker.encoded.rows_of[:OTHER])  # A correction may have given a few.
    if 2 * np.isnan(ranker.encoded.columns["warmth"].numbers[wearable]).sum() > len(wearable):
        raise InputError("this folder's items have no warmth or formality yet; index it again")
    wish = Wish.read(occasion.strip(), ranker.trained.spec, ranker.look_scale.spread)
    return replace(query, wish=wish)


def liking(ranker: Ranker, like: str | None) -> Liking | None:
    if like is None or not as_text("like", like).strip():
        return None
    return Liking.read(like.strip(), ranker.trained, ranker.view)


def seeking(
    ranker: Ranker, query: Query, slot: str | None, occasion: str | None, like: str | None
) -> Query:
    """With all that steers the ranking of its partners."""
    liked, wanted = liking(ranker, like), as_slot(slot)
    query = query.making_way_for(
        displaced([wanted] if wanted is not None else liked.slots if liked else [])
    )
    query = ranker.steered(wishing(ranker, query, occasion))
    return ranker.liking(query, liked) if liked else query


def warn_if_unmet(ranker: Ranker, liked: Liking | None, items: Sequence[Item]) -> None:
    rows = [row for item in items for row in ranker.view.named(item["id"])]
    if liked and rows and not liked.is_met[rows].any():
        log.warning("Nothing on offer is quite %r; these are the nearest.", liked.text)


def filters(ranker: Ranker, where: Texts, size: Texts = ()) -> Where:
    sizes = [str(each) if isinstance(each, int | float) else each for each in as_list(size)]
    found: Where = tuple(as_texts("where", where))
    if sizes:
        found += (Sizes.read(as_texts("size", sizes)),)
    for remark in ranker.remarks(found):  # A bad filter fails even when there is nothing to rank.
        log.warning("%s", remark)
    return found


def terms(
    ranker: Ranker, where: Texts, size: Texts, without: Texts, budget: float | str | None
) -> Terms:
    left_out = tuple(map(slot_number, as_texts("without", without)))
    amount = None if budget is None else as_amount("budget", budget)
    check_budget(ranker, amount)
    return Terms(filters(ranker, where, size), left_out, amount)


def items_in(ranker: Ranker, query: Query) -> list[Item]:
    return [
        query.new_item(at).item if row == NOT_IN_CATALOG else ranker.view.item(row)
        for at, row in enumerate(query.rows)
    ]


def are_garments(ranker: Ranker, query: Query) -> bool:
    if OTHER in query.slots:
        item = items_in(ranker, query)[query.slots.index(OTHER)]
        name = item["title"] or item["id"]
        log.warning("Nothing goes with %r, which is taken for no garment.", name)
    return OTHER not in query.slots


def wanted_slots(ranker: Ranker, query: Query, slot: int | None) -> list[int]:
    related, liked = ranker.scoring.partners_of(query.slots), query.liking and query.liking.slots
    if query.liking and liked and slot not in (None, *liked):
        raise InputError(
            f"{query.liking.text!r} is of the slot {SLOTS[liked[0]]}, but another was asked for"
        )
    named = [slot] if slot is not None else liked
    if not related or not set(named or ()) <= set(related):
        learned = ", ".join(f"{SLOTS[a]} with {SLOTS[b]}" for a, b in ranker.scoring.directions)
        raise InputError(
            f"this model has only learned {learned}; for other slots, "
            "train the default model, or this one with --set pairs=all"
        )
    return [each for each in named or missing_slots(query.slots) if each in related]


def sketched(
    ranker: Ranker, query: Query, slot: str | None, k: int, where: Texts, size: Texts
) -> tuple[int, int, Where]:
    """The slot to have ideas for, how many, and the filters."""
    from goeswith.sketch.ideas import usual_slot

    if not are_garments(ranker, query) or as_slot(slot) == OTHER:
        raise InputError("only a garment is sketched, and only as a partner of garments")
    slots = wanted_slots(ranker, query, as_slot(slot)) or ranker.scoring.partners_of(query.slots)
    count = as_whole_number("k", k, 1, MAX_IDEAS)
    return usual_slot(ranker, query, slots), count, filters(ranker, where, size)


def as_look(ranker: Ranker, look: RatedLook) -> Look:
    rated = zip(items_in(ranker, look.pieces), piece_percentiles(ranker, look.pieces), strict=True)
    pieces: list[Piece] = [{**item, "percentile": round(rank, 2)} for item, rank in rated]
    weakest = pieces[look.weakest]["id"]
    pieces.sort(key=lambda piece: SLOTS.index(piece["slot"]))
    result: Look = {"items": pieces, "score": round(look.score, 1), "weakest": weakest}
    if (price := total(ranker, look.pieces.rows)) is not None:
        result["total"] = price
    return result
