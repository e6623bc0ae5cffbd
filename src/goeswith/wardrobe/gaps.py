"""The kinds of piece that would add the most looks. Each is tried in words, as `worth` would."""

from functools import cache

from goeswith.catalog.kinds import KINDS, TOO_PARTICULAR, Kind
from goeswith.catalog.slots import BAG, SLOTS
from goeswith.catalog.wearers import FOR_WOMEN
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
    kinds = [kind for kind in usual if has_womens or not kind.gender]

    @cache
    def tried(name: str, slot: str, color: str) -> Gap:
        piece = new_piece(ranker.maker, "text", b"", text := f"{color} {name}", SLOTS.index(slot))
        found = gain(ranker, piece, PLAIN, 1)
        partners = [item for look in found.looks for item in look.pieces.items()[1:]]
        return Gap(slot=slot, kind=name, color=color, text=text, count=found.new, partners=partners)

    def best(kind: Kind, colors: int) -> Gap:
        return max((tried(kind.name, kind.slot, c) for c in COLORS[:colors]), key=_count)

    found = []
    for slot in SLOTS[:BAG]:
        own = (kind for kind in kinds if kind.slot == slot)
        leaders = sorted(own, key=lambda kind: -best(kind, FIRST_COLORS)["count"])[:FINALISTS]
        found.append(max((best(kind, len(COLORS)) for kind in leaders), key=_count))
    return sorted(filter(_count, found), key=_count, reverse=True)


def _count(gap: Gap) -> int:
    return gap["count"]
