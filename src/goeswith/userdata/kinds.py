"""The kinds of record, each with its shape and with what tells one record from another.

Fields of the same name mean the same in each kind: `item`, `partner` and `items` are keys of items,
and `product`, `partner_product`, `products` and `links` keys of products. A record with an item
and a product covers every colour of that product; with an empty product, that item alone.
"""

import json
from collections.abc import Callable, Mapping
from datetime import date
from typing import Any, NamedTuple

from goeswith.catalog.corrections import FIXED, read_cell
from goeswith.catalog.slots import SLOTS

Json = dict[str, Any]
_ITEM_FIELDS = ("item", "partner", "items", "successor")
_PRODUCT_FIELDS = ("product", "partner_product", "products", "links", "former_products")


class Kind(NamedTuple):
    name: str
    noun: str  # As the user knows it.
    shape: Json
    identity: Callable[[Json], Any]
    is_sound: Callable[[Json], bool] = lambda value: True

    def key_of(self, value: Json) -> str:
        return json.dumps(self.identity(value))

    def accepts(self, value: Any) -> bool:
        try:
            return _fits(value, self.shape) and self.is_sound(value)
        except ValueError:
            return False


def _fits(value: Any, shape: Any) -> bool:
    """A shape is a type, a list of one shape, `{str: shape}`, or a dict of shapes."""
    if isinstance(shape, list):
        return isinstance(value, list) and all(_fits(each, shape[0]) for each in value)
    if isinstance(shape, dict):
        if not isinstance(value, dict):
            return False
        if str in shape:
            return all(_fits(each, shape[str]) for each in value.values())
        return all(name in value and _fits(value[name], own) for name, own in shape.items())
    if isinstance(value, str) and not value.isascii():
        value.encode()  # A lone surrogate raises.
    return isinstance(value, shape)


def _subject(value: Json, item: str = "item", product: str = "product") -> list[str]:
    return ["product", value[product]] if value[product] else ["item", value[item]]


def _is_correction(value: Json) -> bool:
    name, cell = value["field"], value["value"]
    return name not in FIXED and read_cell(name, cell)[name] == cell


def _is_dated(value: Json) -> bool:
    return date.fromisoformat(value["date"]).isoformat() == value["date"]


def _is_description(cells: Json) -> bool:
    return "id" in cells and cells.get("slot") in SLOTS and "price" not in cells


_SUBJECT = {"item": str, "product": str}
CORRECTION = Kind(
    "correction",
    "correction",
    # `was` is what the catalogue stated when the correction was made, or None if that is not known.
    _SUBJECT | {"field": str, "value": str, "was": str | None},
    lambda value: [*_subject(value), value["field"]],
    _is_correction,
)
DECISION = Kind(
    "decision",
    "decision",
    _SUBJECT | {"partner": str, "partner_product": str, "approved": bool},
    lambda value: [*_subject(value), *_subject(value, "partner", "partner_product")],
)
PAGE = Kind(  # The pieces that the review left on a product's page.
    "page",
    "reviewed look",
    _SUBJECT | {"items": [str], "products": [str], "names": [str], "approved": bool},
    _subject,
    lambda value: len(value["items"]) == len(value["products"]) == len(value["names"]),
)
_KIND_OF_DAY = {"dress_code": str, "degrees": float | None, "is_wet": bool}
OPINION = Kind(  # A no with a `day` holds only for that kind of day.
    "opinion",
    "yes-or-no answer",
    {"items": [str], "liked": bool},
    lambda value: sorted(value["items"]) + ([value["day"]] if "day" in value else []),
    lambda value: "day" not in value or _fits(value["day"], _KIND_OF_DAY),
)
LOOK = Kind(
    "look",
    "saved look",
    {"id": str, "name": str, "number": int, "items": [str]},
    lambda value: value["id"],
    lambda value: _fits(value.get("pins", []), [str]),
)
WORN = Kind(
    "worn",
    "worn look",
    {"date": str, "items": [str]},
    lambda value: [value["date"], *sorted(value["items"])],
    _is_dated,
)
PLANNED = Kind(  # `passed` are the looks that the user asked to change.
    "planned",
    "planned day",
    {"date": str, "text": str, "day": _KIND_OF_DAY, "items": [str], "passed": [[str]]},
    lambda value: value["date"],
    _is_dated,
)
WASH = Kind("wash", "piece in the wash", {"item": str}, lambda value: value["item"])
PLACE = Kind(
    "place",
    "place",
    {"name": str, "latitude": int | float, "longitude": int | float},
    lambda value: "",
    lambda value: abs(value["latitude"]) <= 90 and abs(value["longitude"]) <= 180,
)
PHOTO = Kind(  # `photo` and `own` are digests: of the photo to show, and of the catalogue's own.
    "photo",
    "replaced photo",
    {"item": str, "photo": str, "own": str, "is_own": bool},
    lambda value: value["item"],
    lambda value: value["photo"].isalnum() or not value["photo"],
)
GARMENT = Kind(
    "garment",
    "added garment",
    {"id": str, "slot": str},
    lambda value: value["id"],
    lambda value: value["slot"] in ("", *SLOTS) and value["id"].replace("-", "").isalnum(),
)
EXPORT = Kind(
    "export", "record of exported links", {"product": str, "links": [[str]]}, lambda v: v["product"]
)
SYNCED = Kind(  # By the platform's own ids. See `Links`.
    "synced",
    "record of synced links",
    {"shop": str, "id": str}
    | {name: [str] for name in ("ours", "declined", "vetoed", "before", "replaced")},
    lambda value: [value["shop"], value["id"]],
    lambda value: value.get("sent", 0) is None or _fits(value.get("sent"), [str]),
)
LAST_SYNC = Kind("last sync", "result of a sync", {"shop": str, "time": str}, lambda value: "")
ORDERS = Kind("orders", "list of what was bought together", {"items": [[str]]}, lambda value: "")
GONE = Kind(  # A piece of a saved, worn or planned look that has left the catalogue.
    "gone",
    "description of a piece that has gone",
    {"item": str, "cells": {str: str}, "picture": str},
    lambda value: value["item"],
    lambda value: _is_description(value["cells"]),
)
KNOWN = Kind(  # See `KnownItem`.
    "known",
    "note of an item's names",
    _SUBJECT
    | dict.fromkeys(("id", "handle", "title", "photo", "successor"), str)
    | {name: [str] for name in ("skus", "platform_ids", "names", "former_products")},
    lambda value: value["item"],
)
NOTE = Kind("note", "note", {"topic": str, "text": str}, lambda v: [v["topic"], v["text"]])
KINDS = {
    kind.name: kind
    for kind in (
        *(CORRECTION, DECISION, PAGE, OPINION, LOOK, WORN, PLANNED, WASH, PLACE),
        *(GARMENT, PHOTO, EXPORT, SYNCED, LAST_SYNC, ORDERS, GONE, KNOWN, NOTE),
    )
}


def with_keys(value: Json, items: Mapping[str, str], products: Mapping[str, str]) -> Json:
    """A record under the keys that another model folder has."""

    def changed(cell: Any, keys: Mapping[str, str]) -> Any:
        return [changed(c, keys) for c in cell] if isinstance(cell, list) else keys.get(cell, cell)

    tables = dict.fromkeys(_ITEM_FIELDS, items) | dict.fromkeys(_PRODUCT_FIELDS, products)
    return {n: changed(cell, tables[n]) if n in tables else cell for n, cell in value.items()}
