"""Which modes a template has, each a kind in a colour, and the matches behind them."""

from collections.abc import Iterator

import numpy as np

from goeswith.attributes.style import USUAL
from goeswith.catalog.kinds import KINDS, TOO_PARTICULAR, UNRELATED, WILL_DO, plainest, relation
from goeswith.catalog.slots import BOTTOM, SLOTS
from goeswith.catalog.values import COLORS
from goeswith.catalog.wearers import FOR_WOMEN
from goeswith.models.sketcher.space import is_legible
from goeswith.query import results
from goeswith.query.misses import accepted
from goeswith.query.pieces import Pieces
from goeswith.query.request import Request
from goeswith.ranking.ranker import Ranker
from goeswith.sketch.examples import Examples
from goeswith.sketch.template import Label

DEPTH = 60
# What an idea loses for repeating an earlier one's kind, and colour, in the logarithm of its rank.
SAME_KIND, SAME_COLOR = 1.5, 1.0
NEUTRALS = [COLORS.index(name) for name in ("black", "beige", "navy", "white", "brown", "grey")]
IMAGINED_KINDS = 4


def named(slot: int, label: Label) -> results.Idea:
    kind, color = KINDS[label[0]].name, COLORS[label[1]]
    return {"slot": SLOTS[slot], "kind": kind, "color": color, "text": f"{color} {kind}"}


def usual_slot(ranker: Ranker, pieces: Pieces, request: Request, among: list[int]) -> int:
    """A bottom if the query lacks one, and otherwise the first that has something to offer."""
    wish, rows_of = request.wish, ranker.encoded.rows_of

    def rank(slot: int) -> tuple[bool, ...]:
        is_met = wish is None or wish.is_met[rows_of[slot]].any()
        return (
            slot not in pieces.missing_slots,
            not (is_met and len(rows_of[slot])),
            slot != BOTTOM,
        )

    return min(among, key=rank)


def ideas(
    ranker: Ranker, pieces: Pieces, request: Request, slot: int, count: int
) -> tuple[list[Label], Examples]:
    """Best first, each as unlike the others as it can afford. A narrow wish repeats its few."""
    encoded, spec = ranker.encoded, ranker.maker.trained.spec
    rows = ranker.top(pieces, request, slot, DEPTH).rows
    texts = encoded.catalog.take(rows.tolist()).texts
    matches = Examples.of(rows, encoded.codes, encoded.features, spec).settled(slot, texts, spec)
    offered = zip(matches.codes["kind"].tolist(), matches.codes["color"].tolist(), strict=True)
    modes = _as_wished([*offered, *_imagined(pieces, request, slot)], request, slot)
    chosen = _unlike([mode for mode in modes if is_legible(mode[0])] or modes, count)
    return [chosen[at % len(chosen)] for at in range(count)], matches


def _imagined(pieces: Pieces, request: Request, slot: int) -> Iterator[Label]:
    """For what the catalogue lacks: neutral pieces that are as warm and as formal as the query."""
    aim = USUAL[slot] + (request.occasion.aim if request.occasion else pieces.offsets.mean(0))
    is_for_men = not (pieces.lines & FOR_WOMEN).all()
    kinds = [
        at
        for at, kind in enumerate(KINDS)
        if kind.slot == SLOTS[slot]
        and at not in TOO_PARTICULAR
        and not (is_for_men and kind.gender)
    ] or [plainest(slot)]
    kinds.sort(key=lambda at: np.hypot(*(aim - (KINDS[at].warmth, KINDS[at].formality))))
    return ((kind, color) for kind in kinds[:IMAGINED_KINDS] for color in NEUTRALS)


def _as_wished(modes: list[Label], request: Request, slot: int) -> list[Label]:
    """Each takes the wished kind and colour, and plain ones where it has none."""
    wanted = request.wish.move_for(slot).traits if request.wish else {}
    kinds = [each for each in wanted.get("kind", ()) if KINDS[each].slot == SLOTS[slot]]
    colors, allowed, found = wanted.get("color", []), accepted("kind", kinds), []
    for kind, color in modes:
        own_kinds = [kind] if kind in allowed else kinds or [kind]
        own_colors = [color] if color in colors else colors or [color][: color < len(COLORS)]
        found += [(k, c) for k in own_kinds for c in own_colors or NEUTRALS]
    narrower = [kind for kind in allowed if kind not in TOO_PARTICULAR]
    found += [(kind, color) for _, color in found[:1] for kind in narrower]
    unwanted = request.wish.unwanted if request.wish else []

    def is_unwanted(mode: Label) -> bool:
        own = {"slot": slot, "kind": mode[0], "color": mode[1]}
        tests = ([own.get(t) in accepted(t, codes) for t, codes in n.items()] for n in unwanted)
        return any(each and all(each) for each in tests)

    return [mode for mode in found if not is_unwanted(mode)] or found


def _unlike(modes: list[Label], count: int) -> list[Label]:
    costs = {mode: np.log1p(rank) for rank, mode in reversed(list(enumerate(modes)))}
    chosen: list[Label] = []
    while costs and len(chosen) < count:
        chosen.append(best := min(costs, key=costs.__getitem__))
        del costs[best]
        for kind, color in costs:
            is_akin = relation(best[0], kind) not in (WILL_DO, UNRELATED)
            costs[kind, color] += SAME_KIND * is_akin + SAME_COLOR * (color == best[1])
    return chosen
