"""What a partner should be like, in free words: "a red skirt", "in leather", "no jeans"."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from goeswith.catalog.slots import OTHER
from goeswith.errors import InputError
from goeswith.language.occasions import MAX_TEXT
from goeswith.language.wishes import Named, named_in, other_words, phrases
from goeswith.models.embeddings import widened
from goeswith.models.trained import TrainedModel
from goeswith.query import word_search
from goeswith.query.misses import LOOSE, misses_of, unseen_colors, with_traits
from goeswith.query.move import Move
from goeswith.query.order import best_first
from goeswith.query.view import View
from goeswith.store.encoded import EncodedCatalog

# What it costs an item to lack each. A wrong kind outweighs a wrong colour, and so on.
COSTS = {"kind": 8.0, "color": 4.0, "pattern": 2.0, "material": 1.5, "words": 1.5, "unwanted": 20.0}
MOST_PHRASES = 6
# What it costs to lack anything, and at most to lie far from the moved template. Only so many of
# the nearest in a slot are measured.
LACKING, REMOTE, MEASURED = 1.5, 1.5, 2000


@dataclass(frozen=True)
class Wish:
    """The arrays have a value for each of the catalogue's items."""

    text: str
    move: Move
    unwanted: list[Named]
    shortfall: np.ndarray
    is_met: np.ndarray
    is_excluded: np.ndarray
    asks_for_something: bool  # And does not only rule things out.
    weight: float = (
        0  # Of its shortfall in the score. A whole look takes the nearest piece instead.
    )

    @property
    def slots(self) -> list[int]:
        return list(dict.fromkeys(self.move.traits.get("slot", ())))

    def nearest(self, rows: np.ndarray, allowed: np.ndarray) -> np.ndarray:
        """Which of the allowed rows are about as near as any."""
        shortfall = self.shortfall[rows]
        return allowed & (shortfall <= shortfall[allowed].min(initial=np.inf) + REMOTE / 5)

    @classmethod
    def read(cls, text: str, trained: TrainedModel, view: View) -> "Wish":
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
            misses["color"] += LOOSE * unseen_colors(
                trained, encoded, wanted["color"], misses["color"]
            )
        searches = [_with_words(phrase, trained, view) for phrase in liked]
        if found := [each for search in searches for each in search.tests]:
            misses["words"] = 1 - np.mean(found, 0)
        excluded = [
            np.all(tests, 0)
            for phrase, named in zip(disliked, unwanted, strict=True)
            if (tests := with_traits(named, encoded) + _with_words(phrase, trained, view).tests)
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
        shortfall, move = costs @ shares, _move(wanted, liked, trained, encoded)
        if asks:
            # Where some item is known to have it all, ranking waits for no encoder.
            is_settled = is_met & all(search.is_known for search in searches)
            in_slot = np.isin(encoded.embeddings.slot, wanted.get("slot", range(OTHER)))
            sought = replace(move, words=()) if is_settled[in_slot].any() else move
            remoteness = _remoteness(sought, view, misses, shortfall, is_settled)
            shortfall += LACKING * ~is_met + REMOTE * remoteness
        return cls(text, move, unwanted, shortfall, is_met, misses["unwanted"], asks)


def _move(wanted: Named, liked: list[str], trained: TrainedModel, encoded: EncodedCatalog) -> Move:
    words, spec = [word for phrase in liked for word in other_words(phrase)], trained.spec
    can_see = spec.has_default_photo_encoder and encoded.features["has_photo"].any()
    return Move(wanted, words, spec.photo_encoder if can_see else None)


def _remoteness(
    move: Move,
    view: View,
    misses: dict[str, np.ndarray],
    shortfall: np.ndarray,
    is_settled: np.ndarray,
) -> np.ndarray:
    """From the moved template, within each slot. What is known to have it all is there."""
    remoteness, encoded = (~is_settled).astype(np.float32), view.encoded
    for slot in set(move.traits.get("slot", range(OTHER))) if move.encoder else ():
        rows = view.shown_of(encoded.rows_of[slot])
        rows = rows[~is_settled[rows]]
        rows = rows[best_first(-shortfall[rows], MEASURED)]
        own = {trait: missed[rows] for trait, missed in misses.items()}
        remoteness[rows] = move.remoteness(widened(encoded.features["photo"][rows]), own)
    return remoteness


class _Search(NamedTuple):
    tests: list[np.ndarray]
    is_known: bool  # No word had to be sought by its meaning.


def _with_words(phrase: str, trained: TrainedModel, view: View) -> _Search:
    """For each of its other words, the items that have it; or else those that look as it means."""
    found = [
        word_search.by_words(
            view, word
        )  # Which takes `skinny`, where nothing says so, for any jeans.
        if word_search.is_written(view, word) or "kind" not in named_in(word)
        else None
        for word in other_words(phrase)[: word_search.MOST_WORDS]
    ]
    if not (is_known := all(rows is not None for rows in found)):
        found.append(word_search.by_meaning(trained, view, phrase))
    every = np.arange(len(view.encoded.catalog))
    return _Search([np.isin(every, r) for r in found if r is not None and len(r)], is_known)
