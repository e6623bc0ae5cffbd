"""A toll on the pieces that would be in every look, such as a wardrobe's white sneakers."""

from weakref import WeakKeyDictionary

import numpy as np

from goeswith.catalog.slots import CORE, OTHER, displaced
from goeswith.encoders.activation import softmax
from goeswith.looks.policy import POLICY
from goeswith.looks.scale import agreement_of
from goeswith.models.general import student_of
from goeswith.query.order import spread
from goeswith.query.pieces import PieceMaker

_FOUND: "WeakKeyDictionary[PieceMaker, np.ndarray]" = WeakKeyDictionary()


def tolls(maker: PieceMaker) -> np.ndarray:
    """By row. Each rises until its piece is the best partner no more often than its share."""
    if maker in _FOUND:
        return _FOUND[maker]
    encoded, general = maker.encoded, maker.trained.general
    found = np.zeros(len(encoded.catalog), np.float32)
    for slot, rows in enumerate(encoded.rows_of[:OTHER]):
        others = [encoded.rows_of[each] for each in CORE if each not in displaced([slot])]
        askers = spread(np.concatenate(others), POLICY.most_tolled)
        if general and len(askers) and 1 < len(rows) <= POLICY.most_tolled:
            ratings = general.ratings(student_of(encoded.features, np.append(askers, rows)))
            fits = agreement_of(ratings[: len(askers), len(askers) :]) / POLICY.near_tie
            own = np.zeros(len(rows), np.float32)
            for _ in range(POLICY.toll_rounds):
                own = (own + np.log(len(rows) * softmax(fits - own).mean(0) + 1e-9)).clip(0)
            found[rows] = POLICY.toll * own
    return _FOUND.setdefault(maker, found)
