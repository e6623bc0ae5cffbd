"""Which partners a product's page favours: those near its price, and its guests.

A few easy pieces would be on every page. So each item on sale is the guest of one page that it goes
well with, and one of that page's later looks is built around it.
"""

from collections import defaultdict
from functools import cache, cached_property
from zlib import crc32

import numpy as np

from goeswith.attributes import roles
from goeswith.looks.policy import POLICY
from goeswith.looks.scale import scale_of
from goeswith.looks.score import Judge
from goeswith.ranking.ranker import Ranker

GROUP = 800  # Items that are matched among themselves, so that no page waits for a whole shop.
POINTS_A_SPREAD = 10  # Of a look's score, where one of its pairs gains a spread.


class Exposure:
    def __init__(self, ranker: Ranker, may_host: np.ndarray, on_sale: np.ndarray) -> None:
        self.ranker, self.may_host, self.on_sale = ranker, may_host, on_sale
        self._guests_in = cache(self._match)

    def steering(self, row: int) -> tuple[np.ndarray, float]:
        """The points that each partner loses for its price, and a point's weight in a ranking."""
        weight = scale_of(self.ranker.maker).spread / POINTS_A_SPREAD
        return self._price_costs(row, slice(None)), weight

    def guests(self, row: int) -> list[int]:
        return self._guests_in(int(self._groups[row])).get(row, [])

    @cached_property
    def _log_prices(self) -> np.ndarray:
        prices = self.ranker.encoded.columns["price"].numbers
        return np.log2(np.where(prices > 0, prices, np.nan)).astype(np.float32)

    def _price_costs(self, own: int | np.ndarray, partners: slice | np.ndarray) -> np.ndarray:
        doublings = self._log_prices[partners] - self._log_prices[own]
        beyond = np.maximum(doublings - POLICY.dearer, (-doublings - POLICY.cheaper) / 2)
        return POLICY.price_cost * np.fmax(beyond, 0)

    @cached_property
    def _groups(self) -> np.ndarray:
        """By each item's key, so that most keep their hosts when the catalogue changes."""
        keys = self.ranker.encoded.catalog.keys
        count = 1 << (len(keys) // GROUP).bit_length()
        return np.array([crc32(key.encode()) % count for key in keys])

    def _match(self, group: int) -> dict[int, list[int]]:
        """The guest with the poorest choice of hosts chooses first."""
        rows, ranker = np.flatnonzero(self.may_host & (self._groups == group)), self.ranker
        pieces = ranker.maker.of_rows(rows.tolist())
        judge, role = Judge(pieces), pieces.wear["role"]
        fits = judge.pairs.weighted[:-1, :-1] / judge.scale.spread
        fits -= self._price_costs(rows[None], rows[:, None]) / POINTS_A_SPREAD
        slots = pieces.embeddings.slot
        is_barred = roles.RIVALS[role][:, role] | (slots[:, None] == slots)
        is_barred |= ranker.eligibility.clashes(pieces) | (judge.pairs.weights[:-1, :-1] < 1)
        fits[is_barred | ~self.on_sale[rows, None]] = -np.inf
        found = defaultdict[int, list[int]](list)
        for guest in np.argsort(fits.max(1, initial=-np.inf), kind="stable").tolist():
            if fits[guest, host := int(fits[guest].argmax())] > -np.inf:
                (own := found[int(rows[host])]).append(int(rows[guest]))
                fits[:, host] -= np.inf if len(own) == POLICY.most_guests else POLICY.crowding
        return found
