"""Every item's best matches in each slot that it lacks, a block of items at a time."""

from array import array
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from goeswith.catalog.slots import OTHER, SLOTS, missing_slots
from goeswith.files import check_replaceable
from goeswith.hardware import on_every_core
from goeswith.models.embeddings import widened
from goeswith.progress import track
from goeswith.query.filters import Where
from goeswith.query.pieces import Pieces
from goeswith.query.request import Request
from goeswith.ranking.ranker import Ranker
from goeswith.ranking.scorer import Ranked
from goeswith.readers.output import write_table, written_header

BLOCK = 256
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
                named = ids[row], SLOTS[slot], rank, ids[match], titles[match]
                yield [*named, score, percentile, *references]

    write_table(path, header, lines())
    return suggested


def _matches(ranker: Ranker, count: int, where: Where) -> Iterator[tuple[int, int, Ranked]]:
    rows_of, related = ranker.encoded.rows_of, ranker.scorer.scoring.related
    request = Request(where, is_steered=True)
    starts = [(own, at) for own in range(OTHER) for at in range(0, len(rows_of[own]), BLOCK)]
    for own, at in track(starts, len(starts), "Ranking"):
        slots = [slot for slot in missing_slots([own]) if related[own, slot] and len(rows_of[slot])]
        block = ranker.maker.of_rows(rows_of[own][at : at + BLOCK].tolist())
        ranked = list(on_every_core(partial(_ranked, ranker, block, request, count), slots))
        for place, row in enumerate(block.rows):
            yield from (
                (row, slot, found[place]) for slot, found in zip(slots, ranked, strict=True)
            )


def _ranked(ranker: Ranker, block: Pieces, request: Request, count: int, slot: int) -> list[Ranked]:
    """Take each piece's leaders, then filter. One left with too few is ranked on its own."""
    scorer, members, own = ranker.scorer, ranker.encoded.rows_of[slot], block.slots[0]

    def alone(at: int) -> Ranked:
        return ranker.listed(block.take([at]), request, slot, count)

    if scorer.scoring.template_weight or not scorer.is_exact(slot):
        return list(map(alone, range(len(block))))
    size, is_swapped = len(members), scorer.scoring.swapped[own, slot]
    depth = min(4 * count + 20, size)
    queries = widened(block.embeddings.candidate if is_swapped else block.embeddings.query)
    side, bias = "query" if is_swapped else "candidate", scorer.bias(request, members)
    places, scores = ranker.shortlist.block(queries, slot, side, bias, depth, own)
    found, allowed = members[places], ranker.eligibility.passing(request.where, slot)[places]
    allowed &= ranker.eligibility.may_join(block, slot, places)
    # What ties with the last leader may tie with items beyond it too.
    allowed &= (scores > scores[:, -1:]) | (depth == size)
    ranked = []
    for at, row in enumerate(block.rows):
        kept = np.flatnonzero(allowed[at])
        kept = kept[ranker.encoded.distinct(found[at, kept], count)]
        if (len(kept) < count and depth < size) or ranker.has_pins(row):
            ranked.append(alone(at))
        else:
            unbeaten = np.searchsorted(-scores[at], -scores[at, kept], "right")
            ranks = 100 * (1 - unbeaten / size) + 50 * (size == 1)
            ranked.append(Ranked(found[at, kept], scores[at, kept], ranks))
    return ranked
