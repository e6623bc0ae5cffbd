"""Ids for the rows that have none, as in a person's own sheet."""

from collections import Counter

from goeswith.catalog.items import PLATFORM_IDS
from goeswith.errors import InputError
from goeswith.readers.formats.variants import first, slug
from goeswith.readers.misfits import NAMING, is_nameless, is_variant
from goeswith.readers.tables import Table

LONGEST = 60


def give_ids(table: Table) -> None:
    """By its title, so that an id outlives sorting. Namesakes add their colour and brand."""
    if not any(map(table.has, ("id", *NAMING))):
        worded = (name for name in table.headers if table.mostly(name, lambda cell: " " in cell))
        example = next(worded, "YOUR_COLUMN")
        raise InputError(
            f"{table.file}: no column was read as id or as title; add a header row, "
            f"or say which column names the items, as in --column title={example}"
        )
    table.rows = [
        (n, r) for n, r in table.rows if r.get("id") or not is_nameless(r) or is_variant(r)
    ]
    rows = [row for _, row in table.rows if not row.get("id") and not is_nameless(row)]
    names = [slug(first(row, "title", "image", *NAMING)[-200:])[:LONGEST] or "item" for row in rows]
    uses, taken, last = Counter(names), set(table.cells("id")), Counter[str]()
    for row, name in zip(rows, names, strict=True):
        mark = stem = slug(f"{name} {first(row, 'color')} {first(row, 'brand')}"[:200])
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
            f"Items with no id got one from their name, such as {rows[0]['id']!r}: {len(rows):,}."
        )
