"""The sizes, colours and stock of products in the export of a platform that is not known."""

import re
from collections import defaultdict

from goeswith.catalog import values
from goeswith.catalog.sizes import is_size
from goeswith.readers.formats.listings import OPTIONS
from goeswith.readers.header_names import SIGNS, bare
from goeswith.readers.tables import Row, Table

# A row's choices where its name would be, such as `[RT]Size=S,[S]Color=Blue:#0000ff`.
_CHOICE = re.compile(r"(?:^|,)\[[A-Z]{1,2}\]\w[^=]{0,40}=([^,:]*)")
_OPTION = r".*option.*value.*|varia(nt|tion)( (?!(id|sku|code|price)\b)\w+)?"


def unname_choices(table: Table) -> None:
    """A row that is named only by its choices is a variant of the product above it."""
    for _, row in table.rows:
        if (title := row.get("title", "")).startswith("[") and _CHOICE.match(title):
            row.update({name: "" for name, cell in row.items() if cell == title})
            row["variant"] = " / ".join(_CHOICE.findall(title))


def free_uncounted(table: Table, unused: list[str]) -> str | None:
    """A stock of 0 says nothing where the shop does not count it. Returns the column that tells."""
    for name in unused if table.has("in_stock") else ():
        header = bare(table.headers[name])
        if re.search(r"track|manage", header) and re.search(SIGNS["in_stock"], header):
            cell = ""
            for _, row in table.rows:
                cell = row[name] or ("" if row.get("title") else cell)
                if _is_off(cell) and values.is_number(row["in_stock"]):
                    row["in_stock"] = ""
            return name
    return None


def _is_off(cell: str) -> bool:
    return cell.lower() == "none" or (values.is_yes_or_no(cell) and not values.yes_or_no(cell))


def option_columns(table: Table, unused: list[str]) -> list[str]:
    """Such as `Variation Name`, or `variant:Size`."""
    if table.has(OPTIONS[0][1]):
        return [value for _, value in OPTIONS if table.has(value)]
    if table.has("variant"):
        return ["variant"]
    return [name for name in unused if re.fullmatch(_OPTION, bare(table.headers[name]))]


def _parts(row: Row, names: list[str]) -> list[str]:
    return [part for name in names for part in re.split(", | / ", row.get(name, "")) if part]


def join_options(table: Table, names: list[str]) -> None:
    """Put them in the `variant` cell, by which rows are merged."""
    if names and not table.has(OPTIONS[0][1]) and not table.has("variant"):
        for _, row in table.rows:
            row.setdefault("variant", " / ".join(_parts(row, names)))


def size_fault(table: Table, options: list[str]) -> str:
    """Why its named rows look like the sizes of fewer products, if they do."""
    sizes = defaultdict(set)
    for _, row in table.rows if options or table.has("sizes") else ():
        parts = _parts(row, [*options, "sizes"])
        if row.get("title") and (size := tuple(filter(is_size, parts))):
            others = (part for part in parts if part not in size)
            sizes[row["title"], row.get("brand"), row.get("color"), *others].add(size)
    count = sum(len(own) for own in sizes.values() if len(own) > 1)
    if count < max(3, len(table.rows) / 2):
        return ""
    return f"{count:,} of its {len(table.rows):,} rows repeat a name in another size"
