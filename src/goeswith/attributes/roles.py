"""What each piece does in a look, and the weather that it is for. The curves are model-chosen."""

from functools import cache

import numpy as np

from goeswith.attributes import heads
from goeswith.catalog import slots
from goeswith.catalog.fields import DRESS_CODES, STYLES
from goeswith.catalog.items import ItemTable

# A jumper can be the only top, or go over a shirt. A cardigan and a pinafore need one under them,
# and a vest, such as a blazer or a gilet, can go under a coat.
SHIRT, JUMPER, CARDIGAN, BOTTOM, DRESS, PINAFORE, VEST, COAT, SHOES, BAG, ACCESSORY, OTHER = range(
    12
)
BASES, LEGS, LAYERS = (SHIRT, JUMPER), (BOTTOM, DRESS, PINAFORE), (CARDIGAN, COAT, VEST)
_OF_SLOT = np.array([SHIRT, BOTTOM, DRESS, COAT, SHOES, BAG, ACCESSORY, OTHER])
_OVER_A_BASE = np.array([CARDIGAN, BOTTOM, PINAFORE, VEST, SHOES, BAG, ACCESSORY, OTHER])

RIVALS = np.eye(OTHER + 1, dtype=bool)  # Which two have no room beside each other.
RIVALS[np.ix_(LEGS, LEGS)] = RIVALS[DRESS, BASES] = RIVALS[BASES, DRESS] = True

# By a piece's warmth: the degrees that it adds, and the least and the most that it is worn at.
_CURVES: dict[int, dict[float, tuple[float, int, int]]] = {
    slots.TOP: {
        0.10: (1, 19, 40), 0.29: (3, 13, 40), 0.44: (5, 6, 27), 0.51: (6, 3, 23),
        0.65: (8, -4, 19), 0.75: (9.5, -8, 16), 0.9: (12, -12, 12),
    },
    slots.BOTTOM: {
        0.14: (0, 22, 40), 0.3: (1.5, 16, 36), 0.43: (2.5, 8, 30), 0.55: (4, -2, 26),
        0.65: (5, -6, 22), 0.92: (8, -15, 3),
    },
    slots.DRESS: {0.14: (2, 21, 40), 0.3: (4, 16, 36), 0.42: (6, 9, 28), 0.74: (12, -4, 15)},
    slots.OUTERWEAR: {
        0.28: (1, 18, 30), 0.55: (4, 13, 22), 0.66: (6.5, 8, 18), 0.8: (10, 2, 13),
        0.86: (13, -3, 11), 0.94: (16, -10, 7),
    },
    slots.SHOES: {
        0.1: (0, 21, 40), 0.2: (0.4, 18, 36), 0.38: (1, 9, 28), 0.48: (1.5, 2, 26),
        0.76: (3, -4, 18), 0.95: (4.5, -15, 4),
    },
    slots.BAG: {0.1: (0, 20, 40), 0.35: (0, -15, 40)},
    slots.ACCESSORY: {
        0.1: (0, 20, 40), 0.3: (0, 10, 40), 0.5: (0, -15, 40),
        0.75: (0, -15, 13), 0.9: (0, -15, 8),
    },
}  # fmt: skip
KEEPS_OFF_RAIN = 0.5
WITH_NO_SLEEVES = 0.45  # Of what a layer adds: a gilet is no winter coat.
_SCALARS = ("warmth", "adds", "least", "most", "rain", "loudness")
WEAR = np.dtype(
    [
        ("role", "i1"),
        *((name, "f4") for name in (*_SCALARS, *STYLES)),
        ("codes", "f4", len(DRESS_CODES)),
    ]
)


@cache
def marked(wanted: tuple[int, ...]) -> np.ndarray:
    """For each role, whether it is one of these."""
    return np.isin(np.arange(OTHER + 1), wanted)


def lacks_a_base(worn: np.ndarray) -> bool:
    """Whether these roles leave a cardigan or a pinafore with nothing under it."""
    own = set(worn.tolist())
    return bool(own & {CARDIGAN, PINAFORE}) and own.isdisjoint((*BASES, DRESS))


def completing(worn: np.ndarray) -> frozenset[int]:
    """The roles that can join these as they are. There is room for any accessory."""
    found = ~RIVALS[worn].any(0)
    found[[CARDIGAN, PINAFORE]] &= marked((*BASES, DRESS))[worn].any()
    return frozenset([*np.flatnonzero(found).tolist(), ACCESSORY])


def wear_of(items: ItemTable, scales: np.ndarray) -> np.ndarray:
    """A `WEAR` record for each item. `scales` are what `wear.scales_of` gave."""
    found, of = np.zeros(len(items), WEAR), dict(zip(heads.SCALES, scales.T, strict=True))
    layers, is_top = np.array(items.column("layer")), items.slots == slots.TOP
    is_mid = (layers == "mid") | (is_top & (layers == "outer"))
    roles = np.where(is_mid, _OVER_A_BASE[items.slots], _OF_SLOT[items.slots])
    found["role"] = np.where((roles == SHIRT) & (of["jumper"] > of["base"]), JUMPER, roles)
    for name in ("warmth", "loudness", *STYLES):
        found[name] = of[name]
    found["codes"] = scales[:, -len(DRESS_CODES) :]
    is_said = np.array(items.column("rainproof")) == "true"
    found["rain"] = np.where(
        items.is_guessed("rainproof"), (of["rainproof"] + is_said) / 2, is_said
    )
    for slot, curve in _CURVES.items():
        own = items.slots == slot
        for name, values in zip(_SCALARS[1:4], zip(*curve.values(), strict=True), strict=True):
            found[name][own] = np.interp(found["warmth"][own], list(curve), values)
    sleeves = np.interp(of["sleeves"], (0.25, 0.75), (WITH_NO_SLEEVES, 1))
    lost = found["adds"] * (1 - sleeves) * np.isin(roles, LAYERS)
    found["adds"], found["least"] = found["adds"] - lost, found["least"] + 2 * lost
    return found
