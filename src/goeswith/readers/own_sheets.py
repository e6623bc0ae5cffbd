"""The items of a person's own sheet, which has no ids, and may have headings and sums."""

from collections import Counter
from dataclasses import replace

import regex

from goeswith.catalog import values
from goeswith.catalog.items import PLATFORM_IDS
from goeswith.catalog.slots import slot_named
from goeswith.catalog.words import fold
from goeswith.errors import InputError
from goeswith.readers.formats.variants import first
from goeswith.readers.misfits import NAMING, is_nameless, is_variant
from goeswith.readers.tables import Row, Table

LONGEST = 60


def _as_id(text: str) -> str:
    return "-".join(regex.findall(r"[\p{L}\p{M}\p{N}]+", fold(text))) or "item"


def _is_sum(row: Row) -> bool:
    return all(map(values.is_number, filter(None, row.values())))


def _is_item(row: Row) -> bool:
    """A heading such as `TOPS` is none."""
    title = row.get("title", "")
    is_heading = (title.isupper() or title.endswith(":")) and slot_named(title)
    return not is_nameless(row) and not (is_heading and set(row.values()) <= {title, ""})


def unstacked(table: Table) -> Table:
    """A sheet with a column of garments for each slot, as one with a row for each garment."""
    names = [name for name, header in table.headers.items() if slot_named(header)]
    are_words = (table.mostly(name, lambda cell: not regex.search(r"\d", cell)) for name in names)
    if len(names) < 2 or 2 * len(names) <= len(table.headers) or not any(are_words):
        return table
    cells = (
        (number, row[name], table.headers[name]) for number, row in table.rows for name in names
    )
    rows = [(number, {"title": cell, "category": header}) for number, cell, header in cells if cell]
    return replace(table, headers={"title": "title", "category": "category"}, rows=rows)


def give_ids(table: Table) -> None:
    """By its title, so that an id outlives sorting. Namesakes add their colour and brand."""
    if not any(map(table.has, ("id", *NAMING))):
        worded = (
            name for name in table.headers if table.mostly(name, regex.compile(r"\pL \pL").search)
        )
        example = next(worded, "YOUR_COLUMN")
        raise InputError(
            f"{table.file}: no column was read as id or as title; add a header row, "
            f"or say which column names the items, as in --column title={example}"
        )
    if table.rows and not table.has("id") and is_nameless(table.rows[-1][1]):
        *others, (_, last_row) = table.rows
        if not any(is_variant(row) for _, row in others) and _is_sum(last_row):
            table.rows = others
    table.rows = [(n, r) for n, r in table.rows if r.get("id") or _is_item(r) or is_variant(r)]
    rows = [row for _, row in table.rows if not row.get("id") and not is_nameless(row)]
    earliest = rows[:1]
    rows.sort(key=lambda row: list(row.values()))
    names = [_as_id(first(row, "title", "image", *NAMING)[-200:])[:LONGEST] for row in rows]
    uses, taken, last = Counter(names), set(table.cells("id")), Counter[str]()
    for row, name in zip(rows, names, strict=True):
        mark = stem = _as_id(f"{name} {first(row, 'color')} {first(row, 'brand')}"[:200])
        while mark in taken or (mark != name and uses[mark] == 1):
            last[stem] += 1
            mark = f"{stem}-{last[stem] + 1}"
        # By its mark, an item is known again when a namesake changes its id.
        row["id"], row[PLATFORM_IDS] = mark if uses[name] > 1 or name in taken else name, mark
        taken.update((row["id"], mark))
    for _, row in table.rows:
        row.setdefault("id", "")
    table.headers.setdefault("id", "id")
    if rows:
        table.headers[PLATFORM_IDS] = PLATFORM_IDS
        table.notes.append(
            f"Items with no id got one from their name, such as {earliest[0]['id']!r}: "
            f"{len(rows):,}."
        )
