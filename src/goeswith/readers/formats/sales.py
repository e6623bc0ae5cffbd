"""The price that holds today, where a sale has dates."""

from datetime import UTC, datetime
from functools import lru_cache

from goeswith.catalog.values import is_blank
from goeswith.readers.tables import Table


def price_today(table: Table, number: int, usual: str, sale: str, start: str, end: str) -> str:
    """Where the dates cannot tell, the usual price stands."""
    if is_blank(sale):
        return usual
    now = datetime.now(UTC)
    try:
        begun = {is_blank(start) or _moment(start, order, False) <= now for order in (False, True)}
        lasts = {is_blank(end) or now <= _moment(end, order, True) for order in (False, True)}
    except (ValueError, OverflowError):
        begun = lasts = {True, False}
    if True in begun and True in lasts and False in begun | lasts:
        dates = f"the sale's dates, {start!r} to {end!r}, are unclear"
        table.report(number, f"{dates}, so the usual price stands; write them like 2030-01-31")
    return (usual or sale) if False in begun | lasts else sale


@lru_cache(1024)
def _moment(written: str, day_first: bool, is_end: bool) -> datetime:
    from dateutil import parser

    unstated = datetime(2000, 1, 1, *((23, 59, 59) if is_end else ()))
    is_iso = written[:4].isdigit()
    moment = parser.parse(written[:60], default=unstated, dayfirst=day_first and not is_iso)
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
