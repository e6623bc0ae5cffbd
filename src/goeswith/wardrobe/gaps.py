"""The kinds of piece that would add the most looks. Each is tried in words, as `worth` would."""

from collections.abc import Iterable
from itertools import product
from math import inf

from goeswith.catalog.kinds import KINDS, TOO_PARTICULAR, Kind
from goeswith.catalog.slots import BAG, SLOTS
from goeswith.catalog.wearers import FOR_WOMEN
from goeswith.encoders.vectors import sentence_vectors
from goeswith.looks.worth import gain
from goeswith.query.new_items import new_piece
from goeswith.query.request import PLAIN
from goeswith.query.results import Gap
from goeswith.ranking.ranker import Ranker

COLORS = ("black", "white", "grey", "navy", "beige", "blue", "brown")  # Those that go with most.
FIRST_COLORS = 2  # Every kind is tried in so many,
FINALISTS = 2  # and so many kinds of each slot in the rest.


def gaps(ranker: Ranker) -> list[Gap]:
    """The best one of each slot, best first."""
    lines = ranker.encoded.lines[ranker.eligibility.on_offer(())]
    has_womens = bool(((lines & ~FOR_WOMEN) == 0).any())
    usual = (k for at, k in enumerate(KINDS) if at not in TOO_PARTICULAR and k.name not in SLOTS)
    kinds = [kind for kind in usual if kind.slot in SLOTS[:BAG] and (has_womens or not kind.gender)]
    first = _tried(ranker, product(kinds, COLORS[:FIRST_COLORS]))
    names = {
        slot: list(dict.fromkeys(g["kind"] for g in first if g["slot"] == slot)) for slot in SLOTS
    }
    finalists = (kind for kind in kinds if kind.name in names[kind.slot][:FINALISTS])
    every = _best_first([*first, *_tried(ranker, product(finalists, COLORS[FIRST_COLORS:]))])
    best = {gap["slot"]: gap for gap in reversed(every) if gap["count"]}
    owned = dict(zip(SLOTS, map(len, ranker.encoded.rows_of), strict=True))
    # Among equals, a second bottom is worth more than an eighth top, or than a coat to put over it.
    return _best_first(best[slot] for slot in sorted(best, key=lambda slot: owned[slot] or inf))


def _tried(ranker: Ranker, candidates: Iterable[tuple[Kind, str]]) -> list[Gap]:
    texts, found = {f"{color} {kind.name}": (kind, color) for kind, color in candidates}, []
    if encoder := ranker.maker.trained.spec.text_encoder:
        sentence_vectors(encoder, list(texts))  # In one batch, and into the cache.
    for text, (kind, color) in texts.items():
        own = gain(
            ranker, new_piece(ranker.maker, "text", b"", text, SLOTS.index(kind.slot)), PLAIN, 1
        )
        partners = [item for look in own.looks for item in look.pieces.items()[1:]]
        found.append(
            Gap(
                slot=kind.slot,
                kind=kind.name,
                color=color,
                text=text,
                count=own.new,
                partners=partners,
            )
        )
    return _best_first(found)


def _best_first(found: Iterable[Gap]) -> list[Gap]:
    return sorted(found, key=lambda gap: -gap["count"])
