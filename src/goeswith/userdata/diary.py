"""What was worn, what is planned and what is in the wash, over a catalogue's rows."""

from datetime import date
from functools import cache, cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from goeswith.cache import digest
from goeswith.catalog.items import ItemTable
from goeswith.userdata.kinds import PLANNED, WASH, WORN, Json
from goeswith.userdata.records import Records

MOST_WORN = 30_000


class Entry(NamedTuple):
    day: int  # The date's ordinal.
    rows: list[int]  # Of those of its pieces that are here.
    record: Json


def id_of(worn: Json) -> str:
    return f"{worn['date']}-{digest(WORN.key_of(worn))[:8]}"


class Diary:
    def __init__(self, catalog: ItemTable, records: Records | None = None) -> None:
        row_of = cache(lambda key: catalog.heirs(key)[:1])

        def entry(record: Json) -> Entry:
            rows = dict.fromkeys(chain(*map(row_of, record["items"])))
            return Entry(date.fromisoformat(record["date"]).toordinal(), list(rows), record)

        worn, planned, wash = (records.values(k) if records else [] for k in (WORN, PLANNED, WASH))
        self.size = len(catalog)
        self.worn = sorted(map(entry, worn), key=lambda each: each.day)
        self.planned = {each.day: each for each in map(entry, planned)}
        self.in_wash = frozenset(row for each in wash for row in catalog.heirs(each["item"]))

    @cached_property
    def wears(self) -> tuple[np.ndarray, np.ndarray]:
        """The day and the row of each time that a piece was worn. Twice on a day is once."""
        return wears_in(self.worn, self.size)

    @cached_property
    def worn_days(self) -> np.ndarray:
        """Of each of `worn`."""
        return np.array([each.day for each in self.worn], np.int64)

    def between(self, first: int, last: int) -> list[Entry]:
        start, end = self.worn_days.searchsorted([first, last + 1])
        return self.worn[start:end]


def wears_in(entries: list[Entry], size: int) -> tuple[np.ndarray, np.ndarray]:
    both = np.array([each.day * size + row for each in entries for row in each.rows], np.int64)
    return np.divmod(np.unique(both), max(size, 1))
