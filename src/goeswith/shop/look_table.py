"""`--format looks`: each item's whole looks, one a row."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from goeswith.catalog.slots import OTHER, SLOTS
from goeswith.files import check_replaceable
from goeswith.looks.pool import total
from goeswith.readers.output import write_table, written_header
from goeswith.shop.coverage import Suggested
from goeswith.shop.product_looks import ProductLooks

HEADER = ["query", "rank", "score", "total", *SLOTS[:OTHER], "layer"]


def _is_export(path: Path) -> bool:
    return written_header(path) in (HEADER, HEADER[:-1])


def write_looks(looks: ProductLooks, path: Path, count: int) -> Suggested:
    check_replaceable(path, "an earlier export of looks", _is_export)
    ids, suggested = looks.catalog.ids, defaultdict[int, set[int]](set)
    rows = np.flatnonzero(looks.is_wearable & looks.catalog.published).tolist()

    def lines_of(row: int) -> list[list[Any]]:
        found = []
        for rank, look in enumerate(looks.looks(row, count), 1):
            pieces, order = [""] * (OTHER + 1), np.argsort(look.pieces.wear["role"])
            for at in order.tolist():  # What goes over a top has the last column.
                slot = look.pieces.slots[at]
                pieces[-1 if pieces[slot] else slot] = ids[look.pieces.rows[at]]
            found.append([ids[row], rank, round(look.score, 1), total(look.pieces), *pieces])
        return found

    def lines() -> Iterator[list[Any]]:
        for row, own in zip(rows, looks.for_each(lines_of, rows), strict=True):
            for line in own:
                partners = (each for each in line[-OTHER - 1 :] if each not in ("", ids[row]))
                suggested[row].update(map(looks.catalog.row_of.__getitem__, partners))
                yield line

    write_table(path, HEADER, lines())
    return suggested
