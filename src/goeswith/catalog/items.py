"""A catalogue: one item a row, every cell text."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from goeswith.catalog.fields import WEAR_FIELDS
from goeswith.catalog.identity import Identity
from goeswith.catalog.listings import Listings
from goeswith.catalog.problems import Problem
from goeswith.catalog.sizes import is_letter_size
from goeswith.catalog.slots import SLOTS
from goeswith.errors import InputError, NotFoundError

# What a model may read. Ids, file names, cohorts and unknown columns are never features.
DESCRIPTIVE = ("title", "category", "color", "shade", "material", "pattern", "brand", "description")
# What every item is given, by the shop or by a guess.
FIELDS = (
    *("slot", "gender", "age", "kind", "category", "color", "pattern", "material"),
    *WEAR_FIELDS,
)
COLUMNS = {"id", "image", "cohort", "price", "in_stock", "sizes", "url", *FIELDS, *DESCRIPTIVE}
PRODUCT_FIELDS = ("slot", "kind", "gender", "age")  # All colours of a product share these.
PLATFORM_IDS = "platform_ids"  # What the shop's own database calls an item's variants.
FAMILY = "color_family"  # A colour's plain name, where the shop's name does not tell.
SHOW_ORIGINAL = "show_original"  # The item is shown by its photo, and not by its cut-out.
GUESSED = "guessed"  # Lists the fields that nobody stated.
UNSURE = "unsure"  # Stands among them where an item is `other` only for want of evidence.
LIST_SEPARATOR = "|"
MAX_TEXT = 400
PART = 8192
MOST_LISTED = 10
Cells = dict[str, dict[str, str]]  # By id and column.


@dataclass
class ItemTable:
    columns: dict[str, list[str]]
    file: str = "catalogue"
    row_numbers: list[int] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    photos_outside: int = 0  # How many photo paths leave the table's folder.
    notes: list[str] = field(default_factory=list)  # How the file was read.
    listings: Listings | None = None  # Of a shop's export that its platform can import again.
    identity: Identity = field(default_factory=Identity)
    corrections: Cells = field(default_factory=dict)  # Those that `columns` hold.
    uncorrected: Cells = field(default_factory=dict)  # What they took the place of.
    added: list[str] = field(default_factory=list)  # The ids of the user's own garments.
    private_photos: list[str] = field(default_factory=list)  # Ids whose address is not published.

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
        """The item with this id, or else those with this handle or SKU, or that had this name."""
        if reference in self.row_of:
            return [self.row_of[reference]]
        former = self.identity.former_names.get(reference, ())
        found = self._by_handle_or_sku.get(reference)
        return found or [self.row_of[each] for each in former if each in self.row_of]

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

    def named_now_or_before(self, reference: str) -> list[int]:
        """For a file that the user wrote, which may be older than a product's new option."""
        return self.named(reference) or self.heirs(reference)

    def heirs(self, key: str) -> list[int]:
        """The item with this key, or else the items that have taken its place, the nearest first.

        A key grows when its product gains an option, and shrinks when a colour proves to be a size.
        """
        if key in self.row_of_key:
            return [self.row_of_key[key]]
        shorter, _, size = key.rpartition(":")
        nearest = self.identity.successors.get(key) or (shorter if is_letter_size(size) else "")
        first = [self.row_of_key[nearest]] if nearest in self.row_of_key else []
        return list(dict.fromkeys(first + self._rows_by_stem.get(key, [])))

    def product_heirs(self, key: str) -> list[int]:
        """The items of the product with this key, or else those that have taken its place."""
        if key in self._rows_by_product_key:
            return self._rows_by_product_key[key]
        ids = self.identity.former_products.get(key, ())
        return [self.row_of[each] for each in ids if each in self.row_of] or self.heirs(key)

    def rows_of_look(self, keys: Iterable[str]) -> list[int]:
        """Those of its pieces that are here."""
        return list(dict.fromkeys(row for key in keys for row in self.heirs(key)[:1]))

    def with_columns(self, **columns: list[str]) -> "ItemTable":
        return replace(self, columns=self.columns | columns)

    def joined(self, other: "ItemTable") -> "ItemTable":
        names = dict.fromkeys([*self.columns, *other.columns])
        numbers = self.row_numbers + [0] * len(other) * bool(self.row_numbers)
        columns = {name: self.column(name) + other.column(name) for name in names}
        return replace(self, columns=columns, row_numbers=numbers, added=self.added + other.added)

    def without(self, ids: Collection[str]) -> "ItemTable":
        kept = [row for row, each in enumerate(self.ids) if each not in ids]
        added = [each for each in self.added if each not in ids]
        corrections = {each: own for each, own in self.corrections.items() if each not in ids}
        uncorrected = {each: own for each, own in self.uncorrected.items() if each not in ids}
        rest = replace(self, columns=self.take(kept).columns, row_numbers=[], added=added)
        return replace(rest, corrections=corrections, uncorrected=uncorrected)

    def as_stated(self) -> "ItemTable":
        """Without its guesses."""
        columns = {}
        for name in FIELDS:
            if name != "slot":
                pairs = zip(self.column(name), self.is_guessed(name).tolist(), strict=True)
                columns[name] = ["" if is_guess else cell for cell, is_guess in pairs]
        return self.with_columns(**columns)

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

    def all_in_parts(self) -> Iterable[tuple[np.ndarray, "ItemTable"]]:
        """With no items there is one empty part, so that arrays still get their widths."""
        return self.in_parts(np.arange(len(self))) if self else [(np.arange(0), self)]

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
        cells = zip(*map(self.column, ("handle", "sku", "skus")), strict=True)
        return rows_by(
            {handle, sku, *skus.split(LIST_SEPARATOR)} - {""} for handle, sku, skus in cells
        )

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
        return rows_by([product] for product in self.products)

    def colors_of(self, row: int) -> list[int]:
        """All items of its product."""
        return self.rows_by_product[self.products[row]]

    @cached_property
    def keys(self) -> list[str]:
        changed = self.identity.keys
        return [changed.get(each, each) for each in self.ids] if changed else self.ids

    @cached_property
    def row_of_key(self) -> dict[str, int]:
        return (
            {key: row for row, key in enumerate(self.keys)} if self.identity.keys else self.row_of
        )

    @cached_property
    def product_keys(self) -> list[str]:
        changed = self.identity.product_keys
        pairs = zip(self.column("handle"), self.keys, strict=True)
        return [changed.get(handle, handle) or key for handle, key in pairs]

    @cached_property
    def _rows_by_product_key(self) -> dict[str, list[int]]:
        return {self.product_keys[rows[0]]: rows for rows in self.rows_by_product.values()}

    @cached_property
    def _rows_by_stem(self) -> dict[str, list[int]]:
        rows = defaultdict(list)
        for row, key in enumerate(self.keys if "handle" in self.columns else ()):
            while key := key.rpartition(":")[0]:
                rows[key].append(row)
        return dict(rows)

    def mask(self, ids: Iterable[str]) -> np.ndarray:
        found = np.zeros(len(self), bool)
        found[[self.row_of[each] for each in ids if each in self.row_of]] = True
        return found

    @cached_property
    def public(self) -> np.ndarray:
        """What a shop's customers may see. A garment that the user added is theirs alone."""
        return self.published & ~self.mask(self.added)

    @cached_property
    def public_addresses(self) -> list[str]:
        """Each photo's URL, where customers may be given that."""
        hidden = set(self.private_photos)
        pairs = zip(self.ids, self.column("image"), strict=True)
        return ["" if item_id in hidden else url for item_id, url in pairs]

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


def rows_by(keys_of_rows: Iterable[Iterable[str]]) -> dict[str, list[int]]:
    """For each key, the rows that have it."""
    rows = defaultdict(list)
    for row, keys in enumerate(keys_of_rows):
        for key in keys:
            rows[key].append(row)
    return dict(rows)


def factorize(cells: Iterable[str]) -> tuple[np.ndarray, list[str]]:
    """A column as codes and its distinct values, so that a test runs once a value."""
    code_of: dict[str, int] = {}
    codes = np.array([code_of.setdefault(cell, len(code_of)) for cell in cells], np.int64)
    return codes, list(code_of)
