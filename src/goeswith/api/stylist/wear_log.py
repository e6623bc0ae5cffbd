"""The wear log and the wash, and the figures that follow from them."""

from datetime import date as Date
from typing import TYPE_CHECKING

from goeswith.api.arguments import When, as_date, as_text, as_texts, as_whole_number
from goeswith.api.queries import MAX_QUERY_ITEMS, Texts
from goeswith.api.results import Change, Item, SavedChange, Stats, WornLook
from goeswith.api.stylist.changes import changing, label_of, rows_named
from goeswith.errors import InputError, NotFoundError, TooLargeError
from goeswith.looks import repair
from goeswith.userdata.diary import MOST_WORN, id_of
from goeswith.userdata.kinds import WASH, WORN
from goeswith.userdata.saved_looks import has_these
from goeswith.wardrobe.usage import uses

if TYPE_CHECKING:
    from goeswith.api.stylist import Stylist

LISTED, MOST_GAPS = 6, 5


def wear(
    self: "Stylist", items: Texts, date: When = None, *, replace: str | None = None
) -> SavedChange:
    """Note what was worn. Later looks rotate by it, and the model learns from it at once.

    Args:
        items: The ids of its pieces.
        date: As in `"2027-03-01"`. With none, today. A day may have several looks.
        replace: The `id` of a look of that day, which is changed instead.
    """
    day, catalog = as_date("date", date).isoformat(), self.encoded.catalog
    rows = list(dict.fromkeys(map(catalog.row, as_texts("items", items))))
    if not 0 < len(rows) <= MAX_QUERY_ITEMS:
        raise InputError(f"say what was worn: give 1 to {MAX_QUERY_ITEMS} items")
    worn = {"date": day, "items": [catalog.keys[row] for row in rows]}
    with changing(self, f"Noted what was worn on {day}") as (records, change):
        own = records.starting(WORN, day)
        if replace is not None:
            if not (old := [each for each in own if id_of(each) == as_text("replace", replace)]):
                raise NotFoundError("that look is no longer in the log; it may have been changed")
            worn["items"] = [*worn["items"], *(k for k in old[0]["items"] if not catalog.heirs(k))]
            if WORN.key_of(old[0]) != WORN.key_of(worn):
                records.delete(WORN, old[0])
                own.remove(old[0])
        if same := [each for each in own if has_these(each, catalog, rows)]:
            worn = same[0]
        elif records.count(WORN) >= MOST_WORN:
            raise TooLargeError(f"the log holds {MOST_WORN:,} looks already; forget some")
        elif not records.has(WORN, worn):
            records.put(WORN, worn)
    return {**change, "id": id_of(worn)}


def forget_worn(self: "Stylist", date: When = None, look: str | None = None) -> Change:
    """Take a day's looks out of the wear log.

    Args:
        date: With none, today.
        look: The `id` of one of that day's looks. With none, all of them.
    """
    day = as_date("date", date).isoformat()
    with changing(self, f"Forgot what was worn on {day}") as (records, change):
        if not (own := [e for e in records.starting(WORN, day) if look in (None, id_of(e))]):
            raise NotFoundError(f"{'that look is not' if look else 'nothing is'} noted for {day}")
        for each in own:
            records.delete(WORN, each)
    return change


def worn(self: "Stylist", first: When = None, last: When = None) -> list[WornLook]:
    """The wear log, oldest first.

    Args:
        first: The first date. With none, from its beginning.
        last: The last date. With none, to its end.
    """
    start, end = (
        as_date("first", first) if first else Date.min,
        as_date("last", last) if last else Date.max,
    )
    entries = self.diary.between(start.toordinal(), end.toordinal())
    lost, item = repair.lost_from(self.user.saved, self.encoded.catalog), self.ranker.view.item
    slots, roles = self.encoded.embeddings.slot, self.encoded.wear["role"]
    return [
        {
            "id": id_of(each.record),
            "date": each.record["date"],
            "items": [item(row) for row in sorted(each.rows, key=lambda r: (slots[r], roles[r]))],
            "troubled": lost(each.record["items"]),
        }
        for each in entries
    ]


def wash(self: "Stylist", items: Texts = (), *, done: bool = False) -> Change:
    """Put pieces in the wash, which keeps them out of `outfit` and `plan`, or bring them back.

    Args:
        items: Their ids.
        done: Bring them back. With no items, that is all of the laundry.
    """
    rows, catalog = (
        [] if done and not items else rows_named(self, "items", items),
        self.encoded.catalog,
    )
    named = label_of(self, rows) if rows else "the laundry"
    label = f"Brought {named} back from the wash" if done else f"Put {named} in the wash"
    with changing(self, label) as (records, change):
        for each in records.values(WASH) if done else ():
            if not rows or not set(rows).isdisjoint(catalog.heirs(each["item"])):
                records.delete(WASH, each)
        for each in () if done else ({"item": catalog.keys[row]} for row in rows):
            if not records.has(WASH, each):
                records.put(WASH, each)
    return change


def laundry(self: "Stylist") -> list[Item]:
    """The pieces that are in the wash."""
    return list(map(self.ranker.view.item, sorted(self.diary.in_wash)))


def stats(self: "Stylist", *, gaps: int = 3) -> Stats:
    """Tell what is worn most and least, what each wearing has cost, and what is worth adding.

    Args:
        gaps: How many kinds of piece to suggest, up to 5. Only this takes seconds.
    """
    pieces, colors = uses(self.ranker.view, self.diary)
    count = as_whole_number("gaps", gaps, 0, MOST_GAPS)
    most = [each for each in pieces[: min(LISTED, (len(pieces) + 1) // 2)] if each["wears"]]
    return {
        "days": len(set(self.diary.worn_days.tolist())),
        "pieces": pieces,
        "most_worn": most,
        "least_worn": pieces[len(most) :][::-1][:LISTED],
        "colors": colors,
        "gaps": self.gaps[:count] if count and pieces else [],
    }
