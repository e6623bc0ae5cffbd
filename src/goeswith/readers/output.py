"""Writing tables that are safe to open in a spreadsheet."""

import csv
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import IO, Any

from goeswith import extras
from goeswith.errors import InputError
from goeswith.files import replacing

_FORMULA = re.compile(r"'*(?:\s*[=+\-@]|[\t\r])")
_NUMBER = re.compile(r"-\d+(?:\.\d+)?")


def as_text(cell: Any) -> Any:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    if isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell):
        return f"'{cell}"
    return cell


def without_guard(cell: str) -> str:
    """Undo `as_text`, so that our own files can be read back."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def write_csv(
    file: IO[str], header: Sequence[str], rows: Iterable[Sequence[Any]], separator: str = ","
) -> None:
    writer = csv.writer(file, delimiter=separator)
    writer.writerow(map(as_text, header))
    writer.writerows(map(as_text, row) for row in rows)


def write_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Write .csv, .tsv, .jsonl or .parquet, a few rows at a time."""
    suffix = path.suffix.lower()
    if suffix not in (".csv", ".tsv", ".jsonl", ".parquet"):
        raise InputError(f"{path}: end the file's name in .csv, .tsv, .jsonl or .parquet")
    with replacing(path) as draft:
        if suffix == ".parquet":
            _write_parquet(draft, header, iter(rows))
            return
        with draft.open("w", encoding="utf-8", newline="") as file:
            if suffix == ".jsonl":
                records = (dict(zip(header, row, strict=True)) for row in rows)
                file.writelines(json.dumps(each, ensure_ascii=False) + "\n" for each in records)
            else:
                write_csv(file, header, rows, "\t" if suffix == ".tsv" else ",")


def written_header(path: Path) -> list[str]:
    """The header of a table that `write_table` may have written. Empty if it is no such table."""
    if (suffix := path.suffix.lower()) == ".parquet":
        extras.require("parquet", "Parquet")
    try:
        if suffix == ".parquet":
            from pyarrow import parquet

            return parquet.read_schema(path).names
        with path.open(encoding="utf-8-sig", newline="") as file:
            line = file.readline(100_000)
        if suffix == ".jsonl":
            return list({**json.loads(line)})
        return next(csv.reader([line], delimiter="\t" if suffix == ".tsv" else ","))
    except (ValueError, TypeError, OSError, RecursionError, csv.Error):
        return []


def _write_parquet(path: Path, header: Sequence[str], rows: Iterator[Sequence[Any]]) -> None:
    extras.require("parquet", "Parquet")
    import pyarrow
    from pyarrow import parquet

    def next_part() -> Any:
        part = list(islice(rows, 100_000))
        columns = {name: pyarrow.array([row[at] for row in part]) for at, name in enumerate(header)}
        # Only numbers can be missing, and each part must have the same types.
        columns |= {name: own.cast("double") for name, own in columns.items() if own.null_count}
        return pyarrow.table(columns)

    part = next_part()
    with parquet.ParquetWriter(path, part.schema) as writer:
        while len(part):
            writer.write_table(part)
            part = next_part()
