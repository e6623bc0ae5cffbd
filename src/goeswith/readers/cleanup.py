"""From a table of listings to a catalogue, noting every problem with its row."""

import os
import re
from collections.abc import Callable
from itertools import chain
from pathlib import Path

from goeswith.catalog import values
from goeswith.catalog.items import PLATFORM_IDS, ItemTable
from goeswith.catalog.problems import Problem
from goeswith.errors import InputError
from goeswith.readers.output import without_guard
from goeswith.readers.tables import Row, Table
from goeswith.readers.text import OR_NAME_IT, doubts

# A byte that fitted no letter, or UTF-8's two bytes of one letter read as two letters.
_GARBLED = re.compile(
    "\ufffd|[\xc3\u0102][\x80-\xbf\u0152-\u0192\u02c6-\u02dd\u2013-\u2122]|\xe2\u20ac"
)
_ATTACHMENT = re.compile(r"[^/]{1,300}? \((https?://[^\s)]+)\)")  # As Airtable writes a photo.


def is_url(image: str) -> bool:
    return image.lower().startswith(("http://", "https://"))


def clean(table: Table, folder: Path, *, is_export: bool) -> ItemTable:
    """Others can write an export's cells, so its photo paths must stay inside `folder`."""
    problems = list(dict.fromkeys(table.problems))
    first_row: dict[str, int] = {}
    rows: list[Row] = []
    paths = _PhotoPaths(folder, is_export)
    readers = {"price": _price_reader(table), "image": paths.read}
    for number, listing in table.rows:
        row = {n: without_guard(c) if c[:1] == "'" else c for n, c in listing.items()}
        faults = []
        if not row["id"]:
            faults.append("the id is empty, so the row is left out; give it one")
        elif row["id"] in first_row:
            faults.append(
                f"row {first_row[row['id']]} has this id too, so this row is left out; "
                "give each item its own id, or add --column handle=id to merge a product's sizes"
            )
        else:
            faults = _clean_row(row, readers)
            first_row[row["id"]] = number
            rows.append(row)
        problems += [Problem(table.file, number or None, row["id"], fault) for fault in faults]
    if not rows:
        cause = problems[0] if problems else f"{table.file}: there are no items in it"
        raise InputError(f"{cause}. A catalogue needs an item a row, each with an id")
    names = dict.fromkeys(["id", "slot", "title", *table.headers])
    columns = {name: [row.get(name, "") for row in rows] for name in names}
    numbers = list(first_row.values())
    made_up = ("id", PLATFORM_IDS) if PLATFORM_IDS in columns else ()
    written = [name for name in dict.fromkeys(["title", *columns]) if name not in made_up]
    texts = chain.from_iterable(map(columns.__getitem__, written))
    problems = doubts(table.file, table.guess, texts, OR_NAME_IT) + problems
    return ItemTable(
        columns, table.file, numbers, problems, paths.outside, table.notes, table.listings
    )


def is_garbled(cell: str) -> bool:
    return not cell.isascii() and bool(_GARBLED.search(cell))


class _PhotoPaths:
    def __init__(self, folder: Path, must_stay_inside: bool) -> None:
        self.folder, self.must_stay_inside = os.path.abspath(folder), must_stay_inside
        self.real_folder = os.path.realpath(folder)
        self.outside = 0

    def read(self, cell: str) -> str:
        if cell.startswith("//"):
            return f"https:{cell}"
        if is_url(cell):
            return cell
        if attached := _ATTACHMENT.match(cell):
            return attached[1]
        if "\0" in cell:
            raise InputError("this is no path; give the photo's file or its URL")
        path = os.path.join(self.folder, cell.replace("\\", "/"))
        if not Path(os.path.realpath(path)).is_relative_to(self.real_folder):
            if self.must_stay_inside:
                raise InputError(
                    f"{cell!r} is outside the export's folder, so it is not read; "
                    "move the photo into that folder, or give its URL"
                )
            self.outside += 1
        return path


def _price_reader(table: Table) -> Callable[[str], str]:
    mark = values.decimal_mark(table.cells("price"))
    return lambda cell: f"{values.number(cell, mark):.2f}"


def _clean_row(row: Row, readers: dict[str, Callable[[str], str]]) -> list[str]:
    faults = []
    for name, read in readers.items():
        if name in row:
            try:
                row[name] = "" if values.is_blank(row[name]) else read(row[name])
            except InputError as error:
                faults.append(f"{name}: {error}")
                row[name] = ""
    for name in ("in_stock", "published"):
        if name in row:
            try:
                is_empty = values.is_empty(row[name])
                row[name] = "" if is_empty else str(values.yes_or_no(row[name])).lower()
            except InputError as error:
                faults.append(f"{name}: {error}. Until then its item is hidden")
                row[name] = "false"
    for name in ("title", "color", "category"):
        if is_garbled(cell := row.get(name, "")):
            faults.append(f"{name}: {cell!r} has garbled letters; export the file again, as UTF-8")
    return faults
