"""Giving our columns to a table that is no shop's export."""

import re
from collections.abc import Collection, Mapping
from statistics import median

from goeswith.catalog import values
from goeswith.catalog.fields import meant_column
from goeswith.catalog.items import COLUMNS
from goeswith.errors import InputError
from goeswith.readers import header_names
from goeswith.readers.formats.woocommerce_headers import TYPE
from goeswith.readers.header_names import NAMES, SIGNS, bare, key_of
from goeswith.readers.tables import Table, column_name

LONGEST_TITLE = 80  # A description is usually longer.
_SEVERAL_PHOTOS = re.compile(r"""["']?\s*(?:[,|;]\s+|[,|;](?=["']|https?:)|\||\]$)""")
Sources = dict[str, list[str]]  # For each of our columns, the table's own that fill it.


def own_name(typed: str, columns: Collection[str]) -> str:
    """The column that the user means: the one of that name, or else ours for that usual header."""
    name = column_name(typed)
    usual = (ours for ours, own in NAMES.items() if key_of(name) in own)
    return meant_column(name, columns) if name in columns else next(usual, name)


def rename(table: Table, mapping: Mapping[str, str]) -> None:
    """Copy the columns that `mapping` names to ours. An empty name leaves ours empty."""
    for ours, theirs in mapping.items():
        if theirs and theirs not in table.headers:
            raise InputError(
                f"{table.file}: there is no column {theirs!r} to use as {ours}; "
                "give its header as the file spells it"
            )
    for _, row in table.rows if mapping else ():
        row.update({ours: row.get(theirs, "") for ours, theirs in mapping.items()})
    table.headers.update({ours: table.headers.get(theirs, "") for ours, theirs in mapping.items()})


def recognise(table: Table, mapping: Mapping[str, str]) -> Sources:
    """Give the table those of our columns that it has under a usual header, and note which."""
    taken = {theirs for ours, theirs in mapping.items() if ours not in ("id", "handle")}
    by_key = {
        key_of(header): name
        for name, header in reversed(table.headers.items())
        if name not in taken and name not in mapping and table.sample(name)
    }
    found = {
        ours: present if ours == "price" else present[:1]
        for ours in (*NAMES, *sorted(COLUMNS.difference(NAMES)))
        if not table.has(ours) and (present := _present(by_key, _keys_of(ours)))
    }
    if "price" not in mapping and table.has("price"):  # A sale price goes before it.
        sales = _present(by_key, NAMES["price"][1 : NAMES["price"].index("price")])
        found |= {"price": [*sales, "price"]} if sales else {}
    _find_classes(table, by_key, found)
    _find_title(table, by_key, found)
    is_wardrobe = _is_wardrobe(table, found)
    if is_wardrobe and not table.has("price") and "price" not in found:
        priced = (n for n, h in table.headers.items() if re.search(SIGNS["price"], bare(h)))
        costs = [*_present(by_key, header_names.COSTS), *(n for n in priced if n not in taken)]
        if amounts := [name for name in costs if table.mostly(name, values.is_number)]:
            found["price"] = amounts[:1]
    own_words = _own_statuses(table, found, is_wardrobe)
    _fill(table, found, own_words)
    return found


def _keys_of(ours: str) -> list[str]:
    names = NAMES.get(ours, [])
    return names if ours in names else [key_of(ours), *names]


def _present(by_key: Mapping[str, str], keys: list[str]) -> list[str]:
    return list(dict.fromkeys(by_key[key] for key in keys if key in by_key))


def _find_classes(table: Table, by_key: Mapping[str, str], found: Sources) -> None:
    classes = [name for name in _present(by_key, header_names.CLASSES) if _is_class(table, name)]
    if classes and not table.has("category"):
        found["category"] = [classes.pop()]
    if (broader := [name for name in classes if name != "category"]) and not table.has("taxonomy"):
        found["taxonomy"] = broader


def _is_class(table: Table, name: str) -> bool:
    """Not a kind of listing, a number or a piece of JSON."""
    cell = table.sample(name)[0]
    return not (TYPE.fullmatch(cell) or cell.isdigit() or cell.startswith(("[{", "{")))


def _find_title(table: Table, by_key: Mapping[str, str], found: Sources) -> None:
    """`Item` is a title if it holds words, and else an id. A short description will do too."""
    for name in _present(by_key, header_names.ITEMS):
        is_code = table.mostly(name, lambda cell: " " not in cell and bool(re.search(r"\d", cell)))
        if not table.has(ours := "id" if is_code else "title"):
            found.setdefault(ours, [name])
    name = found.get("description", ["description"])[0]
    is_short = (cells := table.sample(name)) and median(map(len, cells)) <= LONGEST_TITLE
    if is_short and not table.has("title") and "title" not in found:
        found["title"] = found.pop("description", [name])


def _is_wardrobe(table: Table, found: Sources) -> bool:
    """A person's own sheet. In doubt it is a shop's, whose costs and drafts must not show."""
    headers = " | ".join(map(bare, table.headers.values()))
    has_ids = table.has("id") or "id" in found
    is_personal = not has_ids or bool(re.search(header_names.OF_A_WARDROBE, headers))
    return is_personal and not re.search(header_names.OF_A_TRADE, headers)


def _own_statuses(table: Table, found: Sources, is_wardrobe: bool) -> set[str]:
    """The words that hide nothing, since the column is not about what is shown."""
    cells = set(table.cells(found["published"][0])) - {""} if "published" in found else set()
    own = {cell for cell in cells if not values.is_yes_or_no(cell)}
    if own == cells:
        found.pop("published", None)
    return own if is_wardrobe or not any(map(values.yes_or_no, cells - own)) else set()


def _fill(table: Table, found: Sources, own_statuses: set[str]) -> None:
    if not found:
        return
    single = {ours: own[0] for ours, own in found.items() if len(own) == 1}
    several = {ours: own for ours, own in found.items() if len(own) > 1}
    for _, row in table.rows:
        row.update({ours: row[name] for ours, name in single.items()})
        for ours, names in several.items():
            cells = [row[name] for name in names if row[name]]
            row[ours] = " > ".join(cells) if ours == "taxonomy" else values.first_price(*cells)
        if single.get("image", "").endswith("s"):
            row["image"] = _SEVERAL_PHOTOS.split(row["image"].lstrip("[\"' "))[0]
        if "published" in single and row["published"] in own_statuses:
            row["published"] = ""
    written = {ours: [repr(table.headers[name]) for name in own] for ours, own in found.items()}
    pairs = ", ".join(f"{' and '.join(own)} as {ours}" for ours, own in written.items())
    table.notes.append(f"Read {pairs}. --column OURS=YOURS changes that.")
    table.headers.update({ours: ours for ours in found})
