"""The user's corrections. They beat the shop's cells, and outlive any catalogue."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from difflib import get_close_matches
from typing import Any

from goeswith.catalog import values
from goeswith.catalog.fields import WEAR_FIELDS, wear_cell
from goeswith.catalog.items import (
    COLUMNS,
    FIELDS,
    GUESSED,
    LIST_SEPARATOR,
    SHOW_ORIGINAL,
    UNSURE,
    Cells,
    ItemTable,
)
from goeswith.catalog.kinds import KIND_NUMBERS, KINDS
from goeswith.catalog.slots import SLOTS, slot_number
from goeswith.catalog.wearers import UNISEX, age_cell, gender_cell
from goeswith.errors import InputError

FIXED = ("id", "image", GUESSED)
MAX_VALUE, MAX_NAME = 1000, 100
SLIP = 0.8  # A new column whose name is this like one of ours is taken for a typing error.
_STRUCTURAL = {"slot", "kind"}  # Other guesses rest on these,
_GROUNDS = _STRUCTURAL | {"color", "pattern", "material"}  # and an index reads these too.
Usual = Callable[[ItemTable], Mapping[str, Any]]  # For each field, a guess for each item.


def as_cells(fields: Mapping[str, str], columns: Collection[str]) -> dict[str, str]:
    """What the user typed, in the form that a catalogue keeps. A new name makes a new column."""
    ours, cells = sorted({*COLUMNS, "published", SHOW_ORIGINAL}.difference(FIXED)), dict[str, str]()
    for name, typed in fields.items():
        if name in FIXED or not 0 < len(name) <= MAX_NAME:
            raise InputError(f"{name!r} is no field to correct; use one of {', '.join(ours)}")
        if name == "styles" and name not in columns:
            raise InputError("set each style by its own name, as in boho=0.9 or boho=yes")
        if name not in (*columns, *ours) and (near := get_close_matches(name, ours, 1, SLIP)):
            raise InputError(f"{name!r} is no field to correct; did you mean {near[0]!r}?")
        try:
            cells |= read_cell(name, typed.strip())
        except InputError as error:
            raise InputError(f"{name}: {error}") from error
    if cells.get("price", "").startswith("-"):
        raise InputError("price: give an amount of 0 or more")
    if (kind := KIND_NUMBERS.get(cells.get("kind", ""))) is not None:
        cells.setdefault("slot", KINDS[kind].slot)
    return cells


def read_cell(name: str, typed: str) -> dict[str, str]:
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
        case _ if name in WEAR_FIELDS:
            typed = wear_cell(name, typed)
        case "price" if typed:
            typed = f"{values.number(typed):.2f}"
        case _ if name in ("in_stock", "published", SHOW_ORIGINAL):
            typed = str(values.yes_or_no(typed)).lower()
    return {name: typed}


def corrected(catalog: ItemTable, corrections: Cells) -> ItemTable:
    """With these cells, as stated ones. It remembers what they took the place of."""
    if not corrections:
        return catalog
    changes = {catalog.row_of[each]: cells for each, cells in corrections.items()}
    marks = {name: catalog.is_guessed(name) for name in (*FIELDS, UNSURE)}
    for row, cells in changes.items():
        for name in marks.keys() & cells:
            marks[name][row] = False
        marks[UNSURE][row] &= "slot" not in cells
    after = _changed(catalog, changes).with_guessed(**marks)
    return _remembering(replace(after, corrections=catalog.corrections | corrections), catalog)


def recorrected(catalog: ItemTable, corrections: Cells, usual: Usual) -> ItemTable:
    """A described catalogue with these corrections, in place of those that it holds."""
    held = catalog.corrections
    differing = [each for each in held | corrections if held.get(each) != corrections.get(each)]
    if not differing:
        return catalog
    fresh = {each: corrections[each] for each in differing if each in corrections}
    plain = _withdrawn(catalog, {each: fresh.get(each, {}).keys() for each in differing})
    after = corrected(_guessed_anew(plain, fresh, usual), fresh)
    return _remembering(replace(after, uncorrected=plain.uncorrected), plain)


def with_uncorrected(catalog: ItemTable, plain: ItemTable, rows: Collection[int]) -> ItemTable:
    """`plain` has these rows as they are described with no correction."""
    ids = {catalog.ids[row] for row in rows}
    kept = {each: cells for each, cells in catalog.uncorrected.items() if each not in ids}
    return _remembering(replace(catalog, uncorrected=kept), plain, ids)


def stated_cell(catalog: ItemTable, row: int, name: str) -> str | None:
    """What the shop says, under any correction: empty for a guess, and None if unknown."""
    item_id = catalog.ids[row]
    cells = catalog.item(row) | (plain := catalog.uncorrected.get(item_id, {}))
    if name in catalog.corrections.get(item_id, ()) and name not in plain:
        return None
    return "" if name in cells.get(GUESSED, "").split(LIST_SEPARATOR) else cells.get(name, "")


def _remembering(
    after: ItemTable, before: ItemTable, ids: Collection[str] | None = None
) -> ItemTable:
    """With the cells of `before` that corrections have changed. What it knows already stands."""
    uncorrected = dict(after.uncorrected)
    for item_id in after.corrections.keys() & (after.corrections if ids is None else ids):
        row, earlier = after.row_of[item_id], before.corrections.get(item_id, {})
        changed = (n for n in FIELDS if before.column(n)[row] != after.column(n)[row])
        names = {*changed, *after.corrections[item_id]}
        # Tags are applied before anything is guessed, so the marks of that time would be wrong.
        names = names.union([GUESSED] * bool(names & {*FIELDS})).difference(earlier)
        cells = {name: before.column(name)[row] for name in sorted(names)}
        uncorrected[item_id] = cells | uncorrected.get(item_id, {})
    return replace(after, uncorrected=uncorrected)


def _withdrawn(catalog: ItemTable, kept: Mapping[str, Collection[str]]) -> ItemTable:
    """With no corrections of these items but those of the fields that are `kept`."""
    corrections, uncorrected, changes = dict(catalog.corrections), dict(catalog.uncorrected), {}
    for item_id in kept.keys() & catalog.corrections:
        row, plain = catalog.row_of[item_id], uncorrected.get(item_id, {})
        gone = corrections[item_id].keys() - kept[item_id]
        back = (plain.keys() if gone & _GROUNDS else gone & plain.keys()) - {GUESSED}
        marked = {*back, *[UNSURE] * ("slot" in back)}
        now, then = catalog.column(GUESSED)[row], plain.get(GUESSED, "")
        marks = (
            name
            for name in (*FIELDS, UNSURE)
            if name in (then if name in marked else now).split(LIST_SEPARATOR)
        )
        changes[row] = {name: plain[name] for name in back} | {GUESSED: LIST_SEPARATOR.join(marks)}
        corrections[item_id] = {
            name: cell for name, cell in corrections[item_id].items() if name not in gone | back
        }
        if not kept[item_id]:
            del corrections[item_id]
            uncorrected.pop(item_id, None)
    return replace(_changed(catalog, changes), corrections=corrections, uncorrected=uncorrected)


def _guessed_anew(catalog: ItemTable, corrections: Cells, usual: Usual) -> ItemTable:
    """Guesses that rested on a wrong slot or kind give way to what is usual for the right one."""
    by_row = {catalog.row_of[each]: cells for each, cells in corrections.items()}
    changes = {
        row: dict.fromkeys(("kind", "category"), cells.get("kind", ""))
        for row, cells in by_row.items()
        if any(cells[name] != catalog.column(name)[row] for name in cells.keys() & _STRUCTURAL)
    }
    if not changes:
        return catalog
    right = {at: changes[row] | by_row[row] for at, row in enumerate(changes)}
    guesses = usual(_changed(catalog.take(list(changes)), right))
    marks = {name: catalog.is_guessed(name) for name in FIELDS}
    for at, (row, cells) in enumerate(changes.items()):
        cells |= {name: str(own[at]) for name, own in guesses.items()}
        for name in list(cells):
            marks[name][row] |= not catalog.column(name)[row]
            if not marks[name][row]:
                del cells[name]
    return _changed(catalog, changes).with_guessed(**marks)


def _changed(catalog: ItemTable, changes: Mapping[int, Mapping[str, str]]) -> ItemTable:
    columns = {name: list(catalog.column(name)) for name in set().union(*changes.values())}
    for row, cells in changes.items():
        for name, cell in cells.items():
            columns[name][row] = cell
    return catalog.with_columns(**dict(sorted(columns.items())))
