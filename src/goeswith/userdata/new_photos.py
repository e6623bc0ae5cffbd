"""Photos that the user put in the place of a piece's own. The piece stays what it is."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np

from goeswith.cache import digest
from goeswith.catalog.items import ItemTable
from goeswith.files import write_atomically
from goeswith.userdata.database import Database
from goeswith.userdata.kinds import PHOTO
from goeswith.userdata.records import Records


class NewPhotos:
    def __init__(self, database: Database) -> None:
        self.database = database

    def put(self, records: Records, key: str, jpeg: bytes, shown: str, thumbnail: bytes) -> None:
        """`shown` is the digest of the piece's present photo."""
        earlier = next((each for each in records.values(PHOTO) if each["item"] == key), None)
        if not earlier:  # The folder has no other copy of that photo for an undo to go back to.
            with records.beyond_undo():
                first = {"item": key, "own": shown, "photo": self._kept(key, thumbnail)}
                records.put(PHOTO, earlier := first | {"is_own": True})
        if earlier["photo"] != digest(jpeg):
            records.put(PHOTO, earlier | {"photo": self._kept(key, jpeg), "is_own": False})

    def lacking_in(self, catalog: ItemTable, digests: np.ndarray) -> dict[int, str]:
        """The rows that show another photo than they should, with the right one's path."""
        found = {}
        for each in self.database.values(PHOTO):
            row, path = (
                catalog.row_of_key.get(each["item"]),
                self._path(each["item"], each["photo"]),
            )
            right = {each["photo"], *[each["own"]] * each["is_own"]}
            if row is None or digests[row].decode() in right:
                continue
            if not each["photo"] or path.is_file():
                found[row] = str(path.absolute()) * bool(each["photo"])
        return found

    def as_indexed(self, digests: Iterable[str]) -> list[str]:
        """A piece is known again by the catalogue's own photo of it."""
        own = {each["photo"]: each["own"] for each in self.database.values(PHOTO) if each["photo"]}
        return [own.get(each, each) for each in digests]

    def give_way(self, records: Records, photos: Mapping[str, str]) -> None:
        """To a photo that is newer still. `photos` are the catalogue's own digests, by key."""
        for each in records.values(PHOTO):
            if photos.get(each["item"], "") not in ("", each["own"]):
                records.delete(PHOTO, each)

    def files_of(self, key: str) -> list[Path]:
        any_photo = self._path(key, "*")
        return list(any_photo.parent.glob(any_photo.name))

    def _kept(self, key: str, jpeg: bytes) -> str:
        if jpeg:
            write_atomically(self._path(key, digest(jpeg)), jpeg)
        return digest(jpeg) * bool(jpeg)

    def _path(self, key: str, photo: str) -> Path:
        return self.database.file(f"photos/{digest(key)[:12]}-{photo}.jpg")
