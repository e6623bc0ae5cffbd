"""The features that templates are made of and the generator reads, and where traits lie in them."""

from functools import cache
from pathlib import Path

import numpy as np

from goeswith.encoders.layers import Layers

WEIGHTS = Path(__file__).with_name("weights.safetensors")
TRAITS = ("kind", "pattern", "material")  # Colour is no part of the features, but a shade.
FEATURES = 192


@cache
def net() -> Layers:
    return Layers.read(WEIGHTS)


def typical(trait: str) -> np.ndarray:
    """What each value adds to a garment's features. The last row, for none, adds nothing."""
    return net().weights[f"typical.{trait}"]


def is_legible(kind: int) -> bool:
    """Whether the generator draws it so that it can be told."""
    return bool(net().weights["legible"][kind])


def places_of(photos: np.ndarray) -> np.ndarray:
    return shift_of(photos - net().weights["mean"])


def shift_of(difference: np.ndarray) -> np.ndarray:
    """From a difference between the default photo encoder's vectors."""
    return difference @ net().weights["basis"]


def at_most(shift: np.ndarray, longest: float) -> np.ndarray:
    """`longest` is in the features' deviations."""
    return shift / max(np.sqrt(np.square(shift).mean()) / longest, 1)


def standardised(values: np.ndarray) -> np.ndarray:
    return (values - values.mean()) / max(values.std(), 1e-4)
