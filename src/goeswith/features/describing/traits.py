"""An item's kind, colour, pattern, material, warmth and formality, once its slot is known."""

from collections.abc import Sequence

import numpy as np

from goeswith.catalog.items import factorize
from goeswith.catalog.kinds import IN_SLOT, KIND_NUMBERS, KINDS
from goeswith.catalog.slots import OTHER
from goeswith.catalog.wearers import CHILD, MEN, WOMEN
from goeswith.features.describing import word_net
from goeswith.features.describing.captions import SCALES, WEARERS, Sight
from goeswith.features.describing.slot_evidence import SlotEvidence

# How sure a photo must be. Some colour is always better than none.
_SURE_BY_PHOTO = {"color": 0, "pattern": 0.5, "material": 0.75}
_SURE_BY_WORDS = 0.6
_SURE_OF_WEARER = 0.9
_CLEAR_KIND = 0.25
_USUAL = np.array([[kind.warmth, kind.formality] for kind in KINDS], np.float32)
_USUAL_LOGITS = np.log(_USUAL / (1 - _USUAL))
_FOR_WOMEN = np.array([kind.gender == WOMEN for kind in KINDS], np.float32)
WORDS_WEIGHT = 0.7
# A photo's slope on each scale as a logit: its middle, and its size. They fit the kinds' usual ones.
_PHOTO_MIDDLE, _PHOTO_SCALE = np.array([0.0, 0.0]), np.array([1.0, 1.0])
PHOTO_SHARE = 0.35


def guess_traits(
    evidence: SlotEvidence, slots: np.ndarray, sight: Sight | None
) -> dict[str, list[str]]:
    """A guess at each field for each item, empty where there is none."""
    items, is_garment = evidence.items, slots != OTHER
    kinds = _kinds(evidence, slots, sight)
    stated = zip(*map(items.column, ("variant", "color", "pattern", "material")), strict=True)
    cells = _read([", ".join(filter(None, own)) for own in stated])
    guesses = {
        "kind": _best(kinds, [kind.name for kind in KINDS], _CLEAR_KIND),
        "gender": np.where(kinds @ _FOR_WOMEN > 0.8, WOMEN, ""),
        "age": np.full(len(slots), ""),
    }
    for trait, sure in _SURE_BY_PHOTO.items():
        names = word_net.HEADS[trait]
        found = [
            _best(each.belief(trait), names, _SURE_BY_WORDS) for each in (cells, evidence.titles)
        ]
        if sight:
            found.append(_best(sight.belief(trait) * sight.seen[:, None], names, sure))
        guesses[trait] = np.select([each != "" for each in found], found, "")
    if sight:
        wearer = _best(sight.belief("wearer"), list(WEARERS), _SURE_OF_WEARER)
        guesses["gender"] = np.where(
            (guesses["gender"] == "") & np.isin(wearer, (MEN, WOMEN)), wearer, guesses["gender"]
        )
        guesses["age"] = np.where(wearer == CHILD, CHILD, "")
    shifts = np.where(
        abs(cells.shifts) > abs(evidence.titles.shifts), cells.shifts, evidence.titles.shifts
    )
    logits = kinds @ _USUAL_LOGITS + WORDS_WEIGHT * shifts
    if sight:
        seen = (
            np.stack([sight.place_on(name) for name in SCALES], 1) - _PHOTO_MIDDLE
        ) * _PHOTO_SCALE
        logits += PHOTO_SHARE * (seen - logits) * sight.seen[:, None]
    for name, shares in zip(SCALES, (1 / (1 + np.exp(-logits))).T, strict=True):
        guesses[name] = np.array([f"{share:.2f}" for share in shares.tolist()])
    return {
        name: np.where(is_garment | (name == "kind"), guess, "").tolist()
        for name, guess in guesses.items()
    }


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
