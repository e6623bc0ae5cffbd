"""Checking what a program passes, so that a wrong type is an `InputError` that names it."""

import os
import re
from collections.abc import Iterable, Mapping
from datetime import date, datetime, timedelta
from decimal import Decimal
from numbers import Integral, Real
from pathlib import Path
from typing import Any, TypeAlias

from goeswith.catalog import values
from goeswith.errors import InputError
from goeswith.readers.tables import Records, Source

When: TypeAlias = str | date | None
_NEAR_DAYS = {"yesterday": -1, "today": 0, "tomorrow": 1}
_YEARS = range(1900, 2200)
_TO_RECORDS = ("to_dicts", "to_pylist")  # Polars and Arrow.


def wrong_type(name: str, given: Any, wanted: str) -> InputError:
    return InputError(f"{name} must be {wanted}, not {type(given).__name__}")


def as_path(name: str, given: Any) -> Path:
    if not isinstance(given, str | os.PathLike):
        raise wrong_type(name, given, "a path")
    return Path(given)


def as_text(name: str, given: Any) -> str:
    if not isinstance(given, str):
        raise wrong_type(name, given, "a string")
    return given


def as_list(given: Any) -> list[Any]:
    """One thing, several, or None for none."""
    is_one = isinstance(given, str | bytes | Mapping) or not isinstance(given, Iterable)
    return [] if given is None else [given] if is_one else list(given)


def as_texts(name: str, given: Any) -> list[str]:
    return [as_text(f"each of {name}", each) for each in as_list(given)]


def as_whole_number(name: str, given: Any, least: int, most: int | None = None) -> int:
    if not isinstance(given, Integral) or isinstance(given, bool):
        raise wrong_type(name, given, "a whole number")
    if int(given) < least or (most is not None and int(given) > most):
        span = f"{least} or more" if most is None else f"{least} to {most}"
        raise InputError(f"{name} is {given}; give {span}")
    return int(given)


def as_amount(name: str, given: Any) -> float:
    """A number, or a price as people type it."""
    if isinstance(given, bool) or not isinstance(given, Real | Decimal | str):
        raise wrong_type(name, given, "a number")
    try:
        amount = values.number(given) if isinstance(given, str) else float(given)
    except InputError as error:
        raise InputError(f"{name}: {error}") from error
    if not 0 < amount < 1e15:
        raise InputError(f"{name} is {given}; give an amount above 0")
    return amount


def as_date(name: str, given: Any) -> date:
    """With none, today. Only the order year, month, day is the same in every country."""
    if isinstance(given, date):
        day = given.date() if isinstance(given, datetime) else given
    elif (text := "today" if given is None else as_text(name, given).strip().lower()) in _NEAR_DAYS:
        day = date.today() + timedelta(_NEAR_DAYS[text])
    else:
        try:
            day = datetime.strptime(re.sub("[./]", "-", text), "%Y-%m-%d").date()
        except ValueError:
            day = date.min
    if day.year not in _YEARS:
        raise InputError(
            f"{name} is {str(given)[:40]!r}; give the year, month and day, as in 2027-03-01"
        )
    return day


def as_mapping(name: str, given: Any) -> dict[str, Any]:
    if given is not None and not isinstance(given, Mapping):
        raise wrong_type(name, given, "a dict")
    return {as_text(f"each key of {name}", key): value for key, value in (given or {}).items()}


def as_rows(name: str, given: Any, wanted: str) -> list[Any]:
    """A data frame's rows as dicts, or any other collection's members as they are."""
    if hasattr(given, "reset_index") and hasattr(given, "columns"):  # pandas
        named = [each for each in given.index.names if each and each not in given.columns]
        return (given.reset_index(named) if named else given).to_dict("records")
    if method := next((each for each in _TO_RECORDS if hasattr(given, each)), None):
        return getattr(given, method)()
    if isinstance(given, str | bytes | Mapping) or not isinstance(given, Iterable):
        raise wrong_type(name, given, wanted)
    return list(given)


def as_source(name: str, given: Any) -> Source:
    if isinstance(given, str | os.PathLike):
        return Path(given)
    rows = as_rows(name, given, "a path, a DataFrame or a list of dicts")
    for row in rows:
        if not isinstance(row, Mapping):
            raise wrong_type(f"each row of {name}", row, "a dict")
    return Records(name, rows)
