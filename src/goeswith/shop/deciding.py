"""Recording a decision of the review, and telling what else it touches."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from typing import NamedTuple

from goeswith.catalog.problems import first_few
from goeswith.errors import InputError
from goeswith.search.reviewed import fitted, name_of, refilled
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
    is_whole: bool  # What it approves is the whole look.


class _Page(NamedTuple):
    partners: list[int]
    is_approved: bool


_NO_PAGE = _Page([], False)  # The look is left to the model.


@dataclass
class Deciding:
    looks: ProductLooks  # As they were before.
    records: Records
    decision: Decision

    def __post_init__(self) -> None:
        self.catalog, self.before = self.looks.catalog, self.looks.decided
        self.rows = self._colors(self.decision.row)
        self.earlier = list(self._decided_before())

    def record(self) -> list[str]:
        """Returns what the user should know about other decisions and other pieces."""
        decision, touched = self.decision, self._touched()
        self.records.label = self._label()
        for row in touched:  # A look that was approved piece by piece stays whole too.
            if row not in self.before.pages and self.looks.is_approved(row):
                self._put_page(self.before, row, _Page(self.looks.shown(row).partners, True), False)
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
        pages = {row: page for row in self.rows if (page := self._page(now, row))}
        own, approved = pages.get(self.decision.row, _NO_PAGE), now.decided.approved
        is_wide = own.is_approved and not self.decision.is_narrow
        is_wide &= all(set(own.partners).issubset(approved.get(row, ())) for row in self.rows)
        replaced, still_covered = set(self.rows if is_wide else pages), set[int]()
        for value in self.records.values(PAGE):
            if (rows := set(rows_of(self.catalog, value))) and rows <= replaced:
                self.records.delete(PAGE, value)
            else:
                still_covered |= rows
        for row, page in ({self.decision.row: own} if is_wide else pages).items():
            if page.partners or row in still_covered:
                self._put_page(now.decided, row, page, is_wide)

    def _page(self, now: ProductLooks, row: int) -> _Page | None:
        """None where the decision does not touch it."""
        decision, shown = self.decision, self.looks.shown(row).partners
        approved, rejected = now.decided.approved.get(row, []), now.decided.rejected.get(row, {})
        if decision.is_whole:
            found = fitted(now.ranker, row, [[each] for each in decision.approve], now.terms, True)
            for piece, why in found.left_out if row == decision.row else ():
                name = name_of(now.ranker, piece)
                raise InputError(f"this look cannot be approved: {name} {why}")
            return _Page(found.partners, True)
        if decision.approve or not rejected.keys().isdisjoint(shown):
            if not shown:
                return _NO_PAGE
            pieces = [[each] for each in dict.fromkeys([*decision.approve, *shown])]
            is_settled = self.looks.is_approved(row)
            found = fitted(now.ranker, row, pieces, now.terms, is_settled)
            partners = refilled(now.ranker, row, found, now.terms)
            return _Page(partners, bool(partners) and set(partners) <= set(approved))
        page = self.before.pages.get(row)
        if not (decision.undo and page) or (page.is_approved and set(shown) <= set(approved)):
            return None
        is_allowed_again = rejected != self.before.rejected.get(row, {})
        return _NO_PAGE if is_allowed_again or not approved else _Page(shown, False)

    def _put_page(self, decided: Verdicts, row: int, page: _Page, is_wide: bool) -> None:
        catalog, approved = self.catalog, set(decided.approved.get(row, ()))
        pieces = [  # Another colour may stand in for a piece whose colours are all approved.
            subject_of(catalog, each, approved.issuperset(catalog.colors_of(each)))
            for each in page.partners
        ]
        value = subject_of(catalog, row, is_wide) | {"approved": page.is_approved}
        value |= {"items": [p["item"] for p in pieces], "products": [p["product"] for p in pieces]}
        self.records.put(PAGE, value)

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
        decision, row, name = self.decision, self.decision.row, partial(name_of, self.looks.ranker)
        before, shown = self.looks.shown(row).partners, after.shown(row).partners
        rejected = after.decided.rejected
        for partner in decision.approve:
            if any(partner in self.before.rejected.get(own, ()) for own in self.rows):
                yield f"This takes back the rejection of {name(partner)} with {name(row)}."
        for first, second in combinations(shown, 2):
            if second in rejected.get(first, ()) and not {first, second} <= set(before):
                pair = f"{name(first)} was rejected with {name(second)}"
                yield f"{pair} on another page. In this look they stay together."
        meant = {*decision.approve, *(() if decision.is_whole else before)}
        for piece in sorted(meant.difference(shown, rejected.get(row, ()), decision.undo)):
            pieces = [[each] for each in (*shown, piece)]
            found = fitted(after.ranker, row, pieces, after.terms, after.is_approved(row))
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
            "took back": decision.undo,
        }
        done = [f"{verb} {self._products(rows)}" for verb, rows in verbs.items() if rows]
        what = "approved the look" if decision.is_whole else " and ".join(done)
        return f"{what[0].upper()}{what[1:]} for {self._products([decision.row])}"
