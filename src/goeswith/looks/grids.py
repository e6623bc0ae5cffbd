"""Counting the good looks that many pieces make, for a capsule and for a possible purchase."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from goeswith.catalog.slots import BOTTOM, DRESS, OTHER, SHOES, TOP
from goeswith.looks.policy import POLICY
from goeswith.looks.pool import Pool
from goeswith.looks.search import complete
from goeswith.query.pieces import Pieces
from goeswith.query.request import Request
from goeswith.ranking.ranker import Ranker


class Grid(NamedTuple):
    """All looks that take one piece from each list of places."""

    choices: list[list[int]]
    scores: np.ndarray  # Zero where the pieces cannot be worn together.

    def good_looks(self) -> list[tuple[float, list[int]]]:
        is_good = self.scores >= POLICY.good
        places = list(map(np.take, self.choices, is_good.nonzero()))
        return list(zip(self.scores[is_good].tolist(), np.transpose(places).tolist(), strict=True))


def grids(pool: Pool, places: dict[int, list[int]], worn_with: int | None = None) -> list[Grid]:
    """Of tops with bottoms and of dresses, with shoes if there are any."""
    shoes = [SHOES] if places.get(SHOES) else []
    found = []
    for base in ([TOP, BOTTOM], [DRESS]):
        choices = [places.get(slot, []) for slot in (*base, *shoes)]
        choices += [] if worn_with is None else [[worn_with]]
        if all(choices) and len(choices) > 1:
            scores = np.where(pool.clashes(choices), 0, pool.judge.scores(choices))
            found.append(Grid(choices, scores))
    return found


def loners(ranker: Ranker, request: Request) -> list[int] | None:
    """The pieces whose best look is not good. None where there are too many to check."""
    passing = ranker.eligibility.on_offer(request.where)
    rows = [row for own in ranker.encoded.rows_of[:OTHER] for row in own[passing[own]].tolist()]
    if len(rows) > POLICY.most_checked:
        return None

    def is_alone(piece: Pieces) -> bool:
        looks = complete(ranker, piece, replace(request, is_varied=False), 1)
        return not looks or len(looks[0].pieces) < 2 or looks[0].score < POLICY.good

    return [row for row in rows if is_alone(ranker.maker.of_rows([row]))]
