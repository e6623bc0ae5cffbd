"""The user's corrections. They beat the shop's cells, and outlive any catalogue."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from statistics import fmean

from goeswith.catalog import values
from goeswith.catalog.items import COLUMNS, FIELDS, GUESSED, UNSURE, ItemTable
from goeswith.catalog.kinds import KIND_NUMBERS, KINDS
from goeswith.catalog.slots import SLOTS, slot_number
from goeswith.catalog.wearers import UNISEX, age_cell, gender_cell
from goeswith.errors import InputError

Corrections = dict[str, dict[str, str]]  # Cells by item and field.
FIXED = ("id", "image", GUESSED)
MAX_VALUE = 1000


def as_cells(fields: Mapping[str, str], columns: Collection[str]) -> dict[str, str]:
    """What the user typed, in the form that a catalogue keeps."""
    offered = [
        name for name in dict.fromkeys([*FIELDS, *columns, "published"]) if name not in FIXED
    ]
    cells: dict[str, str] = {}
    for name, typed in fields.items():
        if name in FIXED or (name not in offered and name not in COLUMNS):
            raise InputError(f"{name!r} is no field to correct; use one of {', '.join(offered)}")
        try:
            cells |= _read(name, typed.strip())
        except InputError as error:
            raise InputError(f"{name}: {error}") from error
    if (kind := KIND_NUMBERS.get(cells.get("kind", ""))) is not None:
        cells.setdefault("slot", KINDS[kind].slot)
    return cells


def _read(name: str, typed: str) -> dict[str, str]:
    if len(typed) > MAX_VALUE:
        raise InputError(f"a value has at most {MAX_VALUE:,} characters")
    match name:
        case "slot":
            typed = SLOTS[slot_number(typed)]
        case "age":
            typed = age_cell(typed)
        case "gender" if typed:
            wearer = gender_cell(typed)
            age = {"age": wearer.age} if wearer.age else {}
            return {"gender": "" if wearer.gender == UNISEX else wearer.gender} | age
        case "kind" if (typed := typed.lower()) not in KIND_NUMBERS:
            raise InputError(f"{typed!r} is not known; use one of {', '.join(KIND_NUMBERS)}")
        case "warmth" | "formality":
            typed = f"{values.share(typed):.2f}"
        case "price" if typed:
            typed = f"{values.number(typed):.2f}"
        case "in_stock" | "published":
            typed = str(values.yes_or_no(typed)).lower()
    return {name: typed}


def merged(*several: Corrections) -> Corrections:
    """The later ones win, field by field."""
    corrections: Corrections = {}
    for each in several:
        for item_id, cells in each.items():
            corrections[item_id] = corrections.get(item_id, {}) | cells
    return corrections


def corrected(catalog: ItemTable, corrections: Corrections) -> ItemTable:
    if not (changes := _by_row(catalog, corrections)):
        return catalog
    marks = {name: catalog.is_guessed(name) for name in (*FIELDS, UNSURE)}
    for row, cells in changes.items():
        for name in marks.keys() & cells:
            marks[name][row] = False
        marks[UNSURE][row] &= "slot" not in cells
    return _changed(catalog, changes).with_guessed(**marks)


def guessed_anew(catalog: ItemTable, corrections: Corrections) -> ItemTable:
    """Guesses that rested on a wrong slot or kind give way to what is usual for the right one."""
    changes = {
        row: _usual(cells)
        for row, cells in _by_row(catalog, corrections).items()
        if any(cells[name] != catalog.column(name)[row] for name in cells.keys() & {"slot", "kind"})
    }
    if not changes:
        return catalog
    marks = {name: catalog.is_guessed(name) for name in FIELDS}
    for row, usual in changes.items():
        for name in list(usual):
            marks[name][row] |= not catalog.column(name)[row]
            if not marks[name][row]:
                del usual[name]
    return _changed(catalog, changes).with_guessed(**marks)


def _usual(cells: Mapping[str, str]) -> dict[str, str]:
    name = cells.get("kind", "")
    kinds = [
        kind for kind in KINDS if kind.name == name or (not name and kind.slot == cells["slot"])
    ]
    return {
        "kind": name,
        "category": name,
        "warmth": f"{fmean(kind.warmth for kind in kinds):.2f}",
        "formality": f"{fmean(kind.formality for kind in kinds):.2f}",
    }


def _by_row(catalog: ItemTable, corrections: Corrections) -> dict[int, dict[str, str]]:
    changes: dict[int, dict[str, str]] = defaultdict(dict)
    # An item's own id is longer than one that it inherits from, and so comes later.
    for item_id, rows in sorted(catalog.heirs(corrections).items()):
        for row in rows:
            changes[row] |= corrections[item_id]
    return changes


def _changed(catalog: ItemTable, changes: Mapping[int, Mapping[str, str]]) -> ItemTable:
    columns = {name: list(catalog.column(name)) for name in set().union(*changes.values())}
    for row, cells in changes.items():
        for name, cell in cells.items():
            columns[name][row] = cell
    return catalog.with_columns(**dict(sorted(columns.items())))
