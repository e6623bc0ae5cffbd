"""Commands that take looks to a shop's pages."""

import logging
import os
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


def serve(
    folder: options.Folder,
    host: Annotated[str, Option(help="Any address but loopback needs a token.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535)] = 8000,
    token: Annotated[
        str | None,
        Option(envvar="GOESWITH_TOKEN", show_envvar=True, help="Asked of every request."),
    ] = None,
    allow_host: Annotated[
        options.Many, Option(metavar="H", help="A name that the server is reached by.")
    ] = (),
    allow_origin: Annotated[
        options.Many, Option(metavar="URL", help="A site whose pages may call the API.")
    ] = (),
    read_only: Annotated[
        bool,
        Option("--read-only", help="For the public: nothing is saved, and nothing private shown."),
    ] = False,
    public_column: Annotated[
        options.Many, Option(metavar="NAME", help="A further column that --read-only shows.")
    ] = (),
) -> None:
    """Open the styling app and its HTTP API."""
    # A query's products are too small to share out, and idle BLAS threads spin on the other cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from goeswith.web.server import serve

    serve(folder, host, port, token, allow_host, allow_origin, read_only, public_column)
