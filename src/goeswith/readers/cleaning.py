"""From a table of listings to a catalogue, noting every problem with its row."""

import os
from collections.abc import Callable
from pathlib import Path

from goeswith.catalog import values
from goeswith.catalog.items import ItemTable
from goeswith.catalog.problems import Problem
from goeswith.catalog.slots import SLOTS, slot_from_text, slot_named
from goeswith.errors import InputError
from goeswith.readers.tables import Row, Table
from goeswith.readers.writing import without_guard


def is_url(image: str) -> bool:
    return image.lower().startswith(("http://", "https://"))


def clean(table: Table, folder: Path, *, is_export: bool) -> ItemTable:
    """Others can write an export's cells, so its photo paths must stay inside `folder`."""
    problems: list[Problem] = []
    first_row: dict[str, int] = {}
    rows: list[Row] = []
    paths = _PhotoPaths(folder, is_export)
    readers = _cell_readers(table) | {"image": paths.read}
    for number, listing in table.rows:
        row = {name: without_guard(cell) for name, cell in listing.items()}
        faults = []
        if not row["id"]:
            faults.append("the id is empty, so the row is left out; give it one")
        elif row["id"] in first_row:
            faults.append(
                f"row {first_row[row['id']]} has this id too, so this row is left out; "
                "give each item its own id"
            )
        else:
            faults = _clean_row(row, readers)
            first_row[row["id"]] = number
            rows.append(row)
        problems += [Problem(table.file, number or None, row["id"], fault) for fault in faults]
    if not rows:
        raise InputError(f"{table.file}: there are no items in it; add one a row, each with an id")
    names = dict.fromkeys(["id", "slot", "title", *table.headers])
    columns = {name: [row.get(name, "") for row in rows] for name in names}
    return ItemTable(columns, table.file, list(first_row.values()), problems, paths.outside)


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


def _cell_readers(table: Table) -> dict[str, Callable[[str], str]]:
    mark = values.decimal_mark(row.get("price", "") for _, row in table.rows)

    def flag(cell: str) -> str:
        return "true" if values.yes_or_no(cell) else "false"

    return {
        "price": lambda cell: f"{values.number(cell, mark):.2f}",
        "in_stock": flag,
        "published": flag,
        "gender": values.gender,
    }


def _clean_row(row: Row, readers: dict[str, Callable[[str], str]]) -> list[str]:
    faults = []
    for name, read in readers.items():
        if name in row:
            try:
                row[name] = "" if values.is_blank(row[name]) else read(row[name])
            except InputError as error:
                faults.append(f"{name}: {error}")
                row[name] = ""
    label = "" if values.is_blank(row.get("slot", "")) else row["slot"]
    slot = label and (slot_named(label) or slot_from_text(label, row.get("title", "")))
    if label and not (slot and slot_from_text(label, "")):
        faults.append(
            f"{label!r} is not a slot, so the item's text or photo decides; "
            f"use one of {', '.join(SLOTS)}"
        )
        slot = ""
    row["slot"] = slot or slot_from_text(row.get("category", ""), row.get("title", "")) or ""
    return faults
