"""What one more garment would add. Here a look is its top and bottom, or its dress."""

from typing import NamedTuple

import numpy as np

from goeswith.attributes import roles
from goeswith.attributes.style import codes_of
from goeswith.attributes.twins import ALIKE
from goeswith.catalog.items import ItemTable
from goeswith.looks.extras import in_season
from goeswith.looks.outfits import varied
from goeswith.looks.policy import POLICY
from goeswith.looks.pool import Pool
from goeswith.looks.score import RatedLook
from goeswith.looks.search import Search
from goeswith.models.embeddings import widened
from goeswith.query.pieces import Pieces
from goeswith.query.request import Request
from goeswith.ranking.ranker import Ranker


class Gain(NamedTuple):
    fits: int  # The good looks that it is in,
    new: int  # and those of them in which nothing that is here could take its place.
    looks: list[RatedLook]


def gain(ranker: Ranker, piece: Pieces, request: Request, shown: int) -> Gain:
    others = _stand_ins(ranker, piece, request)[: POLICY.counted_depth].tolist()
    pool = Pool(ranker, piece, [request], POLICY.counted_depth, others=others)
    search, role = Search(pool, None), pool.roles[0]
    spare_shoes = search.among(roles.SHOES)[POLICY.counted_shoes :]
    search.offered = np.setdiff1d(search.offered, spare_shoes)
    search.width, search.endings = POLICY.counted_depth**2, 1
    looks = search.cores(search.starting([[0]]))
    looks = looks.take(
        (search.scores(looks) >= POLICY.good) & (looks.lacks == 0) & (looks.weights > 0)
    )
    looks = looks.take(np.sort(np.unique(looks.places[:, :-1], return_index=True, axis=0)[1]))
    rest = search.starting(looks.places[:, 1:])
    if role in (*roles.LAYERS, roles.BAG, roles.ACCESSORY):  # It does not make a poor look good.
        fits = (search.scores(rest) >= POLICY.good) & in_season(search, looks, np.array([0]))[:, 0]
        looks, rest = looks.take(fits), rest.take(fits)
    sums, weights, can_join = search.trying(rest, np.array(pool.others, np.int64))
    is_as_good = can_join & (search.judge.scores(sums, weights) >= POLICY.good - POLICY.nearly_good)
    is_new = ~is_as_good.any(1) & (role not in (roles.BAG, roles.ACCESSORY))
    search.offered = search.offered[:0]  # No extras.
    best = (looks.take(is_new) if is_new.any() else looks).take(slice(POLICY.width))
    return Gain(len(is_new), int(is_new.sum()), varied(search, best, shown))


def _stand_ins(ranker: Ranker, piece: Pieces, request: Request) -> np.ndarray:
    """Shoes and layers for the same weather, and others of the same kind, colour and print."""
    encoded, [slot], [own] = ranker.encoded, piece.slots, piece.wear
    rows = encoded.rows_of[slot][ranker.eligibility.allowed(piece, slot, request.where)]
    if own["role"] in (*roles.LAYERS, roles.SHOES):
        wear = encoded.wear[rows]
        is_alike = abs(wear["least"] - own["least"]) < POLICY.same_weather
        is_alike &= (wear["rain"] > roles.KEEPS_OFF_RAIN) | (own["rain"] <= roles.KEEPS_OFF_RAIN)
        is_alike &= (wear["role"] == own["role"]) | (own["role"] != roles.CARDIGAN)
    else:
        codes = codes_of(ItemTable({name: [cell] for name, cell in piece.cells(0).items()}))
        is_alike = np.all(
            [encoded.codes[n][rows] == codes[n] for n in ("kind", "color", "pattern")], 0
        )
    return rows[is_alike | are_twins(piece, rows)]


def are_twins(piece: Pieces, rows: np.ndarray) -> np.ndarray:
    """Which of these items have nearly the same photo."""
    own, theirs = piece.features(0)["photo"][0], piece.maker.encoded.features["photo"][rows]
    return (
        widened(theirs) @ widened(own) > ALIKE
    ) & piece.maker.trained.spec.has_default_photo_encoder
