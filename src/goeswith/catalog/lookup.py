"""Testing a catalogue's cells, at a cost per distinct value rather than per item."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property

import numpy as np

from goeswith.cache import digest
from goeswith.catalog import values
from goeswith.catalog.fields import CODES, OF_THE_STYLE, STYLES, meant_column, wear_cell
from goeswith.catalog.identity import Identity
from goeswith.catalog.items import ItemTable, factorize, rows_by
from goeswith.catalog.words import words
from goeswith.errors import InputError


def _phrase(text: str) -> str:
    return " ".join(words(text))


class Column:
    def __init__(self, cells: Iterable[str]) -> None:
        self.codes, self.values = factorize(cells)

    @cached_property
    def phrases(self) -> list[str]:
        return [_phrase(value) for value in self.values]

    @cached_property
    def _holders(self) -> dict[str, list[int]]:
        return rows_by(set(phrase.split()) for phrase in self.phrases)

    def has(self, alternatives: Iterable[str]) -> np.ndarray:
        """Which items hold one of the alternatives as whole words."""
        found = np.zeros(len(self.values), bool)
        for phrase in filter(None, map(_phrase, alternatives)):
            codes = min((self._holders.get(word, []) for word in phrase.split()), key=len)
            found[[code for code in codes if f" {phrase} " in f" {self.phrases[code]} "]] = True
        return found[self.codes]

    def has_start(self, start: str) -> np.ndarray:
        """Which items hold these words, of which the last may be cut short."""
        found, last = np.zeros(len(self.values), bool), start.rpartition(" ")[2]
        codes = (c for word, own in self._holders.items() if word.startswith(last) for c in own)
        found[[code for code in codes if f" {start}" in f" {self.phrases[code]}"]] = True
        return found[self.codes]

    def equals(self, alternatives: Iterable[str]) -> np.ndarray:
        wanted = set(map(_phrase, alternatives))
        return np.array([phrase in wanted for phrase in self.phrases], bool)[self.codes]

    def lists(self, alternatives: Iterable[str], between: str) -> np.ndarray:
        """Which items have one of the alternatives as a whole member of their list."""
        wanted = set(map(_phrase, alternatives)) - {""}
        found = np.zeros(len(self.values), bool)
        for code in np.unique(self.codes[self.has(wanted)]).tolist():
            members = re.split(between, self.values[code])
            found[code] = not wanted.isdisjoint(map(_phrase, members))
        return found[self.codes]

    @cached_property
    def numbers(self) -> np.ndarray:
        """NaN where a cell is no number, which fails every comparison."""
        mark = values.decimal_mark(self.values) or "."

        def read(value: str) -> float:
            try:
                return values.number(value, mark)
            except InputError:
                return np.nan

        return np.array([read(value) for value in self.values])[self.codes]

    @cached_property
    def identities(self) -> np.ndarray:
        """Equal for equal values, also across catalogues; zero for an empty cell."""
        numbers = [int(digest(phrase)[:15], 16) if phrase else 0 for phrase in self.phrases]
        return np.array(numbers, np.int64)[self.codes]


class Columns(dict[str, Column]):
    """A catalogue's columns, each prepared when it is first asked for."""

    def __init__(
        self,
        cells: dict[str, list[str]],
        derived: Mapping[str, Callable[[], list[str]]] | None = None,
        identity: Identity | None = None,
    ) -> None:
        self.cells, self.derived, self.identity = cells, derived or {}, identity or Identity()

    @cached_property
    def catalog(self) -> ItemTable:
        return ItemTable(self.cells, identity=self.identity)

    def rows_named(self, references: Sequence[str]) -> list[int]:
        """Every item of these ids, handles or SKUs, in their order."""
        return [row for each in references for row in self.catalog.named_now_or_before(each)]

    def named(self, references: Sequence[str]) -> np.ndarray:
        found = np.zeros(len(self.catalog), bool)
        found[self.rows_named(references)] = True
        return found

    def meant(self, name: str) -> str:
        return meant_column(name, self.cells)

    def worn_as(self, name: str, typed: Sequence[str]) -> np.ndarray:
        """Which items have one of these layers or dress codes, or this yes or no."""
        cells = [wear_cell(name, each) for each in typed]
        if name in STYLES:
            return np.isin(self[name].numbers > OF_THE_STYLE, list(map(float, cells)))
        return (
            self[name].has("|".join(cells).split("|"))
            if name == CODES
            else self[name].equals(cells)
        )

    def __missing__(self, name: str) -> Column:
        cells = self.derived[name]() if name in self.derived else self.cells.get(name)
        self[name] = Column(cells or [""] * len(self.cells["id"]))
        return self[name]
