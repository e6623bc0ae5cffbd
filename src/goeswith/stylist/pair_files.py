"""Scoring a table of pairs."""

from pathlib import Path

from goeswith.data.tables import read_table
from goeswith.data.writing import without_guard, write_table
from goeswith.errors import NotFoundError
from goeswith.stylist.stylist import Stylist

ADDED = ("score", "percentile")


def score_file(stylist: Stylist, path: Path, out: Path) -> int:
    """Write the same rows with their scores. Every id is checked before any is scored."""
    table, catalog = read_table(path, ("query", "candidate")), stylist.shelf.catalog
    table.require("query", "candidate")
    pairs, unknown = [], []
    for number, row in table.rows:
        query, candidate = without_guard(row["query"]), without_guard(row["candidate"])
        pairs.append((query, candidate))
        try:
            catalog.rows_in(query)
            catalog.row(candidate)
        except NotFoundError as error:
            unknown.append(f"{path}, row {number}: {error}")
    if unknown:
        count = [f"{len(unknown)} rows in all have unknown ids"] if unknown[1:] else []
        raise NotFoundError("\n".join(unknown[:10] + count))
    kept = [name for name in table.headers if name not in ADDED]
    header = [name if name in ("query", "candidate") else table.headers[name] for name in kept]
    lines = (
        [*(without_guard(row[name]) for name in kept), *(scored[name] for name in ADDED)]
        for (_, row), scored in zip(table.rows, stylist.score(pairs), strict=True)
    )
    write_table(out, [*header, *ADDED], lines)
    return len(pairs)
