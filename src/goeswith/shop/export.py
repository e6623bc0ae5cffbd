"""`export`, in each of its formats."""

from pathlib import Path

from goeswith.errors import InputError
from goeswith.query.request import Request
from goeswith.query.results import Coverage
from goeswith.ranking.export import write_matches
from goeswith.ranking.ranker import Ranker
from goeswith.shop.coverage import coverage
from goeswith.shop.links import MOST_LINKS, PLATFORMS, write_links
from goeswith.shop.look_table import write_looks
from goeswith.shop.product_looks import ProductLooks
from goeswith.shop.widget import write_static
from goeswith.userdata.user_data import UserData

FORMATS = ("matches", "looks", *PLATFORMS, "widget")
MATCHES, LOOKS, MOST_LOOKS = 10, 3, 50


def export(
    ranker: Ranker, path: Path, format: str, count: int | None, request: Request, user: UserData
) -> Coverage:
    if format not in FORMATS:
        raise InputError(f"{format!r} is not a format; use one of {', '.join(FORMATS)}")
    most = MOST_LINKS if format in PLATFORMS else {"looks": MOST_LOOKS, "widget": 1}.get(format)
    if count and most and count > most:
        raise InputError(f"k is {count}; the format {format} takes at most {most}")
    user.database.check()  # Or what the user rejected or retired would be published.
    looks = ProductLooks(ranker, request, is_for_customers=format not in ("matches", "looks"))
    if format == "matches":
        if request.budget is not None:
            raise InputError("a budget is for whole looks; add --format looks, or filter by price")
        suggested = write_matches(ranker, path, count or MATCHES, request.where)
    elif format == "looks":
        suggested = write_looks(looks, path, count or LOOKS)
    elif format == "widget":
        suggested = write_static(looks, path)
    else:
        suggested = write_links(looks, format, path, count or MOST_LINKS, user)
    return coverage(looks, suggested)
