"""A shop's product pages: what they show, reviewing that, and exporting it."""

from pathlib import Path
from typing import TYPE_CHECKING

from goeswith.api.arguments import as_path, as_text, as_texts, as_whole_number
from goeswith.api.queries import Texts, request_of
from goeswith.api.results import Change, Coverage
from goeswith.api.stylist.changes import changing, label_of, rows_named
from goeswith.errors import InputError
from goeswith.looks.score import prohibitions
from goeswith.shop.decisions import Deciding, Decision
from goeswith.shop.results import ProductPage, Queue, Sheet

if TYPE_CHECKING:
    from goeswith.api.stylist import Stylist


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


def product_page(self: "Stylist", product: str) -> ProductPage:
    from goeswith.shop.widget import served_page

    return served_page(self.product_looks, product)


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
