"""A shop's product pages: what they show, reviewing that, and exporting it."""

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from goeswith.api.arguments import as_path, as_text, as_texts, as_whole_number
from goeswith.api.queries import Texts, request_of
from goeswith.api.results import Change, Coverage
from goeswith.api.stylist.changes import changing, label_of, rows_named
from goeswith.errors import InputError
from goeswith.looks.score import prohibitions
from goeswith.shop.decisions import Deciding, Decision
from goeswith.shop.results import ProductPage, Queue, Report, Sheet
from goeswith.userdata.kinds import LAST_SYNC

if TYPE_CHECKING:
    from goeswith.api.stylist import Stylist
    from goeswith.shop.counts import Tally


def export(
    self: "Stylist",
    path: str | Path,
    k: int | None = None,
    where: Texts = (),
    *,
    format: str = "matches",
    size: Texts = (),
    budget: float | str | None = None,
) -> Coverage:
    """Write every item's partners, and tell how much of the catalogue that reaches.

    Args:
        path: A .csv, .tsv, .jsonl or .parquet file, or for `widget` a folder. Only an earlier
            export of the same format is replaced.
        k: Matches an item and slot (10), looks an item (3), or links a product (10).
        where: Filters, such as `"price<80"`. All must hold.
        format: `matches`, `looks`, `shopify`, `woocommerce` or `widget`.
        size: Only what is in stock in one of these sizes, as in `["M", "shoes=39"]`.
        budget: The most that a whole look may cost.
    """
    from goeswith.shop.export import export

    path, count = as_path("path", path), None if k is None else as_whole_number("k", k, 1)
    request = request_of(self.ranker, where, size, budget=budget)
    return export(self.ranker, path, as_text("format", format).lower(), count, request, self.user)


def decide(
    self: "Stylist",
    item: str,
    approve: Texts = (),
    reject: Texts = (),
    undo: Texts = (),
    *,
    narrow: bool = False,
    whole: bool | None = None,
) -> Change:
    """Review an item's partners. It holds at once, and the next training learns from it.

    The rest of the item's look stays as it is. Once all of its pieces are approved, it is that
    product's whole look. The result's `notes` tell of any conflict with other decisions.

    Args:
        item: Its id or its handle.
        approve: Partners that go first with it.
        reject: Partners that never go with it.
        undo: Partners whose approval or rejection is taken back.
        narrow: Decide for these very colours, and not for all colours of both products.
        whole: The partners in `approve` are its whole look, with no others. By default they
            are so if they are just the pieces that it shows.
    """
    with changing(self) as (records, change):
        row = _product(self, "item", item, narrow)
        given = {"approve": approve, "reject": reject, "undo": undo}
        yes, no, back = (
            [_product(self, name, each, narrow) for each in as_texts(name, partners)]
            for name, partners in given.items()
        )
        named, catalog = [*yes, *no, *back], self.encoded.catalog
        if not named or not set(named).isdisjoint(catalog.colors_of(row)) or (whole and not yes):
            raise InputError("say which other items to approve, to reject or to undo")
        if len(set(named)) < len(named):
            raise InputError("name each partner once")
        for partner in yes:
            if found := prohibitions(self.ranker.maker.of_rows([row, partner])):
                pair = f"{label_of(self, [partner])} cannot be approved for {label_of(self, [row])}"
                raise InputError(f"{pair}: {found[0]}")
        decision = Decision(row, yes, no, back, bool(narrow), whole)
        change["notes"] += Deciding(self.product_looks, records, decision).record()
    return change


def product_page(self: "Stylist", product: str, is_random: bool = False) -> ProductPage:
    from goeswith.shop.widget import served_page

    return served_page(self.product_looks, product, is_random)


def report(self: "Stylist", days: int = 30) -> Report:
    """Tell how often the widget was seen, clicked and added from, on each product's page.

    Args:
        days: The latest days to count, up to 180.
    """
    from goeswith.shop import counts

    period = as_whole_number("days", days, 1, counts.KEPT_DAYS)
    with self.user.database.reading() as records:
        found = counts.report(records, self.encoded.catalog, period)
        for last in records.values(LAST_SYNC):
            found["last_sync"] = last
    return found


def counted(self: "Stylist", product: str, kind: str, added: list[str]) -> tuple[str, list[float]]:
    # One of the widget's events: its product's key and its counts. Prices are never the sender's.
    from goeswith.shop.counts import KINDS
    from goeswith.shop.widget import named_row

    looks, prices = self.product_looks, self.encoded.columns["price"].numbers
    value = np.nansum([prices[named_row(looks, each)] for each in set(added)]) * kind.endswith(
        "add"
    )
    key = looks.catalog.product_keys[named_row(looks, product)] if product else ""
    return key, [*(kind == each for each in KINDS), float(value)]


def store_counts(self: "Stylist", tally: "Tally") -> None:
    from goeswith.shop.counts import store

    with self.user.database.writing() as records:
        store(records, tally)


def review_queue(self: "Stylist", offset: int, limit: int) -> Queue:
    return self.review.queue(offset, limit)


def review_sheet(self: "Stylist", item: str) -> Sheet:
    return self.review.sheet(self.ranker.view.row(item))


def _product(self: "Stylist", name: str, reference: str, is_narrow: bool) -> int:
    """A handle stands for its first colour that is on sale."""
    rows = rows_named(self, name, as_text(name, reference))
    if is_narrow:
        return self.encoded.catalog.only(reference, rows)
    return (self.product_looks.colors(rows) or rows)[0]
