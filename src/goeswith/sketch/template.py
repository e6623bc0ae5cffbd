"""The partner that a score predicts: a few modes in feature space, each moved by a wish."""

from dataclasses import dataclass

import numpy as np

from goeswith.catalog.kinds import IN_SLOT
from goeswith.catalog.slots import BOTTOM
from goeswith.models.sketcher import space
from goeswith.query.move import Move
from goeswith.sketch.examples import Examples

OTHER_KIND, OTHER_COLOR, FADING = 0.02, 0.3, 0.7
OWN_SHARE = 0.8  # Of the matches' departure from what is typical.
LONGEST_DEPARTURE = 0.6  # Worn and phone photos stray further.
EMPHASIS = 0.35  # On what sets a kind apart within its slot, which averaging wears down.
LONGEST_EMPHASIS = 0.25
WISHED_KIND, WISHED_SHADE = 2.0, 0.4

Label = tuple[int, int]  # A kind and a colour.


@dataclass(frozen=True)
class Mode:
    """One way to be right. Jeans and a skirt may both be, and their average is neither."""

    label: Label
    features: np.ndarray
    shade: np.ndarray  # Red, green and blue, from 0 to 1.


@dataclass(frozen=True)
class Template:
    slot: int
    modes: list[Mode]

    @classmethod
    def of(
        cls, slot: int, labels: list[Label], matches: Examples, sample: Examples, move: Move
    ) -> "Template":
        """`matches` come best first. `sample` stands for the whole slot."""
        # What all of a catalogue's photos depart by is its way of taking them.
        usual = sample.departures.sum(0) / max(sample.has_photo.sum(), 1)
        modes = []
        for kind, color in labels:
            shares = shares_of((kind, color), matches)
            features = _features(slot, kind, matches, shares, usual, move)
            modes.append(Mode((kind, color), features, _shade(color, matches, shares, move)))
        return cls(slot, modes)


def shares_of(label: Label, matches: Examples) -> np.ndarray:
    """How much each match tells of a mode."""
    kinds, colors = matches.codes["kind"], matches.codes["color"]
    shares = np.where(kinds == label[0], 1, OTHER_KIND) / np.arange(1, len(kinds) + 1) ** FADING
    return shares * np.where(colors == label[1], 1, OTHER_COLOR)


def _features(
    slot: int, kind: int, matches: Examples, shares: np.ndarray, usual: np.ndarray, move: Move
) -> np.ndarray:
    """What is typical of the kind and of all that was wished; for the rest, the matches'."""
    shares, kinds = shares / max(shares.sum(), 0.5), space.typical("kind")
    features = kinds[kind] + move.shift
    for trait in space.TRAITS[1:]:
        typical, wished = space.typical(trait), move.traits.get(trait)
        features += typical[wished[0]] if wished else shares @ typical[matches.codes[trait]]
    kin = kinds[:-1][IN_SLOT[:, slot] > 0].mean(0)
    emphasis = space.at_most(EMPHASIS * (kinds[kind] - kin), LONGEST_EMPHASIS)
    if "kind" in move.traits and slot == BOTTOM:  # Red jeans and red trousers differ only in seams.
        emphasis *= WISHED_KIND
    departure = OWN_SHARE * (shares * matches.has_photo) @ (matches.departures - usual)
    return features + emphasis + space.at_most(departure, LONGEST_DEPARTURE)


def _shade(color: int, matches: Examples, shares: np.ndarray, move: Move) -> np.ndarray:
    """The colour, as light and as warm as the matches that have it."""
    weights = space.net().weights
    shares = shares * (matches.codes["color"] == color) * matches.has_photo
    usual, lowest, highest = weights["palette"][color]
    seen = matches.photos @ weights["shade.weight"][color] + weights["shade.bias"][color]
    departure = shares @ (seen.clip(lowest, highest) - usual) / (shares.sum() + 0.05)
    return usual + departure * (WISHED_SHADE if "color" in move.traits else 1)
