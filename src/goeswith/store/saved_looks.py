"""Saved looks, and what is remembered of their pieces that have left the catalogue."""

import uuid
from collections.abc import Collection, Sized
from typing import Any

from goeswith.cache import digest
from goeswith.catalog.items import ItemTable
from goeswith.errors import NotFoundError, TooLargeError
from goeswith.files import write_atomically
from goeswith.store.encoded import EncodedCatalog
from goeswith.store.user_files import UserFiles

LOOKS, GONE = "looks.json", "gone.json"
MAX_LOOKS = 10_000
_REMEMBERED = ("id", "slot", "title", "color", "category")
Looks = dict[str, dict[str, Any]]


def check_room(looks: Sized, what: str) -> None:
    if len(looks) >= MAX_LOOKS:
        raise TooLargeError(f"{MAX_LOOKS:,} {what} already; delete some")


class SavedLooks:
    def __init__(self, files: UserFiles) -> None:
        self.files = files

    def all(self) -> Looks:
        """Oldest first. Each has a name, a number that it keeps, and items."""
        return _numbered(self.files.read(LOOKS))

    def add(self, item_ids: list[str], name: str) -> str:
        """It changes no other look. The very same one is not saved twice."""
        with self.files.editing(LOOKS) as looks:
            for key, look in _numbered(looks).items():
                if set(look["items"]) == set(item_ids) and name in ("", look["name"]):
                    return key
            check_room(looks, "looks are saved")
            number = 1 + max((look["number"] for look in looks.values()), default=0)
            key = f"look-{uuid.uuid4().hex[:10]}"
            looks[key] = {"name": name, "items": item_ids, "number": number}
        return key

    def change(self, key: str, item_ids: list[str], name: str) -> None:
        with self.files.editing(LOOKS) as looks:
            _existing(looks, key).update(name=name, items=item_ids)

    def delete(self, key: str) -> None:
        with self.files.editing(LOOKS) as looks:
            _existing(_numbered(looks), key)
            del looks[key]

    def remember(self, before: EncodedCatalog, after: ItemTable) -> None:
        """Keep the description and the picture of each saved piece that a new catalogue lacks."""
        heirs = after.heirs({each for look in self.all().values() for each in look["items"]})
        rows = {each: before.catalog.row_of.get(each) for each, own in heirs.items() if not own}
        if leaving := {each: row for each, row in rows.items() if row is not None}:
            with self.files.editing(GONE) as gone:
                for item_id, row in leaving.items():
                    cells = before.catalog.item(row)
                    gone[item_id] = {n: cells[n] for n in _REMEMBERED if n in cells}
                    write_atomically(
                        self.files.path(_picture_name(item_id)), before.thumbnails[row]
                    )

    def gone(self, item_ids: Collection[str]) -> dict[str, dict[str, str]]:
        """The cells that these last had."""
        remembered = self.files.read(GONE) if item_ids else {}
        return {each: remembered[each] for each in item_ids if each in remembered}

    def picture(self, item_id: str) -> bytes:
        path = self.files.path(_picture_name(item_id))
        return path.read_bytes() if path.is_file() else b""


def _picture_name(item_id: str) -> str:
    return f"gone/{digest(item_id)}.jpg"


def _numbered(looks: Looks) -> Looks:
    """Format 1 knew a look's number only by its place."""
    for number, look in enumerate(looks.values(), 1):
        look.setdefault("number", number)
    return looks


def _existing(looks: Looks, key: str) -> dict[str, Any]:
    if key not in looks:
        raise NotFoundError(f"there is no saved look {key!r}")
    return looks[key]
