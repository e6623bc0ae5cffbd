"""Wix's, Squarespace's and Tiendanube's exports: a table of columns each, and its oddities."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from goeswith.catalog import values
from goeswith.errors import InputError
from goeswith.readers import misfits
from goeswith.readers.formats import listings
from goeswith.readers.formats.listings import OPTIONS, Rows
from goeswith.readers.formats.variants import combinations, first, flag
from goeswith.readers.header_names import key_of
from goeswith.readers.tables import Row, Table

WIX_MEDIA = "https://static.wixstatic.com/media/"
_WIX_NAME = re.compile(r"(?:wix:image://v1/([^/]+)/.*|(\w+_[\da-f]{32}[\w~]*\.\w+|[^/\\]+~mv2.*))")


class Platform(NamedTuple):
    name: str
    signs: tuple[str, ...]  # Those of the columns that no other table has together.
    # Ours, and patterns for the `key_of` theirs, of which an earlier one wins. # is an option's
    # number. A dot stands for a letter with an accent, which a wrong encoding may have changed.
    columns: dict[str, str]
    tidied: Callable[[Table, Rows, str | None], Rows]  # One product's rows, by the decimal mark.


def _wix(table: Table, rows: Rows, mark: str | None) -> Rows:
    """The product's row lists its choices. Variants have rows only if the shop manages each."""
    (number, head), *rest = rows
    for _, row in rows:
        photo = first(row, "image").partition(";")[0].strip()
        found = _WIX_NAME.fullmatch(photo)
        row["image"] = WIX_MEDIA + (found[1] or found[2]) if found else photo
        # A colour is written like #000000:Black.
        row |= {v: re.sub(r"(?i)#[\da-f]{3,8} ?: ?", "", first(row, v)) for _, v in OPTIONS}
    choices = {value: list(map(str.strip, head[value].split(";"))) for _, value in OPTIONS}
    variants = [(at, row) for at, row in rest if row["row_type"].lower() == "variant"]
    offered = variants or [(number, head | each) for each in combinations(choices)]
    photo = next(filter(None, (row["image"] for _, row in rows)), "")
    shared = head | dict.fromkeys(choices, "") | {"image": photo}
    is_shown = flag(table, number, first(head, "published"))
    tidy = []
    for at, row in offered:
        own = shared | {name: cell for name, cell in row.items() if cell}
        cells = {"price": _wix_price(own, mark), "image": row["image"] or photo}
        if flag(table, at, first(own, "preorder"), default=False):
            cells["in_stock"] = "yes"
        tidy.append((at, own | cells | ({} if is_shown else {"published": "no"})))
    return tidy


def _wix_price(row: Row, mark: str | None) -> str:
    amounts = []
    for name in ("price", "surcharge", "discount"):
        try:
            amounts.append(values.number(first(row, name) or "0" * (name != "price"), mark))
        except InputError:  # It is reported with its row when the catalogue is cleaned.
            return first(row, name)
    price, discount = amounts[0] + amounts[1], amounts[2]
    is_share = first(row, "discount_mode").lower() == "percent"
    return f"{max(price - (price * discount / 100 if is_share else discount), 0):.2f}"


def _squarespace(table: Table, rows: Rows, mark: str | None) -> Rows:
    head = rows[0][1]
    head["slot"] = "other" * (first(head, "product_type").lower() not in ("", "physical"))
    head["category"] = re.sub(r"(^|, ?)/", r"\1", first(head, "category"))
    if head.get("page") and head.get("slug"):
        head["url"] = f"/{head['page'].strip('/')}/p/{head['slug']}"
    for number, row in rows:
        row["image"] = first(row, "image") and row["image"].split()[0].rstrip(",;")
        if flag(table, number, first(row, "on_sale"), default=False):
            row["price"] = values.first_price(first(row, "sale_price"), first(row, "price"))
    return rows


def _tiendanube(table: Table, rows: Rows, mark: str | None) -> Rows:
    number, head = rows[0]
    head["slot"] = "" if flag(table, number, first(head, "is_physical")) else "other"
    is_brazilian = key_of(table.headers["handle"]) == "identificadorurl"
    head["url"] = f"/{'produtos' if is_brazilian else 'productos'}/{head['handle']}/"
    for _, row in rows:
        row["price"] = values.first_price(first(row, "sale_price"), first(row, "price"))
        if values.is_blank(first(row, "in_stock")):  # Its stock is not counted.
            row["in_stock"] = ""
    return rows


PLATFORMS = (
    Platform(
        "Wix",
        ("handle", "row_type"),
        {
            "handle": "handleid handle",
            "row_type": "fieldtype",
            "title": "name",
            "description": "description plaindescription",
            "category": "collection categoryslugs",
            "image": "productimageurl media",
            "brand": "brand",
            "sku": "sku",
            "price": "price",
            "surcharge": "surcharge",
            "discount_mode": "discountmode",
            "discount": "discountvalue",
            "in_stock": "inventory",
            "preorder": "preorderenabled",
            "published": "visible",
            "option_name_#": "productoptionname#",
            "option_value_#": "productoptiondescription# productoptionchoices#",
        },
        _wix,
    ),
    Platform(
        "Squarespace",
        ("slug", "page", "title"),
        {
            "handle": "productid producturl",
            "slug": "producturl",
            "page": "productpage",
            "variant_id": "variantid",
            "product_type": "producttype",
            "title": "title",
            "description": "description",
            "category": "categories",
            "tags": "tags",
            "image": "hostedimageurls",
            "sku": "sku",
            "price": "price",
            "sale_price": "saleprice",
            "on_sale": "onsale",
            "in_stock": "stock",
            "published": "visible",
            "option_name_#": "optionname#",
            "option_value_#": "optionvalue#",
        },
        _squarespace,
    ),
    Platform(
        "Tiendanube",
        ("handle",),
        {
            "handle": "identificador(de)?url",
            "title": "nombre nome",
            "description": "descripci.n descri..o",
            "category": "categor.as",
            "tags": "tags",
            "brand": "marca",
            "gender": "sexo",
            "age": "rangodeedad faixaet.ria",
            "is_physical": "produc?tof.sico",
            "sku": "sku",
            "price": "precio pre.o",
            "sale_price": "(precio|pre.o)promocional",
            "in_stock": "stock estoque",
            "published": "mostrarentienda exibirnaloja visibilidade?",
            "option_name_#": "nombredepropiedad# nomedavaria..o#",
            "option_value_#": "valordepropiedad# valordavaria..o#",
        },
        _tiendanube,
    ),
)


def _sources(platform: Platform, table: Table) -> dict[str, list[str]]:
    keys = {name: key_of(header) for name, header in table.headers.items()}
    found = {
        ours.replace("#", number): [
            name
            for pattern in patterns.replace("#", number).split()
            for name, key in keys.items()
            if re.fullmatch(pattern, key)
        ]
        for ours, patterns in platform.columns.items()
        for number in ("123456" if "#" in ours else " ")
    }
    return {ours: names for ours, names in found.items() if names}


def _platform_of(table: Table) -> Platform | None:
    for each in PLATFORMS:
        signs = each._replace(columns={name: each.columns[name] for name in each.signs})
        if len(_sources(signs, table)) == len(each.signs):
            return each
    return None


def recognises(table: Table) -> bool:
    return _platform_of(table) is not None


def items(table: Table) -> Table:
    platform = _platform_of(table)
    assert platform
    sources = _sources(platform, table)
    unused = misfits.unused(table, (name for own in sources.values() for name in own))
    ours = replace(
        table,
        headers={name: table.headers[own[0]] for name, own in sources.items()},
        rows=[(n, {o: first(row, *own) for o, own in sources.items()}) for n, row in table.rows],
    )
    ours.notes += [f"Read as {platform.name}'s export.", *misfits.listed(table, unused, "")]
    mark = values.decimal_mark(ours.cells("price"))
    products = listings.products(ours).items()
    return listings.items(ours, {h: platform.tidied(ours, rows, mark) for h, rows in products})
