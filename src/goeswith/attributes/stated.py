"""What a catalogue's own cells and words settle, with no encoder and no photo."""

import numpy as np

from goeswith.attributes import word_net
from goeswith.attributes.lines import with_lines
from goeswith.attributes.slot_evidence import (
    LEAST_FOR_A_HABIT,
    SlotEvidence,
    belief_in,
    by_slot,
    is_sure,
)
from goeswith.attributes.wear import with_stated_wear
from goeswith.catalog import values
from goeswith.catalog.items import GUESSED, ItemTable, factorize
from goeswith.catalog.slots import SLOTS, slot_named

TITLES_COMPARED, MOST_OVERRULED = 200, 0.3


def settled(catalog: ItemTable) -> ItemTable:
    """With each item's line, and its slot where that is sure. Other slots stay empty."""
    catalog = catalog.with_columns(**{GUESSED: [""] * len(catalog)})
    catalog.problems = list(catalog.problems)
    filled = with_lines(_with_slots(_with_patterns(with_stated_wear(catalog))))
    filled.notes = catalog.notes + _of_a_blanket_category(catalog, filled.column("slot"))
    return filled


def _of_a_blanket_category(stated: ItemTable, slots: list[str]) -> list[str]:
    """A feed's plugin may file every product under one default, which then decides every slot."""
    distinct = {name: set(stated.column(name)) for name in ("slot", "taxonomy", "category")}
    blankets = [name for name, cells in distinct.items() if len(cells) == 1 and all(cells)]
    if not blankets or len(stated) < LEAST_FOR_A_HABIT:
        return []
    step = 1 + len(stated) // TITLES_COMPARED
    titles, slots = stated.column("title")[::step], slots[::step]
    belief = belief_in(word_net.read(titles).belief("kind"))
    is_other = np.array(SLOTS)[by_slot(belief).argmax(1)] != slots
    is_overruled = is_sure(belief) & is_other & (np.array(slots) != "")
    if is_overruled.mean() < MOST_OVERRULED:
        return []
    at, flags = is_overruled.argmax(), " ".join(f"--column {name}=" for name in blankets)
    return [
        f"One category fills every row and contradicts the titles: it gives {titles[at]!r} "
        f"the slot {slots[at]}. To go by the titles, add {flags}"
    ]


def _with_slots(catalog: ItemTable) -> ItemTable:
    slots = _stated_slots(catalog)
    guessed = np.array([not slot for slot in slots], bool)
    for rows, part in catalog.in_parts(np.flatnonzero(guessed)):
        evidence = SlotEvidence(part)
        best, sure = by_slot(evidence.belief).argmax(1), is_sure(evidence.belief)
        is_filed = is_sure(evidence.by_category) & (by_slot(evidence.by_category).argmax(1) == best)
        guessed[rows] = ~(sure & is_filed)
        for row, slot in zip(rows[sure].tolist(), best[sure].tolist(), strict=True):
            slots[row] = SLOTS[slot]
    return catalog.with_columns(slot=slots).with_guessed(slot=guessed)


def _stated_slots(catalog: ItemTable) -> list[str]:
    codes, labels = factorize(catalog.column("slot"))
    slots = ["" if values.is_blank(label) else slot_named(label) for label in labels]
    if odd := [at for at, slot in enumerate(slots) if slot is None]:
        cells = [labels[at] for at in odd]
        belief = SlotEvidence(ItemTable({"id": cells, "category": cells})).by_category
        for at, slot, sure in zip(odd, by_slot(belief).argmax(1), is_sure(belief), strict=True):
            # A slot cell that names a sofa is likelier a slip than the shop's word for `other`.
            slots[at] = SLOTS[slot] if sure and SLOTS[slot] != "other" else None
    for row, code in enumerate(codes.tolist() if odd else ()):
        if slots[code] is None:
            message = f"{labels[code]!r} is not a slot, so the item's text or photo decides"
            message += f"; use one of {', '.join(SLOTS)}"
            catalog.problems.append(catalog.problem(row, message))
    return [slots[code] or "" for code in codes.tolist()]


def _with_patterns(catalog: ItemTable) -> ItemTable:
    """Shopify lists colours and patterns in one cell: "navy; striped"."""
    lists = {cell: cell.split("; ") for cell in set(catalog.column("color")) if "; " in cell}
    if not lists:
        return catalog
    names = list({name for listed in lists.values() for name in listed})
    is_pattern = dict(zip(names, word_net.read(names).belief("pattern")[:, -1] < 0.5, strict=True))
    colors, patterns = list(catalog.column("color")), list(catalog.column("pattern"))
    for row, cell in enumerate(colors):
        if cell in lists:
            colors[row] = "; ".join(name for name in lists[cell] if not is_pattern[name])
            patterns[row] = patterns[row] or "; ".join(filter(is_pattern.get, lists[cell]))
    return catalog.with_columns(color=colors, pattern=patterns)
