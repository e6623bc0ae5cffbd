"""Which items may be offered with which pieces, whatever their score."""

from functools import cache, lru_cache

import numpy as np

from goeswith.query.filters import Where, passing, remarks
from goeswith.query.pieces import PieceMaker, Pieces
from goeswith.ranking.house_rules import HouseRules
from goeswith.userdata.verdicts import Verdicts


class Eligibility:
    def __init__(self, maker: PieceMaker, rules: HouseRules) -> None:
        view, self.hard, self.encoded = maker.view, maker.hard, maker.encoded
        self.decided, rows_of = Verdicts(self.encoded.catalog), self.encoded.rows_of
        self.on_offer = lru_cache(4)(lambda where: passing(view, where) & ~rules.excluded)
        self.passing = lru_cache(32)(lambda where, slot: self.on_offer(where)[rows_of[slot]])
        self.remarks = lru_cache(32)(lambda where: remarks(view, where))
        self._lines = cache(lambda slot: self.encoded.lines[rows_of[slot]].astype(np.uint8))

    def allowed(self, pieces: Pieces, slot: int, where: Where) -> np.ndarray:
        """Which of the slot's items pass the filters, and may join all of the pieces."""
        return self.passing(where, slot) & self.may_join(pieces, slot).all(0)

    def may_join(self, pieces: Pieces, slot: int, places: np.ndarray | None = None) -> np.ndarray:
        """A row for each piece: which of the slot's items suit its line, its rules and verdicts.

        `places` are each piece's own few places in the slot to test, instead of all.
        """
        members, lines = self.encoded.rows_of[slot], self._lines(slot)
        rows, lines = (members[None], lines) if places is None else (members[places], lines[places])
        table = (pieces.lines.astype(np.uint8)[:, None] & lines) > 0
        if self.hard.rules and len(pieces):
            table &= ~pieces.hard.forbids(self.hard, rows)
        for at, row in enumerate(pieces.rows):
            barred = self.decided.rejected.get(row, ())
            if places is None:
                for each in (row, *barred):
                    if (place := members.searchsorted(each)) < len(members) and members[
                        place
                    ] == each:
                        table[at, place] = False
            elif barred:  # A bulk ranking never asks about a piece's own slot.
                table[at] &= ~np.isin(rows[at], list(barred))
        return table

    def clashes(self, pieces: Pieces) -> np.ndarray:
        """(pieces, pieces): which two may not be worn together, for the same reasons."""
        table = (pieces.lines[:, None] & pieces.lines) == 0
        if self.hard.rules:
            table |= pieces.hard.among_themselves()
        return table | self.decided.among(pieces.rows) if self.decided.rejected else table
