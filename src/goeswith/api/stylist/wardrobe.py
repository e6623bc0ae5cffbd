"""Asking about a wardrobe as a whole: what to pack, and what one more garment would add."""

from datetime import timedelta
from typing import TYPE_CHECKING

import numpy as np

from goeswith.api.arguments import When, as_date, as_text, as_whole_number
from goeswith.api.days import day_texts, wants_weather, with_forecast
from goeswith.api.notes import Notes
from goeswith.api.queries import Ids, Photos, Texts, pieces_of, request_of
from goeswith.api.results import Capsule, Packed, Trip, TripDay, Worth
from goeswith.api.stylist.looks import MAX_LOOKS, as_look
from goeswith.errors import InputError
from goeswith.looks import advice
from goeswith.looks.capsule import capsule as capsule_of
from goeswith.looks.capsule import loners
from goeswith.looks.policy import POLICY
from goeswith.looks.worth import are_twins, gain
from goeswith.query.request import Request
from goeswith.ranking.likeness import most_alike
from goeswith.wardrobe import forecast, trip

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
    packed = capsule_of(ranker, pieces_of(ranker.maker, items), request, count, shown)
    alone, notes = loners(ranker, Request(request.where)), Notes(ranker, request)
    notes.add(*advice.lacks(ranker, packed.looks[0].pieces, request) if packed.looks else ())
    if packed.pieces and shown and not packed.looks:
        notes.add(f"These make no whole look; ask for more than {count} pieces.")
    elif packed.pieces and not packed.good_looks:
        notes.add(f"No look of these scores {POLICY.good} or more; these pieces come nearest.")
    return {
        "pieces": packed.pieces.items(),
        "count": packed.good_looks,
        "looks": [as_look(ranker, look, request) for look in packed.looks],
        "loners": None if alone is None else list(map(ranker.view.item, alone)),
        **notes.as_key(),
    }


def pack(
    self: "Stylist",
    days: Texts,
    items: Ids = (),
    *,
    where: Texts = (),
    size: Texts = (),
    date: When = None,
    place: str | None = None,
) -> Trip:
    """Choose the fewest pieces that dress each day of a trip well, with a look for each day.

    Args:
        days: Up to 31 days, each in free words, as in `["travel, 12°C", "3 days of work"]`.
        items: Catalogue ids of those that must come.
        where: Filters, such as `"price<80"`. All must hold.
        size: Only what is in stock in one of these sizes.
        date: That of the first day. With it, the forecast gives the weather that no words do.
        place: Where the trip goes, for its forecast. The name is sent to Open-Meteo.
    """
    ranker, texts, first = self.ranker, day_texts(days), as_date("date", date)
    if not all(texts):
        raise InputError("a day is empty; say what it is for, as in 'office, 12°C'")
    requests, outlook = [request_of(ranker, where, size, text) for text in texts], None
    failures = list[str]()
    if place and any(map(wants_weather, requests)):
        try:
            outlook = forecast.forecast(forecast.remembered_place(as_text("place", place)))
        except InputError as error:
            failures.append(f"There is no forecast: {error}.")
    elif date and any(map(wants_weather, requests)) and not (outlook := self.outlook()):
        failures.append("There is no forecast, since no place was named.")
    requests = [
        with_forecast(ranker.maker, own, outlook, first + timedelta(at))
        for at, own in enumerate(requests)
    ]
    musts, notes = (
        pieces_of(ranker.maker, items),
        Notes(ranker, Request(requests[0].where, notes=tuple(failures))),
    )
    pieces, looks = trip.pack(ranker, musts, requests)
    found = list[TripDay]()
    for number, (text, request, look) in enumerate(zip(texts, requests, looks, strict=True), 1):
        own, shown = (
            Notes(ranker, request, f"Day {number}: "),
            look and as_look(ranker, look, request),
        )
        own.add(
            *advice.lacks(ranker, look.pieces, request) if look else ["No wearable look is left."]
        )
        own.check_wish(shown["items"] if shown else [])
        found.append({"text": text, "look": shown, **own.as_key()})
    worn = [{item["id"] for item in day["look"]["items"]} if day["look"] else () for day in found]
    packed: list[Packed] = [
        {**item, "days": [number for number, own in enumerate(worn, 1) if item["id"] in own]}
        for item in pieces.items()
    ]
    notes.add(
        *(
            f"{p['title']!r} must come, but suits none of these days."
            for p in packed
            if not p["days"]
        )
    )
    return {"pieces": packed, "days": found, **notes.as_key()}


def worth(
    self: "Stylist",
    items: Ids = (),
    *,
    images: Photos = (),
    texts: Texts = (),
    where: Texts = (),
    size: Texts = (),
) -> Worth:
    """Tell how many new good looks one garment would add, and the likest item in the catalogue.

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
    result: Worth = {"item": piece.item(0), "count": 0, "fits": 0, "looks": [], "alike": None}
    if (notes := Notes(ranker, request)).are_garments(piece):
        result["fits"], result["count"], looks = gain(ranker, piece, request, WORTH_LOOKS)
        result["looks"] = [as_look(ranker, look) for look in looks]
        for row in most_alike(ranker.eligibility, piece, 1, request.where):
            count = gain(ranker, ranker.maker.of_rows([row]), request, 0).fits
            item = ranker.view.item(row)
            result["alike"] = {
                **item,
                "count": count,
                "is_twin": bool(are_twins(piece, np.array([row]))[0]),
            }
    return {**result, **notes.as_key()}
