"""What the widget's visitors did, as counts by day and product. Nothing is kept of a visitor."""

import sqlite3
from collections import defaultdict
from collections.abc import Mapping
from datetime import date, timedelta
from math import hypot

from goeswith.catalog.items import ItemTable
from goeswith.shop.results import Comparison, Earnings, Rate, Report
from goeswith.userdata.records import Records

KINDS = ("view", "click", "add")
# Whose partners a page view got. `compared` are ours too, while some get random ones.
OURS, COMPARED, RANDOM = ARMS = ("ours", "compared", "random")
KEPT_DAYS, Z = 180, 1.96
Tally = Mapping[
    tuple[str, str], list[float]
]  # By product key and arm: `KINDS`, and the value added.
_TABLE = """CREATE TABLE IF NOT EXISTS counts (
    day TEXT, product TEXT, arm TEXT, views INTEGER, clicks INTEGER, adds INTEGER, value REAL,
    PRIMARY KEY (day, product, arm)
) WITHOUT ROWID"""
_ADD = """INSERT INTO counts VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
    views = views + excluded.views, clicks = clicks + excluded.clicks,
    adds = adds + excluded.adds, value = value + excluded.value"""
_SUMS = """SELECT product, arm, sum(views), sum(clicks), sum(adds), sum(value) FROM counts
    WHERE day > ? GROUP BY product, arm"""


def store(records: Records, tally: Tally) -> None:
    records.sql.execute(_TABLE)
    records.sql.executemany(_ADD, [(str(date.today()), *key, *own) for key, own in tally.items()])
    records.sql.execute("DELETE FROM counts WHERE day <= ?", [_days_ago(KEPT_DAYS)])


def report(records: Records, catalog: ItemTable, days: int) -> Report:
    try:
        rows = records.sql.execute(_SUMS, [_days_ago(days)]).fetchall()
    except sqlite3.OperationalError:  # Nothing has been counted yet.
        rows = []
    by_product, by_arm = (defaultdict[str, list[list[float]]](list) for _ in range(2))
    for key, arm, *counts in rows:
        by_arm[arm].append(counts)
        by_product[key] += [counts] * (arm != RANDOM)

    def named(key: str) -> tuple[str, str]:
        if not key:
            return "", "carts"
        own = catalog.product_heirs(key)
        return (catalog.products[own[0]], catalog.column("title")[own[0]]) if own else (key, "")

    products = [_earnings(own, *named(key)) for key, own in by_product.items() if own]
    return {
        "days": days,
        "total": _earnings(by_arm[OURS] + by_arm[COMPARED]),
        "products": sorted(products, key=lambda each: (-each["views"], each["product"])),
        "comparison": _comparison(_earnings(by_arm[COMPARED]), _earnings(by_arm[RANDOM])),
    }


def _days_ago(days: int) -> str:
    return str(date.today() - timedelta(days))


def _earnings(counts: list[list[float]], product: str = "", title: str = "") -> Earnings:
    views, clicks, adds, value = (sum(own[at] for own in counts) for at in range(4))
    views = int(max(views, clicks, adds))  # A view's message may have been lost.
    return {
        "product": product,
        "title": title,
        "views": views,
        "clicks": _rate(int(clicks), views),
        "adds": _rate(int(adds), views),
        "value": round(value, 2),
    }


def _rate(count: int, views: int) -> Rate:
    """With Wilson's interval, which holds for small counts too."""
    if not views:
        return {"count": 0, "share": 0, "low": 0, "high": 1}
    middle = (count + Z**2 / 2) / (views + Z**2)
    reach = Z * (count * (views - count) / views + Z**2 / 4) ** 0.5 / (views + Z**2)
    low, high = max(middle - reach, 0), min(middle + reach, 1)
    return {"count": count, "share": count / views, "low": low, "high": high}


def _comparison(ours: Earnings, random: Earnings) -> Comparison | None:
    def lead(own: Rate, other: Rate) -> list[float]:
        """Newcombe's interval for the difference."""
        gap = own["share"] - other["share"]
        below = hypot(own["share"] - own["low"], other["high"] - other["share"])
        return [gap - below, gap + hypot(own["high"] - own["share"], other["share"] - other["low"])]

    if not random["views"]:
        return None
    leads = {
        "clicks": lead(ours["clicks"], random["clicks"]),
        "adds": lead(ours["adds"], random["adds"]),
    }
    said = [
        f"Our partners get {'more' if low > 0 else 'fewer'} {noun} than random ones."
        if low > 0 or high < 0
        else f"The counts do not yet tell whether our partners get more {noun} than random ones."
        for noun, (low, high) in zip(("clicks", "adds to cart"), leads.values(), strict=True)
    ]
    return {"ours": ours, "random": random, "leads": leads, "verdict": " ".join(said)}
