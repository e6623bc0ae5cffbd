"""The pieces that are wanted or refused: "a red skirt", "in leather", "no jeans"."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from goeswith.catalog.slots import OTHER
from goeswith.errors import InputError
from goeswith.language.reading import Reading
from goeswith.language.wishes import Named, named_in, other_words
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
MOST_PHRASES = 12
# What it costs to lack anything, and at most to lie far from the moved template. Only so many of
# the nearest in a slot are measured.
LACKING, REMOTE, MEASURED = 1.5, 1.5, 2000


class Want(NamedTuple):
    """One piece. The arrays have a value for each of the catalogue's items."""

    text: str
    move: Move
    shortfall: np.ndarray
    is_met: np.ndarray

    @property
    def slots(self) -> list[int]:
        return list(dict.fromkeys(self.move.traits.get("slot", ())))

    def nearest(self, rows: np.ndarray, allowed: np.ndarray) -> np.ndarray:
        """Which of the allowed rows are about as near as any."""
        shortfall = self.shortfall[rows]
        return allowed & (shortfall <= shortfall[allowed].min(initial=np.inf) + REMOTE / 5)


@dataclass(frozen=True)
class Wish:
    wants: list[Want]
    unwanted: list[Named]
    is_excluded: np.ndarray
    weight: float = 0  # Of its shortfall in a score. A whole look takes the nearest piece instead.

    @property
    def slots(self) -> list[int]:
        return list(dict.fromkeys(slot for want in self.wants for slot in want.slots))

    @cached_property
    def shortfall(self) -> np.ndarray:
        return np.min(
            [want.shortfall for want in self.wants] or [self.is_excluded * np.float32(0)], 0
        )

    @cached_property
    def is_met(self) -> np.ndarray:
        return np.any([want.is_met for want in self.wants] or [~self.is_excluded], 0)

    def move_for(self, slot: int) -> Move:
        return next((want.move for want in self.wants if slot in (want.slots or [slot])), Move())

    def nearest(self, rows: np.ndarray, allowed: np.ndarray) -> np.ndarray:
        return np.any([want.nearest(rows, allowed) for want in self.wants] or [allowed & False], 0)


def wish_of(reading: Reading, trained: TrainedModel, view: View) -> tuple[Wish | None, Reading]:
    """With the reading in which what names nothing that is known has become unused."""
    if len(reading.refused) + sum(map(len, reading.wanted)) > MOST_PHRASES:
        raise InputError(f"name at most {MOST_PHRASES} pieces that you want or refuse")
    if not (reading.wanted or reading.refused):
        return None, reading
    named = {phrase: named_in(phrase) for phrase in reading.refused}
    tests = {
        p: with_traits(own, view.encoded) + _with_words(p, trained, view).tests
        for p, own in named.items()
    }
    refused = tuple(phrase for phrase in named if tests[phrase])
    nothing = np.zeros(len(view.encoded.catalog), bool)
    excluded = np.any([nothing, *(np.all(tests[phrase], 0) for phrase in refused)], 0)
    wants, unused = [], [phrase for phrase in named if not tests[phrase]]
    for groups in _by_piece(reading.wanted):
        phrases = [phrase for group in groups for phrase in group]
        if want := _want(phrases, excluded, trained, view):
            wants.append(want._replace(text=", ".join(map(" or ".join, groups))))
        else:
            unused += phrases
    wanted = tuple(group for group in reading.wanted if group[0] not in unused)
    reading = reading._replace(wanted=wanted, refused=refused, unused=(*reading.unused, *unused))
    if not reading and OTHER in named_in(*unused).get("slot", ()):
        raise InputError(f"{', '.join(unused)!r} is taken for nothing that joins a look")
    wish = Wish(wants, [named[phrase] for phrase in refused], excluded)
    return wish if wants or refused else None, reading


def _by_piece(wanted: Sequence[tuple[str, ...]]) -> list[list[tuple[str, ...]]]:
    """A skirt and boots are two pieces. What names no other slot describes the same piece."""
    pieces: list[tuple[set[int], list[tuple[str, ...]]]] = []
    for group in wanted:
        own = set(named_in(*group).get("slot", ()))
        same = (each for each in pieces[::-1] if not (own and each[0]) or own & each[0])
        if piece := next(same, None):
            piece[0].update(own)
            piece[1].append(group)
        else:
            pieces.append((own, [group]))
    return [groups for _, groups in pieces]


def _want(
    phrases: list[str], excluded: np.ndarray, trained: TrainedModel, view: View
) -> Want | None:
    wanted, encoded = named_in(*phrases), view.encoded
    if OTHER in wanted.get("slot", ()):
        return None
    misses = {trait: misses_of(encoded, trait, wanted[trait]) for trait in COSTS if trait in wanted}
    if "color" in misses:
        misses["color"] += LOOSE * unseen_colors(trained, encoded, wanted["color"], misses["color"])
    searches = [_with_words(phrase, trained, view) for phrase in phrases]
    if found := [each for search in searches for each in search.tests]:
        misses["words"] = 1 - np.mean(found, 0)
    elif not wanted:
        return None
    in_slot = np.isin(encoded.embeddings.slot, wanted.get("slot", range(OTHER)))
    misses["unwanted"] = excluded | ~in_slot
    costs = np.array([COSTS[name] for name in misses], np.float32)
    shares = np.array(list(misses.values()), np.float32)
    is_met, shortfall, move = (
        shares.max(0) <= LOOSE,
        costs @ shares,
        _move(wanted, phrases, trained, encoded),
    )
    # Where some item is known to have it all, ranking waits for no encoder.
    is_settled = is_met & all(search.is_known for search in searches)
    sought = replace(move, words=()) if is_settled.any() else move
    remoteness = _remoteness(sought, view, misses, shortfall, is_settled)
    return Want("", move, shortfall + LACKING * ~is_met + REMOTE * remoteness, is_met)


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
