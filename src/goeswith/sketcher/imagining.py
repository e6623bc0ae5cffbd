"""From a kind, a colour and some examples to what the generator is given."""

from collections.abc import Collection, Mapping
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image

from goeswith.catalog.kinds import IN_SLOT
from goeswith.catalog.slots import BOTTOM
from goeswith.features.layers import Layers
from goeswith.sketcher.examples import Examples
from goeswith.sketcher.generator import generated
from goeswith.sketcher.painting import painted

WEIGHTS = Path(__file__).with_name("weights.safetensors")
TRAITS = ("kind", "pattern", "material")
OTHER_KIND, OTHER_COLOR, FADING = 0.02, 0.3, 0.7
OWN_SHARE = 0.8  # Of the examples' departure from what is typical.
LONGEST_DEPARTURE = 0.6  # In the features' deviations. Worn and phone photos stray further.
EMPHASIS = 0.35  # On what sets a kind apart within its slot, which averaging wears down.
LONGEST_EMPHASIS = 0.25
WISHED_KIND, WISHED_SHADE = 2.0, 0.4
VARIATION = 0.35


@cache
def _net() -> Layers:
    return Layers.read(WEIGHTS)


def is_legible(kind: int) -> bool:
    """Whether the generator draws it so that it can be told."""
    return bool(_net().weights["legible"][kind])


def _departures(examples: Examples) -> np.ndarray:
    """How each photo differs from what is typical of its description."""
    weights = _net().weights
    typical = sum(weights[f"typical.{trait}"][examples.codes[trait]] for trait in TRAITS)
    places = (examples.photos - weights["mean"]) @ weights["basis"]
    return (places - typical) * examples.photos.any(1, keepdims=True)


def features_of(
    named: Mapping[str, int],
    examples: Examples,
    shares: np.ndarray,
    catalogue: Examples,
    is_wished: bool,
) -> np.ndarray:
    """What is typical of the named traits, leaning to the examples for all else.

    What the whole `catalogue` departs by is its way of taking photos, and is left out.
    """
    weights, shares = _net().weights, shares / max(shares.sum(), 0.5)
    features = sum(
        weights[f"typical.{trait}"][named[trait]]
        if trait in named
        else shares @ weights[f"typical.{trait}"][examples.codes[trait]]
        for trait in TRAITS
    )
    kin = weights["typical.kind"][:-1][IN_SLOT[:, named["slot"]] > 0].mean(0)
    emphasis = _at_most(EMPHASIS * (weights["typical.kind"][named["kind"]] - kin), LONGEST_EMPHASIS)
    if is_wished and named["slot"] == BOTTOM:  # Red jeans and red trousers differ only in seams.
        emphasis *= WISHED_KIND
    usual = _departures(catalogue).sum(0) / max(catalogue.photos.any(1).sum(), 1)
    departure = OWN_SHARE * (shares * examples.photos.any(1)) @ (_departures(examples) - usual)
    return features + emphasis + _at_most(departure, LONGEST_DEPARTURE)


def _at_most(shift: np.ndarray, longest: float) -> np.ndarray:
    return shift / max(np.sqrt(np.square(shift).mean()) / longest, 1)


def shade_of(color: int, examples: Examples, shares: np.ndarray, is_wished: bool) -> np.ndarray:
    """Red, green and blue: the named colour, as light and as warm as the examples that have it."""
    weights = _net().weights
    shares = shares * (examples.codes["color"] == color) * examples.photos.any(1)
    usual, lowest, highest = weights["palette"][color]
    seen = examples.photos @ weights["shade.weight"][color] + weights["shade.bias"][color]
    departure = shares @ (seen.clip(lowest, highest) - usual) / (shares.sum() + 0.05)
    return usual + departure * (WISHED_SHADE if is_wished else 1)


def shares_of(named: Mapping[str, int], examples: Examples) -> np.ndarray:
    """How much each example tells of a kind in a colour. They come best first."""
    kinds, colors = examples.codes["kind"], examples.codes["color"]
    shares = (
        np.where(kinds == named["kind"], 1, OTHER_KIND) / np.arange(1, len(kinds) + 1) ** FADING
    )
    return shares * np.where(colors == named["color"], 1, OTHER_COLOR)


def imagined(
    named: Mapping[str, int],
    examples: Examples,
    catalogue: Examples,
    seed: int,
    aspect: float,
    wished: Collection[str] = (),
) -> Image.Image:
    """`named` has a slot, a kind and a colour. Any seed but 0 draws a variation.

    The traits that were `wished` for are drawn more plainly.
    """
    shares = shares_of(named, examples)
    features = features_of(named, examples, shares, catalogue, "kind" in wished)
    if seed:
        features = features + np.random.default_rng(seed).normal(0, VARIATION, len(features))
    shade = shade_of(named["color"], examples, shares, "color" in wished)
    return painted(generated(_net(), features, named["slot"], shade), shade, aspect)
