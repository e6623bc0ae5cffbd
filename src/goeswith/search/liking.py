"""What a partner should be like, in free words: "a red skirt", "in leather", "no jeans"."""

from dataclasses import dataclass

import numpy as np

from goeswith.catalog.kinds import KIND_NUMBERS, KINDS
from goeswith.catalog.slots import OTHER
from goeswith.catalog.values import COLORS
from goeswith.errors import InputError
from goeswith.features.style import NAMES
from goeswith.search import browsing
from goeswith.search.naming import Named, named_in, other_words, phrases
from goeswith.search.view import View
from goeswith.search.wishes import MAX_TEXT
from goeswith.store.encoded import EncodedCatalog
from goeswith.training.trained import TrainedModel

# What it costs an item to lack each. A wrong kind outweighs a wrong colour, and so on.
COSTS = {"kind": 8.0, "color": 4.0, "pattern": 2.0, "material": 1.5, "words": 1.5, "unwanted": 20.0}
# Shares of a cost: for what will do, such as a cap for a hat, and for a near miss.
LOOSE, NEAR = 0.25, 0.55
SEEN = 0.2  # The belief at which a photo bears out its item's colour.
MOST_PHRASES = 6
NEAR_COLORS = (  # Model-labelled.
    *({"black", "navy", "grey"}, {"white", "beige"}, {"grey", "silver"}, {"navy", "blue"}),
    *({"beige", "brown", "khaki"}, {"green", "khaki"}, {"yellow", "gold", "orange"}),
    *({"red", "orange"}, {"red", "pink", "purple"}),
)


@dataclass(frozen=True)
class Liking:
    """The arrays have a value for each of the catalogue's items."""

    text: str
    wanted: Named
    unwanted: list[Named]
    shortfall: np.ndarray
    is_met: np.ndarray
    is_excluded: np.ndarray
    asks_for_something: bool  # And does not only rule things out.

    @property
    def slots(self) -> list[int]:
        return list(dict.fromkeys(self.wanted.get("slot", ())))

    @classmethod
    def read(cls, text: str, trained: TrainedModel, view: View) -> "Liking":
        (liked, disliked), encoded = phrases(text[:MAX_TEXT]), view.encoded
        if len(text) > MAX_TEXT or len(liked + disliked) > MOST_PHRASES:
            raise InputError(
                f"say what it should be like in at most {MOST_PHRASES} phrases "
                f"and {MAX_TEXT} characters"
            )
        wanted, unwanted = named_in(*liked), list(map(named_in, disliked))
        if OTHER in wanted.get("slot", ()):
            raise InputError(f"{text!r} is taken for nothing that joins a look")
        misses = {
            trait: misses_of(encoded, trait, wanted[trait]) for trait in COSTS if trait in wanted
        }
        if "color" in misses:
            misses["color"] += LOOSE * _unseen(trained, encoded, wanted["color"], misses["color"])
        if found := [each for phrase in liked for each in _with_words(phrase, trained, view)]:
            misses["words"] = 1 - np.mean(found, 0)
        excluded = [
            np.all(tests, 0)
            for phrase, named in zip(disliked, unwanted, strict=True)
            if (tests := _with_traits(named, encoded) + _with_words(phrase, trained, view))
        ]
        if not (wanted or found or excluded):
            raise InputError(
                f"cannot tell what {text!r} asks for; name a kind, a colour, a pattern or a "
                "material, as in 'a red skirt'"
            )
        misses["unwanted"] = np.any([np.zeros(len(encoded.catalog), bool), *excluded], 0)
        costs = np.array([COSTS[name] for name in misses], np.float32)
        shares = np.array(list(misses.values()), np.float32)
        is_met, asks = shares.max(0) <= LOOSE, bool(wanted or found)
        return cls(text, wanted, unwanted, costs @ shares, is_met, misses["unwanted"], asks)


def accepted(trait: str, codes: list[int]) -> list[int]:
    """With the narrower kinds: a mini skirt is a skirt."""
    if trait != "kind":
        return codes
    return [
        at
        for wanted in (KINDS[code] for code in codes)
        for at, kind in enumerate(KINDS)
        if kind.slot == wanted.slot and f" {kind.name}".endswith(f" {wanted.name}")
    ]


def misses_of(encoded: EncodedCatalog, trait: str, codes: list[int]) -> np.ndarray:
    """For each item, from 0 if it has one of these to 1 if it has nothing like them."""
    loose, near = [], []
    if trait == "kind":
        names = [KINDS[code].name for code in codes]
        loose = [KIND_NUMBERS[each] for name in names for each in browsing.NARROWER.get(name, ())]
        near = accepted(trait, [KIND_NUMBERS.get(name.split()[-1], codes[0]) for name in names])
    elif trait == "color":
        groups = (group for group in NEAR_COLORS for code in codes if COLORS[code] in group)
        near = [COLORS.index(name) for group in groups for name in group]
    tests = [np.isin(encoded.codes[trait], each) for each in (loose, near)]
    return np.select([_has(encoded, trait, codes), *tests], [0, LOOSE, NEAR], 1)


def _has(encoded: EncodedCatalog, trait: str, codes: list[int]) -> np.ndarray:
    """An item with no value for the trait has it if its title or category names it."""
    own = encoded.codes[trait]
    names = [kind.name for kind in KINDS] if trait == "kind" else NAMES[trait]
    said = [encoded.columns[name].has(names[c] for c in codes) for name in ("title", "category")]
    return np.where(own < len(names), np.isin(own, accepted(trait, codes)), np.any(said, 0))


def _unseen(
    trained: TrainedModel, encoded: EncodedCatalog, colors: list[int], misses: np.ndarray
) -> np.ndarray:
    """Which items are filed under these colours though their photos show another."""
    unseen = (misses == 0) & encoded.features["has_photo"]
    reader = trained.spec.photo_encoder
    if not (unseen.any() and reader and trained.spec.has_default_photo_encoder):
        return np.zeros_like(unseen)
    from goeswith.features.describing.captions import Sight

    belief = Sight(reader, encoded.features["photo"][unseen]).belief("color")
    unseen[unseen] = belief[:, colors].sum(1) < SEEN
    return unseen


def _with_traits(named: Named, encoded: EncodedCatalog) -> list[np.ndarray]:
    return [
        np.isin(encoded.embeddings.slot, own) if trait == "slot" else _has(encoded, trait, own)
        for trait, own in named.items()
    ]


def _with_words(phrase: str, trained: TrainedModel, view: View) -> list[np.ndarray]:
    """For each of its other words, the items that have it; or else those that look as it means."""
    found = [browsing.by_words(view, word) for word in other_words(phrase)[: browsing.MOST_WORDS]]
    if any(rows is None for rows in found):
        found.append(browsing.by_meaning(trained, view, phrase))
    every = np.arange(len(view.encoded.catalog))
    return [np.isin(every, rows) for rows in found if rows is not None and len(rows)]
