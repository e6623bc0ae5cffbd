"""What the rest of a catalogue says of an item: a name or a brand that only its shoes have."""

from collections import defaultdict
from functools import cached_property

import numpy as np

from goeswith.attributes.slot_evidence import CLASSES, THING
from goeswith.catalog.items import ItemTable
from goeswith.catalog.slots import SLOTS
from goeswith.catalog.words import words

LEAST_KIN = 3
COMMON = 0.03  # A word in more titles than this share may be the shop's own name, and says nothing.
PURE = 0.75


class Kin:
    def __init__(self, settled: ItemTable) -> None:
        self.settled = settled

    @cached_property
    def thing_odds(self) -> float:
        """Pumps are shoes in a shoe shop, and not in a bicycle shop."""
        slots = self.settled.column("slot")
        garments = len(slots) - slots.count("other") - slots.count("")
        return float(np.clip(3 * (slots.count("other") + 2) / (garments + 10), 0.3, 10))

    @cached_property
    def _classes(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for title, slot in zip(*map(self.settled.column, ("title", "slot")), strict=True):
            for word in set(words(title)) if slot else ():
                found[word].append(THING if slot == "other" else SLOTS.index(slot))
        return found

    def belief(self, title: str) -> np.ndarray:
        """By the word whose other bearers agree the most."""
        best = np.full(CLASSES, 1 / CLASSES)
        for word in words(title):
            if LEAST_KIN <= len(own := self._classes.get(word, [])) <= COMMON * len(self.settled):
                shares = (np.bincount(own, minlength=CLASSES) + 0.5 / CLASSES) / (len(own) + 0.5)
                best = shares if shares.max() > max(best.max(), PURE) else best
        return best
