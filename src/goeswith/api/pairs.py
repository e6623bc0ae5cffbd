"""Scoring given pairs, from a program or a table."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from goeswith.api.arguments import as_rows, as_text, as_texts, wrong_type
from goeswith.errors import InputError, NotFoundError
from goeswith.files import check_replaceable
from goeswith.query.request import PLAIN
from goeswith.query.results import Score
from goeswith.ranking.export import is_export
from goeswith.ranking.ranker import Ranker
from goeswith.readers.output import without_guard, write_table, written_header
from goeswith.readers.tables import Records, read_table

ADDED = ("score", "percentile")
COLUMNS = ("query", "candidate")
Pair = tuple[str | list[str], str]


def as_pairs(given: Any) -> list[Pair]:
    rows = as_rows("pairs", given, "a list of pairs or a DataFrame")
    if rows and all(isinstance(row, Mapping) for row in rows):
        return _from_records(rows)
    pairs: list[Pair] = []
    for row in rows:
        cells = list(row) if isinstance(row, Iterable) and not isinstance(row, str) else []
        if len(cells) != 2:
            raise wrong_type("each pair", row, "a query and a candidate")
        query = cells[0] if isinstance(cells[0], str) else as_texts("a query's ids", cells[0])
        pairs.append((query, as_text("each candidate", cells[1])))
    return pairs


def _from_records(rows: list[Mapping[Any, Any]]) -> list[Pair]:
    def cell(value: Any) -> Any:
        return " ".join(map(str, value)) if isinstance(value, list | tuple | np.ndarray) else value

    table = read_table(
        Records("pairs", [{k: cell(v) for k, v in r.items()} for r in rows]), COLUMNS
    )
    table.require(*COLUMNS)
    if len(table.rows) < len(rows):  # Scores come back by position, so no row may drop out.
        raise InputError("pairs: a row is empty; give each a query and a candidate")
    return [(row["query"], row["candidate"]) for _, row in table.rows]


def score_pairs(ranker: Ranker, pairs: Sequence[Pair]) -> list[Score]:
    catalog = ranker.encoded.catalog
    groups: dict[tuple[tuple[int, ...], int], list[tuple[int, int]]] = defaultdict(list)
    for at, (asked, candidate) in enumerate(pairs):
        rows = catalog.rows_in(asked) if isinstance(asked, str) else map(catalog.row, asked)
        row = catalog.row(candidate)
        groups[tuple(sorted(set(rows))), int(ranker.encoded.embeddings.slot[row])].append((at, row))
    results = {}
    for (query, slot), members in groups.items():
        if not query:
            raise InputError("a query needs at least one item")
        places, candidates = np.transpose(members)
        rated = ranker.scorer.rate(ranker.maker.of_rows(query), PLAIN, slot, candidates)
        found = zip(places, rated.scores.tolist(), rated.percentiles.tolist(), strict=True)
        for at, score, rank in found:
            results[at] = Score(score=round(score, 5), percentile=round(rank, 2))
    return [results[at] for at in range(len(results))]


def score_file(ranker: Ranker, path: Path, out: Path) -> int:
    """Write the same rows with their scores. Every id is checked before any is scored."""
    table, catalog = read_table(path, COLUMNS), ranker.encoded.catalog
    table.require(*COLUMNS)
    pairs: list[Pair] = []
    unknown = []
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
    header = [name if name in COLUMNS else table.headers[name] for name in kept] + list(ADDED)

    def is_scored(earlier: Path) -> bool:
        found = written_header(earlier)
        is_alike = set(COLUMNS) <= set(found) and tuple(found[-2:]) == ADDED
        return found == header or (is_alike and not is_export(earlier))

    check_replaceable(out, "an earlier file of scores", is_scored)
    lines = (
        [*(without_guard(row[name]) for name in kept), scored["score"], scored["percentile"]]
        for (_, row), scored in zip(table.rows, score_pairs(ranker, pairs), strict=True)
    )
    write_table(out, header, lines)
    return len(pairs)
