"""Finding a slot's best items without scoring all of them in full.

A slot that is small enough is scored whole. For callers that ask about every item, shortened
vectors pick the items to score. In the largest slots FAISS does that.
"""

import math
from collections.abc import Callable
from functools import cache, lru_cache

import numpy as np

from goeswith.catalog.slots import SLOTS
from goeswith.models.embeddings import widened
from goeswith.query.order import best_first, spread
from goeswith.query.pieces import Pieces
from goeswith.query.request import Request
from goeswith.ranking.faiss_index import SlotIndex, needs_index, reduction
from goeswith.ranking.scorer import Scorer

SHORTLIST = 2500
SCORED_AT_ONCE = 256  # Small enough to stay in the processor's cache.
# Larger slots use shortened vectors: for one query at a time, and for a block of them.
WHOLE_UP_TO, WHOLE_IN_BLOCKS = 500, 4000
WIDTH, SAMPLE = 64, 4000
SPARE = 2  # So many times the wanted items are scored exactly.
Leaders = tuple[np.ndarray, np.ndarray]  # Rows or places, and their exact scores, best first.


class Shortlist:
    def __init__(self, scorer: Scorer) -> None:
        self.scorer, self.encoded, self.scoring = scorer, scorer.encoded, scorer.scoring
        self.index, self.shortened = cache(self._index), lru_cache(len(SLOTS))(self._shortened)

    def prepare(self, slot: int, is_bulk: bool) -> None:
        self.scorer.vectors(slot, "candidate")
        if needs_index(len(self.encoded.rows_of[slot])):
            self.index(slot)
        if is_bulk and self._shortens(slot):
            self.shortened(slot, "candidate", None)

    def finder(
        self, pieces: Pieces, request: Request, slot: int, among: np.ndarray | None = None
    ) -> Callable[[int, np.ndarray], Leaders]:
        """Gives the best so many among the allowed. `among` are the reference scores, if known."""
        scorer, members = self.scorer, self.encoded.rows_of[slot]
        is_short = request.is_bulk and self._shortens(slot)
        if among is None and scorer.is_exact(slot) and not is_short:
            among = scorer.reference_scores(pieces, request, slot)

        def leaders(count: int, allowed: np.ndarray) -> Leaders:
            if is_short:
                vector = scorer.halves(pieces, slot)["candidate"]
                bias = scorer.bias(request, members)
                bias[~allowed] = -np.inf
                depth = min(SPARE * count, int(np.count_nonzero(allowed)))
                places, scores = self.block(vector[None], slot, "candidate", bias, depth, None)
                return members[places[0, :count]], scores[0, :count]
            if among is not None and scorer.is_exact(slot):
                rows, scores = members[allowed], among[allowed]
            else:
                rows = self._of_large_slot(pieces, request, slot, allowed, count)
                scores = scorer.scores(pieces, request, slot, rows)
            best = best_first(scores, count)
            return rows[best], scores[best]

        return leaders

    def block(
        self,
        queries: np.ndarray,
        slot: int,
        side: str,
        bias: np.ndarray,
        depth: int,
        own: int | None,
    ) -> Leaders:
        """Each query's best places in a slot. `own` is the queries' slot, if they share one."""
        vectors = self.scorer.vectors(slot, side)
        is_short = own is None or len(vectors) > WHOLE_IN_BLOCKS
        maps = self.shortened(slot, side, own) if is_short else ()
        every = queries @ maps[0] @ maps[1] if maps else queries @ vectors.T
        every += bias
        places = np.sort(highest(every, depth), axis=1)
        if is_short:
            scores = bias[places] + [vectors[p] @ q for p, q in zip(places, queries, strict=True)]
        else:
            scores = np.take_along_axis(every, places, 1)
        order = np.arange(len(places))[:, None], np.argsort(-scores, axis=1, kind="stable")
        return places[order], scores[order]

    def _shortens(self, slot: int) -> bool:
        is_plain = not self.scoring.template_weight and not self.scoring.swapped[:, slot].any()
        is_large = len(self.encoded.rows_of[slot]) > WHOLE_UP_TO
        return is_plain and is_large and self.scorer.is_exact(slot)

    def _of_large_slot(
        self, pieces: Pieces, request: Request, slot: int, allowed: np.ndarray, count: int
    ) -> np.ndarray:
        """The rows that lead on the inner product: `count`, or more if a template re-ranks them."""
        halves, rows = self.scorer.halves(pieces, slot), self.encoded.rows_of[slot]
        wide, rules = max(SHORTLIST, 3 * count), self.scorer.rules
        if needs_index(len(rows)) and list(halves) == ["candidate"]:
            found = self.index(slot).search(halves["candidate"], allowed, wide)
            if rules.boosts:  # The index knows nothing of them, or of a wish.
                lifts = rules.lifts[rows]
                found = np.union1d(found, np.flatnonzero(allowed & (lifts > np.median(lifts))))
            if request.wish and request.wish.weight:
                found = np.union1d(found, np.flatnonzero(request.wish.nearest(rows, allowed)))
            rows = rows[np.sort(found)]
        else:
            rows = rows[allowed]
        scores = self.scorer.bias(request, rows)
        for side, vector in halves.items():
            for start in range(0, len(rows), SCORED_AT_ONCE):
                span = slice(start, start + SCORED_AT_ONCE)
                stored = getattr(self.encoded.embeddings, side).take(rows[span], 0)
                scores[span] += widened(stored) @ vector
        return np.sort(rows[best_first(scores, wide if self.scoring.template_weight else count)])

    def _shortened(self, slot: int, side: str, own: int | None) -> tuple[np.ndarray, np.ndarray]:
        """A map for queries, and a column for each candidate. It takes a hundred rankings' time."""
        encoded, vectors = self.encoded, self.scorer.vectors(slot, side)
        queries = encoded.embeddings.query if side == "candidate" else encoded.embeddings.candidate
        askers = np.flatnonzero(encoded.described) if own is None else encoded.rows_of[own]
        centred = vectors - vectors.mean(0)
        sample = centred[spread(np.arange(len(centred)), SAMPLE)]
        maps = reduction(queries[spread(askers, SAMPLE)], sample, WIDTH)
        return maps[0], np.ascontiguousarray((centred @ maps[1]).T)

    def _index(self, slot: int) -> SlotIndex:
        if slot in self.encoded.search_indexes:
            return SlotIndex.from_bytes(self.encoded.search_indexes[slot])
        return SlotIndex.build(self.encoded.embeddings, self.encoded.rows_of[slot])


def highest(scores: np.ndarray, count: int) -> np.ndarray:
    """Each row's `count` highest places, in no order.

    They lie in the `count` groups with the highest maxima, and for many rows maxima are far
    cheaper than a partition of everything.
    """
    rows, width = scores.shape
    if rows == 1:
        return np.argpartition(scores, -count, axis=1)[:, -count:]
    size = math.isqrt(width // count)
    groups = width // size
    maxima = scores[:, : size * groups].reshape(rows, size, groups).max(1)
    best = np.argpartition(maxima, -count, axis=1)[:, -count:]
    inside = (best[:, None] + groups * np.arange(size)[:, None]).reshape(rows, -1)
    places = np.hstack([inside, np.tile(np.arange(size * groups, width), (rows, 1))])
    order = np.argpartition(np.take_along_axis(scores, places, 1), -count, axis=1)[:, -count:]
    return np.take_along_axis(places, order, 1)
