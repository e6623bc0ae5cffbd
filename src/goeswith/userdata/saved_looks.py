"""Saved looks, and what is remembered of their pieces that have left the catalogue."""

import uuid
from collections.abc import Callable
from typing import NamedTuple

from goeswith.cache import digest
from goeswith.catalog.items import ItemTable
from goeswith.catalog.slots import OTHER, SLOTS
from goeswith.errors import NotFoundError, TooLargeError
from goeswith.files import write_atomically
from goeswith.userdata.database import Database
from goeswith.userdata.kinds import GONE, LOOK, PLANNED, WORN, Json, Kind
from goeswith.userdata.records import Records

MAX_LOOKS = 10_000
_REMEMBERED = ("id", "slot", "title", "color", "category")


class Gone(NamedTuple):
    cells: dict[str, str]  # As it last had them, with an id that no present item has.
    picture: str

    @classmethod
    def unknown(cls, item_id: str) -> "Gone":
        return cls({"id": item_id, "slot": SLOTS[OTHER], "title": "a piece that has gone"}, "")


def check_room(records: Records, kind: Kind, what: str) -> None:
    if records.count(kind) >= MAX_LOOKS:
        raise TooLargeError(f"{MAX_LOOKS:,} {what} already; delete some")


def title_of(look: Json) -> str:
    return look["name"] or f"Look {look['number']}"


def add(
    records: Records, catalog: ItemTable, rows: list[int], name: str, is_copy: bool, pins: list[str]
) -> Json:
    """It changes no other look. The very same one is not saved twice, unless as a copy."""
    looks = records.values(LOOK)
    for look in () if is_copy else looks:
        if name in ("", look["name"]) and has_these(look, catalog, rows):
            return look
    check_room(records, LOOK, "looks are saved")
    number = 1 + max((look["number"] for look in looks), default=0)
    look = {"id": f"look-{uuid.uuid4().hex[:10]}", "name": name, "number": number}
    look |= {"pins": pins} if pins else {}
    records.label = f"Saved {title_of(look)!r}"
    records.put(LOOK, look := look | {"items": [catalog.keys[row] for row in rows]})
    return look


def change(
    records: Records, look_id: str, keys: list[str], name: str | None, pins: list[str] | None
) -> None:
    look = _existing(records, look_id)
    name = look["name"] if name is None else name
    records.label = f"Changed the saved look {title_of(look)!r}"
    pins = [key for key in look.get("pins", []) if key in keys] if pins is None else pins
    if (name, keys, pins) != (look["name"], look["items"], look.get("pins", [])):
        records.put(LOOK, look | {"name": name, "items": keys, "pins": pins})


def delete(records: Records, look_id: str) -> None:
    look = _existing(records, look_id)
    records.label = f"Deleted the saved look {title_of(look)!r}"
    records.delete(LOOK, look)


def _existing(records: Records, look_id: str) -> Json:
    for look in records.values(LOOK):
        if look["id"] == look_id:
            return look
    raise NotFoundError(f"there is no saved look {look_id!r}")


def has_these(look: Json, catalog: ItemTable, rows: list[int]) -> bool:
    """And no other piece, not even one that is away."""
    keys = look["items"]
    return all(map(catalog.heirs, keys)) and set(catalog.rows_of_look(keys)) == set(rows)


class SavedLooks:
    def __init__(self, database: Database) -> None:
        self.database = database

    def all(self) -> list[Json]:
        """Oldest first. Each has an id, a name, a number that it keeps, and its items' keys."""
        return sorted(self.database.values(LOOK), key=lambda look: look["number"])

    def remember(
        self, records: Records, before: ItemTable, after: ItemTable, picture: Callable[[int], bytes]
    ) -> None:
        """Keep the description and the picture of each look's piece that a new catalogue lacks."""
        looks = (look for kind in (LOOK, WORN, PLANNED) for look in records.values(kind))
        for key in {key for look in looks for key in look["items"]}:
            if (rows := before.heirs(key)) and not after.heirs(key):
                cells, name = before.item(rows[0]), f"gone/{digest(key)}.jpg"
                if cells["id"] not in before.added:  # Its photo was to be deleted.
                    write_atomically(self.database.file(name), picture(rows[0]))
                kept = {each: cells[each] for each in _REMEMBERED if each in cells}
                records.put(GONE, {"item": key, "cells": kept, "picture": name})

    def gone(self, catalog: ItemTable) -> dict[str, Gone]:
        """The remembered pieces that this catalogue lacks, by their keys."""
        found = {}
        for each in self.database.values(GONE):
            if not catalog.heirs(each["item"]):
                item_id = each["cells"]["id"] + " (gone)" * bool(catalog.named(each["cells"]["id"]))
                found[each["item"]] = Gone(each["cells"] | {"id": item_id}, each["picture"])
        return found

    def gone_by_id(self, catalog: ItemTable) -> dict[str, Gone]:
        return {each.cells["id"]: each for each in self.gone(catalog).values()}

    def picture(self, gone: Gone | None) -> bytes:
        path = self.database.file(gone.picture) if gone and gone.picture else None
        return path.read_bytes() if path and path.is_file() else b""
