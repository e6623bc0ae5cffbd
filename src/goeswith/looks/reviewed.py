"""A look whose pieces the user chose: which of them can be shown today, and why not the others."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from goeswith.attributes.roles import RIVALS
from goeswith.catalog.slots import ACCESSORY, CORE, OTHER, SLOTS, displaced
from goeswith.looks.outfits import complete
from goeswith.looks.pool import cents
from goeswith.looks.score import RatedLook, prohibitions, rate
from goeswith.query.request import Request
from goeswith.query.view import View
from goeswith.ranking.ranker import Ranker

GONE = -1


class Fitted(NamedTuple):
    partners: list[int]
    left_out: list[tuple[int, str]]  # Each piece, or GONE, with why it is not there.


def name_of(view: View, row: int) -> str:
    """With its colour, where its product has several."""
    item, catalog = view.item(row), view.encoded.catalog
    color = item.get("color") if len(catalog.colors_of(row)) > 1 else ""
    return f"“{item['title']}”" + f" in {color}" * bool(color)


def fitted(
    ranker: Ranker, row: int, pieces: Sequence[Sequence[int]], request: Request, is_approved: bool
) -> Fitted:
    """As many pieces as go with an item, the earlier ones first, each in its first usable colour.

    In an approved look, two partners stay together even if they were rejected with each other.
    """
    found = Fitted([], [])
    for colors in pieces:
        look, objections = [row, *found.partners], []
        for color in colors:
            if not (objection := _objection(ranker, look, color, request, is_approved)):
                found.partners.append(color)
                break
            objections.append((color, objection))
        else:
            found.left_out.extend(objections[:1] or [(GONE, "is no longer in the catalogue")])
    return found


def refilled(ranker: Ranker, row: int, found: Fitted, request: Request) -> list[int]:
    """The partners, and the best piece in the place of each that a look cannot do without."""
    slots = ranker.encoded.embeddings.slot
    lost = {slots[each] for each, _ in found.left_out if each != GONE}
    lost |= {slot for each, _ in found.left_out if each == GONE for slot in CORE}
    wanted = displaced(displaced(lost.intersection(CORE)))
    worn = [each for each in (row, *found.partners) if slots[each] != OTHER]
    if row not in worn or not wanted or ranker.decided.among(worn).any():
        return found.partners
    rest = replace(request, without=tuple(slot for slot in range(OTHER) if slot not in wanted))
    looks = complete(ranker, ranker.maker.of_rows(worn), rest, 1)
    more = [[each] for look in looks for each in look.pieces.rows[len(worn) :]]
    return fitted(
        ranker, row, [*([each] for each in found.partners), *more], request, False
    ).partners


def rated(ranker: Ranker, row: int, partners: Sequence[int]) -> RatedLook | None:
    """Of its garments, if there are two."""
    worn = [each for each in (row, *partners) if ranker.encoded.embeddings.slot[each] != OTHER]
    return rate(ranker.maker.of_rows(worn)) if row in worn and len(worn) > 1 else None


def approved_look(ranker: Ranker, row: int, request: Request) -> RatedLook | None:
    """An item's approved look, if all of it can be had on these terms."""
    page = ranker.decided.pages.get(row)
    if not (page and page.is_approved):
        return None
    found = fitted(ranker, row, page.pieces, request, True)
    return None if found.left_out else rated(ranker, row, found.partners)


def led_by(first: RatedLook, looks: Sequence[RatedLook]) -> list[RatedLook]:
    """Without any that differs from the first one only in its extras."""

    def core(look: RatedLook) -> set[int]:
        pieces = zip(look.pieces.rows, look.pieces.slots, strict=True)
        return {row for row, slot in pieces if slot in CORE}

    return [first, *(look for look in looks if core(look) != core(first))]


def _objection(
    ranker: Ranker, look: list[int], piece: int, request: Request, is_approved: bool
) -> str:
    encoded, rejected = ranker.encoded, ranker.decided.rejected.get(piece, {})
    catalog, slot = encoded.catalog, int(encoded.embeddings.slot[piece])
    if not (ranker.eligibility.on_offer(request.where)[piece] and encoded.described[piece]):
        if not catalog.public[piece]:
            return "is not published"
        is_sold_out = catalog.column("in_stock")[piece] == "false"
        return "is sold out" if is_sold_out else "is left out by a rule or a filter"
    if request.rotation and request.rotation.is_away[piece]:
        return "is in the wash"
    for other in look:
        if other in rejected and (other == look[0] or not is_approved):
            return f"was rejected with {name_of(ranker.view, other)}"
    rivals = RIVALS[encoded.wear["role"][piece]] & (slot not in (ACCESSORY, OTHER))
    for other in look:
        if rivals[encoded.wear["role"][other]]:
            return f"counts as {SLOTS[slot]}, and has no room beside {name_of(ranker.view, other)}"
        if catalog.products[other] == catalog.products[piece]:
            return "is there in another colour"
    if found := prohibitions(ranker.maker.of_rows([*look, piece])):
        return f"is not allowed with the others: {found[0]}"
    if request.budget is not None:
        price = np.nansum(cents(encoded, look)) + cents(encoded, [piece])[0]
        if not price <= round(100 * request.budget):
            return "is over the budget"
    return ""
