"""Shortened vectors that pick a slot's leaders, for callers that ask about every item."""

from functools import cache

import numpy as np

from goeswith.query.order import best_first, spread
from goeswith.query.pieces import Query
from goeswith.ranking.faiss_index import reduction
from goeswith.ranking.ranker import Ranker

EXACT_UP_TO = 500
WIDTH, SAMPLE = 64, 4000
SPARE = 3  # So many times the wanted leaders are scored exactly.


class Rough:
    """Making a slot's vectors takes as long as some hundred exact rankings."""

    def __init__(self, ranker: Ranker) -> None:
        self.ranker, self.shortened = ranker, cache(self._shortened)

    def serves(self, slot: int) -> bool:
        ranker = self.ranker
        is_plain = not ranker.scoring.template_weight and not ranker.scoring.swapped[:, slot].any()
        return (
            is_plain and ranker.is_exact(slot) and len(ranker.encoded.rows_of[slot]) > EXACT_UP_TO
        )

    def leaders(self, query: Query, slot: int, count: int, allowed: np.ndarray) -> np.ndarray:
        ranker, (to_short, short) = self.ranker, self.shortened(slot)
        rows, vector = ranker.encoded.rows_of[slot], ranker.halves(query, slot)["candidate"]
        bias = ranker.bias(query, rows)
        roughly = vector @ to_short @ short + bias
        roughly[~allowed] = -np.inf
        places = np.argpartition(roughly, -min(SPARE * count, len(rows)))[-SPARE * count :]
        places = np.sort(places[allowed[places]])
        scores = ranker.vectors(slot, "candidate")[places] @ vector + bias[places]
        return rows[places[best_first(scores, count)]]

    def _shortened(self, slot: int) -> tuple[np.ndarray, np.ndarray]:
        encoded, vectors = self.ranker.encoded, self.ranker.vectors(slot, "candidate")
        return shortened(encoded.embeddings.query, np.flatnonzero(encoded.described), vectors)


def shortened(
    queries: np.ndarray, askers: np.ndarray, candidates: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """A map for the queries of the rows `askers`, and a column for each candidate."""
    centred = candidates - candidates.mean(0)
    sample = centred[spread(np.arange(len(centred)), SAMPLE)]
    maps = reduction(queries[spread(askers, SAMPLE)], sample, WIDTH)
    return maps[0], np.ascontiguousarray((centred @ maps[1]).T)
