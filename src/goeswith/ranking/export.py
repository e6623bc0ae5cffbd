"""Every item's best matches in each slot that it lacks, a block of items at a time."""

import math
from array import array
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from goeswith.catalog.slots import OTHER, SLOTS
from goeswith.files import check_replaceable
from goeswith.looks.score import missing_slots
from goeswith.progress import track
from goeswith.query.filters import Where
from goeswith.ranking.ranker import Ranked, Ranker
from goeswith.ranking.shortlist import shortened
from goeswith.readers.output import write_table, written_header

BLOCK = 256
EXACT_UP_TO = 4000  # In a larger slot, shorter vectors pick the leaders that are scored exactly.
HEADER = ["query", "slot", "rank", "candidate", "title", "score", "percentile"]


def is_export(path: Path) -> bool:
    return written_header(path)[: len(HEADER)] == HEADER


def write_matches(
    ranker: Ranker, path: Path, count: int, where: Where
) -> Mapping[int, Collection[int]]:
    """Returns the rows that were written for each row."""
    check_replaceable(path, "an earlier export", is_export)
    catalog = ranker.encoded.catalog
    shop = [name for name in ("handle", "skus") if name in catalog.columns]
    header = HEADER + [f"{side}_{name}" for side in ("query", "candidate") for name in shop]
    titles = [ranker.view.item(row)["title"] for row in range(len(catalog))]
    ids, extras = catalog.ids, [catalog.columns[name] for name in shop]
    suggested: dict[int, array[int]] = defaultdict(lambda: array("i"))

    def lines() -> Iterator[list[Any]]:
        for row, slot, ranked in _matches(ranker, count, where):
            suggested[row].extend(ranked.rows.tolist())
            scores, ranks = ranked.scores.astype(float).round(5), ranked.percentiles.round(2)
            found = zip(ranked.rows.tolist(), scores.tolist(), ranks.tolist(), strict=True)
            for rank, (match, score, percentile) in enumerate(found, 1):
                references = [cells[each] for each in (row, match) for cells in extras]
                yield [
                    ids[row],
                    SLOTS[slot],
                    rank,
                    ids[match],
                    titles[match],
                    score,
                    percentile,
                    *references,
                ]

    write_table(path, header, lines())
    return suggested


def _matches(ranker: Ranker, count: int, where: Where) -> Iterator[tuple[int, int, Ranked]]:
    rows_of = ranker.encoded.rows_of
    starts = [(own, at) for own in range(OTHER) for at in range(0, len(rows_of[own]), BLOCK)]
    pairings: list[_Pairing] = []
    for own, at in track(starts, len(starts), "Ranking"):
        if at == 0:
            slots = (s for s in missing_slots([own]) if ranker.scoring.related[own, s])
            pairings = [_Pairing(ranker, own, slot) for slot in slots if len(rows_of[slot])]
        rows = rows_of[own][at : at + BLOCK]
        ranked = [list(pairing.rank(rows, count, where)) for pairing in pairings]
        for place, row in enumerate(rows.tolist()):
            for pairing, found in zip(pairings, ranked, strict=True):
                yield row, pairing.slot, found[place]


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


class _Pairing:
    """Ranks one slot for the items of another."""

    def __init__(self, ranker: Ranker, own: int, slot: int) -> None:
        self.ranker, self.slot, self.members = ranker, slot, ranker.encoded.rows_of[slot]
        self.in_blocks = ranker.is_exact(slot) and not ranker.scoring.template_weight
        self.reduced, self.lifts = None, ranker.steering.lifts[self.members]
        if self.in_blocks:
            ours, theirs = (
                ("candidate", "query")
                if ranker.scoring.swapped[own, slot]
                else ("query", "candidate")
            )
            self.queries, self.candidates = (
                getattr(ranker.encoded.embeddings, ours),
                ranker.vectors(slot, theirs),
            )
            if len(self.members) > EXACT_UP_TO:
                self.reduced = shortened(self.queries, ranker.encoded.rows_of[own], self.candidates)

    def rank(self, rows: np.ndarray, count: int, where: Where) -> Iterator[Ranked]:
        """Take each query's leaders, then filter. One left with too few is ranked on its own."""
        ranker, size = self.ranker, len(self.members)

        def alone(row: int) -> Ranked:
            return ranker.listed(ranker.steered(ranker.query([row])), self.slot, count, where)

        if not self.in_blocks:
            yield from map(alone, rows)
            return
        depth = min(4 * count + 20, size)
        places, scores = self._leaders(rows, depth)
        found = self.members[places]
        allowed = ranker.passing(where, self.slot)[places]
        allowed &= (ranker.lines[rows, None] & ranker.lines[found]) > 0
        allowed &= ~ranker.hard.fires(rows[:, None], ranker.hard, found).any(-1)
        # What ties with the last leader may tie with items beyond it too.
        allowed &= (scores > scores[:, -1:]) | (depth == size)
        for at, row in enumerate(rows):
            kept = np.flatnonzero(allowed[at])
            kept = kept[ranker.distinct(found[at, kept], count)]
            if (len(kept) < count and depth < size) or ranker.has_own_partners(row):
                yield alone(row)
            else:
                unbeaten = np.searchsorted(-scores[at], -scores[at, kept], "right")
                ranks = 100 * (1 - unbeaten / size) + 50 * (size == 1)
                yield Ranked(found[at, kept], scores[at, kept], ranks)

    def _leaders(self, rows: np.ndarray, depth: int) -> tuple[np.ndarray, np.ndarray]:
        """Places in the slot and their exact scores, best first."""
        queries = self.queries[rows].astype(np.float32)
        if self.reduced:
            roughly = queries @ self.reduced[0] @ self.reduced[1]
            roughly += self.lifts
            places = np.sort(leaders(roughly, depth), axis=1)
            scores = self.lifts[places] + np.stack(
                [self.candidates[own] @ q for own, q in zip(places, queries, strict=True)]
            )
        else:
            every = queries @ self.candidates.T + self.lifts
            places = np.sort(leaders(every, depth), axis=1)
            scores = np.take_along_axis(every, places, 1)
        order = np.argsort(-scores, axis=1, kind="stable")
        return np.take_along_axis(places, order, 1), np.take_along_axis(scores, order, 1)
