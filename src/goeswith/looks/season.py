"""Which pieces suit the weather, and which extras suit a look's season."""

from functools import reduce
from operator import and_
from typing import Any

import numpy as np

from goeswith.catalog.slots import BOTTOM, DRESS, OUTERWEAR
from goeswith.language.occasions import Occasion
from goeswith.looks.policy import POLICY


def needs_coat(occasion: Occasion | None) -> bool:
    return occasion is not None and (occasion.warmth or 0) > POLICY.cold


def bearable(weather: float, slot: int, warmth: np.ndarray) -> np.ndarray:
    """Which of a slot's pieces this weather allows, by their warmth."""
    if weather < POLICY.hot:
        return (warmth < POLICY.too_warm) & (slot != OUTERWEAR)
    if weather <= POLICY.cold or not len(warmth):
        return np.ones(len(warmth), bool)
    least = POLICY.too_light + (weather - POLICY.cold) * POLICY.strictness.get(slot, 0)
    if slot != DRESS:  # The warmest there is must do, but bare legs are worse than no look.
        lowest = POLICY.too_light if slot == BOTTOM else -1
        least = max(min(least, warmth.max() - POLICY.warmest_margin), lowest)
    return warmth >= least


def suits(slot: int, own: float, core: list[Any], wanted: float | None) -> Any:
    """By the warmth of an extra, of a look's other pieces, and of any weather that was named.

    The other pieces' may be arrays, for many looks at once.
    """
    season = sum(core) / len(core) if wanted is None else wanted
    if slot == OUTERWEAR:  # Over shorts or sandals, only a light one.
        is_covered = reduce(and_, [each > POLICY.bare for each in core])
        return (season > POLICY.hot) & (is_covered | (own < 0)) & (own - season < POLICY.coat_lead)
    return (abs(own) < POLICY.seasonal) | (abs(own - season) < POLICY.same_season)
