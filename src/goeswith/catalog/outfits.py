"""Styled outfits as a file gives them, and matching them to a catalogue."""

from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

from goeswith.catalog.items import ItemTable, rows_by
from goeswith.catalog.problems import Problem
from goeswith.catalog.splits import OutfitRows, split_outfits
from goeswith.catalog.values import whole_id
from goeswith.catalog.words import fold, words

MAX_ITEMS = 30


class Piece(NamedTuple):
    row: int
    reference: str  # An id, a SKU or a product's handle.
    name: str = ""  # An order line's product name, for when its SKU is unknown.


@dataclass
class Outfit:
    pieces: list[Piece]
    split: str = ""
    file: str = "outfits"
    is_link: bool = False  # A product and its partner in a shop's export.


@dataclass
class OutfitList:
    outfits: list[Outfit] = field(default_factory=list)
    file: str = "outfits"
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    photos: list[str] = field(default_factory=list)  # Each of a worn outfit, yet to be looked at.
    least_to_split: int = 0  # Fewer outfits than this are all for training.
    # What the user decided, by key. None of it is held out.
    approved: list[list[str]] = field(default_factory=list)
    rejected: list[list[str]] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.outfits) + len(self.photos) + len(self.approved)

    def match(self, catalog: ItemTable) -> tuple[OutfitRows, list[Problem]]:
        """The outfits as catalogue rows, split where the file gives no split."""
        looks, splits, origins, problems = self._found(catalog)
        if not any(splits) and len(set(origins)) >= self.least_to_split:
            splits = split_outfits(looks, origins, catalog)
        approved, rejected = _present(self.approved, catalog), _present(self.rejected, catalog)
        given = OutfitRows(looks, [split or "train" for split in splits], len(catalog), rejected)
        return given.overruled().with_approved(approved), problems

    def counted(self, catalog: ItemTable) -> tuple[int, list[Problem]]:
        """How many of them can be used with this catalogue."""
        _, _, origins, problems = self._found(catalog)
        return len(set(origins)) + len(self.photos), problems

    def _found(
        self, catalog: ItemTable
    ) -> tuple[list[list[int]], list[str], list[int], list[Problem]]:
        """Each look's rows, its split, and the number of the outfit that it came from."""
        finder = _Finder(catalog)
        looks, splits, origins, problems = [], [], [], list(self.problems)
        for number, outfit in enumerate(self.outfits):
            found = [finder.rows(piece) for piece in outfit.pieces]
            # A pair of whole products, such as a cross-sell, holds for each of their colours.
            is_pair = len(found) == 2 and not any(piece.name for piece in outfit.pieces)
            usable = [rows for rows in found if len(rows) == 1 or (rows and is_pair)]
            for piece, rows in zip(outfit.pieces, found, strict=True):
                if rows not in usable:
                    fault = "could be several colours" if rows else "is not in the catalogue"
                    message = f"this item {fault}, so it is left out of its outfit; check its id"
                    problems.append(
                        Problem(outfit.file, piece.row, piece.reference or piece.name, message)
                    )
            size = len({row for rows in usable for row in rows})
            if size < 2 or len(usable) < 2 or (size > MAX_ITEMS and not is_pair):
                message = f"an outfit needs 2 to {MAX_ITEMS} known items; this one is left out"
                problems.append(Problem(outfit.file, outfit.pieces[0].row, "", message))
                continue
            for look in product(*usable):
                looks.append(sorted(set(look)))
                splits.append(outfit.split)
                origins.append(number)
        return looks, splits, origins, problems


def _present(looks: list[list[str]], catalog: ItemTable) -> list[list[int]]:
    """Those of which two pieces or more are in the catalogue."""
    found = (sorted(catalog.rows_of_look(look)) for look in looks)
    return [list(rows) for rows in dict.fromkeys(map(tuple, found)) if len(rows) > 1]


class _Finder:
    def __init__(self, catalog: ItemTable) -> None:
        self.catalog = catalog
        self.by_title = rows_by([fold(title)] for title in catalog.column("title"))

    def rows(self, piece: Piece) -> list[int]:
        written = piece.reference
        for reference in (written, written.replace("\\", "/"), whole_id(written)):
            if reference in self.catalog.row_of:
                return [self.catalog.row_of[reference]]
        return self.catalog.named_now_or_before(written) or self._named(fold(piece.name))

    def _named(self, name: str) -> list[int]:
        """Shopify names a line `Title - Option / Option`."""
        parts = name.split(" - ") if name else []
        for cut in range(len(parts), 0, -1):
            if rows := self.by_title.get(" - ".join(parts[:cut])):
                options = [words(option) for option in " - ".join(parts[cut:]).split(" / ")]
                return [row for row in rows if self._is_chosen(row, options)] or rows
        return []

    def _is_chosen(self, row: int, options: list[list[str]]) -> bool:
        """An item's id is its product's handle and then its options."""
        chosen = self.catalog.ids[row].split(":")[1:] or [self.catalog.column("color")[row]]
        return all(words(each) in options for each in chosen)
