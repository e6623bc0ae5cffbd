"""The JSON files in `user/` of formats 1 and 2, as the records of format 3.

An id of those formats is a key of format 3. A decision or correction was made for one colour, and
stays so, but for a correction of a product's own fields that none of its other colours contradicts.
"""

import hashlib
import json
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from goeswith.catalog.fields import OWN, WEAR_FIELDS, is_foreign, wear_cell
from goeswith.errors import InputError
from goeswith.migrations.versions import readable_id

Json = dict[str, Any]
Converted = Iterator[tuple[str, Json]]  # The kind and the value of each record.
_FILES = ("corrections", "decisions", "opinions", "looks", "garments", "exports", "gone")
_PRODUCT_FIELDS = ("slot", "kind", "gender", "age")
_SHAPE_ERRORS = (ValueError, TypeError, KeyError, AttributeError, RecursionError)


@dataclass
class OldUserData:
    folder: Path
    records: list[tuple[str, Json, str, Path]] = field(default_factory=list)  # With time and file.
    files: dict[str, Path] = field(default_factory=dict)  # By their names in format 3.
    damaged: dict[Path, str] = field(default_factory=dict)  # With what is wrong in each.


def is_in(model_folder: Path) -> bool:
    return any((model_folder / "user" / f"{name}.json").exists() for name in _FILES)


def delete(old: OldUserData) -> None:
    """Once all of it is stored. Anything else that somebody put there stays."""
    for path in (*old.files.values(), *(old.folder / f"{name}.json" for name in _FILES)):
        path.unlink(missing_ok=True)
    (old.folder / ".lock").unlink(missing_ok=True)
    for folder in (old.folder / "garments", old.folder / "gone", old.folder):
        with suppress(OSError):
            folder.rmdir()


def read(model_folder: Path) -> OldUserData:
    old, (held, columns, made) = OldUserData(model_folder / "user"), _version(model_folder)
    products = dict(zip(columns.get("id", ()), columns.get("handle", ()), strict=False))

    def take(name: str, convert: Callable[[int, str, Any], Converted]) -> None:
        path, entries = old.folder / name, {}
        try:
            entries = {**json.loads(path.read_bytes())}
        except (FileNotFoundError, NotADirectoryError):
            return
        except _SHAPE_ERRORS as error:
            old.damaged[path] = f"it is not readable ({error})"
        for place, (key, entry) in enumerate(entries.items(), 1):
            try:
                found = list(convert(place, key, entry))
                old.records += [(kind, value, _time_of(path), path) for kind, value in found]
            except _SHAPE_ERRORS:
                old.damaged[path] = f"its record {key!r} is not readable"

    for item_id, cells in held.items():  # Those that came with `--from` are nowhere else.
        old.records += [(*each, _time_of(made), made) for each in _correction(0, item_id, cells)]
    take("corrections.json", _correction)
    corrections = [value for _, value, *_ in old.records]
    _share_among_colors(corrections, products)
    _fit_new_fields(corrections, columns)
    take("decisions.json", _decisions)
    take("opinions.json", _opinion)
    take("looks.json", _look)
    take("garments.json", _garment)
    take("exports.json", _export)
    take("gone.json", _gone)
    old.files = {f"garments/{path.name}": path for path in old.folder.glob("garments/*.jpg")}
    old.files |= {f"gone/{path.name}": path for path in old.folder.glob("gone/*.jpg")}
    return old


def _version(model_folder: Path) -> tuple[Json, Json, Path]:
    """The current version's corrections and columns, if it is an old one, and their file."""
    with suppress(OSError, *_SHAPE_ERRORS):  # Opening the version itself names any damage.
        version = model_folder / "versions" / (model_folder / "current").read_text().strip()
        if json.loads((version / "config.json").read_bytes())["format_version"] < 3:
            items = json.loads((version / "items.json").read_bytes())
            return {**items["corrections"]}, {**items["columns"]}, version / "items.json"
    return {}, {}, model_folder


def _time_of(path: Path) -> str:
    return datetime.fromtimestamp(path.stat().st_mtime, UTC).isoformat(timespec="microseconds")


def _correction(place: int, item_id: str, cells: str | Json) -> Converted:
    for name, cell in ({"slot": cells} if isinstance(cells, str) else cells).items():
        subject = {"item": readable_id(item_id), "product": ""}
        yield "correction", subject | {"field": name, "value": cell, "was": None}


def _fit_new_fields(corrections: list[Json], columns: Json) -> None:
    """These names were any column's in those formats."""
    for name in WEAR_FIELDS[2:]:
        own = [each for each in corrections if each["field"] == name]
        cells = list(filter(None, columns.get(name, ()))) or [str(each["value"]) for each in own]
        is_theirs = is_foreign(name, cells)
        for each in own:
            with suppress(InputError):  # It is then named as damaged, and kept.
                cell = str(each["value"])
                each |= {"field": OWN + name} if is_theirs else {"value": wear_cell(name, cell)}


def _share_among_colors(corrections: list[Json], products: dict[str, str]) -> None:
    latest = {(each["item"], each["field"]): str(each["value"]) for each in corrections}
    cells = defaultdict(set)
    for (item_id, name), cell in latest.items():
        cells[products.get(item_id), name].add(cell)
    for each in corrections:
        product, name = products.get(each["item"]), each["field"]
        if product and name in _PRODUCT_FIELDS and len(cells[product, name]) == 1:
            each["product"] = product


def _decisions(place: int, item_id: str, verdicts: Json) -> Converted:
    for partner, is_approved in reversed(verdicts.items()):  # The latest came first.
        pair = {"item": readable_id(item_id), "partner": readable_id(partner)}
        yield "decision", pair | {"product": "", "partner_product": "", "approved": is_approved}


def _ids(items: list[str]) -> list[str]:
    if not isinstance(items, list):
        raise TypeError(items)
    return list(map(readable_id, items))


def _opinion(place: int, key: str, opinion: Json) -> Converted:
    yield "opinion", {"items": _ids(opinion["items"]), "liked": opinion["liked"]}


def _look(place: int, key: str, look: Json) -> Converted:
    number = look.get("number", place)  # Format 1 knew it only by its place.
    yield "look", {"id": key, "name": look["name"], "number": number, "items": _ids(look["items"])}


def _garment(place: int, item_id: str, cells: Json) -> Converted:
    yield "garment", {"id": item_id, "slot": cells["slot"]}


def _export(place: int, handle: str, lists: list[list[str]]) -> Converted:
    yield "export", {"product": handle, "links": lists}


def _gone(place: int, item_id: str, cells: Json) -> Converted:
    key = readable_id(item_id)
    picture = hashlib.sha256(item_id.encode(errors="replace")).hexdigest()[:32]
    yield "gone", {"item": key, "cells": cells | {"id": key}, "picture": f"gone/{picture}.jpg"}
