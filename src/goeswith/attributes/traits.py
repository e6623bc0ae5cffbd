"""An item's kind, colour, pattern, material and wearer, once its slot is known."""

from collections.abc import Callable, Sequence

import numpy as np

from goeswith.attributes import word_net
from goeswith.attributes.captions import WEARERS, Sight
from goeswith.attributes.slot_evidence import SlotEvidence
from goeswith.catalog.items import factorize
from goeswith.catalog.kinds import IN_SLOT, KIND_NUMBERS, KINDS
from goeswith.catalog.slots import OTHER
from goeswith.catalog.wearers import ADULT, CHILD, MEN, WOMEN

# How sure a photo must be. Some colour or pattern is always better than none.
_SURE_BY_PHOTO = {"color": 0, "pattern": 0, "material": 0.75}
_SURE_BY_WORDS = 0.6
_SURE_OF_WEARER, _SURE_OF_CHILD = 0.9, 0.98
_CLEAR_KIND = 0.25
_FOR_WOMEN = np.array([kind.gender == WOMEN for kind in KINDS], np.float32)
_FOR_GIRLS = np.array([kind.name.endswith(("dress", "skirt")) for kind in KINDS], np.float32)
_PHOTO_DOUBT = 0.01  # So that a title's clear word beats the photo.


def guess_traits(
    evidence: SlotEvidence,
    slots: np.ndarray,
    sight: Sight | None,
    has_lines: bool,
    colors: Callable[[Sight, np.ndarray], np.ndarray],
    is_unread: np.ndarray,
) -> tuple[dict[str, list[str]], np.ndarray]:
    """A guess at each field for each item, empty where there is none, and its words' shifts.

    `colors` gives the photos' belief in each colour, for the rows that only a photo tells of.
    `is_unread` marks those whose stated colour names none that we know.
    """
    kinds = _kinds(evidence, slots, sight)
    stated = zip(*map(evidence.items.column, ("variant", *_SURE_BY_PHOTO)), strict=True)
    readings = _read([", ".join(filter(None, own)) for own in stated]), evidence.titles
    guesses = _wearers(evidence, kinds, sight, has_lines)
    for trait, sure in _SURE_BY_PHOTO.items():
        names = word_net.HEADS[trait]
        found = [_best(each.belief(trait), names, _SURE_BY_WORDS) for each in readings]
        if sight:
            is_open = (np.array(evidence.items.column(trait)) == "") | is_unread
            is_open &= np.all(np.array(found) == "", 0)
            belief = colors(sight, is_open & sight.seen) if trait == "color" else sight.trait(trait)
            if trait == "pattern":  # Two patterns that share the belief still outvote plain.
                belief[:, 0] *= belief[:, 0] > 0.5
            found.append(_best(belief * sight.seen[:, None], names, sure))
        guesses[trait] = np.select([each != "" for each in found], found, "")
    kind = _best(kinds, [kind.name for kind in KINDS], _CLEAR_KIND).tolist()
    of_garments = {name: np.where(slots != OTHER, g, "").tolist() for name, g in guesses.items()}
    return of_garments | {"kind": kind, "category": kind}, shifts_of(*readings)


def shifts_of(cells: word_net.Reading, titles: word_net.Reading) -> np.ndarray:
    """What an item's words add to its warmth and formality."""
    return np.where(abs(cells.shifts) > abs(titles.shifts), cells.shifts, titles.shifts)


def wearer_of(sight: Sight) -> dict[str, list[str]]:
    """The gender and the age of whoever is in one photo, where it is sure."""
    gender, is_child = _seen_wearers(sight, has_lines=True)
    return {"gender": gender.tolist(), "age": [CHILD if is_child[0] else ADULT]}


def _wearers(
    evidence: SlotEvidence, kinds: np.ndarray, sight: Sight | None, has_lines: bool
) -> dict[str, np.ndarray]:
    """By its title, or else by its kind, or else by who wears it."""
    women, men, girls, boys, child, _ = evidence.titles.belief("wearer").T
    seen, looks_young = _seen_wearers(sight, has_lines) if sight else ("", False)
    is_child = (girls + boys + child > _SURE_OF_CHILD) | looks_young
    is_childs = is_child | (np.array(evidence.items.column("age")) == CHILD)
    # A baby of either sex wears a romper.
    by_kind = np.where(is_childs, kinds @ _FOR_GIRLS, kinds @ _FOR_WOMEN)
    signs = [men + boys > _SURE_OF_WEARER, women + girls > _SURE_OF_WEARER, by_kind > 0.8]
    gender = np.select(signs, [MEN, WOMEN, WOMEN], seen)
    return {"gender": gender, "age": np.where(is_child, CHILD, "")}


def _seen_wearers(sight: Sight, has_lines: bool) -> tuple[np.ndarray, np.ndarray]:
    """Their gender, and whether they are children. A wardrobe is not split on a slight sign."""
    belief = sight.belief("wearer")
    people = belief[:, :-1].sum(1, keepdims=True)
    is_worn = people > (0.5 if has_lines else 0.9)
    wearer = _best(belief[:, :-1] / people * is_worn, list(WEARERS), _SURE_OF_WEARER)
    is_child = _best(belief, list(WEARERS), _SURE_OF_CHILD) == CHILD
    return np.where(wearer == CHILD, "", wearer), is_child


def _read(texts: Sequence[str]) -> word_net.Reading:
    codes, distinct = factorize(texts)
    return word_net.read(distinct)[codes]


def _best(belief: np.ndarray, names: Sequence[str], sure: float) -> np.ndarray:
    return np.where(belief.max(1) > sure, np.array(names)[belief.argmax(1)], "")


def _kinds(evidence: SlotEvidence, slots: np.ndarray, sight: Sight | None) -> np.ndarray:
    """A belief over the kinds of each item's slot."""
    in_slot = IN_SLOT.T[slots] > 0
    fit = evidence.kinds * in_slot
    if sight:
        fit *= sight.kinds(in_slot) * (slots != OTHER)[:, None] + _PHOTO_DOUBT
    for row, name in enumerate(evidence.items.column("kind")):
        if (at := KIND_NUMBERS.get(name.lower())) is not None and in_slot[row, at]:
            fit[row] = np.arange(len(KINDS)) == at
    return fit / fit.sum(1, keepdims=True)
