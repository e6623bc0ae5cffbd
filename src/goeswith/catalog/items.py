"""A catalogue: one item a row, every cell text."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from goeswith.catalog.listing import Listings
from goeswith.catalog.problems import Problem
from goeswith.catalog.sizes import is_letter_size
from goeswith.catalog.slots import SLOTS
from goeswith.errors import InputError, NotFoundError

# What a model may read. Ids, file names, cohorts and unknown columns are never features.
DESCRIPTIVE = ("title", "category", "color", "shade", "material", "pattern", "brand", "description")
# What every item is given, by the shop or by a guess.
FIELDS = (
    *("slot", "gender", "age", "kind", "category", "color", "pattern", "material"),
    *("warmth", "formality"),
)
COLUMNS = {"id", "image", "cohort", "price", "in_stock", "sizes", "url", *FIELDS, *DESCRIPTIVE}
GUESSED = "guessed"  # Lists the fields that nobody stated.
UNSURE = "unsure"  # Stands among them where an item is `other` only for want of evidence.
LIST_SEPARATOR = "|"
MAX_TEXT = 400
PART = 8192
MOST_LISTED = 10


@dataclass
class ItemTable:
    columns: dict[str, list[str]]
    file: str = "catalogue"
    row_numbers: list[int] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    photos_outside: int = 0  # How many photo paths leave the table's folder.
    notes: list[str] = field(default_factory=list)  # How the file was read.
    listings: Listings | None = None  # Of a shop's export that its platform can import again.

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def ids(self) -> list[str]:
        return self.columns["id"]

    def column(self, name: str) -> list[str]:
        return self.columns.get(name) or self._empty

    def item(self, row: int) -> dict[str, str]:
        return {name: cells[row] for name, cells in self.columns.items() if cells[row]}

    def named(self, reference: str) -> list[int]:
        """The item with this id, or else those with this handle or SKU."""
        if reference in self.row_of:
            return [self.row_of[reference]]
        return self._by_handle_or_sku.get(reference, [])

    def row(self, reference: str) -> int:
        return self.only(reference, self.named(reference))

    def only(self, reference: str, rows: list[int]) -> int:
        """The one item among those that a reference names."""
        if not rows:
            raise NotFoundError(f"there is no item {reference!r}; use an id from the catalogue")
        if len(rows) > 1:
            ids = ", ".join(self.ids[row] for row in rows[:MOST_LISTED])
            raise InputError(f"{reference!r} names {len(rows)} items; give an id, as one of {ids}")
        return rows[0]

    def rows_in(self, cell: str) -> list[int]:
        """The items of a query cell: ids joined by spaces, which may hold spaces themselves."""
        if self.named(cell):
            return [self.row(cell)]
        parts = cell.split()
        readings: dict[int, list[int]] = {0: []}
        for start in range(len(parts)):
            if start in readings:
                for end in range(start + 1, min(start + 20, len(parts)) + 1):
                    if len(rows := self.named(" ".join(parts[start:end]))) == 1:
                        readings.setdefault(end, readings[start] + rows)
        if parts and len(parts) in readings:
            return readings[len(parts)]
        return [self.row(parts[max(readings)] if parts else cell)]

    def heirs(self, ids: Iterable[str]) -> dict[str, list[int]]:
        """Each id's item, or else the items of its product that have taken its place.

        An id grows when its product gains an option, and shrinks when a colour proves to be a size.
        """
        found = {each: [self.row_of[each]] if each in self.row_of else [] for each in ids}
        lost = {each for each, rows in found.items() if not rows and "handle" in self.columns}
        for row, item_id in enumerate(self.ids if lost else ()):
            while item_id := item_id.rpartition(":")[0]:
                if item_id in lost:
                    found[item_id].append(row)
        for each in lost:
            shorter, _, size = each.rpartition(":")
            if is_letter_size(size) and shorter in self.row_of:
                found[each] = [self.row_of[shorter]]
        return found

    def with_columns(self, **columns: list[str]) -> "ItemTable":
        return replace(self, columns=self.columns | columns)

    def joined(self, other: "ItemTable") -> "ItemTable":
        names = dict.fromkeys([*self.columns, *other.columns])
        numbers = self.row_numbers + [0] * len(other) * bool(self.row_numbers)
        columns = {name: self.column(name) + other.column(name) for name in names}
        return replace(self, columns=columns, row_numbers=numbers)

    def as_stated(self) -> "ItemTable":
        """Without its guesses."""
        marks = {name: self.is_guessed(name).tolist() for name in FIELDS if name != "slot"}
        return self.with_columns(
            **{
                name: [
                    "" if guessed else cell
                    for cell, guessed in zip(self.column(name), own, strict=True)
                ]
                for name, own in marks.items()
            }
        )

    def first(self, count: int) -> "ItemTable":
        """What it was before others were `joined` to it."""
        columns = {name: own[:count] for name, own in self.columns.items()}
        return replace(self, columns=columns, row_numbers=self.row_numbers[:count])

    def take(self, rows: list[int]) -> "ItemTable":
        return ItemTable({name: [own[row] for row in rows] for name, own in self.columns.items()})

    def in_parts(self, rows: np.ndarray) -> Iterator[tuple[np.ndarray, "ItemTable"]]:
        """These rows and their items, so few at a time that arrays over them stay small."""
        for start in range(0, len(rows), PART):
            yield rows[start : start + PART], self.take(rows[start : start + PART].tolist())

    def has_text(self, row: int) -> bool:
        return any(self.column(name)[row] for name in DESCRIPTIVE)

    def is_guessed(self, name: str) -> np.ndarray:
        codes, cells = self._guessed
        return np.array([name in cell.split(LIST_SEPARATOR) for cell in cells], bool)[codes]

    def with_guessed(self, **flags: Sequence[bool] | np.ndarray) -> "ItemTable":
        """With these fields marked as guessed, or as stated, for each item."""
        names = (*FIELDS, UNSURE)
        marks = [np.array(flags[n]) if n in flags else self.is_guessed(n) for n in names]
        bits = (2 ** np.arange(len(names)) @ np.array(marks)).tolist()
        cells = {
            each: LIST_SEPARATOR.join(name for at, name in enumerate(names) if each >> at & 1)
            for each in set(bits)
        }
        return self.with_columns(**{GUESSED: [cells[each] for each in bits]})

    def problem(self, row: int, message: str) -> Problem:
        number = self.row_numbers[row] if self.row_numbers else None
        return Problem(self.file, number or None, self.ids[row], message)

    def slot_counts(self) -> dict[str, int]:
        """Items per slot. Those whose slot the encoders have yet to tell are `unknown`."""
        counts = Counter(slot or "unknown" for slot in self.column("slot"))
        return {slot: counts[slot] for slot in (*SLOTS, "unknown") if counts[slot]}

    @cached_property
    def is_synthetic(self) -> bool:
        return set(self.column("source")) == {"synthetic"}

    @cached_property
    def _guessed(self) -> tuple[np.ndarray, list[str]]:
        return factorize(self.column(GUESSED))

    @cached_property
    def _empty(self) -> list[str]:
        return [""] * len(self)

    @cached_property
    def row_of(self) -> dict[str, int]:
        return {item_id: row for row, item_id in enumerate(self.ids)}

    @cached_property
    def _by_handle_or_sku(self) -> dict[str, list[int]]:
        rows = defaultdict(list)
        cells = zip(*map(self.column, ("handle", "sku", "skus")), strict=True)
        for row, (handle, sku, skus) in enumerate(cells):
            for reference in {handle, sku, *skus.split(LIST_SEPARATOR)} - {""}:
                rows[reference].append(row)
        return dict(rows)

    @cached_property
    def slots(self) -> np.ndarray:
        number = {slot: at for at, slot in enumerate(SLOTS)}
        return np.array([number[slot or "other"] for slot in self.column("slot")], np.int64)

    @cached_property
    def products(self) -> list[str]:
        """What the colours of one product share: its handle, or else the item's own id."""
        pairs = zip(self.column("handle"), self.ids, strict=True)
        return [handle or item_id for handle, item_id in pairs]

    @cached_property
    def rows_by_product(self) -> dict[str, list[int]]:
        rows = defaultdict(list)
        for row, product in enumerate(self.products):
            rows[product].append(row)
        return dict(rows)

    @cached_property
    def published(self) -> np.ndarray:
        return np.array([cell != "false" for cell in self.column("published")], bool)

    @cached_property
    def texts(self) -> list[str]:
        """Each item's descriptive cells as one line, without repeats."""
        return [_joined(cells) for cells in zip(*map(self.column, DESCRIPTIVE), strict=True)]


def _joined(cells: Iterable[str]) -> str:
    text = ""
    for cell in cells:
        if cell and f" {cell.lower()} " not in f" {text.replace(',', '')} ":
            text = f"{text}, {cell.lower()}" if text else cell.lower()
    return text[:MAX_TEXT]


def factorize(cells: Iterable[str]) -> tuple[np.ndarray, list[str]]:
    """A column as codes and its distinct values, so that a test runs once a value."""
    code_of: dict[str, int] = {}
    codes = np.array([code_of.setdefault(cell, len(code_of)) for cell in cells], np.int64)
    return codes, list(code_of)
