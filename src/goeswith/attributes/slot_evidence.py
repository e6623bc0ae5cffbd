"""Weighing what an item's category, title, tags and photo say of its slot.

Each gives a belief over the classes: the slots of a look, and two kinds of `other`. The beliefs
are taken from the broadest to the narrowest, and each may overrule the last only where shops do.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from goeswith.attributes import word_net
from goeswith.catalog.items import ItemTable, factorize
from goeswith.catalog.kinds import KINDS
from goeswith.catalog.slots import (
    ACCESSORY,
    BAG,
    BOTTOM,
    DRESS,
    OTHER,
    OUTERWEAR,
    SHOES,
    SLOTS,
    TOP,
    slot_named,
)

# Pyjama trousers are filed under trousers, and are no garment. A dress called Honey is one.
LOOKALIKE, THING = OTHER, OTHER + 1
CLASSES = THING + 1
_LOOKALIKES = ("underwear", "socks", "swimwear", "sleepwear", "pet supplies", "care product")
SURE = 0.9
MOST_PATHS, MOST_LEVELS, MOST_TAGS = 12, 8, 30
LEAST_FOR_A_HABIT = 3


def _class_table() -> np.ndarray:
    """From the network's labels to classes. The last, `nothing`, gives none."""
    table = np.zeros((len(word_net.HEADS["kind"]), CLASSES), np.float32)
    for at, kind in enumerate(KINDS):
        is_thing = kind.slot == "other" and kind.name not in (*_LOOKALIKES, "gift card")
        table[at, THING if is_thing else SLOTS.index(kind.slot)] = 1
    table[len(KINDS), [ACCESSORY, BAG, SHOES, LOOKALIKE, THING]] = 0.35, 0.2, 0.05, 0.15, 0.25
    table[len(KINDS) + 1, :THING] = 0.18, 0.18, 0.18, 0.18, 0.05, 0.05, 0.09, 0.09
    return table


def _doubt_of_categories() -> np.ndarray:
    """How likely each class (column) is where a broader name gave one (row)."""
    doubt = np.full((CLASSES, CLASSES), 0.0008, np.float32)
    doubt[:OTHER, LOOKALIKE] = 0.25
    doubt[TOP, [BOTTOM, DRESS, OUTERWEAR]] = 0.05, 0.25, 0.25
    doubt[[BOTTOM, OUTERWEAR, DRESS], [DRESS, TOP, BOTTOM]] = 0.03
    doubt[ACCESSORY, [BAG, SHOES, THING]] = 0.18, 0.03, 0.18
    doubt[BAG, [ACCESSORY, THING]] = 0.18
    doubt[OTHER:, :OTHER], doubt[OTHER:, OTHER:] = 0.0001, 1
    np.fill_diagonal(doubt, 1)
    return doubt


CLASS_OF, _CATEGORY_DOUBT = _class_table(), _doubt_of_categories()
# That a narrower name misleads, as a sneaker called Polo does, or the tops among swimwear.
_NAME_DOUBT = np.array([0.012] * OTHER + [0.08, 0.04], np.float32)
_CLEAR_NAME = 0.5
_PATHS, _LEVELS = re.compile(r"[,;|]"), re.compile(r"[>/\u203a\u00bb]")


def belief_in(labels: np.ndarray) -> np.ndarray:
    """Over the classes. What says nothing is spread over them all."""
    return labels @ CLASS_OF + labels[:, -1:] / CLASSES


def _normalised(weights: np.ndarray) -> np.ndarray:
    return weights / weights.sum(-1, keepdims=True)


def _narrowed(broad: np.ndarray, narrow: np.ndarray) -> np.ndarray:
    """Of each belief, the least share is what it spreads over all classes for want of knowing."""
    open_broad, open_narrow = broad.min(1, keepdims=True), narrow.min(1, keepdims=True)
    known = broad - open_broad
    named = narrow - open_narrow
    # A faint hint may support what is known, but only a clear name may overrule it.
    allowed = known + (known @ _CATEGORY_DOUBT - known) * (named / _CLEAR_NAME).clip(0, 1) ** 2
    return _normalised(named * (allowed + open_broad) + open_narrow * broad + _NAME_DOUBT * known)


def _labels(texts: Sequence[str]) -> np.ndarray:
    codes, distinct = factorize(texts)
    return word_net.read(distinct).belief("kind")[codes]


def _mean_of_telling(beliefs: np.ndarray, owners: np.ndarray, count: int) -> np.ndarray:
    """Of each owner's several paths or tags. "Sale" does not water down "Dresses"."""
    weights = np.square(beliefs.max(1) - 1 / CLASSES)[:, None]
    sums = np.full((count, CLASSES), 1e-5, np.float32)
    np.add.at(sums, owners, weights * beliefs)
    return _normalised(sums)


def _read_paths(cells: Sequence[str], is_list: bool) -> tuple[np.ndarray, np.ndarray]:
    """Each cell's belief over classes, and over kinds."""
    codes, distinct = factorize(cells)
    paths = [
        (owner, [level for level in _LEVELS.split(path) if level.strip()][-MOST_LEVELS:])
        for owner, cell in enumerate(distinct)
        for path in (_PATHS.split(cell)[:MOST_PATHS] if is_list else [cell])
    ]
    paths = [(owner, levels or [""]) for owner, levels in paths]
    owners, depths = np.array([[owner, len(levels)] for owner, levels in paths]).T
    labels = _labels([level for _, levels in paths for level in levels])
    is_leaf = np.zeros(len(labels), bool)
    is_leaf[depths.cumsum() - 1] = True
    # A shop files jackets under "Snowboard" and bags under "Clothing", but neither under "Toys".
    for loose in map(word_net.HEADS["kind"].index, ("sports gear", "clothing")):
        labels[~is_leaf, -1] += labels[~is_leaf, loose]
        labels[~is_leaf, loose] = 0
    levels, starts = belief_in(labels), depths.cumsum() - depths
    by_path = levels[starts]
    for depth in range(1, depths.max()):
        deep = depths > depth
        by_path[deep] = _narrowed(by_path[deep], levels[starts[deep] + depth])
    kinds = np.zeros((len(distinct), len(KINDS)), np.float32)
    narrowness = np.where(is_leaf, 1, 0.3)[:, None]
    np.maximum.at(kinds, owners.repeat(depths), narrowness * labels[:, : len(KINDS)])
    return _mean_of_telling(by_path, owners, len(distinct))[codes], kinds[codes]


def _slot_tags(cells: Sequence[str]) -> list[str]:
    """The slot that each item's tags name, where the shop has a habit of filing by tags."""
    codes, distinct = factorize(cells)
    named = [set(map(slot_named, _PATHS.split(cell)[:MOST_TAGS])) - {None} for cell in distinct]
    slots = np.array([(len(own) == 1 and own.pop()) or "" for own in named])[codes]
    is_habit = np.count_nonzero(slots) >= max(LEAST_FOR_A_HABIT, len(cells) / 2)
    return slots.tolist() if is_habit else [""] * len(cells)


def with_weaker(
    belief: np.ndarray, weaker: np.ndarray, doubt: float, deference: float
) -> np.ndarray:
    """A source that counts for less, the more is known already."""
    known = np.square(belief.max(1, keepdims=True) - 1 / CLASSES)
    return _normalised(belief * (weaker + doubt + deference * known))


@dataclass
class SlotEvidence:
    """From the cells and words of some items."""

    items: ItemTable
    sentences: np.ndarray | None = None

    @cached_property
    def titles(self) -> word_net.Reading:
        return word_net.read(self.items.column("title"), self.sentences)

    @cached_property
    def _paths(self) -> list[tuple[np.ndarray, np.ndarray]]:
        categories, taxonomies = self.items.column("category"), self.items.column("taxonomy")
        own = ["" if c == t else c for c, t in zip(categories, taxonomies, strict=True)]
        if not any(categories) and not any(taxonomies):
            own = _slot_tags(self.items.column("tags"))
        return [_read_paths(own, is_list=True), _read_paths(taxonomies, is_list=False)]

    @cached_property
    def by_category(self) -> np.ndarray:
        (own, _), (standard, _) = self._paths
        return _narrowed(standard, own)

    @cached_property
    def kinds(self) -> np.ndarray:
        """How well each kind fits, up to a factor."""
        named = self.titles.belief("kind")[:, : len(KINDS)]
        filed = np.max([kinds for _, kinds in self._paths], 0)
        # These name a whole slot, so they give way to any kind in it.
        breadth = np.array([0.04 if kind.name in ("top", "shoes") else 1 for kind in KINDS], "f")
        return (named * breadth + 0.003) * (filed * breadth + 0.008)

    @cached_property
    def belief(self) -> np.ndarray:
        belief = _narrowed(self.by_category, belief_in(self.titles.belief("kind")))
        rows = [row for row in np.flatnonzero(~is_sure(belief)) if self.items.column("tags")[row]]
        if rows:
            tags = [_PATHS.split(self.items.column("tags")[row])[:MOST_TAGS] for row in rows]
            owners = np.arange(len(rows)).repeat(list(map(len, tags)))
            each = belief_in(_labels([tag for own in tags for tag in own]))
            by_tags = _mean_of_telling(each, owners, len(rows))
            belief[rows] = with_weaker(belief[rows], by_tags, 0.005, 0.3)
        return belief


def by_slot(belief: np.ndarray) -> np.ndarray:
    return np.add.reduceat(belief, np.arange(len(SLOTS)), 1)


def is_sure(belief: np.ndarray) -> np.ndarray:
    return by_slot(belief).max(1) >= SURE
