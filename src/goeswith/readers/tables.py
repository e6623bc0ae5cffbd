"""Tables as spreadsheets save them, read as text with their row numbers."""

import csv
import io
import json
import re
import zipfile
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any

from goeswith.errors import InputError, TooLargeError

MAX_FILE_BYTES = 1_000_000_000
MAX_CELL_CHARACTERS = 100_000
MAX_COLUMNS = 1_000
HEADER_WITHIN = 30
SEPARATORS = ",;\t|"
# What spreadsheets save text as. Other Latin code pages would be mistaken for Windows-1252.
ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1251", "cp1252", "cp1253", "cp1255", "cp1256", "cp932", "cp949", "gb18030"),
)
# An empty row, a spreadsheet's sum line, or the fence around a pasted table.
_NO_DATA = re.compile(r"|(grand |sub)?totals?:?(\s[\d\W]*)?|```", re.IGNORECASE)

Row = dict[str, str]
NumberedCells = tuple[int, Sequence[Any]]


@dataclass
class Records:
    """Rows that a program gave, and what messages call them."""

    name: str
    rows: Sequence[Mapping[Any, Any]]

    def __str__(self) -> str:
        return self.name


Source = Path | Records


@dataclass
class Table:
    """Rows keyed by `column_name` of their header, each with its number in the file."""

    file: str
    headers: dict[str, str]  # Column name to the header as it was written.
    rows: list[tuple[int, Row]]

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


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    try:
        if path.stat().st_size > limit:
            raise TooLargeError(f"{path}: the file is over the limit of {limit // 10**6} MB")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}); check the path") from error


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    from chardet import detect

    content = read_bytes(path, limit)
    encoding = detect(content, max_bytes=limit, include_encodings=ENCODINGS)["encoding"]
    text = content.decode(encoding, errors="replace") if encoding else "\0"
    if "\0" in text:
        raise InputError(f"{path}: it holds bytes that are not text; save it as UTF-8")
    return text.replace("\xa0", " ")


def read_table(path: Source, known: Collection[str]) -> Table:
    """Read a table. Its header is the early row that holds the most `known` column names."""
    if isinstance(path, Records):
        return _from_records(path, enumerate(path.rows, 1))
    suffix = path.suffix.lower()
    if suffix in (".xls", ".ods", ".numbers"):
        raise InputError(f"{path}: {suffix} files are not read; save it as .xlsx or .csv")
    if suffix in (".jsonl", ".ndjson"):
        return _from_records(path, _json_lines(path))
    if suffix == ".parquet":
        return _from_records(path, _parquet(path))
    cells = _workbook(path, known) if suffix in (".xlsx", ".xlsm") else delimited(path, known)
    filled = ((number, row) for number, row in cells if any(map(_text, row)))
    early = list(islice(filled, HEADER_WITHIN))
    if not early:
        raise InputError(f"{path}: the file is empty; it needs a header row")
    start = max(range(len(early)), key=lambda at: _known_count(early[at][1], known))
    return _from_cells(path, early[start], chain(early[start + 1 :], filled))


def _known_count(cells: Iterable[Any], known: Collection[str]) -> int:
    return len({name for cell in cells if (name := column_name(_text(cell))) in known})


def delimited(path: Path, known: Collection[str]) -> Iterator[NumberedCells]:
    from clevercsv import Detector

    text = io.StringIO(read_text(path), newline=None)
    early = [line[:5000] for line in islice(filter(str.strip, text), HEADER_WITHIN)]
    # The header alone shows the separator: titles and decimal commas would mislead.
    header = max(
        early, key=lambda line: _known_count(re.split(f"[{SEPARATORS}]", line), known), default=""
    )
    dialect = Detector().detect(header, delimiters=list(SEPARATORS)) if header else None
    separator = (dialect and dialect.delimiter) or ","
    text.seek(0)
    number = 0
    try:
        for number, cells in enumerate(_cells(text, separator), 1):
            yield number, cells
    except csv.Error as error:
        if "field limit" in str(error):
            raise _cell_too_large(path, number + 1) from error
        raise InputError(
            f"{path}, row {number + 1}: a quotation mark is never closed; close or remove it"
        ) from error


def _cells(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    """csv.reader, except that a quote left open is an error instead of one endless cell."""
    end = "\0"
    last: list[str] = []
    for cells in csv.reader(chain(lines, [end]), delimiter=separator, skipinitialspace=True):
        last = cells
        if not (cells and cells[-1].endswith(end)):
            yield cells
    if last != [end]:
        raise csv.Error("open quote")


def _workbook(path: Path, known: Collection[str]) -> Iterator[NumberedCells]:
    from openpyxl import load_workbook

    def best_header(sheet: Any) -> int:
        early = sheet.iter_rows(max_row=HEADER_WITHIN, values_only=True)
        return max((_known_count(row, known) for row in early), default=0)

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


def _json_lines(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    for number, line in enumerate(io.StringIO(read_text(path), newline=None), 1):
        if line.strip():
            try:
                yield number, {**json.loads(line)}
            except (ValueError, TypeError, RecursionError) as error:
                raise InputError(f"{path}, row {number}: write one JSON object a line") from error


def _parquet(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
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
    written = [_text(cell) for cell in header[1]]
    names = [column_name(cell) for cell in written]
    if sum(map(bool, names)) > MAX_COLUMNS:
        raise TooLargeError(f"{path}: the table has over {MAX_COLUMNS} columns; remove some")
    for at, name in enumerate(names):
        if name and name in names[:at]:
            names[at] = f"{name}_{names[:at].count(name) + at}"
    rows = []
    for number, raw in body:
        cells = [_text(cell) for cell in raw]
        if max(map(len, cells), default=0) > MAX_CELL_CHARACTERS:
            raise _cell_too_large(path, number)
        if any(cells[len(names) :]):
            raise InputError(
                f"{path}, row {number}: it has more cells than the header; "
                "put quotation marks around text that holds the separator"
            )
        if cells != written and not _NO_DATA.fullmatch(" ".join(cells).strip()):
            cells += [""] * (len(names) - len(cells))
            rows.append((number, {n: cell for n, cell in zip(names, cells, strict=False) if n}))
    return Table(str(path), {n: w for n, w in zip(names, written, strict=True) if n}, rows)


def _cell_too_large(path: Source, row: int) -> TooLargeError:
    return TooLargeError(
        f"{path}, row {row}: a cell is over {MAX_CELL_CHARACTERS:,} characters; "
        "shorten it, or close its quotation mark"
    )


def _text(value: Any) -> str:
    if isinstance(value, str):
        return value.replace("\xa0", " ").strip()
    if hasattr(value, "tolist"):  # NumPy's arrays and numbers.
        value = value.tolist()
    if isinstance(value, list | tuple):
        return ", ".join(map(_text, value))
    if value is None or (value == value) is not True:  # NaN and NA are data frames' empty cells.
        return ""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)
