"""Going through a shop's products: which need a person's eye first, and what each one shows."""

import re
import time
from collections import defaultdict
from copy import copy
from functools import cached_property
from typing import NamedTuple

import numpy as np

from goeswith.attributes.slot_evidence import SlotEvidence, by_slot, is_sure
from goeswith.catalog.items import UNSURE
from goeswith.shop.product_looks import ProductLooks
from goeswith.shop.results import Queue, Rejected, Sheet

SECONDS_A_REQUEST = 1.0  # For making looks. A large catalogue takes several requests.
_ABOUT_A_FIELD = re.compile(r"(gender|age|title|color|category): |.* is not a slot")
STATES = ("changed", "no_look", "in_doubt", "open", "approved")
CHANGED, NO_LOOK, IN_DOUBT, OPEN, APPROVED = STATES


class _Checked(NamedTuple):
    state: str
    pieces: set[int]  # That the state rests on.


class Review:
    """It outlives decisions, which change only a few products' looks."""

    def __init__(self, looks: ProductLooks) -> None:
        self.looks, self.catalog, self.view = looks, looks.catalog, looks.ranker.view
        self.checked: dict[int, _Checked] = {}  # Each row whose look was made.

    def following(self, looks: ProductLooks) -> "Review":
        """With new decisions, and without the looks that they may change."""
        changed, other = looks.decided.differences(self.looks.decided), copy(self)
        other.looks, known = looks, list(self.checked.items())
        other.checked = {
            row: own
            for row, own in known
            if row not in changed and len(changed.intersection(own.pieces)) < 2
        }
        return other

    def queue(self, offset: int, limit: int) -> Queue:
        looks, checked, deadline = self.looks, self.checked, time.monotonic() + SECONDS_A_REQUEST
        decided = looks.decided.approved.keys() | looks.decided.pages.keys()
        # A product's first colour stands for those that nothing was decided about.
        rows = (row for rows in self.products for row in rows if row == rows[0] or row in decided)
        unchecked = [row for row in rows if row not in checked]
        while unchecked and time.monotonic() < deadline:
            checked[unchecked[-1]] = _check(looks, unchecked[-1])
            unchecked.pop()
        states = sorted(map(self._state, self.products), key=lambda each: STATES.index(each[1]))
        return {
            "entries": [
                {"item": self.view.item(row), "state": state}
                for row, state in states[offset : offset + limit]
            ],
            "counts": {name: sum(state == name for _, state in states) for name in STATES},
            "unchecked": len({self.catalog.products[row] for row in unchecked}),
        }

    def sheet(self, row: int) -> Sheet:
        shown, decided, item = self.looks.shown(row), self.looks.decided, self.view.item
        approved = shown.partners if self.looks.is_approved(row) else decided.approved.get(row, [])
        colors = self.catalog.colors_of(row)
        return {
            "item": item(row),
            "colors": list(map(item, self.looks.colors(colors))),
            "doubts": self.doubts.get(row, []),
            "approved": self.looks.is_approved(row),
            "conflicts": self.looks.conflicts(row),
            "score": None if shown.score is None else round(shown.score, 1),
            "partners": [{**item(each), "approved": each in approved} for each in shown.partners],
            "rejected": self._rejected(row),
        }

    def _rejected(self, row: int) -> list[Rejected]:
        rejected, found = self.looks.decided.rejected.get(row, {}), dict[object, Rejected]()
        for each in reversed(rejected):
            is_all = all(color in rejected for color in self.catalog.colors_of(each))
            key = self.catalog.products[each] if is_all else each
            found.setdefault(key, {**self.view.item(each), "all_colors": is_all})
        return list(found.values())

    @cached_property
    def products(self) -> list[list[int]]:
        """The colours of each that is wearable, or may be."""
        listed = self.looks.is_wearable.copy()
        listed[list(self.doubts)] = True
        found = ([row for row in rows if listed[row]] for rows in self.looks.products().values())
        return list(filter(None, found))

    @cached_property
    def doubts(self) -> dict[int, list[str]]:
        catalog, found = self.catalog, defaultdict(list)
        for row in np.flatnonzero(catalog.is_guessed(UNSURE)).tolist():
            found[row].append("Nothing tells what kind of garment this is, so it is in no look.")
        is_open = catalog.is_guessed("slot") & self.looks.is_wearable
        for rows, part in catalog.in_parts(np.flatnonzero(is_open)):
            belief = SlotEvidence(part).belief
            is_told = is_sure(belief) & (by_slot(belief).argmax(1) == part.slots)
            for row in rows[~is_told].tolist():
                found[row].append("Its words do not settle its slot, so that is a guess.")
        for problem in catalog.problems:
            is_standing = problem.id in catalog.row_of and problem.id not in catalog.corrections
            if is_standing and _ABOUT_A_FIELD.match(problem.message):
                found[catalog.row_of[problem.id]].append(problem.message)
        return dict(found)

    def _state(self, colors: list[int]) -> tuple[int, str]:
        """The colour to open, and why."""
        states = {row: self.checked[row].state if row in self.checked else OPEN for row in colors}
        states |= {row: IN_DOUBT for row in colors if row in self.doubts and states[row] == OPEN}
        return min(states.items(), key=lambda each: STATES.index(each[1]))


def _check(looks: ProductLooks, row: int) -> _Checked:
    partners, page = looks.shown(row).partners, looks.decided.pages.get(row)
    pieces = set(partners).union(*page.pieces if page else ())
    if looks.conflicts(row):
        return _Checked(CHANGED, pieces)
    if not partners and looks.is_wearable[row]:
        return _Checked(NO_LOOK, pieces)
    return _Checked(APPROVED if looks.is_approved(row) else OPEN, pieces)
