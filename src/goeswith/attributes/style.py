"""An item's description as numbers, for general style and for wishes."""

import re
from collections.abc import Sequence

import numpy as np

from goeswith.attributes import word_net
from goeswith.catalog.items import FAMILY, LIST_SEPARATOR, ItemTable, factorize
from goeswith.catalog.kinds import KIND_NUMBERS, MATERIALS, PATTERNS
from goeswith.catalog.lookup import Column
from goeswith.catalog.slots import SLOTS
from goeswith.catalog.values import BETWEEN_NAMES, COLORS

SCALES = ("warmth", "formality")
# Of each slot's ordinary piece. A jacket is warmer than a shirt without being for another season.
USUAL = np.array(
    [
        [0.45, 0.45, 0.40, 0.66, 0.45, 0.48, 0.50, 0.50],
        [0.46, 0.46, 0.58, 0.5, 0.48, 0.54, 0.54, 0.5],
    ]
).T
NOTABLE = 0.1  # Of warmth or formality, from a slot's ordinary piece.
NAMES = {"color": COLORS, "pattern": PATTERNS, "material": MATERIALS}
MAX_TITLE = 100
_MIXER = np.uint32(2654435761)


def shares_of(catalog: ItemTable, names: Sequence[str]) -> np.ndarray:
    """Fields that run from 0 to 1, with NaN where there is no such number."""
    values = np.stack([Column(catalog.column(name)).numbers for name in names], 1)
    return np.where((values >= 0) & (values <= 1), values, np.nan)


def scale_offsets(catalog: ItemTable) -> np.ndarray:
    """How much warmer and more formal each item is than its slot's ordinary piece."""
    return np.nan_to_num(shares_of(catalog, SCALES) - USUAL[catalog.slots]).astype(np.float32)


def codes_of(catalog: ItemTable) -> dict[str, np.ndarray]:
    """Each item's kind, colour, pattern and material by number. The one past the last is none."""
    codes, kinds = factorize(catalog.column("kind"))
    numbers = np.array([KIND_NUMBERS.get(kind.lower(), len(KIND_NUMBERS)) for kind in kinds], int)
    found = {"kind": numbers[codes]}
    for trait, names in NAMES.items():
        codes, cells = factorize(catalog.column(trait))
        numbers = np.array(
            [names.index(cell) if cell in names else len(names) for cell in cells], int
        )
        if own := [at for at, cell in enumerate(cells) if cell and cell not in names]:
            numbers[own] = word_net.read([cells[at] for at in own]).belief(trait).argmax(1)
        found[trait] = numbers[codes]
    if FAMILY in catalog.columns:
        seen = np.array(
            [COLORS.index(c) if c in COLORS else len(COLORS) for c in catalog.column(FAMILY)], int
        )
        found["color"] = np.where(found["color"] < len(COLORS), found["color"], seen)
    return found


def families_of(catalog: ItemTable, main: np.ndarray) -> list[str]:
    """Each item's basic colours as a list. `main` numbers one, and "Navy/White" has two."""
    names, cells = (*COLORS, ""), catalog.column("color")
    parts = {cell: own for cell in set(cells) if len(own := re.split(BETWEEN_NAMES, cell)) > 1}
    distinct = list({part for own in parts.values() for part in own})
    code_of = dict(zip(distinct, word_net.read(distinct).belief("color").argmax(1), strict=True))
    listed = {
        cell: LIST_SEPARATOR.join(filter(None, dict.fromkeys(names[code_of[p]] for p in own)))
        for cell, own in parts.items()
    }
    return [listed.get(cell) or names[c] for cell, c in zip(cells, main.tolist(), strict=True)]


def marks_of(catalog: ItemTable) -> dict[str, np.ndarray]:
    """The same codes and the slot, each as a row that has one 1, or none."""
    sizes = {"slot": SLOTS, "kind": KIND_NUMBERS} | NAMES
    codes = codes_of(catalog) | {"slot": catalog.slots}
    return {n: np.eye(len(own) + 1, len(own), dtype="f")[codes[n]] for n, own in sizes.items()}


def spelling(titles: list[str], width: int) -> np.ndarray:
    """Each title's letters and pairs of letters, hashed. Pieces of one range are named alike."""
    vectors = np.zeros((len(titles), width), np.float32)
    for row, title in enumerate(titles):
        if title:
            padded = f" {title[:MAX_TITLE]} "
            letters = np.frombuffer(padded.encode("utf-32-le", "ignore"), np.uint32)
            pairs = letters[1:] + letters[:-1] * 0x10001
            mixed = np.unique(np.append(letters, pairs)) * _MIXER >> 8
            signs = (mixed >> 23) * 2.0 - 1
            vectors[row] = np.bincount(mixed % width, signs, width) / len(mixed) ** 0.5
    return vectors
