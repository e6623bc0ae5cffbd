"""`--size`: what can be bought in the sizes that somebody wears."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from goeswith.catalog.sizes import ANY_SIZE, spellings
from goeswith.catalog.slots import OTHER, SLOTS, slot_number
from goeswith.errors import InputError
from goeswith.query.view import View
from goeswith.store.encoded import EncodedCatalog

MAX_LABEL = 40
_BETWEEN = re.compile(r"[|;]|,(?!5\b)")  # 38,5 is one size.


@dataclass(frozen=True)
class Sizes:
    wanted: tuple[tuple[int | None, str], ...]  # A slot, or None for any, and a size as typed.

    @classmethod
    def read(cls, typed: Sequence[str]) -> "Sizes":
        """From `M`, `38` or `shoes=38`."""
        wanted = []
        for each in typed:
            slot, _, sizes = each.rpartition("=")
            for size in map(str.strip, _BETWEEN.split(sizes)):
                if len(size) > MAX_LABEL or not spellings(size)[0]:
                    raise InputError(f"{each!r} is not a size; write M, 38 or shoes=38")
                wanted.append((slot_number(slot) if slot else None, size))
        return cls(tuple(wanted))

    def fits(self, encoded: EncodedCatalog) -> np.ndarray:
        """What comes in one size, or states none, fits anyone."""
        if not any(encoded.columns["sizes"].values):
            raise InputError("this catalogue states no sizes; add a column `sizes`, as in S|M|L")
        fits = np.ones(len(encoded.catalog), bool)
        offered = _offered(encoded)
        for slot in range(len(SLOTS)):
            if sizes := self._of(slot):
                names = {ANY_SIZE, *(spellings(size)[0] for size in sizes)}
                is_sold = np.array([not own or not names.isdisjoint(own) for own in offered])
                fits &= is_sold[encoded.columns["sizes"].codes] | (encoded.embeddings.slot != slot)
        return fits

    def remarks(self, view: View) -> list[str]:
        encoded, rows, found = view.encoded, view.rows(), []
        column, slots = encoded.columns["sizes"], encoded.embeddings.slot[rows]
        fits, offered = self.fits(encoded)[rows], _offered(encoded)
        sold = set().union(*(offered[code] for code in np.unique(column.codes[rows])))
        lacking = (size for _, size in self.wanted if spellings(size)[0] not in sold)
        found += [f"no item is in stock in size {size}" for size in lacking]
        is_sized = np.array([bool(own - {ANY_SIZE}) for own in offered])[column.codes[rows]]
        for slot in range(OTHER if not found else 0):
            own = is_sized & (slots == slot)
            if own.any() and not fits[own].any():
                example = _BETWEEN.split(column.values[column.codes[rows[own][0]]])[0].strip()
                found.append(
                    f"nothing in the slot {SLOTS[slot]} comes in {' or '.join(self._of(slot))}; "
                    f"add its size, as in {SLOTS[slot]}={example}"
                )
        return found

    def _of(self, slot: int) -> list[str]:
        own = [size for its, size in self.wanted if its == slot]
        return own or [size for its, size in self.wanted if its is None]


def _offered(encoded: EncodedCatalog) -> list[set[str]]:
    """For each distinct cell."""
    return [
        {name for size in _BETWEEN.split(cell) for name in spellings(size[:MAX_LABEL]) if name}
        for cell in encoded.columns["sizes"].values
    ]
