"""Asking about whole looks."""

from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from goeswith.api.arguments import When, as_date, as_text, as_texts, as_whole_number
from goeswith.api.days import day_named, wants_weather, with_forecast
from goeswith.api.notes import Notes
from goeswith.api.queries import Ids, Photos, Texts, pieces_of, request_of
from goeswith.api.results import Look, Noted, Standing, Verdict
from goeswith.catalog.slots import BOTTOM, DRESS, SHOES, TOP, displaced
from goeswith.errors import InputError
from goeswith.language.reading import Prices
from goeswith.looks import advice, repair
from goeswith.looks.outfits import complete
from goeswith.looks.policy import POLICY
from goeswith.looks.pool import total
from goeswith.looks.remark import remark
from goeswith.looks.reviewed import approved_look, led_by
from goeswith.looks.score import RatedLook, faults, rate
from goeswith.query.request import PLAIN, Request
from goeswith.query.results import Piece, Swap
from goeswith.ranking.ranker import Ranker
from goeswith.wardrobe.rotation import rotation

if TYPE_CHECKING:
    from PIL.Image import Image

    from goeswith.api.stylist import Stylist

MAX_LOOKS = 50


def outfit(
    self: "Stylist",
    items: Ids = (),
    *,
    images: Photos = (),
    texts: Texts = (),
    k: int = 3,
    where: Texts = (),
    without: Texts = (),
    occasion: str | None = None,
    like: str | None = None,
    size: Texts = (),
    budget: float | str | None = None,
    date: When = None,
    forecast: bool = True,
) -> Noted[Look]:
    """Complete any garments into distinct looks, best first. With none, say what to wear.

    Args:
        items: Catalogue ids, or what `query` returned.
        images: New photos, as paths, bytes or Pillow images.
        texts: Garments in words.
        k: The most looks, up to 50.
        where: Filters, such as `"price<80"`. All must hold.
        without: Slots to leave out.
        occasion: What it is for, or the weather, in free words.
        like: Pieces that each look should have, as in "a red skirt", or "no jeans".
        size: Only what is in stock in one of these sizes, as in `["M", "shoes=39"]`.
        budget: The most that a whole look may cost, given items included.
        date: The day that it is for. With none, today or the day that `occasion` names. What was
            worn near it comes later, and what is in the wash is left out.
        forecast: Take the weather from the forecast, if a place is set and no temperature is
            named. Around given garments, that needs a `date`.
    """
    ranker, count = self.ranker, as_whole_number("k", k, 1, MAX_LOOKS)
    request = request_of(
        ranker, where, size, occasion, like, without=without, budget=budget, is_steered=True
    )
    prices = request.reading.prices if request.reading else Prices()
    if prices.most and not (like or prices.least or request.budget):  # It is about the whole look.
        request = replace(request, budget=prices.most)
    given, day = pieces_of(ranker.maker, items, images, texts), as_date("date", date)
    if date is None and (named := day_named(occasion)) != day:
        date = day = named
        request = replace(request, notes=(f"This is for {day:%A} {day}.",))
    if forecast and (date or not given) and wants_weather(request):
        request = with_forecast(ranker.maker, request, self.outlook(), day)
    tired = rotation(ranker.maker, self.diary, day.toordinal(), request.occasion)
    notes = Notes(ranker, request := replace(request, rotation=tired))
    given = given.making_way_for(displaced(request.wish.slots if request.wish else []))
    if not notes.are_garments(given):
        return notes.beside([])
    looks = complete(ranker, given, request, count)
    is_plain = len(given) == 1 and not (request.occasion or request.wish or request.without)
    if is_plain and (approved := approved_look(ranker, given.rows[0], request)):
        looks = led_by(approved, looks)[:count]
    lacks_shoes = looks and SHOES not in (*looks[0].pieces.slots, *request.without)
    if lacks_shoes and (request.where or request.budget) and len(self.encoded.rows_of[SHOES]):
        notes.add("No shoes are left within the budget, sizes and filters.")
    if not looks:
        within, wished = f" within {budget}" * bool(budget), request.wish and request.wish.slots
        rows_of = list(map(ranker.view.shown_of, self.encoded.rows_of))
        none = f"No wearable look{within} is left after stock, filters and rules."
        if not given and not any(
            all(len(rows_of[s]) for s in own) for own in ([TOP, BOTTOM], [DRESS])
        ):
            none = "A look needs a top and a bottom, or a dress. Add some more clothes."
        notes.nothing_left(wished or (), none)
    elif lacking := advice.lacks(ranker, looks[0].pieces, request):
        notes.add(*lacking)
    elif looks[0].score < POLICY.poor:
        what = "together on such a day" if request.occasion else "with this"
        notes.add(f"Nothing here goes well {what}; these looks are the nearest.")
    found = [as_look(ranker, look, request) for look in looks]
    if (
        not looks
        or lacks_shoes
        or looks[0].score < POLICY.good
        or advice.misses(looks[0].pieces, request)
    ):
        notes.of_the_wash(len(self.diary.in_wash))
    notes.check_wish([piece for look in found for piece in look["items"]])
    return notes.beside(found)


def judge(
    self: "Stylist",
    items: Ids = (),
    *,
    images: Photos = (),
    texts: Texts = (),
    where: Texts = (),
    size: Texts = (),
) -> Verdict:
    """Score a given outfit from 0 to 100, and name its weakest item and the best swap.

    Args:
        items: Catalogue ids, or what `query` returned.
        images: New photos, as paths, bytes or Pillow images.
        texts: Garments in words.
        where: Filters that the swap must pass.
        size: Sizes, in one of which the swap must be in stock.
    """
    ranker, given = self.ranker, self.query(items, images, texts)
    request = request_of(ranker, where, size, is_steered=True)
    if len(given) < 2:
        raise InputError("an outfit to judge needs two items or more, or a full-length photo")
    look = rate(given)
    rest, slot = given.without(look.weakest), given.slots[look.weakest]
    best = ranker.top(rest, replace(request, is_wearable=True), slot, 1)
    swap: Swap | None = None
    if len(best.rows):
        after = round(rate(rest + ranker.maker.of_rows(best.rows.tolist())).score, 1)
        if after >= look.score + 1:  # Less would be shown as the same score.
            swap = {**self.explainer.results(rest, request, slot, best)[0], "outfit_score": after}
    found, notes = faults(given, ranker.decided), Notes(ranker, request)
    return {**as_look(ranker, look), "swap": swap, "faults": found, **notes.as_key()}


def picture(
    self: "Stylist",
    items: Ids = (),
    *,
    images: Photos = (),
    texts: Texts = (),
    theme: str = "light",
) -> "Image":
    """Lay a look's pieces out on a plain ground, in one picture.

    Args:
        items: Catalogue ids, or what `query` returned.
        images: New photos, as paths, bytes or Pillow images.
        texts: Garments in words.
        theme: That of the ground, `"light"` or `"dark"`.
    """
    from goeswith.looks.collage import GROUNDS, laid_out

    if as_text("theme", theme) not in GROUNDS:
        raise InputError(f"theme must be {' or '.join(GROUNDS)}, not {theme!r}")
    return laid_out(self.query(items, images, texts), theme)


def standing(
    self: "Stylist",
    items: Texts,
    images: Photos,
    texts: Texts,
    slot: str | None,
    dismiss: Texts,
    occasion: str | None = None,
) -> Standing:
    # A look as it stands, with the pieces that have gone or that spoil it set apart.
    ranker, view, ids = self.ranker, self.ranker.view, as_texts("items", items)
    usable = [each for each in ids if view.has(each) and self.encoded.described[view.row(each)]]
    gone = repair.gone(view, self.user.saved, [each for each in ids if each not in usable])
    given = pieces_of(ranker.maker, usable, images, texts, slot, dismiss)
    worn, troubled = repair.sorted_out(given, ranker.decided, gone)
    request = PLAIN
    with suppress(InputError):  # The look is shown even if its day is not understood.
        request = request_of(ranker, (), (), occasion)
    return {"look": as_look(ranker, rate(worn), request) if worn else None, "troubled": troubled}


def as_look(ranker: Ranker, look: RatedLook, request: Request = PLAIN) -> Look:
    ranks = ranker.scorer.percentiles_within(look.pieces, PLAIN)
    rated = zip(look.pieces.items(), ranks, strict=True)
    pieces: list[Piece] = [{**item, "percentile": round(rank, 2)} for item, rank in rated]
    weakest = pieces[look.weakest]["id"]
    order = np.lexsort(
        [look.pieces.wear["role"], look.pieces.embeddings.slot]
    )  # A shirt before its jumper.
    pieces = [pieces[at] for at in order]
    score = round(look.score, 1)
    result: Look = {"items": pieces, "score": score, "reason": remark(look), "weakest": weakest}
    if (price := total(look.pieces)) is not None:
        result["total"] = price
    if (said := advice.advice(look.pieces, request.occasion)) or request.occasion:
        result["advice"] = said
    return result
