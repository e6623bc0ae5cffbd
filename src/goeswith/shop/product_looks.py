"""The look that a product's page shows. The widget, the review and the exports all ask here."""

from dataclasses import replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from goeswith.catalog.slots import OTHER
from goeswith.rules.matching import RuleSides
from goeswith.search.completing import complete
from goeswith.search.looks import POOR, RatedLook
from goeswith.search.pool import Terms
from goeswith.search.ranking import Ranker
from goeswith.search.rough import Rough

MOST_SHOWN = 6
LOOKS_BEHIND_LINKS = 4  # And so the most links of one slot, but for pins.
MOST_REMEMBERED = 100_000


class PageLook(NamedTuple):
    partners: list[int]  # Pinned ones first. Empty where nothing goes well.
    score: float | None


class ProductLooks:
    def __init__(
        self, ranker: Ranker, terms: Terms | None = None, rough: Rough | None = None
    ) -> None:
        self.ranker, self.catalog, self.rough = (
            ranker,
            ranker.encoded.catalog,
            rough or Rough(ranker),
        )
        self.terms = replace(terms or Terms(), may_be_partial=True, rough=self.rough)
        self.decided = ranker.decided  # New decisions need a new one of these.
        self.on_sale = ranker.passing_anywhere(self.terms.where)
        self.is_wearable = ranker.encoded.described & (ranker.encoded.embeddings.slot != OTHER)
        self.shown = lru_cache(MOST_REMEMBERED)(self._shown)

    def colors(self, rows: list[int]) -> list[int]:
        """The published ones among a product's items, those on sale first."""
        published = (row for row in rows if self.catalog.published[row])
        return sorted(published, key=lambda row: not self.on_sale[row])

    def products(self) -> dict[str, list[int]]:
        """The colours of each published product."""
        found = ((name, self.colors(rows)) for name, rows in self.catalog.rows_by_product.items())
        return {name: rows for name, rows in found if rows}

    def looks(self, row: int, count: int) -> list[RatedLook]:
        """Those that are good, or that a pin asked for, and have some other piece."""
        if not self.is_wearable[row]:
            return []
        query, pinned = self.ranker.steered(self.ranker.query([row])), set(self.pinned(row))

        def is_good(look: RatedLook) -> bool:
            return look.score >= POOR or not pinned.isdisjoint(look.pieces.rows)

        def made(without: tuple[int, ...]) -> list[RatedLook]:
            looks = complete(self.ranker, query, replace(self.terms, without=without), count)
            return [look for look in looks if len(look.pieces) > 1]

        looks, without = made(()), tuple[int, ...]()
        # A tuxedo is better shown with a shirt alone than with the shop's only sneakers.
        while looks and not is_good(looks[0]):
            fewer = {(*without, slot): made((*without, slot)) for slot in looks[0].pieces.slots[1:]}
            without, looks = max(fewer.items(), key=lambda each: [look.score for look in each[1]])
        return list(filter(is_good, looks))

    def pinned(self, row: int) -> list[int]:
        """In any slot: socks can be pinned to shoes, though they are in no look."""
        if not self.ranker.has_own_partners(row):
            return []
        query = self.ranker.steered(self.ranker.query([row]))
        return self.ranker.pinned(query, LOOKS_BEHIND_LINKS, self.terms.where)

    def partners(self, colors: list[int]) -> list[int]:
        """For a product in any colour: what is pinned to it, and then the pieces of its looks."""
        looks = next(filter(None, (self.looks(row, LOOKS_BEHIND_LINKS) for row in colors)), [])
        worn = [row for look in looks for row in look.pieces.rows]
        pinned = [partner for row in colors for partner in self._shown_pins(row, worn)]
        return [
            row
            for row in self._distinct(colors[0], pinned + worn)
            if not self._is_barred(colors, row)
        ]

    def _is_barred(self, colors: list[int], partner: int) -> bool:
        """A link cannot name a colour, so a no to one of them holds, unless another is approved."""
        decided, hard = self.decided, self._rules_by_id
        if not (decided.rejected or hard.rules):
            return False
        theirs = self.catalog.rows_by_product[self.catalog.products[partner]]
        approved, rejected = (
            any(each in theirs for row in colors for each in table.get(row, ()))
            for table in (decided.approved, decided.rejected)
        )
        is_forbidden = hard.fires(np.array(colors)[:, None], hard, np.array(theirs)).any()
        return bool(rejected or is_forbidden) and not approved

    @cached_property
    def _rules_by_id(self) -> RuleSides:
        hard = self.ranker.hard
        return hard.only(np.flatnonzero([rule.names_items for rule in hard.rules]))

    def _shown_pins(self, row: int, worn: list[int]) -> list[int]:
        """With a budget, only those that a look had the money for."""
        return [each for each in self.pinned(row) if self.terms.budget is None or each in worn]

    def _shown(self, row: int) -> PageLook:
        looks = self.looks(row, 1)
        worn = looks[0].pieces.rows if looks else []
        pinned = self._shown_pins(row, worn)
        # Of a pinned product's colours, the one that the look has.
        pinned.sort(key=lambda partner: partner not in worn)
        partners = self._distinct(row, pinned + worn)[:MOST_SHOWN]
        return PageLook(partners, looks[0].score if looks else None)

    def _distinct(self, own: int, rows: list[int]) -> list[int]:
        products = self.catalog.products
        others = np.array([row for row in rows if products[row] != products[own]], np.int64)
        return others[self.ranker.distinct(others, len(others))].tolist()
