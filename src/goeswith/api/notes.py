"""Warnings about an answer. They are part of it, and are logged too."""

import logging
from collections.abc import Sequence

from goeswith.catalog.slots import OTHER, SLOTS
from goeswith.query.pieces import Pieces
from goeswith.query.request import Request
from goeswith.query.results import Item, Warned
from goeswith.ranking.ranker import Ranker

log = logging.getLogger(__name__)


class Notes:
    def __init__(self, ranker: Ranker, request: Request) -> None:
        self.view, self.wish = ranker.view, request.wish
        self.said = list(ranker.eligibility.remarks(request.where))

    def add(self, note: str) -> None:
        log.warning("%s", note)
        self.said.append(note)

    def are_garments(self, pieces: Pieces) -> bool:
        if OTHER in pieces.slots:
            item = pieces.item(pieces.slots.index(OTHER))
            name = item["title"] or item["id"]
            self.add(f"Nothing goes with {name!r}, which is taken for no garment.")
        return OTHER not in pieces.slots

    def check_wish(self, items: Sequence[Item]) -> None:
        rows = [row for item in items for row in self.view.named(item["id"])] if self.wish else []
        if self.wish and rows and not self.wish.is_met[rows].any():
            self.add(f"Nothing on offer is quite {self.wish.text!r}; these are the nearest.")

    def nothing_left(self, slots: Sequence[int], otherwise: str) -> None:
        if slots and not any(len(self.view.shown_of(self.view.encoded.rows_of[s])) for s in slots):
            otherwise = f"This catalogue has no item of the slot {SLOTS[slots[0]]}."
        self.add(otherwise)

    def as_key(self) -> Warned:
        return {"notes": self.said} if self.said else {}
