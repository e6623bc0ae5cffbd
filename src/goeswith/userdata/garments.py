"""Garments that the user added from photos. They join each of their folder's catalogues."""

import json
import re
from collections.abc import Iterable

from goeswith.cache import digest
from goeswith.catalog.items import ItemTable
from goeswith.errors import TooLargeError
from goeswith.files import write_atomically
from goeswith.userdata.database import Database
from goeswith.userdata.kinds import GARMENT, Kind
from goeswith.userdata.records import Records

MAX_GARMENTS = 5000


def id_of(jpeg: bytes) -> str:
    return f"added-{digest(jpeg)[:10]}"


def is_id(name: str) -> bool:
    return bool(re.fullmatch("added-[0-9a-f]{10}", name))


def photo_name(item_id: str) -> str:
    return f"garments/{item_id}.jpg"


def among(made: Iterable[tuple[Kind, str]]) -> list[str]:
    """The ids of the garments among these records."""
    return [json.loads(key) for kind, key in made if kind is GARMENT]


class Garments:
    def __init__(self, database: Database) -> None:
        self.database = database

    def add(self, records: Records, jpeg: bytes, slot: str, time: str | None = None) -> None:
        if records.count(GARMENT) >= MAX_GARMENTS:
            raise TooLargeError(f"{MAX_GARMENTS:,} garments were added already; remove some")
        write_atomically(self.database.file(photo_name(id_of(jpeg))), jpeg)
        records.put(GARMENT, {"id": id_of(jpeg), "slot": slot}, time)

    def adopt(self, other: "Garments") -> None:
        theirs = other.database.all(GARMENT)
        with self.database.writing() as records:
            for value, time, _ in (each for each in theirs if not records.has(GARMENT, each.value)):
                jpeg = other.database.file(photo_name(value["id"])).read_bytes()
                self.add(records, jpeg, value["slot"], time)

    def lacking_in(self, catalog: ItemTable) -> ItemTable:
        garments = [
            each for each in self.database.values(GARMENT) if each["id"] not in catalog.row_of
        ]
        ids = [each["id"] for each in garments]
        images = [str(self.database.file(photo_name(each)).absolute()) for each in ids]
        cells = {"slot": [each["slot"] for each in garments], "title": [""] * len(ids)}
        return ItemTable({"id": ids, **cells, "image": images}, "the added garments", added=ids)

    def removed_from(self, catalog: ItemTable) -> list[str]:
        """Those of its added garments that the user has removed since."""

        def removed(records: Records) -> list[str]:
            return [each for each in catalog.added if not records.has(GARMENT, {"id": each})]

        return self.database.read(removed, [])
