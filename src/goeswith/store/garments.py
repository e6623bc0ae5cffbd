"""Garments that were added in the app. They join every catalogue that their folder is given."""

from pathlib import Path

from goeswith.cache import digest
from goeswith.catalog.items import ItemTable
from goeswith.errors import TooLargeError
from goeswith.files import write_atomically
from goeswith.store.user_files import UserFiles

GARMENTS = "garments.json"
MAX_GARMENTS = 5000


class Garments:
    def __init__(self, files: UserFiles) -> None:
        self.files = files

    def add(self, jpeg: bytes, slot: str = "") -> str:
        """Returns its id, which is the same for the same photo."""
        item_id = f"added-{digest(jpeg)[:10]}"
        with self.files.editing(GARMENTS) as garments:
            if item_id not in garments and len(garments) >= MAX_GARMENTS:
                raise TooLargeError(f"{MAX_GARMENTS:,} garments were added already")
            garments[item_id] = {"slot": slot}
            write_atomically(self.files.path(_photo_name(item_id)), jpeg)
        return item_id

    def adopt(self, other: "Garments") -> None:
        for item_id, cells in other.files.read(GARMENTS).items():
            if item_id not in self.files.read(GARMENTS):
                self.add(other.files.path(_photo_name(item_id)).read_bytes(), cells["slot"])

    def lacking_in(self, catalog: ItemTable) -> ItemTable:
        garments = self.files.read(GARMENTS)
        ids = [each for each in garments if each not in catalog.row_of]
        images = [str(self.files.path(_photo_name(each)).absolute()) for each in ids]
        cells = {"slot": [garments[each]["slot"] for each in ids], "title": [""] * len(ids)}
        return ItemTable({"id": ids, **cells, "image": images}, "the added garments")


def _photo_name(item_id: str) -> str:
    return f"garments/{Path(item_id).name}.jpg"
