"""`--format looks`: each item's whole looks, one a row."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from goeswith.catalog.slots import OTHER, SLOTS
from goeswith.files import check_replaceable
from goeswith.looks.pool import total
from goeswith.progress import track
from goeswith.readers.output import write_table, written_header
from goeswith.shop.coverage import Suggested
from goeswith.shop.product_looks import ProductLooks

HEADER = ["query", "rank", "score", "total", *SLOTS[:OTHER]]


def write_looks(looks: ProductLooks, path: Path, count: int) -> Suggested:
    check_replaceable(path, "an earlier export of looks", lambda p: written_header(p) == HEADER)
    ids, suggested = looks.catalog.ids, defaultdict(set)
    rows = np.flatnonzero(looks.is_wearable & looks.catalog.published).tolist()

    def lines() -> Iterator[list[Any]]:
        for row in track(rows, len(rows), "Making looks"):
            for rank, look in enumerate(looks.looks(row, count), 1):
                worn = dict(zip(look.pieces.slots, look.pieces.rows, strict=True))
                suggested[row].update(look.pieces.rows[1:])
                price = total(look.pieces)
                pieces = (ids[worn[slot]] if slot in worn else "" for slot in range(OTHER))
                yield [ids[row], rank, round(look.score, 1), price, *pieces]

    write_table(path, HEADER, lines())
    return suggested
