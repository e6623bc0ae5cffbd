"""Warnings about an answer. They are part of it, and are logged too."""

import logging
from collections.abc import Sequence
from typing import Any

from goeswith.catalog.slots import OTHER, SLOTS
from goeswith.query.pieces import Pieces
from goeswith.query.request import Request
from goeswith.query.results import Item, Noted, T, Warned
from goeswith.query.understanding import understood
from goeswith.ranking.ranker import Ranker

log = logging.getLogger(__name__)


class Notes:
    def __init__(self, ranker: Ranker, request: Request, heading: str = "") -> None:
        self.view, self.wish, self.heading = ranker.view, request.wish, heading  # For the log.
        self.said = list(ranker.eligibility.remarks(request.where))
        self.understood = None if request.reading is None else understood(request.reading)
        self.add(*request.notes)
        if self.understood and (unused := self.understood["unused"]):
            self.add(f"These words had no effect: {', '.join(map(repr, unused))}.")

    def add(self, *notes: str) -> None:
        for note in notes:
            log.warning("%s%s", self.heading, note)
            self.said.append(note)

    def are_garments(self, pieces: Pieces) -> bool:
        if OTHER in pieces.slots:
            item = pieces.item(pieces.slots.index(OTHER))
            self.add(f"Nothing goes with {item['title']!r}, which is taken for no garment.")
        return OTHER not in pieces.slots

    def check_wish(self, items: Sequence[Item]) -> None:
        rows = [row for item in items for row in self.view.named(item["id"])] if self.wish else []
        for want in self.wish.wants if self.wish and rows else ():
            if not want.is_met[rows].any():
                self.add(f"Nothing on offer is quite {want.text!r}; these are the nearest.")

    def of_the_wash(self, count: int) -> None:
        """Where an answer falls short."""
        if count:
            self.add(f"{count} {'piece is' if count == 1 else 'pieces are'} in the wash.")

    def nothing_left(self, slots: Sequence[int], otherwise: str) -> None:
        if slots and not any(len(self.view.shown_of(self.view.encoded.rows_of[s])) for s in slots):
            otherwise = f"This catalogue has no item of the slot {SLOTS[slots[0]]}."
        self.add(otherwise)

    def as_key(self) -> Warned:
        return keys_of(self.beside([]))

    def beside(self, results: Sequence[T]) -> Noted[T]:
        return Noted(results, self.said, self.understood)


def keys_of(results: Noted[Any]) -> Warned:
    """As an answer in JSON has them."""
    found: Warned = {"notes": results.notes} if results.notes else {}
    if results.understood:
        found["understood"] = results.understood
    return found
