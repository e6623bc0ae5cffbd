"""What a piece or a look loses for not suiting a day. The numbers are model-chosen.

A cost is in the points of a look's score. That score ends at 100, so no taste makes up for much.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from goeswith.attributes import roles
from goeswith.catalog.fields import DRESS_CODES, FORMALITY, SUITS
from goeswith.language.day import BOLD, NOT, QUIET, RAIN, SNOW, Day

# By a piece's suitability, from out of place, through passable, to just right.
CODE_COSTS = {2e-4: 260, 0.02: 150, 0.1: 95, SUITS - 0.05: 50, SUITS + 0.1: 20, 0.6: 7, 1: 0}
# Of that, for what is only worn on the way.
TAKEN_OFF = dict.fromkeys(("party", "wedding", "formal", "funeral"), 0.4) | {"home": 0.06}
OTHERWISE_TAKEN_OFF = 0.2
STYLE_COST, SOAKED, OPEN_IN_THE_WET, DAMP_FEET = 30, 130, 120, 10
PLAINLY_WRONG = 90  # Nothing that costs more is found by a search for a day.
TOLERABLE = 20  # An extra that costs more is not added, and a match is not said to suit.
NAKED = 31  # The degrees at which one needs nothing on. Each piece takes some off that.
COLD_SLACK, WARM_SLACK, COLDEST, HOTTEST = 1, 2, -7, 28
COAT_WANTED = (-5, 11), (13, 0)  # The lowest temperature, and the degrees that a coat should add.
UNDER_LAYERS = 0.2  # Of the cost of a top that would be too light alone.
INDOORS, EXERTION, SWIMMING = 20, 6, 20  # Degrees.
MOSTLY_INDOORS = dict.fromkeys(("party", "wedding", "formal"), 0.35)  # Of a light piece's cost.
USUAL_WEATHER = {RAIN: 15, SNOW: -1, "beach": 27}  # Where no temperature is named.


def discomfort(degrees: Any) -> Any:
    """Of being so far outside what is comfortable. It rises smoothly from nothing."""
    gap = np.maximum(degrees, 0)
    return gap * (1.5 + 0.45 * gap)


@dataclass(frozen=True)
class Occasion:
    day: Day
    weight: float = 0  # Of a point, in the scores that rank matches.

    @cached_property
    def felt(self) -> tuple[float, float] | None:
        """The lowest and the highest temperature to dress for."""
        day = self.day
        usual = (
            None
            if day.dress_code == "home"
            else USUAL_WEATHER.get(day.sky, USUAL_WEATHER.get(day.dress_code))
        )
        low, high = (usual, usual) if day.low is None else (day.low, day.high)
        if low is None or high is None:
            return None
        if day.dress_code == "home":
            low = high = INDOORS + ((low + high) / 2 - INDOORS) / 2
        more = EXERTION * (day.dress_code == "sport")
        return max(low + more, COLDEST), max(high + more, COLDEST)

    @property
    def is_wet(self) -> bool:
        return self.day.is_wet and self.day.dress_code != "home"

    @property
    def aim(self) -> tuple[float, float]:
        """The warmth and formality of a fitting piece, from its slot's ordinary one."""
        warmth = np.interp(np.mean(self.felt), (-5, 18, 32), (0.4, 0, -0.4)) if self.felt else 0
        return float(warmth), FORMALITY.get(self.day.dress_code, 0)

    def suitability(self, wear: np.ndarray) -> np.ndarray:
        code = self.day.dress_code
        if not code:
            return np.ones(len(wear))
        is_a_walk = code == "beach" and self.felt and self.felt[1] < SWIMMING
        own = [
            DRESS_CODES.index(each) for each in (("outdoors", "casual") if is_a_walk else (code,))
        ]
        return wear["codes"][:, own].mean(1)

    def is_taken_off(self, role: np.ndarray) -> np.ndarray:
        """Shoes at home, and anywhere else a coat that the weather asks for."""
        is_home = self.day.dress_code == "home"
        return role == roles.SHOES if is_home else (role == roles.COAT) & bool(self.felt)

    def scores(self, wear: np.ndarray) -> np.ndarray:
        return (-self.weight * self.costs(wear, is_alone=True)).astype(np.float32)

    def costs(self, wear: np.ndarray, is_alone: bool = False) -> np.ndarray:
        """Of each piece. Within a look, warmth and shelter are the whole look's business."""
        role = wear["role"]
        is_coat = (role == roles.COAT) | (role == roles.VEST)
        costs = np.interp(
            np.log(self.suitability(wear) + 1e-9),
            np.log(list(CODE_COSTS)),
            list(CODE_COSTS.values()),
        )
        costs += STYLE_COST * self._off_style(wear)
        kept = TAKEN_OFF.get(self.day.dress_code, OTHERWISE_TAKEN_OFF)
        costs = np.where(self.is_taken_off(role), kept * costs.clip(max=100), costs)
        if self.felt:
            (low, high), is_layer = self.felt, is_coat | (role == roles.CARDIGAN)
            hour = 0.6 * low + 0.4 * high
            share: Any = np.where(is_layer, 0, np.where(role <= roles.JUMPER, UNDER_LAYERS, 1))
            share = 1 if is_alone else share * MOSTLY_INDOORS.get(self.day.dress_code, 1)
            costs += discomfort(wear["least"] - hour) * share
            comes_off = is_layer | (role == roles.JUMPER)
            too_warm = discomfort(np.where(comes_off, low, (hour + high) / 2) - wear["most"])
            costs += too_warm * np.where(is_coat & self.is_wet, 0.5, 1)
        if self.is_wet:
            is_open = np.interp(wear["warmth"], (0.22, 0.34), (1, 0)) * (role >= roles.SHOES)
            costs += OPEN_IN_THE_WET * is_open + DAMP_FEET * (role == roles.SHOES) * (
                1 - wear["rain"]
            )
            costs += is_alone * is_coat * self.exposure(wear["rain"])
        return costs.astype(np.float32)

    def exposure(self, shelter: Any) -> Any:
        """Of a look whose coats keep off so much rain."""
        return (SOAKED if self.day.sky == RAIN else DAMP_FEET) * np.maximum(1 - shelter / 0.95, 0)

    def lack_of_a_coat(self, coats_add: Any) -> Any:
        """In degrees. In frost, no number of thin layers does for a winter coat."""
        return float(np.interp(self.felt[0] if self.felt else NAKED, *COAT_WANTED)) - coats_add

    def gaps(self, worn: Any, kept_on: Any) -> tuple[Any, Any]:
        """Degrees too light and too warm, from what a look adds with and without its layers."""
        low, high = self.felt or (np.nan, np.nan)
        too_warm = np.maximum(min(low, HOTTEST) + worn, min(high, HOTTEST) + kept_on) - NAKED
        return NAKED - low - worn - COLD_SLACK, too_warm - WARM_SLACK

    def _off_style(self, wear: np.ndarray) -> Any:
        style = self.day.style
        if style in (QUIET, BOLD):
            return np.interp(wear["loudness"], (0.1, 0.6), (0, 1) if style == QUIET else (0.6, 0))
        ends = (0, 1.5) if style.startswith(NOT) else (1, 0)
        return np.interp(wear[style.removeprefix(NOT)], (0.2, 0.75), ends) if style else 0
