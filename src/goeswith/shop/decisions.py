"""Recording a decision of the review, and telling what else it touches."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from typing import NamedTuple

from goeswith.catalog.problems import first_few
from goeswith.catalog.slots import CORE
from goeswith.errors import InputError
from goeswith.looks.reviewed import fitted, name_of, refilled
from goeswith.shop.product_looks import ProductLooks
from goeswith.userdata.kinds import DECISION, PAGE, Json
from goeswith.userdata.records import Records
from goeswith.userdata.subjects import partners_of, rows_of, subject_of
from goeswith.userdata.verdicts import Verdicts

MOST_NAMED = 6


class Decision(NamedTuple):
    row: int
    approve: list[int]
    reject: list[int]
    undo: list[int]
    is_narrow: bool  # It is about these colours alone.
    is_whole: bool | None  # What it approves is the whole look. None: if that is all of its pieces.


class _Page(NamedTuple):
    partners: list[int]
    is_approved: bool


_NO_PAGE = _Page([], False)  # The look is left to the model.


def keep_approved_looks(looks: ProductLooks, records: Records, rows: Iterable[int]) -> None:
    """Note the looks that are approved only piece by piece, so that they stay whole too."""
    for row in rows:
        if row not in looks.decided.pages and looks.is_approved(row):
            _put_page(looks, records, row, _Page(looks.shown(row).partners, True), False)


def _put_page(looks: ProductLooks, records: Records, row: int, page: _Page, is_wide: bool) -> None:
    catalog, approved = looks.catalog, set(looks.decided.approved.get(row, ()))
    pieces = [  # Another colour may stand in for a piece whose colours are all approved.
        subject_of(catalog, each, approved.issuperset(catalog.colors_of(each)))
        for each in page.partners
    ]
    value = subject_of(catalog, row, is_wide) | {"approved": page.is_approved}
    value |= {"items": [p["item"] for p in pieces], "products": [p["product"] for p in pieces]}
    value["names"] = [name_of(looks.ranker.view, each) for each in page.partners]
    records.put(PAGE, value)


@dataclass
class Deciding:
    looks: ProductLooks  # As they were before.
    records: Records
    decision: Decision

    def __post_init__(self) -> None:
        self.catalog, self.before = self.looks.catalog, self.looks.decided
        self.name = partial(name_of, self.looks.ranker.view)
        self.rows = self._colors(self.decision.row)
        self.earlier, decision = list(self._decided_before()), self.decision
        self.is_whole = decision.is_whole
        if self.is_whole is None and decision.approve:
            self.is_whole = set(self.looks.shown(decision.row).partners) == set(decision.approve)

    def record(self) -> list[str]:
        """Returns what the user should know about other decisions and other pieces."""
        decision, touched = self.decision, self._touched()
        self.records.label = self._label()
        keep_approved_looks(self.looks, self.records, touched + self.rows * bool(decision.reject))
        for partner in decision.undo:
            self._take_back(partner)
        for partner in reversed(decision.approve):  # The latest comes first.
            self._put(partner, True)
        for partner in decision.reject:
            self._put(partner, False)
        decided = Verdicts(self.catalog, self.records)
        self._leave_pages(self.looks.deciding(decided))
        decided.read_pages(self.catalog, self.records)
        after = self.looks.deciding(decided)
        keep_approved_looks(after, self.records, self.rows)
        return [*self._about_this_look(after), *self._about_other_looks(after, touched)]

    def _colors(self, row: int) -> list[int]:
        others = [] if self.decision.is_narrow else self.catalog.colors_of(row)
        return list(dict.fromkeys([row, *others]))

    def _rejected_colors(self, partner: int) -> list[int]:
        """Replacing one colour by another rejects that colour, and not the product."""
        is_swapped = not set(self.decision.approve).isdisjoint(self.catalog.colors_of(partner))
        return [partner] if is_swapped else self._colors(partner)

    def _put(self, partner: int, is_approved: bool) -> None:
        is_wide = not self.decision.is_narrow
        theirs = self._colors(partner) if is_approved else self._rejected_colors(partner)
        self._delete_covered(theirs, is_whole_scope=False)
        other = subject_of(self.catalog, partner, is_wide and theirs == self._colors(partner))
        pair = {"partner": other["item"], "partner_product": other["product"]}
        own = subject_of(self.catalog, self.decision.row, is_wide)
        self.records.put(DECISION, own | pair | {"approved": is_approved})

    def _take_back(self, partner: int) -> None:
        is_wide = not self.decision.is_narrow
        if self._delete_covered(self._colors(partner), is_wide) and not is_wide:
            raise InputError("that was decided for all colours, so take it back for all colours")

    def _delete_covered(self, theirs: Collection[int], is_whole_scope: bool) -> bool:
        """This page's decisions about a partner, and the partner's rejections of this item.

        Returns whether one is left, because it is about other colours too.
        """
        is_left = False
        for value, ours, partners in self.earlier:
            if not partners.isdisjoint(theirs):
                if is_whole_scope or (ours.issubset(self.rows) and partners.issubset(theirs)):
                    self.records.delete(DECISION, value)
                else:
                    is_left = True
        return is_left

    def _decided_before(self) -> Iterable[tuple[Json, set[int], set[int]]]:
        """Each decision about this item, with the rows of its own end and of the other."""
        for value in self.records.values(DECISION):
            ends = rows_of(self.catalog, value), partners_of(self.catalog, value)
            for ours, theirs in (ends,) if value["approved"] else (ends, ends[::-1]):
                if any(row in self.rows for row in ours):
                    yield value, set(ours), set(theirs)

    def _leave_pages(self, now: ProductLooks) -> None:
        """What was not decided on stays as it was, on the page of each colour."""
        decision = self.decision
        pages = {row: page for row in self.rows if (page := self._page(now, row))}
        own = pages.get(decision.row, _NO_PAGE)
        is_alike = all(pages.get(row) == own for row in self.rows)
        is_wide = own.is_approved and not decision.is_narrow and (self.is_whole or is_alike)
        replaced, still_covered = set(self.rows if is_wide else pages), set[int]()
        for value in self.records.values(PAGE):
            if (rows := set(rows_of(self.catalog, value))) and rows <= replaced:
                self.records.delete(PAGE, value)
            else:
                still_covered |= rows
        for row, page in ({decision.row: own} if is_wide else pages).items():
            if page.partners or row in still_covered:
                _put_page(now, self.records, row, page, is_wide)

    def _page(self, now: ProductLooks, row: int) -> _Page | None:
        """None where the decision leaves its record as it is."""
        decision, shown = self.decision, self.looks.shown(row).partners
        approved, rejected = now.decided.approved.get(row, []), now.decided.rejected.get(row, {})
        is_settled, leaving = self.looks.is_approved(row), rejected.keys() & shown
        if self.is_whole:
            pieces = [[each] for each in decision.approve]
            found = fitted(now.ranker, row, pieces, now.request, True)
            for piece, why in found.left_out if row == decision.row else ():
                raise InputError(f"this look cannot be approved: {self.name(piece)} {why}")
            return _Page(found.partners, True)
        if is_settled and not decision.approve and set(self.catalog.slots[list(leaving)]) & {*CORE}:
            return None  # Nothing joins an approved look unasked, so it is listed as changed.
        if decision.approve or leaving:
            if not (shown or is_settled):
                return _NO_PAGE
            pieces = [[each] for each in dict.fromkeys([*decision.approve, *shown])]
            found = fitted(now.ranker, row, pieces, now.request, is_settled)
            if is_settled:
                return _Page(found.partners, bool(found.partners))
            partners = refilled(now.ranker, row, found, now.request)
            return _Page(partners, bool(partners) and set(partners) <= set(approved))
        taken_back = {row for partner in decision.undo for row in self._colors(partner)}
        if not (taken_back and row in self.before.pages) or (
            is_settled and taken_back.isdisjoint(shown)
        ):
            return None
        is_allowed_again = rejected != self.before.rejected.get(row, {})
        return _NO_PAGE if is_allowed_again or not approved else _Page(shown, False)

    def _touched(self) -> list[int]:
        """The other items whose approved pieces hold a pair that is now rejected."""
        theirs = {row for partner in self.decision.reject for row in self._rejected_colors(partner)}
        found = []
        for row, approved in self.before.approved.items() if theirs else ():
            own = {row, *approved}
            if row not in self.rows and own & theirs and not own.isdisjoint(self.rows):
                found.append(row)
        return found

    def _about_this_look(self, after: ProductLooks) -> Iterable[str]:
        decision, row, name = self.decision, self.decision.row, self.name
        before, shown = self.looks.shown(row).partners, after.shown(row).partners
        rejected = after.decided.rejected
        for partner in decision.approve:
            if ours := [own for own in self.rows if partner in self.before.rejected.get(own, ())]:
                yield f"This takes back the rejection of {name(partner)} with {name(ours[0])}."
        yield from (each for each in after.conflicts(row) if each not in self.looks.conflicts(row))
        for color in self.rows[1:] if self.is_whole else ():
            approved = self.before.approved.get(color, ())
            earlier = set(self.looks.shown(color).partners).intersection(approved)
            if lost := earlier.difference(after.shown(color).partners, before):
                yield f"The look of {name(color)} no longer has {first_few(list(map(name, lost)))}."
        for first, second in combinations(shown, 2):
            if second in rejected.get(first, ()) and not {first, second} <= set(before):
                pair = f"{name(first)} was rejected with {name(second)}"
                yield f"{pair} on another page. In this look they stay together."
        meant = {*decision.approve, *(() if self.is_whole or decision.undo else before)}
        for piece in sorted(meant.difference(shown, rejected.get(row, ()), decision.undo)):
            pieces = [[each] for each in (*shown, piece)]
            found = fitted(after.ranker, row, pieces, after.request, after.is_approved(row))
            yield from (f"{name(p)} is not in this look: it {why}." for p, why in found.left_out)

    def _about_other_looks(self, after: ProductLooks, touched: list[int]) -> Iterable[str]:
        losing, keeping = [], []
        for row in touched:
            before, now = set(self.looks.shown(row).partners), set(after.shown(row).partners)
            if (before - now).intersection(self.before.approved[row]):
                losing.append(row)
            elif len(after.conflicts(row)) > len(self.looks.conflicts(row)):
                keeping.append(row)
        if losing:
            yield f"A piece that you approved has left the look of {self._products(losing)}."
        if keeping:
            yield (
                f"You approved this pair in the look of {self._products(keeping)}. "
                "An approved look stays as it is, and the review lists it first."
            )

    def _products(self, rows: Iterable[int]) -> str:
        firsts = {self.catalog.products[row]: row for row in rows}.values()
        names = [f"“{self.looks.ranker.view.item(row)['title']}”" for row in firsts]
        return first_few(names, MOST_NAMED)

    def _label(self) -> str:
        decision = self.decision
        verbs = {
            "approved": decision.approve,
            "rejected": decision.reject,
            "took back the decision on": decision.undo,
        }
        done = [f"{verb} {self._products(rows)}" for verb, rows in verbs.items() if rows]
        partners = decision.approve + decision.reject
        if len(done) > 1 and len({self.catalog.products[row] for row in partners}) == 1:
            done = [f"chose {self.name(partners[0])}"]
        what = "approved the look" if self.is_whole else " and ".join(done)
        return f"{what[0].upper()}{what[1:]} for {self._products([decision.row])}"
