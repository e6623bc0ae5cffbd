"""From a table of listings to a catalogue, noting every problem with its row."""

import os
from collections.abc import Callable
from pathlib import Path

from goeswith.data import values
from goeswith.data.catalog import Catalog
from goeswith.data.problems import Problem
from goeswith.data.slots import SLOTS, slot_from_text, slot_named
from goeswith.data.tables import Row, Table
from goeswith.data.writing import without_guard
from goeswith.errors import InputError


def is_url(image: str) -> bool:
    return image.lower().startswith(("http://", "https://"))


def clean(table: Table, folder: Path) -> Catalog:
    problems: list[Problem] = []
    first_row: dict[str, int] = {}
    rows: list[Row] = []
    readers = _cell_readers(table, folder)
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
    return Catalog(columns, table.file, list(first_row.values()), problems)


def _cell_readers(table: Table, folder: Path) -> dict[str, Callable[[str], str]]:
    mark = values.decimal_mark(row.get("price", "") for _, row in table.rows)
    base = os.path.abspath(folder)

    def flag(cell: str) -> str:
        return "true" if values.yes_or_no(cell) else "false"

    def image(cell: str) -> str:
        if cell.startswith("//"):
            return f"https:{cell}"
        return cell if is_url(cell) else os.path.join(base, cell.replace("\\", "/"))

    return {
        "price": lambda cell: f"{values.number(cell, mark):.2f}",
        "in_stock": flag,
        "published": flag,
        "gender": values.gender,
        "image": image,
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
