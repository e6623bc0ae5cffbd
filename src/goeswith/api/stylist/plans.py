"""Planning days, and the place whose forecast they use."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import date as Date
from typing import TYPE_CHECKING

from goeswith.api.arguments import When, as_date, as_text, as_texts, as_whole_number
from goeswith.api.days import MAX_DAYS, day_texts, one_day_of, spread, wants_weather, with_forecast
from goeswith.api.notes import Notes
from goeswith.api.queries import Texts, pieces_of, request_of
from goeswith.api.results import Change, Place, Plan, PlannedDay
from goeswith.api.stylist.changes import changing
from goeswith.api.stylist.looks import as_look
from goeswith.errors import InputError, NotFoundError
from goeswith.looks import advice, repair
from goeswith.looks.score import rate
from goeswith.query.request import PLAIN, Request
from goeswith.userdata.kinds import PLACE, PLANNED
from goeswith.wardrobe import forecast
from goeswith.wardrobe import plan as planning

if TYPE_CHECKING:
    from goeswith.api.stylist import Stylist


def plan(
    self: "Stylist",
    days: Texts | Mapping[str, str],
    date: When = None,
    *,
    again: bool = False,
    items: Texts = (),
) -> Plan:
    """Choose a look for each day, with no needless repeats, and keep them. Other days stay.

    A day keeps the look that it has, as long as its words are the same and the look still fits.

    Args:
        days: Up to 31 days in free words, which may be empty; or a dict of them by date.
        date: That of the first day. With none, today.
        again: Choose other looks for these days.
        items: The ids of a look that you chose yourself, for a single day.
    """
    if isinstance(days, Mapping):
        texts = {
            as_date("each date", d).toordinal(): as_text("each day", t).strip()
            for d, t in days.items()
        }
        worded = {day for day, entry in self.diary.planned.items() if entry.record["text"]}
        texts = spread(texts, lambda day: day not in worded)
    else:
        texts = dict(enumerate(map(one_day_of, day_texts(days)), as_date("date", date).toordinal()))
    ranker, chosen = self.ranker, pieces_of(self.ranker.maker, as_texts("items", items))
    if chosen and len(texts) > 1:
        raise InputError("a look of your own is for one day; give one")
    asked = {day: (text, _request(self, day, text)) for day, text in sorted(texts.items())}
    first, last = (Date.fromordinal(day) for day in (min(asked), max(asked)))
    label = f"Planned {first}" + f" to {last}" * (first != last)
    with changing(self, label) as (records, change):
        if chosen:
            [(day, own)], keys = asked.items(), self.encoded.catalog.keys
            records.put(PLANNED, planning.record_of(day, *own, [keys[r] for r in chosen.rows], []))
        else:
            for day, entry in planning.planned(ranker, self.diary, asked, again).items():
                records.put(
                    PLANNED, entry.record if entry else planning.record_of(day, *asked[day], [], [])
                )
    return {**change, "days": [_as_day(self, day) for day in asked]}


def planned(self: "Stylist", date: When = None, days: int = 7) -> list[PlannedDay]:
    """The plan as it stands. Nothing is chosen anew.

    Args:
        date: The first day. With none, today.
        days: How many, up to 31.
    """
    first, count = as_date("date", date).toordinal(), as_whole_number("days", days, 1, MAX_DAYS)
    return [_as_day(self, day) for day in range(first, first + count)]


def unplan(self: "Stylist", date: When = None) -> Change:
    """Take a day out of the plan.

    Args:
        date: With none, today.
    """
    day = {"date": as_date("date", date).isoformat()}
    with changing(self, f"Cleared the plan for {day['date']}") as (records, change):
        if not records.has(PLANNED, day):
            raise NotFoundError(f"nothing is planned for {day['date']}")
        records.delete(PLANNED, day)
    return change


def _request(self: "Stylist", day: int, text: str) -> Request:
    request = request_of(self.ranker, (), (), text, is_steered=True)
    outlook = self.outlook() if wants_weather(request) else None
    return with_forecast(self.ranker.maker, request, outlook, Date.fromordinal(day))


def _as_day(self: "Stylist", day: int) -> PlannedDay:
    ranker, entry, date = self.ranker, self.diary.planned.get(day), Date.fromordinal(day)
    text, request = entry.record["text"] if entry else "", PLAIN
    with suppress(InputError):  # Its look is shown even if its words no longer make sense.
        request = _request(self, day, text)
    notes, pieces = (
        Notes(ranker, request if entry else replace(request, notes=()), f"{date}: "),
        ranker.maker.of_rows(entry.rows if entry else []),
    )
    lost = repair.lost_from(self.user.saved, self.encoded.catalog)(
        entry.record["items"] if entry else []
    )
    kept, troubled = repair.sorted_out(pieces, ranker.decided, lost)
    look = as_look(ranker, rate(kept), request) if kept else None
    if look and not troubled:
        notes.add(*advice.lacks(ranker, kept, request))
        notes.check_wish(look["items"])
    elif entry and not troubled:
        notes.add("No wearable look is left.")
        notes.of_the_wash(len(self.diary.in_wash))
    own: PlannedDay = {"date": date.isoformat(), "text": text, "look": look, "troubled": troubled}
    return {**own, **notes.as_key()}


def place(self: "Stylist") -> Place | None:
    """The place whose forecast is used, if one was named."""
    found = [] if self.public_columns is not None else self.user.values(PLACE)
    return forecast.place_at(**{name: found[0][name] for name in PLACE.shape}) if found else None


def find_places(self: "Stylist", name: str) -> list[Place]:
    """Look a name up, best match first. The name is sent to Open-Meteo.

    Args:
        name: A town, as in "Paris, France". Coordinates, as in "48.85, 2.35", are sent nowhere.
    """
    return forecast.places(as_text("name", name))


def set_place(self: "Stylist", place: str | Place | None) -> Change:
    """Name the place whose forecast `outfit`, `plan` and `pack` use.

    From then on its coordinates, to about a kilometre, are sent to Open-Meteo.

    Args:
        place: A name, or one of the places that `find_places` gave. None ends the forecast.
    """
    own = place if place is None or isinstance(place, Mapping) else find_places(self, place)[0]
    if own is not None and not PLACE.accepts(dict(own)):
        raise InputError(
            "a place has a name, a latitude from -90 to 90 and a longitude from -180 to 180"
        )
    if earlier := self.place():
        forecast.forget(earlier)
    with changing(self, f"Set the place to {own['name']}" if own else "Forgot the place") as (
        records,
        change,
    ):
        if own:
            records.put(
                PLACE, dict(forecast.place_at(own["name"], own["latitude"], own["longitude"]))
            )
        else:
            records.delete(PLACE, {})
    return change


def outlook(self: "Stylist") -> forecast.Forecast | None:
    own = self.place()
    return own and forecast.forecast(own)
