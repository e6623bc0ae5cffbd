"""Tables as spreadsheets save them, read as text with their row numbers."""

import csv
import io
import json
import logging
import re
import zipfile
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

from goeswith import extras
from goeswith.catalog import values
from goeswith.catalog.listings import Listings, Offer
from goeswith.catalog.problems import Problem
from goeswith.errors import InputError, TooLargeError
from goeswith.readers.text import MAX_FILE_BYTES, decode, doubts, parse_json, read_bytes, suffix_of

log = logging.getLogger(__name__)
MAX_CELL_CHARACTERS = 100_000
MAX_COLUMNS = 1_000
MAX_NESTING = 5
HEADER_WITHIN = 30
SEPARATORS = ",;\t|"
# What starts a spreadsheet's sum line, or the fence around a pasted table.
_SUM = re.compile(
    r"((grand |sub)?tota+le?s?( spent| cost| value| items)?|average|summe|gesamt|razem|suma|celkem|"
    r"итого|всего|toplam|合计|合計|总计|합계|총계|المجموع) ?:?(\s[\d\W]*)?|```",
    re.IGNORECASE,
)
_MAIN_KEYS = ("src", "name", "url")  # Of an object in a cell, such as a photo or a category.

Row = dict[str, str]
NumberedCells = tuple[int, Sequence[Any]]


@dataclass
class Records:
    """Rows that a program gave, and what messages call them."""

    name: str
    rows: Sequence[Mapping[Any, Any]]
    guess: str = ""  # See `Text`.

    def __str__(self) -> str:
        return self.name


Source = Path | Records


@dataclass
class Table:
    """Rows keyed by `column_name` of their header, each with its number in the file."""

    file: str
    headers: dict[str, str]  # Column name to the header as it was written.
    rows: list[tuple[int, Row]]
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    listings: Listings | None = None
    offers: dict[str, list[Offer]] = field(default_factory=dict)  # By an item's id.
    untidied: dict[int, Row] = field(default_factory=dict)  # The cells whose spaces were changed.
    guess: str = ""  # See `Text`.

    def as_written(self, number: int, row: Row, name: str) -> str:
        return self.untidied.get(number, {}).get(name) or row.get(name, "")

    def cells(self, name: str) -> list[str]:
        return [row.get(name, "") for _, row in self.rows]

    def is_filled(self, name: str) -> bool:
        return any(row.get(name) for _, row in self.rows)

    def sample(self, name: str) -> list[str]:
        """A column's first filled cells."""
        return list(islice(filter(None, (row.get(name) for _, row in self.rows)), 1000))

    def mostly(self, name: str, fits: Callable[[str], object]) -> bool:
        cells = self.sample(name)
        return 2 * sum(bool(fits(cell[:300])) for cell in cells) > len(cells)

    def report(self, number: int | None, message: str) -> None:
        self.problems.append(Problem(self.file, number, "", message))

    def whole(self) -> "Table":
        if self.problems:
            raise InputError(str(self.problems[0]))
        return self

    def has(self, *names: str) -> bool:
        return all(name in self.headers for name in names)

    def require(self, *names: str) -> None:
        for name in names:
            if name not in self.headers:
                raise InputError(
                    f"{self.file}: there is no {name!r} column; "
                    f"the header row must name {', '.join(names)}"
                )


def column_name(header: str) -> str:
    return re.sub(r"[\W_]+", "_", header.casefold()).strip("_")


def json_records(path: Path, encoding: str | None) -> Records:
    """A list of objects, alone or as the longest list in an object."""
    text = decode(path, encoding)
    content = parse_json(path, text.content)
    lists = content.values() if isinstance(content, dict) else [content]
    rows = max((each for each in lists if isinstance(each, list)), key=len, default=[])
    if not rows or not all(isinstance(row, dict) for row in rows):
        raise InputError(f"{path}: it should hold a list of objects, one for each row")
    return Records(str(path), rows, text.guess)


def read_table(source: Source, known: Collection[str]) -> Table:
    """Read a table whose every row must be whole."""
    table = read_odd_table(source, known).whole()
    for doubt in doubts(table.file, table.guess, (c for _, r in table.rows for c in r.values())):
        log.warning("%s", doubt)
    return table


def read_odd_table(path: Source, known: Collection[str], encoding: str | None = None) -> Table:
    """Read a table and note its odd rows. The header is the early row with most `known` names."""
    if isinstance(path, Records):
        return replace(_from_records(path, enumerate(path.rows, 1)), guess=path.guess)
    suffix = suffix_of(path)
    if suffix in (".xls", ".ods", ".numbers"):
        raise InputError(f"{path}: {suffix} files are not read; save it as .xlsx or .csv")
    if suffix == ".json":
        return read_odd_table(json_records(path, encoding), known)
    if suffix == ".parquet":
        return _from_records(path, _parquet(path))
    if suffix in (".xlsx", ".xlsm"):
        return _under_header(path, _workbook(path, known), known)
    content, guess = decode(path, encoding)
    lines = io.StringIO(content, newline=None)
    del content  # `lines` has its own copy.
    if suffix in (".jsonl", ".ndjson"):
        return replace(_from_records(path, _json_lines(path, lines)), guess=guess)
    return replace(_under_header(path, _delimited(path, lines, known), known), guess=guess)


def _under_header(path: Path, cells: Iterable[NumberedCells], known: Collection[str]) -> Table:
    filled = ((number, row) for number, row in cells if any(map(_text, filter(None, row))))
    early = list(islice(filled, HEADER_WITHIN))
    if not early:
        raise InputError(f"{path}: the file is empty; it needs a header row")
    start = max(range(len(early)), key=lambda at: _as_header(early[at][1], known))
    return _from_cells(path, early[start], chain(early[start + 1 :], filled))


def _as_header(cells: Iterable[Any], known: Collection[str]) -> float:
    """How like a header a row is. A row of data may hold "Color" too, but among numbers."""
    names = [column_name(_text(cell)[:100]) for cell in cells]
    count = sum(name in known or name.replace("_", "") in known for name in set(names))
    numbers = sum(name.replace("_", "").isdigit() for name in names)
    return count / (1 + numbers) if count > 1 or not numbers else 0


def _delimited(path: Path, text: io.StringIO, known: Collection[str]) -> Iterator[NumberedCells]:
    early = [line[:5000] for line in islice(filter(str.strip, text), HEADER_WITHIN)]
    # The header alone shows the separator: titles and decimal commas would mislead.
    readings = ((line.split(mark), mark) for line in early for mark in SEPARATORS)
    _, separator = max(
        readings, key=lambda each: (_as_header(each[0], known), len(each[0])), default=([], ",")
    )
    text.seek(0)
    csv.field_size_limit(MAX_FILE_BYTES)  # A long cell is cut later, with the rest of its row kept.
    number = 0
    try:
        for number, cells in enumerate(_cells(text, separator), 1):
            yield number, cells
    except csv.Error as error:
        raise InputError(
            f"{path}, row {number + 1}: a quotation mark is never closed; close or remove it"
        ) from error


def _cells(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    """csv.reader, except that a quote left open is an error instead of one endless cell."""
    end = "\udfff"  # No decoded text holds half a letter.
    last: list[str] = []
    for cells in csv.reader(chain(lines, [end]), delimiter=separator, skipinitialspace=True):
        last = cells
        if not (cells and cells[-1].endswith(end)):
            yield cells
    if last != [end]:
        raise csv.Error("open quote")


def _workbook(path: Path, known: Collection[str]) -> Iterator[NumberedCells]:
    from openpyxl import load_workbook

    def best_header(sheet: Any) -> float:
        early = sheet.iter_rows(max_row=HEADER_WITHIN, values_only=True)
        return max((_as_header(row, known) for row in early), default=0)

    content = io.BytesIO(read_bytes(path))
    try:
        if sum(part.file_size for part in zipfile.ZipFile(content).infolist()) > MAX_FILE_BYTES:
            raise TooLargeError(f"{path}: unpacks to over {MAX_FILE_BYTES // 10**6} MB")
        sheet = max(load_workbook(content, True, data_only=True).worksheets, key=best_header)
        sheet.reset_dimensions()
        for number, row in enumerate(sheet.iter_rows(), 1):
            yield number, [_as_shown(cell) for cell in row]
    except (zipfile.BadZipFile, KeyError, SyntaxError, OSError) as error:
        raise InputError(f"{path}: this is not an .xlsx workbook; save it again") from error


def _as_shown(cell: Any) -> Any:
    """Excel keeps the id 007 as the number 7 with the format 000."""
    if type(cell.value) is int and re.fullmatch("0+", cell.number_format or ""):
        return str(cell.value).zfill(len(cell.number_format))
    return cell.value


def _json_lines(path: Path, lines: Iterable[str]) -> Iterator[tuple[int, dict[str, Any]]]:
    for number, line in enumerate(lines, 1):
        if line.strip():
            try:
                yield number, {**json.loads(line)}
            except (ValueError, TypeError, RecursionError) as error:
                raise InputError(f"{path}, row {number}: write one JSON object a line") from error


def _parquet(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    extras.require("parquet", f"{path}: Parquet")
    import pyarrow
    from pyarrow import parquet

    try:
        table = parquet.read_table(pyarrow.BufferReader(read_bytes(path)))
    except (pyarrow.ArrowException, OSError) as error:
        raise InputError(f"{path}: this is not a Parquet file; export it again") from error
    return enumerate(table.to_pylist(), 1)


def _from_records(path: Source, records: Iterable[tuple[int, Mapping[Any, Any]]]) -> Table:
    records = list(records)
    keys = list(dict.fromkeys(key for _, record in records for key in record))
    # Records may spell one key in several ways.
    names = {key: column_name(str(key)) for key in keys}
    header = {name: key for key, name in reversed(names.items())}
    order = list(dict.fromkeys(names.values()))
    renamed = ((n, {names[key]: value for key, value in record.items()}) for n, record in records)
    body = ((number, [record.get(name) for name in order]) for number, record in renamed)
    return _from_cells(path, (1, [header[name] for name in order]), body)


def _from_cells(path: Source, header: NumberedCells, body: Iterable[NumberedCells]) -> Table:
    written = [_text(cell).lstrip("\ufeff") for cell in header[1]]
    names = [column_name(cell) for cell in written]
    if sum(map(bool, names)) > MAX_COLUMNS:
        raise TooLargeError(f"{path}: the table has over {MAX_COLUMNS} columns; remove some")
    for at, name in enumerate(names):
        if name and name in names[:at]:
            names[at] = f"{name}_{names[:at].count(name) + at}"
    table = Table(str(path), {n: w for n, w in zip(names, written, strict=True) if n}, [])
    for number, raw in body:
        cells = [c.strip() if type(c) is str and c.isascii() else _text(c) for c in raw]
        if max(map(len, cells), default=0) > MAX_CELL_CHARACTERS:
            cells = [cell[:MAX_CELL_CHARACTERS] for cell in cells]
            message = f"a cell is over {MAX_CELL_CHARACTERS:,} characters, and its end is not read"
            table.report(number, f"{message}; shorten it, or close its quotation mark")
        if any(cells[len(names) :]):
            message = "it has more cells than the header, so it is not read"
            table.report(number, f"{message}; put quotation marks around text with the separator")
        elif cells != written and _has_data(cells):
            if cells != raw:
                both = zip(names, raw, cells, strict=False)
                table.untidied[number] = {n: r for n, r, c in both if type(r) is str and r != c}
            cells += [""] * (len(names) - len(cells))
            row = dict(zip(names, cells, strict=False))
            row.pop("", None)
            table.rows.append((number, row))
    return table


def _has_data(cells: list[str]) -> bool:
    filled = filter(None, cells)
    if not (start := next(filled, "")) or not _SUM.fullmatch(start):
        return bool(start)
    return not all(values.is_number(cell) or re.fullmatch(r"[\d\W]*", cell) for cell in filled)


def _text(value: Any, depth: int = 0) -> str:
    if isinstance(value, str):
        text = value.replace("\xa0", " ").strip()
        # JSON may hold half of an emoji, which nothing can print or store.
        return text if text.isascii() else text.encode(errors="ignore").decode().strip()
    if hasattr(value, "tolist"):  # NumPy's arrays and numbers.
        value = value.tolist()
    if isinstance(value, dict):
        value = [value[key] for key in _MAIN_KEYS if key in value][:1] or list(value.values())
    if isinstance(value, list | tuple):
        return ", ".join(_text(each, depth + 1) for each in value if depth < MAX_NESTING)
    if value is None or (value == value) is not True:  # NaN and NA are data frames' empty cells.
        return ""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)
