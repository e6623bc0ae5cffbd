"""The user's corrections as records. Of two that cover one cell, the later one holds."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from goeswith.catalog.corrections import stated_cell
from goeswith.catalog.items import COLUMNS, PRODUCT_FIELDS, Cells, ItemTable
from goeswith.catalog.problems import Problem
from goeswith.userdata.kinds import CORRECTION, NOTE, Json
from goeswith.userdata.records import Records
from goeswith.userdata.subjects import rows_of, subject_of

COLUMN = "column"  # The topic of a note: rules may use such a column, so it outlives its cells.


def cells_in(catalog: ItemTable, corrections: Iterable[Json]) -> Cells:
    cells: Cells = defaultdict(dict)
    for each in corrections:
        for row in rows_of(catalog, each):
            cells[catalog.ids[row]][each["field"]] = each["value"]
    return dict(cells)


def with_own_columns(catalog: ItemTable, notes: Iterable[Json]) -> ItemTable:
    names = [n["text"] for n in notes if n["topic"] == COLUMN and n["text"] not in catalog.columns]
    columns = {name: [""] * len(catalog) for name in names}
    return catalog.with_columns(**columns) if columns else catalog


def correct(
    records: Records, catalog: ItemTable, rows: list[int], cells: Mapping[str, str]
) -> None:
    for name, cell in cells.items():
        for row in rows:
            subject = subject_of(catalog, row, _belongs_to_product(catalog, row, name))
            new = subject | {"field": name, "value": cell, "was": stated_cell(catalog, row, name)}
            now = (catalog.corrections.get(catalog.ids[r], {}) for r in rows_of(catalog, new))
            if not (records.holds(CORRECTION, new) and all(c.get(name) == cell for c in now)):
                records.put(CORRECTION, new)
    with records.beyond_undo():
        for name in cells.keys() - COLUMNS:
            records.put(NOTE, {"topic": COLUMN, "text": name})


def withdraw(
    records: Records, catalog: ItemTable, rows: Collection[int], names: Collection[str]
) -> list[Json]:
    """With no names, all of their corrections. Returns those that were withdrawn."""
    found = [
        each
        for each in records.values(CORRECTION)
        if (not names or each["field"] in names)
        and not set(rows).isdisjoint(rows_of(catalog, each))
    ]
    for each in found:
        records.delete(CORRECTION, each)
    return found


def disagreements(catalog: ItemTable, corrections: Iterable[Json]) -> list[Problem]:
    """Where the shop has changed a cell since it was corrected, and to something else."""
    holding = {(row, each["field"]): each for each in corrections for row in rows_of(catalog, each)}
    found: dict[str, Problem] = {}
    for (row, name), each in holding.items():
        cell = stated_cell(catalog, row, name)
        if cell and cell not in (each["was"], each["value"]):
            message = (
                f"your correction of its {name} to {each['value']!r} holds, though the catalogue "
                f"says {cell!r}; `goeswith correct --withdraw {name}` follows the catalogue, "
                "and correcting it again ends this notice"
            )
            found.setdefault(CORRECTION.key_of(each), catalog.problem(row, message))
    return list(found.values())


def note_stated_cells(records: Records, catalog: ItemTable) -> None:
    """Where the cell under a correction was not known, today's is the one that counts."""
    for each in records.values(CORRECTION):
        if each["was"] is None and (rows := rows_of(catalog, each)):
            records.amend(CORRECTION, each | {"was": stated_cell(catalog, rows[0], each["field"])})


def _belongs_to_product(catalog: ItemTable, row: int, name: str) -> bool:
    """Unless the shop itself tells its items apart by that field, as by men's and women's cuts."""
    stated = {stated_cell(catalog, each, name) for each in catalog.colors_of(row)} - {"", None}
    return name in PRODUCT_FIELDS and len(stated) < 2
