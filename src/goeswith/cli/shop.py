"""Commands that take looks to a shop's pages."""

import logging
from pathlib import Path
from typing import Annotated

from typer import Option

import goeswith
from goeswith.cli import options
from goeswith.cli.output import print_json, printable, shortened

log = logging.getLogger(__name__)
_NEXT_STEPS = {
    "shopify": "Import it under Products, with 'Overwrite products with matching handles'.",
    "woocommerce": "Import it under Products, with 'Update existing products'.",
    "widget": "Put that folder on your site, and load its widget.js.",
}


def export(
    folder: options.Folder,
    out: Annotated[Path, Option(metavar="FILE", help="The file to write, or the widget's folder.")],
    format: Annotated[
        str, Option(metavar="NAME", help="matches, looks, shopify, woocommerce or widget.")
    ] = "matches",
    k: Annotated[
        int | None,
        Option(
            "-k", help="Matches an item and slot (10), looks an item (3), or links a product (10)."
        ),
    ] = None,
    where: options.Where = (),
    size: options.Size = (),
    budget: options.Budget = None,
    as_json: options.AsJson = False,
) -> None:
    """Write every item's matches or looks, or a file that your shop imports."""
    stylist = goeswith.Stylist.load(folder)
    coverage = stylist.export(out, k, where, format=format, size=size, budget=budget)
    log.info("%s", f"Wrote {out}. {_NEXT_STEPS.get(format.lower(), '')}".strip())
    if as_json:
        print_json(coverage)
    else:
        _log_coverage(coverage, "matches" if format.lower() == "matches" else "a look")


def _log_coverage(coverage: "goeswith.Coverage", what: str) -> None:
    def share(part: int, whole: int) -> str:
        return f"{part:,} of {whole:,} ({100 * part // max(whole, 1)}%)"

    partnered = share(coverage["with_partners"], coverage["products"])
    log.info("Wearable products with %s: %s", what, partnered)
    suggested = share(coverage["suggested"], coverage["on_sale"])
    log.info("Available products that are ever suggested: %s", suggested)
    if repeated := coverage["most_repeated"]:
        pieces = (f"{shortened(each['title'], 30)} ({each['times']:,} times)" for each in repeated)
        log.info("Most repeated: %s", printable(", ".join(pieces)))
