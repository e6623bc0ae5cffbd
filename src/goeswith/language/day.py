"""What a look is wanted for: the weather, a dress code and a style."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from goeswith.catalog.fields import STYLES

DRY, RAIN, SNOW = SKIES = ("dry", "rain", "snow")
QUIET, BOLD = "quiet", "bold"
NOT = "not "
_NAMED_STYLES = tuple(name for name in STYLES if name != "casual")  # That one is a dress code.
DAY_STYLES = (*_NAMED_STYLES, QUIET, BOLD, *(NOT + name for name in _NAMED_STYLES))
SAME_WEATHER = 6  # Degrees.


class Day(NamedTuple):
    """Temperatures are in Celsius, and are both None or neither. What was not said is empty."""

    low: float | None = None
    high: float | None = None
    sky: str = ""
    dress_code: str = ""
    style: str = ""

    def __bool__(self) -> bool:
        return self != Day()

    @property
    def is_wet(self) -> bool:
        return self.sky in (RAIN, SNOW)

    @property
    def degrees(self) -> str:
        if self.low is None:
            return ""
        return f"{self.low:g}°C" if self.low == self.high else f"{self.low:g} to {self.high:g}°C"

    @property
    def words(self) -> list[str]:
        """Each is read back as exactly what it stands for."""
        return list(filter(None, (self.dress_code, self.degrees, self.sky, self.style)))

    @property
    def kind(self) -> dict[str, Any]:
        """What is kept of it beside a no to a look."""
        mean = None if self.low is None or self.high is None else (self.low + self.high) / 2
        return {"dress_code": self.dress_code, "degrees": mean, "is_wet": self.is_wet}

    @classmethod
    def of_kind(cls, kind: Mapping[str, Any]) -> "Day":
        return cls(kind["degrees"], kind["degrees"], RAIN * kind["is_wet"], kind["dress_code"])

    def is_of(self, kind: Mapping[str, Any]) -> bool:
        """A dress code makes the kind even where only one of the two names a temperature."""
        own, theirs = self.kind["degrees"], kind["degrees"]
        if (self.dress_code, self.is_wet) != (kind["dress_code"], kind["is_wet"]):
            return False
        if own is None or theirs is None:
            return own == theirs or bool(self.dress_code or self.is_wet)
        return abs(own - theirs) <= SAME_WEATHER
