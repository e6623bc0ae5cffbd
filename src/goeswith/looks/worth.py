"""What one more garment would add to a wardrobe."""

import numpy as np

from goeswith.attributes.twins import ALIKE
from goeswith.catalog.slots import EXTRAS, INSTEAD
from goeswith.looks.grids import CORE, DEPTH, grids
from goeswith.looks.pool import Pool, Terms
from goeswith.looks.score import GOOD, RatedLook
from goeswith.looks.search import suits
from goeswith.models.embeddings import widened
from goeswith.query.order import best_first
from goeswith.query.pieces import NOT_IN_CATALOG, Query
from goeswith.ranking.ranker import Ranker

BEST_CONSIDERED = 2000


def good_looks(
    ranker: Ranker, piece: Query, terms: Terms, shown: int
) -> tuple[int, list[RatedLook]]:
    """How many good looks it is in, and the best few that share no other piece."""
    slot = piece.slots[0]
    others = [each for each in CORE if each not in (slot, *INSTEAD.get(slot, ()))]
    pool = Pool(ranker, piece, others, terms, DEPTH)
    is_extra, warmth = slot in EXTRAS, pool.judge.scales[0]
    count, best = 0, list[tuple[float, list[int]]]()
    for grid in grids(pool, pool.places | {slot: [0]}, 0 if is_extra else None):
        scores = grid.scores
        if is_extra:  # The look must be good without it, and of its season.
            axes = np.ix_(*grid.choices[:-1])
            fits = suits(slot, warmth[0], [np.array(warmth)[axis] for axis in axes], None)
            scores = scores * (fits & (pool.judge.scores(grid.choices[:-1]) >= GOOD))[..., None]
        count += int((scores >= GOOD).sum())
        leading = np.zeros(scores.size, bool)
        leading[best_first(scores.ravel(), BEST_CONSIDERED)] = True
        best += grid._replace(scores=scores * leading.reshape(scores.shape)).good_looks()
    looks, used = list[RatedLook](), set[int]()
    for _, look in sorted(best, reverse=True):
        if len(looks) < shown and used.isdisjoint(look):
            looks.append(pool.judge.rated(sorted(look)))
            used.update(place for place in look if place)
    return count, looks


def likest(ranker: Ranker, piece: Query, terms: Terms) -> tuple[int, bool] | None:
    """The item of its slot that is likest, by photo or else by text, and whether it is a twin."""
    slot, stored = piece.slots[0], ranker.encoded.features
    rows = ranker.encoded.rows_of[slot][ranker.passing(terms.where, slot)]
    if not len(rows := rows[rows != piece.rows[0]]):
        return None
    is_new = piece.rows[0] == NOT_IN_CATALOG
    own = (
        piece.new_item(0).features
        if is_new
        else ranker.encoded.features_of(piece.rows, ranker.trained)
    )
    for name in ("photo", "sentence"):
        if own[name].any() and (theirs := stored[name][rows]).any():
            likeness = widened(theirs) @ widened(own[name][0])
            is_telling = name == "photo" and ranker.trained.spec.has_default_photo_encoder
            return int(rows[likeness.argmax()]), bool(is_telling and likeness.max() > ALIKE)
    vectors = widened(ranker.encoded.embeddings.candidate[rows])
    return int(rows[np.square(vectors - piece.embeddings.candidate[0]).sum(1).argmin()]), False
