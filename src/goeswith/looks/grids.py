"""Counting the good looks that many pieces make, for a capsule and for a possible purchase."""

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
        found = np.argwhere(self.scores >= POLICY.good).tolist()
        return [
            (
                float(self.scores[tuple(at)]),
                [own[n] for own, n in zip(self.choices, at, strict=True)],
            )
            for at in found
        ]


def grids(pool: Pool, places: dict[int, list[int]], worn_with: int | None = None) -> list[Grid]:
    """Of tops with bottoms and of dresses, with shoes if there are any."""
    shoes = [SHOES] if places.get(SHOES) else []
    plans = (
        [places.get(slot, []) for slot in (*base, *shoes)] for base in ([TOP, BOTTOM], [DRESS])
    )
    lists = (plan if worn_with is None else [*plan, [worn_with]] for plan in plans if all(plan))
    return [
        Grid(choices, np.where(pool.clashes(choices), 0, pool.judge.scores(choices)))
        for choices in lists
        if len(choices) > 1
    ]


def loners(ranker: Ranker, request: Request) -> list[int] | None:
    """The pieces whose best look is not good. None where there are too many to check."""
    passing = ranker.eligibility.on_offer(request.where)
    rows = [row for own in ranker.encoded.rows_of[:OTHER] for row in own[passing[own]].tolist()]
    if len(rows) > POLICY.most_checked:
        return None

    def is_alone(piece: Pieces) -> bool:
        looks = complete(ranker, piece, request, 1)
        return not looks or len(looks[0].pieces) < 2 or looks[0].score < POLICY.good

    return [row for row in rows if is_alone(ranker.maker.of_rows([row]))]
