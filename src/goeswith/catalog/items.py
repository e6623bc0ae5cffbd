"""A catalogue: one item a row, every cell text."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from goeswith.catalog.problems import Problem
from goeswith.catalog.slots import SLOTS
from goeswith.errors import NotFoundError

# What a model may read. Ids, file names, cohorts and unknown columns are never features.
DESCRIPTIVE = ("title", "category", "color", "shade", "material", "pattern", "brand", "description")
COLUMNS = {"id", "slot", "image", "gender", "cohort", "price", "in_stock", *DESCRIPTIVE}
SYNONYMS = {
    "item_id": "id",
    "colour": "color",
    "name": "title",
    "photo": "image",
    "image_url": "image",
    "image_path": "image",
    "instock": "in_stock",
    "stock": "in_stock",
}
SKU_SEPARATOR = "|"
MAX_TEXT = 400


@dataclass
class ItemTable:
    columns: dict[str, list[str]]
    file: str = "catalogue"
    row_numbers: list[int] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    photos_outside: int = 0  # How many photo paths leave the table's folder.

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def ids(self) -> list[str]:
        return self.columns["id"]

    def column(self, name: str) -> list[str]:
        return self.columns.get(name) or self._empty

    def item(self, row: int) -> dict[str, str]:
        return {name: cells[row] for name, cells in self.columns.items() if cells[row]}

    def row(self, item_id: str) -> int:
        if item_id not in self.row_of:
            raise no_such_item(item_id)
        return self.row_of[item_id]

    def rows_in(self, cell: str) -> list[int]:
        """The items of a query cell: ids joined by spaces, which may hold spaces themselves."""
        if cell in self.row_of:
            return [self.row_of[cell]]
        parts = cell.split()
        readings: dict[int, list[int]] = {0: []}
        for start in range(len(parts)):
            if start in readings:
                for end in range(start + 1, min(start + 20, len(parts)) + 1):
                    if (row := self.row_of.get(" ".join(parts[start:end]))) is not None:
                        readings.setdefault(end, [*readings[start], row])
        if parts and len(parts) in readings:
            return readings[len(parts)]
        return [self.row(parts[max(readings)] if parts else cell)]

    def with_columns(self, **columns: list[str]) -> "ItemTable":
        return replace(self, columns=self.columns | columns)

    def with_slots(self, slots: Mapping[str, str]) -> "ItemTable":
        pairs = zip(self.ids, self.column("slot"), strict=True)
        return self.with_columns(slot=[slots.get(item_id, slot) for item_id, slot in pairs])

    def problem(self, row: int, message: str) -> Problem:
        number = self.row_numbers[row] if self.row_numbers else None
        return Problem(self.file, number or None, self.ids[row], message)

    def slot_counts(self) -> dict[str, int]:
        """Items per slot. Those whose slot only the photo can tell are `unknown`."""
        pairs = zip(self.column("slot"), self.texts, strict=True)
        counts = Counter(slot or ("other" if text else "unknown") for slot, text in pairs)
        return {slot: counts[slot] for slot in (*SLOTS, "unknown") if counts[slot]}

    @cached_property
    def is_synthetic(self) -> bool:
        return set(self.column("source")) == {"synthetic"}

    @cached_property
    def _empty(self) -> list[str]:
        return [""] * len(self)

    @cached_property
    def row_of(self) -> dict[str, int]:
        return {item_id: row for row, item_id in enumerate(self.ids)}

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
    def published(self) -> np.ndarray:
        return np.array([cell != "false" for cell in self.column("published")], bool)

    @cached_property
    def texts(self) -> list[str]:
        """Each item's descriptive cells as one line, without repeats."""
        return [_joined(cells) for cells in zip(*map(self.column, DESCRIPTIVE), strict=True)]


def no_such_item(item_id: str) -> NotFoundError:
    return NotFoundError(f"there is no item {item_id!r}; use an id from the catalogue")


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
