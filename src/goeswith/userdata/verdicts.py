"""The user's decisions, reviewed looks and opinions, over a catalogue's rows."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from goeswith.catalog.items import ItemTable
from goeswith.userdata.kinds import DECISION, OPINION, PAGE, Json
from goeswith.userdata.records import Records
from goeswith.userdata.subjects import covered, partners_of, rows_of

Age = tuple[str, int]


class Page(NamedTuple):
    """The pieces that the review left on an item's page."""

    pieces: list[list[int]]  # Of each: the chosen colour, and any that may stand in for it.
    names: list[str]  # For those that leave the catalogue.
    is_approved: bool
    age: Age


class Verdicts:
    """Of two decisions about one pair, the later one holds. A rejection holds both ways round."""

    def __init__(self, catalog: ItemTable, records: Records | None = None) -> None:
        self.approved: dict[int, list[int]] = {}  # The latest first.
        self.rejected: dict[int, dict[int, Age]] = {}
        self.chosen: list[tuple[int, int]] = []  # Approved pairs, with each partner in one colour.
        self.pages: dict[int, Page] = {}
        self.disliked: set[frozenset[int]] = set()  # On any day.
        self.not_on: list[tuple[Json, frozenset[int]]] = []  # With their kinds of day.
        if records:
            self._read_decisions(catalog, records)
            self.read_pages(catalog, records)
            for each in (each for each in records.values(OPINION) if not each["liked"]):
                look = frozenset(catalog.rows_of_look(each["items"]))
                if "day" in each:
                    self.not_on.append((each["day"], look))
                else:
                    self.disliked.add(look)

    def differences(self, other: "Verdicts") -> set[int]:
        """The rows about which the two disagree."""
        names = "approved", "rejected", "pages"
        tables = ((getattr(self, name), getattr(other, name)) for name in names)
        rows = {row for a, b in tables for row in a.keys() | b.keys() if a.get(row) != b.get(row)}
        return rows.union(*self.disliked ^ other.disliked)

    def among(self, rows: Sequence[int]) -> np.ndarray:
        """(rows, rows): which two were rejected together."""
        table, place = np.zeros((len(rows), len(rows)), bool), {r: n for n, r in enumerate(rows)}
        for row in place.keys() & self.rejected.keys():
            table[place[row], [place[r] for r in self.rejected[row] if r in place]] = True
        return table

    def read_pages(self, catalog: ItemTable, records: Records) -> None:
        pages: dict[int, Page] = {}
        for page in records.all(PAGE):
            pieces = zip(page.value["items"], page.value["products"], strict=True)
            rows = [covered(catalog, *each) for each in pieces]
            own = Page(rows, page.value["names"], page.value["approved"], page.age)
            pages |= dict.fromkeys(rows_of(catalog, page.value), own)
        self.pages = {row: page for row, page in pages.items() if self._holds(row, page)}

    def _holds(self, row: int, page: Page) -> bool:
        """A look is the model's again once nothing is decided about it."""
        return bool(page.pieces) and (
            page.is_approved or row in self.approved or row in self.rejected
        )

    def _read_decisions(self, catalog: ItemTable, records: Records) -> None:
        approved: dict[int, dict[int, bool]] = defaultdict(dict)  # Whether it is the chosen colour.
        rejected: dict[int, dict[int, Age]] = defaultdict(dict)
        for decision in records.all(DECISION):
            rows, partners = rows_of(catalog, decision.value), partners_of(catalog, decision.value)
            for row, partner in product(rows, reversed(partners)):
                if row == partner:
                    continue
                if decision.value["approved"]:
                    was_chosen = approved[row].pop(partner, False)
                    approved[row][partner] = was_chosen or partner == partners[0]
                    rejected[row].pop(partner, None)
                    rejected[partner].pop(row, None)
                else:
                    rejected[row][partner] = rejected[partner][row] = decision.age
        self.rejected = {row: own for row, own in rejected.items() if own}
        for row, own in approved.items():
            if standing := [each for each in reversed(own) if each not in rejected[row]]:
                self.approved[row] = standing
                self.chosen += [(row, each) for each in standing if own[each]]
