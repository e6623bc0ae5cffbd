"""What one more garment would add to a wardrobe."""

import numpy as np

from goeswith.attributes.twins import ALIKE
from goeswith.catalog.slots import CORE, EXTRAS, displaced
from goeswith.looks.grids import grids
from goeswith.looks.policy import POLICY
from goeswith.looks.pool import Pool
from goeswith.looks.score import RatedLook
from goeswith.looks.season import suits
from goeswith.models.embeddings import widened
from goeswith.query.order import best_first
from goeswith.query.pieces import Pieces
from goeswith.query.request import Request
from goeswith.ranking.ranker import Ranker


def good_looks(
    ranker: Ranker, piece: Pieces, request: Request, shown: int
) -> tuple[int, list[RatedLook]]:
    """How many good looks it is in, and the best few that share no other piece."""
    slot = piece.slots[0]
    others = [each for each in CORE if each not in displaced([slot])]
    pool = Pool(ranker, piece, others, request, POLICY.counted_depth)
    is_extra, warmth = slot in EXTRAS, pool.judge.warmth
    count, best = 0, list[tuple[float, list[int]]]()
    for grid in grids(pool, pool.places | {slot: [0]}, 0 if is_extra else None):
        scores = grid.scores
        if is_extra:  # The look must be good without it, and of its season.
            axes = np.ix_(*grid.choices[:-1])
            fits = suits(slot, warmth[0], [np.array(warmth)[axis] for axis in axes], None)
            scores = (
                scores * (fits & (pool.judge.scores(grid.choices[:-1]) >= POLICY.good))[..., None]
            )
        count += int((scores >= POLICY.good).sum())
        leading = np.zeros(scores.size, bool)
        leading[best_first(scores.ravel(), POLICY.best_considered)] = True
        best += grid._replace(scores=scores * leading.reshape(scores.shape)).good_looks()
    looks, used = list[RatedLook](), set[int]()
    for _, look in sorted(best, reverse=True):
        if len(looks) < shown and used.isdisjoint(look):
            looks.append(pool.judge.rated(sorted(look)))
            used.update(place for place in look if place)
    return count, looks


def is_twin(piece: Pieces, row: int) -> bool:
    """Whether an item has nearly the same photo."""
    own, theirs = piece.features(0)["photo"][0], piece.maker.encoded.features["photo"][row]
    is_telling = piece.maker.trained.spec.has_default_photo_encoder
    return bool(is_telling and widened(own) @ widened(theirs) > ALIKE)
