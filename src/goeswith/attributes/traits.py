"""An item's kind, colour, pattern, material, warmth and formality, once its slot is known."""

from collections.abc import Callable, Sequence

import numpy as np

from goeswith.attributes import word_net
from goeswith.attributes.captions import SCALES, WEARERS, Sight
from goeswith.attributes.slot_evidence import SlotEvidence
from goeswith.catalog.items import factorize
from goeswith.catalog.kinds import IN_SLOT, KIND_NUMBERS, KINDS
from goeswith.catalog.slots import OTHER
from goeswith.catalog.wearers import ADULT, CHILD, WOMEN
from goeswith.encoders.activation import softmax

# How sure a photo must be. Some colour is always better than none.
_SURE_BY_PHOTO = {"color": 0, "pattern": 0.5, "material": 0.75}
_SURE_BY_WORDS = 0.6
_SURE_OF_WEARER, _SURE_OF_CHILD = 0.9, 0.98
_CLEAR_KIND = 0.25
_USUAL = np.array([[kind.warmth, kind.formality] for kind in KINDS], np.float32)
_USUAL_LOGITS = np.log(_USUAL / (1 - _USUAL))
_FOR_WOMEN = np.array([kind.gender == WOMEN for kind in KINDS], np.float32)
WORDS_WEIGHT = 0.7
# These give photos' places on each scale the middle and the spread of their kinds' usual logits.
_PHOTO_MIDDLE, _PHOTO_SCALE = np.array([-0.4, -0.5]), 0.5
PHOTO_SHARE = 0.35


def guess_traits(
    evidence: SlotEvidence,
    slots: np.ndarray,
    sight: Sight | None,
    has_lines: bool,
    closer: Callable[[np.ndarray], np.ndarray] | None = None,
) -> dict[str, list[str]]:
    """A guess at each field for each item, empty where there is none.

    `closer` gives each colour's logit, with more care for the rows that only a photo tells of.
    """
    kinds = _kinds(evidence, slots, sight)
    stated = zip(*map(evidence.items.column, ("variant", *_SURE_BY_PHOTO)), strict=True)
    readings = _read([", ".join(filter(None, own)) for own in stated]), evidence.titles
    guesses = _wearers(kinds, sight, has_lines) | _scales(kinds, readings, sight)
    for trait, sure in _SURE_BY_PHOTO.items():
        names = word_net.HEADS[trait]
        found = [_best(each.belief(trait), names, _SURE_BY_WORDS) for each in readings]
        if sight:
            logits = sight.likeness(trait)
            if closer and trait == "color":
                logits = closer(np.all(np.array([evidence.items.column(trait), *found]) == "", 0))
            found.append(_best(softmax(logits) * sight.seen[:, None], names, sure))
        guesses[trait] = np.select([each != "" for each in found], found, "")
    kind = _best(kinds, [kind.name for kind in KINDS], _CLEAR_KIND).tolist()
    of_garments = {name: np.where(slots != OTHER, g, "").tolist() for name, g in guesses.items()}
    return of_garments | {"kind": kind, "category": kind}


def wearer_of(sight: Sight) -> dict[str, list[str]]:
    """The gender and the age of whoever is in one photo, where it is sure."""
    guesses = _wearers(np.zeros((1, len(KINDS))), sight, has_lines=True)
    return {"gender": guesses["gender"].tolist(), "age": [guesses["age"][0].item() or ADULT]}


def _wearers(kinds: np.ndarray, sight: Sight | None, has_lines: bool) -> dict[str, np.ndarray]:
    """By its kind, or else by who wears it. A wardrobe is not split in two on a slight sign."""
    gender, age = np.where(kinds @ _FOR_WOMEN > 0.8, WOMEN, ""), np.full(len(kinds), "")
    if sight:
        belief = sight.belief("wearer")
        people = belief[:, :-1].sum(1, keepdims=True)
        is_worn = people > (0.5 if has_lines else 0.9)
        wearer = _best(belief[:, :-1] / people * is_worn, list(WEARERS), _SURE_OF_WEARER)
        gender = np.where((gender == "") & (wearer != CHILD), wearer, gender)
        age = np.where(_best(belief, list(WEARERS), _SURE_OF_CHILD) == CHILD, CHILD, "")
    return {"gender": gender, "age": age}


def _scales(
    kinds: np.ndarray, readings: Sequence[word_net.Reading], sight: Sight | None
) -> dict[str, np.ndarray]:
    """The kind's usual warmth and formality, moved by its words and then by its photo."""
    cells, title = (each.shifts for each in readings)
    logits = kinds @ _USUAL_LOGITS + WORDS_WEIGHT * np.where(abs(cells) > abs(title), cells, title)
    if sight:
        places = np.stack([sight.place_on(name) for name in SCALES], 1)
        seen = (places - _PHOTO_MIDDLE) * _PHOTO_SCALE
        logits += PHOTO_SHARE * (seen - logits) * sight.seen[:, None]
    shares = np.char.mod("%.2f", 1 / (1 + np.exp(-logits)))
    return dict(zip(SCALES, shares.T, strict=True))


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
        fit *= sight.kinds(in_slot) * (slots != OTHER)[:, None] + 0.03
    for row, name in enumerate(evidence.items.column("kind")):
        if (at := KIND_NUMBERS.get(name.lower())) is not None and in_slot[row, at]:
            fit[row] = np.arange(len(KINDS)) == at
    return fit / fit.sum(1, keepdims=True)
