"""What a piece loses on a day for having been worn, or being planned, on days near it.

The numbers are model-chosen, with `benchmarks/rotation.py --valid`.
"""

from collections.abc import Mapping

import numpy as np

from goeswith.attributes import roles
from goeswith.looks.advice import PLAINLY_ODD
from goeswith.looks.policy import POLICY
from goeswith.looks.scale import scale_of
from goeswith.query.occasion import Occasion
from goeswith.query.pieces import PieceMaker
from goeswith.query.request import Rotation
from goeswith.userdata.diary import Diary, Entry, wears_in

# The points for one wearing, and the days in which they halve. The slow part favours the neglected.
FADING = (20, 2), (4, 14)
OFTEN, TOO_OFTEN = 3, 40  # Wearings within `SAME_LOOK` days, and the points for one more.
MOST = 70
_SHARES = {roles.SHIRT: 1, roles.DRESS: 1.3, roles.PINAFORE: 0.8, roles.JUMPER: 0.8}
_SHARES |= {roles.BOTTOM: 0.3, roles.CARDIGAN: 0.2}
SHARES = np.array([_SHARES.get(role, 0.05) for role in range(roles.OTHER + 1)], np.float32)
SAME_LOOK = 14  # Days within which the same top and bottom are a repeat.
REMEMBERED = 200  # Days, after which nothing of a wearing is left.
IN_A_SHORTLIST = 0.05  # Spreads for a point.


def rotation(
    maker: PieceMaker,
    diary: Diary,
    day: int,
    occasion: Occasion | None,
    planned: Mapping[int, Entry] | None = None,
) -> Rotation | None:
    """The day's own looks do not count, so its ideas stay when one of them is worn."""
    near = diary.between(day - REMEMBERED, day + REMEMBERED)
    plans = (diary.planned if planned is None else planned).values()
    near += [e for e in plans if abs(e.day - day) <= SAME_LOOK and not diary.between(e.day, e.day)]
    near = [each for each in near if each.day != day]
    if not (near or diary.in_wash):
        return None
    days, rows = wears_in(near, diary.size)
    points = sum(first * 0.5 ** ((abs(days - day) - 1) / halving) for first, halving in FADING)
    is_often = np.bincount(rows[abs(days - day) < SAME_LOOK], minlength=diary.size) >= OFTEN
    total = np.bincount(rows, points, diary.size) + TOO_OFTEN * is_often
    wear = maker.encoded.wear
    shares = SHARES[wear["role"]]
    costs = MOST * np.tanh(total / MOST) * shares
    if occasion:  # However tired the right pieces are, one that is out of place is no fresher.
        is_odd = (occasion.suitability(wear) < PLAINLY_ODD) & ~occasion.is_taken_off(wear["role"])
        costs = np.where(is_odd, MOST * shares + POLICY.repeat_cost, costs)
    return Rotation(
        costs.astype(np.float32),
        IN_A_SHORTLIST * scale_of(maker).spread,
        np.isin(np.arange(diary.size), list(diary.in_wash)),
        [each.rows for each in near if abs(each.day - day) <= SAME_LOOK],
    )
