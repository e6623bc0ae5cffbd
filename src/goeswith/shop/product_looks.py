"""The look that a product's page shows. The widget, the review and the exports all ask here."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import chain, combinations
from typing import NamedTuple, TypeVar

import numpy as np

from goeswith.attributes.roles import lacks_a_base
from goeswith.catalog.slots import CORE, OTHER
from goeswith.errors import InputError
from goeswith.hardware import in_processes
from goeswith.looks.outfits import complete
from goeswith.looks.policy import POLICY
from goeswith.looks.reviewed import GONE, Fitted, fitted, led_by, name_of, rated, refilled
from goeswith.looks.score import RatedLook
from goeswith.progress import track
from goeswith.query.filters import Audience
from goeswith.query.request import PLAIN, Request, Rotation
from goeswith.ranking.ranker import Ranker
from goeswith.rules.sides import RuleSides
from goeswith.shop.exposure import Exposure
from goeswith.userdata.verdicts import Page, Verdicts

MOST_REMEMBERED = 100_000
T = TypeVar("T")
R = TypeVar("R")


class PageLook(NamedTuple):
    partners: list[int]  # Pinned ones first. Empty where nothing goes well.
    score: float | None


class ProductLooks:
    def __init__(
        self, ranker: Ranker, request: Request = PLAIN, is_for_customers: bool = True
    ) -> None:
        self.ranker, self.catalog = ranker, ranker.encoded.catalog
        where = (*request.where, *[Audience.CUSTOMERS] * is_for_customers)
        self.request = replace(
            request,
            where=where,
            may_be_partial=True,
            is_bulk=True,
            is_steered=True,
            is_varied=False,
        )
        self.listed = self.catalog.public if is_for_customers else self.catalog.published
        self.decided = ranker.decided
        self.on_sale = ranker.eligibility.on_offer(self.request.where)
        self.is_wearable = ranker.encoded.described & (ranker.encoded.embeddings.slot != OTHER)
        self._is_extra = ~np.isin(ranker.encoded.embeddings.slot, CORE)
        self.is_withheld = np.zeros(len(self.catalog), bool)
        self._forget()

    def _forget(self) -> None:
        self.exposure = Exposure(self.ranker, self.listed & self.is_wearable, self.on_sale)
        self.shown = lru_cache(MOST_REMEMBERED)(self._shown)
        self.on_page = lru_cache(MOST_REMEMBERED)(self._on_page)

    def deciding(self, decided: Verdicts) -> "ProductLooks":
        other = copy(self)
        other.ranker, other.decided = self.ranker.deciding(decided), decided
        other._forget()
        return other

    def among(self, is_offered: Sequence[object]) -> "ProductLooks":
        """With no partners but these rows."""
        other, kept = copy(self), np.array(list(map(bool, is_offered)), bool)
        other.on_sale, other.is_withheld = self.on_sale & kept, ~kept
        other._forget()
        return other

    def colors(self, rows: list[int]) -> list[int]:
        """The published ones among a product's items, those on sale first."""
        published = (row for row in rows if self.listed[row])
        return sorted(published, key=lambda row: not self.on_sale[row])

    def products(self) -> dict[str, list[int]]:
        """The colours of each published product."""
        found = ((name, self.colors(rows)) for name, rows in self.catalog.rows_by_product.items())
        return {name: rows for name, rows in found if rows}

    def for_each(self, work: Callable[[T], R], items: Sequence[T]) -> Iterator[R]:
        """On every core, with progress."""
        return track(in_processes(work, items), len(items), "Making looks")

    def looks(self, row: int, count: int) -> list[RatedLook]:
        """The one that the review left comes first, and an approved one stands alone."""
        if not (page := self.decided.pages.get(row)):
            return self._made(row, 1 if self.is_approved(row) else count)
        first = rated(self.ranker, row, self.shown(row).partners)
        others = [] if page.is_approved or count == 1 else self._made(row, count)
        return led_by(first, others)[:count] if first else []

    def is_approved(self, row: int) -> bool:
        if page := self.decided.pages.get(row):
            return page.is_approved
        partners = self.shown(row).partners if row in self.decided.approved else []
        return bool(partners) and set(partners) <= set(self.decided.approved[row])

    def conflicts(self, row: int) -> list[str]:
        """What has happened to an approved look since it was approved."""
        if not ((page := self.decided.pages.get(row)) and page.is_approved):
            return []
        found, view = self._fitted(row, page), self.ranker.view
        gone = (name for name, colors in zip(page.names, page.pieces, strict=True) if not colors)
        said = [
            f"{next(gone) if each == GONE else name_of(view, each)} has left this look: it {why}."
            for each, why in found.left_out
        ]
        if found.partners and lacks_a_base(
            self.ranker.encoded.wear["role"][[row, *found.partners]]
        ):
            said.append("This look now has a layer with no top underneath.")
        for first, second in combinations(found.partners, 2):
            if self.decided.rejected.get(first, {}).get(second, page.age) > page.age:
                pair = f"{name_of(view, first)} with {name_of(view, second)}"
                said.append(f"You rejected {pair} after you approved this look, which has both.")
        return said

    def _fitted(self, row: int, page: Page) -> Fitted:
        """In a look that is not yet approved, pins come before the pieces that merely stayed."""
        if page.is_approved:
            return fitted(self.ranker, row, page.pieces, self.request, True)
        approved, own = set(self.decided.approved.get(row, ())), set(chain(*page.pieces))
        first = [colors for colors in page.pieces if approved.intersection(colors)]
        pins = [[each] for each in self.pinned(row) if each not in approved & own]
        rest = [colors for colors in page.pieces if colors not in first]
        found = fitted(self.ranker, row, [*first, *pins, *rest], self.request, False)
        return Fitted(found.partners, [e for e in found.left_out if e[0] in own or e[0] == GONE])

    def _made(self, row: int, count: int) -> list[RatedLook]:
        """The best one, those with the page's guests, and then the next best."""
        guests = self.exposure.guests(row) if count > 1 else []
        if not (best := self._best(row, count)):
            return []
        found, request = best[:1], self._request_for(row)
        least = max(best[0].score - POLICY.guest_lag, POLICY.poor)
        for guest in guests:
            if not any(guest in look.pieces.rows for look in found):
                given = self.ranker.maker.of_rows([row, guest])
                with suppress(InputError):  # A rule about whole looks may part them.
                    found += [
                        e for e in complete(self.ranker, given, request, 1) if e.score >= least
                    ]
        others = {frozenset(look.pieces.rows): look for look in (*found, *best)}
        return list(others.values())[:count]

    def _request_for(self, row: int) -> Request:
        costs, weight = self.exposure.steering(row)
        # A look needs shoes at any price, but it can do without a coat.
        is_needless = (costs > POLICY.dearest_extra) & self._is_extra & (not self.pinned(row))
        return replace(
            self.request, rotation=Rotation(costs, weight, self.is_withheld | is_needless)
        )

    def _best(self, row: int, count: int) -> list[RatedLook]:
        """Those that are good, or that a pin asked for, and have some other piece."""
        if not self.is_wearable[row]:
            return []
        piece, pinned = self.ranker.maker.of_rows([row]), set(self.pinned(row))
        request = self._request_for(row)

        def is_good(look: RatedLook) -> bool:
            return look.score >= POLICY.poor or not pinned.isdisjoint(look.pieces.rows)

        def made(without: tuple[int, ...]) -> list[RatedLook]:
            looks = complete(self.ranker, piece, replace(request, without=without), count)
            return [look for look in looks if len(look.pieces) > 1]

        looks, without = made(()), tuple[int, ...]()
        # A tuxedo is better shown with a shirt alone than with the shop's only sneakers.
        while looks and not is_good(looks[0]):
            fewer = {(*without, slot): made((*without, slot)) for slot in looks[0].pieces.slots[1:]}
            without, looks = max(fewer.items(), key=lambda each: [look.score for look in each[1]])
        return list(filter(is_good, looks))

    def pinned(self, row: int) -> list[int]:
        """In any slot: socks can be pinned to shoes, though they are in no look."""
        if not self.ranker.has_pins(row):
            return []
        piece = self.ranker.maker.of_rows([row])
        return self.ranker.pinned(piece, self.request, POLICY.looks_behind_links)

    def chosen_for(self, product: str) -> list[str]:
        """The products that were approved for it, or pinned to it."""
        rows = self.catalog.rows_by_product.get(product, [])
        pages = (
            self.shown(r).partners for r in rows if r in self.decided.pages and self.is_approved(r)
        )
        return [self.catalog.products[each] for each in chain(*map(self.pinned, rows), *pages)]

    def partners(self, colors: list[int]) -> list[int]:
        """For a product in any colour: its approved look, or else its pins and its looks."""
        if approved := list(filter(self.is_approved, colors)):
            rows = [partner for row in approved for partner in self.shown(row).partners]
            rows = list({self.catalog.products[row]: row for row in rows}.values())
        else:
            of_colors = (self.looks(row, POLICY.looks_behind_links) for row in colors)
            looks = next(filter(None, of_colors), [])
            worn = [row for look in looks for row in look.pieces.rows]
            pinned = [partner for row in colors for partner in self._shown_pins(row, worn)]
            rows = self._distinct(colors[0], pinned + worn)
        return [row for row in rows if not (self.is_withheld[row] or self._is_barred(colors, row))]

    def _is_barred(self, colors: list[int], partner: int) -> bool:
        """A link cannot name a colour, so a no to one of them holds, unless another is approved."""
        decided, hard = self.decided, self._rules_by_id
        if not (decided.rejected or hard.rules):
            return False
        theirs = self.catalog.colors_of(partner)
        approved, rejected = (
            any(each in theirs for row in colors for each in table.get(row, ()))
            for table in (decided.approved, decided.rejected)
        )
        is_forbidden = hard.fires(np.array(colors)[:, None], hard, np.array(theirs)).any()
        return bool(rejected or is_forbidden) and not approved

    @cached_property
    def _rules_by_id(self) -> RuleSides:
        hard = self.ranker.maker.hard
        return hard.only(np.flatnonzero([rule.names_items for rule in hard.rules]))

    def _shown_pins(self, row: int, worn: list[int]) -> list[int]:
        """With a budget, only those that a look had the money for."""
        return [each for each in self.pinned(row) if self.request.budget is None or each in worn]

    def _shown(self, row: int) -> PageLook:
        if page := self.decided.pages.get(row):
            found = self._fitted(row, page)
            partners = found.partners
            if not page.is_approved:
                partners = refilled(self.ranker, row, found, self._request_for(row))
            look = rated(self.ranker, row, partners)
            return PageLook(partners, look.score if look else None)
        looks = self._made(row, 1)
        worn = looks[0].pieces.rows[1:] if looks else []
        pinned = self._shown_pins(row, worn)
        if others := [[each] for each in pinned if each not in worn]:  # Where there is room.
            pieces = [*([each] for each in worn), *others]
            worn = fitted(self.ranker, row, pieces, self.request, False).partners
        partners = self._distinct(row, [each for each in pinned if each in worn] + worn)
        return PageLook(partners[: POLICY.most_shown], looks[0].score if looks else None)

    def _on_page(self, row: int) -> list[list[int]]:
        """The partners in each look of a page."""
        looks = [] if self.is_approved(row) else self.looks(row, POLICY.looks_on_a_page)[1:]
        later = (self._distinct(row, look.pieces.rows)[: POLICY.most_shown] for look in looks)
        first = self.shown(row).partners
        return (
            list({frozenset(own): own for own in (first, *later) if own}.values()) if first else []
        )

    def side_by_side(self, row: int, looks: list[list[int]]) -> list[int]:
        """Each look's first partner, and then the others."""
        leading = [look[0] for look in looks]
        return self._distinct(row, [*leading, *chain(*looks)])[: POLICY.most_shown]

    def by_chance(self, row: int, draw: np.random.Generator) -> list[list[int]]:
        """Its page with any allowed piece of the same slot in each place, to compare ours with."""
        ranker, piece = self.ranker, self.ranker.maker.of_rows([row])

        def other(partner: int) -> int:
            slot = int(ranker.encoded.embeddings.slot[partner])
            rows = ranker.encoded.rows_of[slot][ranker.allowed(piece, self.request, slot)]
            return int(draw.choice(rows)) if len(rows) else partner

        looks = (self._distinct(row, list(map(other, look))) for look in self.on_page(row))
        return list(filter(None, looks))

    def _distinct(self, own: int, rows: list[int]) -> list[int]:
        products = self.catalog.products
        others = np.array([row for row in rows if products[row] != products[own]], np.int64)
        return others[self.ranker.encoded.distinct(others, len(others))].tolist()
