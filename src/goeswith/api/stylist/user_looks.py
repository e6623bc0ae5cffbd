"""The user's looks: those that were saved, and those that got a yes or a no."""

from typing import TYPE_CHECKING, cast

from goeswith.api.arguments import as_text, as_texts, as_whole_number
from goeswith.api.queries import Texts
from goeswith.api.results import Change, Opinion, SavedChange, SavedLook
from goeswith.api.stylist.changes import changing, label_of
from goeswith.errors import InputError
from goeswith.language.day import Day
from goeswith.language.reading import read
from goeswith.looks import repair
from goeswith.userdata import saved_looks as stored
from goeswith.userdata.kinds import OPINION
from goeswith.userdata.saved_looks import Gone

if TYPE_CHECKING:
    from goeswith.api.stylist import Stylist

LONGEST_NAME = 200


def save_look(
    self: "Stylist",
    items: Texts,
    name: str | None = None,
    *,
    replace: str | None = None,
    copy: bool = False,
    pins: Texts | None = None,
) -> SavedChange:
    """Keep a look in the model folder. Training learns from it.

    Args:
        items: The ids of its pieces.
        name: Any name, of up to 200 characters. With none, a look that is changed keeps its own.
        replace: The `id` of a saved look, which is changed instead.
        copy: Save it even if the same pieces are saved already under this name.
        pins: Those of its pieces that stay when the app's builder offers another idea.
    """
    self.user.database.file("")  # Saved looks stay in their own folder, so it needs one.
    rows, catalog = _look(self, items), self.encoded.catalog
    if name is not None and len(name := as_text("name", name)) > LONGEST_NAME:
        raise InputError(f"a look's name holds at most {LONGEST_NAME} characters")
    pinned = [catalog.keys[row] for row in rows if catalog.ids[row] in as_texts("pins", pins)]
    with changing(self) as (records, change):
        if replace is None:
            replace = stored.add(records, catalog, rows, name or "", copy, pinned)["id"]
        else:
            keys = [catalog.keys[row] for row in rows]
            stored.change(
                records, as_text("replace", replace), keys, name, None if pins is None else pinned
            )
    return {**change, "id": replace}


def saved_looks(self: "Stylist", offset: int = 0, limit: int | None = None) -> list[SavedLook]:
    """The saved looks, newest first.

    Args:
        offset: How many to skip.
        limit: The most to return. With none, all of them.
    """
    ranker, saved, catalog = self.ranker, self.user.saved, self.encoded.catalog
    count = None if limit is None else as_whole_number("limit", limit, 0)
    lost, found = repair.lost_from(saved, catalog), list[SavedLook]()
    for look in saved.all()[::-1][as_whole_number("offset", offset, 0) :][:count]:
        pieces = ranker.maker.of_rows(catalog.rows_of_look(look["items"]))
        gone = lost(look["items"])
        missing = [each["id"] for each in gone]
        _, others = repair.sorted_out(pieces, ranker.decided, [])
        own = {"items": pieces.items(), "missing": missing, "troubled": gone + others}
        own["pins"] = [catalog.ids[row] for row in catalog.rows_of_look(look.get("pins", []))]
        found.append(cast(SavedLook, look | own))
    return found


def saved_count(self: "Stylist") -> int:
    return len(self.user.saved.all())


def saved_outfits(self: "Stylist") -> list[tuple[str, str]]:
    # As the rows of an outfits file.
    catalog, saved = self.encoded.catalog, self.user.saved
    remembered = saved.gone(catalog)

    def id_of(key: str) -> str:
        rows = catalog.heirs(key)
        return catalog.ids[rows[0]] if rows else remembered.get(key, Gone.unknown(key)).cells["id"]

    return [(look["id"], id_of(key)) for look in saved.all() for key in look["items"]]


def delete_look(self: "Stylist", look: str) -> Change:
    """Delete a saved look.

    Args:
        look: Its `id`.
    """
    with changing(self) as (records, change):
        stored.delete(records, as_text("look", look))
    return change


def like(
    self: "Stylist", items: Texts, liked: bool | None = True, *, occasion: str | None = None
) -> Change:
    """Say yes or no to a look. A no is not offered again, and training learns from both.

    Args:
        items: The ids of its pieces.
        liked: True for yes and False for no. None takes that back.
        occasion: The day that it was offered for. A no then holds only for that kind of day, and
            teaches nothing.
    """
    rows, catalog, day = _look(self, items), self.encoded.catalog, _day(occasion)
    said = "Took back a yes or no" if liked is None else "Said yes" if liked else "Said no"
    with changing(self, f"{said} to a look with {label_of(self, rows[:1])}") as (records, change):
        own = (each for each in records.values(OPINION) if stored.has_these(each, catalog, rows))
        earlier = [e for e in own if not (day and "day" in e) or day.is_of(e["day"])]
        if day and liked is False:  # A yes for other days stays.
            earlier = [each for each in earlier if not each["liked"]]
        if [(each["liked"], "day" in each and not day) for each in earlier] == [(liked, False)]:
            return change
        for each in earlier:
            records.delete(OPINION, each)
        if liked is not None:
            stored.check_room(records, OPINION, "looks have a yes or a no")
            opinion = {"items": [catalog.keys[row] for row in rows], "liked": bool(liked)}
            records.put(OPINION, opinion | ({"day": day.kind} if day and not liked else {}))
    return change


def opinions(self: "Stylist", occasion: str | None = None) -> list[Opinion]:
    """The looks that got a yes or a no, newest first.

    Args:
        occasion: Only those that hold for this day. An empty one gives those for any day.
    """
    item, catalog, day = self.ranker.view.item, self.encoded.catalog, _day(occasion)
    found = list[Opinion]()
    for each in reversed(self.user.values(OPINION)):
        holds = occasion is None or "day" not in each or (day and day.is_of(each["day"]))
        if holds and all(map(catalog.heirs, each["items"])):
            found.append(
                {
                    "items": list(map(item, catalog.rows_of_look(each["items"]))),
                    "liked": each["liked"],
                }
            )
            if "day" in each:
                found[-1]["day"] = ", ".join(Day.of_kind(each["day"]).words)
    return found


def _day(occasion: str | None) -> Day:
    """A style makes no kind of day."""
    return read(as_text("occasion", occasion), False).day._replace(style="") if occasion else Day()


def _look(self: "Stylist", items: Texts) -> list[int]:
    rows = list(dict.fromkeys(map(self.encoded.catalog.row, as_texts("items", items))))
    if len(rows) < 2:
        raise InputError("a look needs two different items or more")
    return rows
