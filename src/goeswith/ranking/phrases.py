"""A shopper's words for each part of a score."""

from typing import NamedTuple

from goeswith.attributes.style import NOTABLE


class Traits(NamedTuple):
    color: str
    warmth: float
    formality: float
    is_bold: bool


def in_favour(part: str, given: Traits, match: Traits, is_styled: bool) -> str:
    """Why a part of the score is above a typical item's. Empty where there is nothing to say."""
    match part:
        case "warmth":
            said = "both for warm weather", "both for cold weather", "for the same season"
            return _agreeing(given.warmth, match.warmth, *said)
        case "formality":
            said = "both casual", "both dressy", "just as smart"
            return _agreeing(given.formality, match.formality, *said)
        case "pattern" if given.is_bold and not match.is_bold:
            return "a plain piece calms the print"
        case "pattern" if match.is_bold and not given.is_bold:
            return "its print lifts a plain piece"
        case "color" if given.color and match.color:
            is_same = given.color == match.color
            return f"both in {match.color}" if is_same else f"{match.color} goes with {given.color}"
        case "pattern" | "color":
            return ""
        case "pairing":
            return "pieces like these are often worn together"
        case "likeness":
            return "in the same style"
        case "boost":
            return "boosted by a rule"
        case "company":
            return "they have partners in common"
        case "popularity":
            return "a favourite in outfits" if is_styled else "like the favourites in outfits"
    return "like the partners in the outfits it learned from"


def against(part: str, given: Traits, match: Traits) -> str:
    """The same for a part that is below."""
    if part == "warmth" and abs(gap := match.warmth - given.warmth) > 2 * NOTABLE:
        return f"but for {'colder' if gap > 0 else 'warmer'} weather"
    if part == "formality" and abs(gap := match.formality - given.formality) > 2 * NOTABLE:
        return f"but {'dressier' if gap > 0 else 'more casual'}"
    if part == "boost":
        return "but lowered by a rule"
    if part == "color" and given.color and match.color:
        is_same = given.color == match.color
        return (
            f"but a lot of {match.color}" if is_same else f"but {match.color} fights {given.color}"
        )
    return "but two prints compete" if part == "pattern" and given.is_bold and match.is_bold else ""


def _agreeing(first: float, second: float, low: str, high: str, near: str) -> str:
    if max(first, second) < -NOTABLE:
        return low
    if min(first, second) > NOTABLE:
        return high
    return near if abs(first - second) < 1.5 * NOTABLE else ""
