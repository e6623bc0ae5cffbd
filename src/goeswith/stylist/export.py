"""Every item's best matches in each slot that it lacks, a block of items at a time."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from goeswith.data.slots import OTHER, SLOTS
from goeswith.data.writing import write_table
from goeswith.progress import track
from goeswith.stylist.looks import missing_slots
from goeswith.stylist.query import suits
from goeswith.stylist.ranking import Ranked, Ranker, Where

BLOCK = 256


def export(ranker: Ranker, path: Path, count: int, where: Where) -> None:
    catalog = ranker.shelf.catalog
    shop = [name for name in ("handle", "skus") if name in catalog.columns]
    header = ["query", "slot", "rank", "candidate", "title", "score", "percentile"]
    header += [f"{side}_{name}" for side in ("query", "candidate") for name in shop]
    titles = [ranker.shelf.card(row)["title"] for row in range(len(catalog))]
    ids, extras = catalog.ids, [catalog.columns[name] for name in shop]
    ranker.passing(where, 0)  # A bad filter fails here, even if nothing would be ranked.

    def lines() -> Iterator[list[Any]]:
        for row, slot, ranked in _matches(ranker, count, where):
            scores, ranks = ranked.scores.astype(float).round(5), ranked.percentiles.round(2)
            found = zip(ranked.rows.tolist(), scores.tolist(), ranks.tolist(), strict=True)
            for rank, (match, score, percentile) in enumerate(found, 1):
                codes = [cells[each] for each in (row, match) for cells in extras]
                yield [
                    ids[row],
                    SLOTS[slot],
                    rank,
                    ids[match],
                    titles[match],
                    score,
                    percentile,
                    *codes,
                ]

    write_table(path, header, lines())


def _matches(ranker: Ranker, count: int, where: Where) -> Iterator[tuple[int, int, Ranked]]:
    rows_of = ranker.shelf.rows_of
    blocks = [
        (own, rows_of[own][at : at + BLOCK])
        for own in range(OTHER)
        for at in range(0, len(rows_of[own]), BLOCK)
    ]
    for own, rows in track(blocks, len(blocks), "Ranking"):
        slots = [
            s for s in missing_slots([own]) if ranker.scoring.related[own, s] and len(rows_of[s])
        ]
        ranked = [list(_rank_block(ranker, rows, slot, count, where)) for slot in slots]
        for at, row in enumerate(rows.tolist()):
            for slot, found in zip(slots, ranked, strict=True):
                yield row, slot, found[at]


def leaders(scores: np.ndarray, count: int) -> np.ndarray:
    """Each row's `count` highest places, in no order.

    They lie in the `count` groups with the highest maxima, and maxima are far cheaper than a
    partition of everything.
    """
    rows, width = scores.shape
    size = math.isqrt(width // count)
    groups = width // size
    maxima = scores[:, : size * groups].reshape(rows, size, groups).max(1)
    best = np.argpartition(maxima, -count, axis=1)[:, -count:]
    inside = (best[:, None] + groups * np.arange(size)[:, None]).reshape(rows, -1)
    places = np.hstack([inside, np.tile(np.arange(size * groups, width), (rows, 1))])
    order = np.argpartition(np.take_along_axis(scores, places, 1), -count, axis=1)[:, -count:]
    return np.take_along_axis(places, order, 1)


def _rank_block(
    ranker: Ranker, rows: np.ndarray, slot: int, count: int, where: Where
) -> Iterator[Ranked]:
    """Take each query's leaders, then filter. A query left with too few is ranked on its own."""
    codes, members = ranker.shelf.codes, ranker.shelf.rows_of[slot]
    swapped = ranker.scoring.swapped[codes.slot[rows[0]], slot]
    if ranker.scoring.template_weight or not ranker.is_exact(slot):
        yield from (ranker.top(ranker.query([row]), slot, count, where) for row in rows)
        return
    ours, theirs = ("candidate", "query") if swapped else ("query", "candidate")
    scores = getattr(codes, ours)[rows].astype(np.float32) @ ranker.vectors(slot, theirs).T
    depth = min(4 * count + 20, len(members))
    places = np.sort(leaders(scores, depth), axis=1)
    scores = np.take_along_axis(scores, places, 1)
    order = np.argsort(-scores, axis=1, kind="stable")
    places, scores = np.take_along_axis(places, order, 1), np.take_along_axis(scores, order, 1)
    found = members[places]
    allowed = ranker.passing(where, slot)[places] & suits(
        ranker.lines[rows, None], ranker.lines[found]
    )
    allowed &= ~ranker.hard.fires(rows[:, None], ranker.hard, found).any(-1)
    # What ties with the last leader may tie with items beyond it too.
    allowed &= (scores > scores[:, -1:]) | (depth == len(members))
    for at, row in enumerate(rows):
        kept = np.flatnonzero(allowed[at])[:count]
        if len(kept) < count and depth < len(members):
            yield ranker.top(ranker.query([row]), slot, count, where)
        else:
            unbeaten = np.searchsorted(-scores[at], -scores[at, kept], "right")
            yield Ranked(found[at, kept], scores[at, kept], 100 * (1 - unbeaten / len(members)))
