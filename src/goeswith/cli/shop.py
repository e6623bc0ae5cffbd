"""Commands that take looks to a shop's pages."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

import goeswith
from goeswith.cli import options
from goeswith.cli.output import print_json, print_table, printable, shortened

if TYPE_CHECKING:
    from goeswith.api.results import LinkChange

log = logging.getLogger(__name__)
LISTED = 20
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


def sync(
    folder: options.Folder,
    shop: Annotated[str, Option(metavar="URL", help="For Shopify, NAME.myshopify.com.")],
    write: Annotated[bool, Option("--write", help="Write the links that differ.")] = False,
    restore: Annotated[
        bool, Option("--restore", help="Put the links back as they were before any sync.")
    ] = False,
    k: Annotated[int, Option("-k", help="The most links for a product.")] = 10,
    orders: options.Orders = True,
    accept_shrinking: Annotated[
        bool, Option("--accept-shrinking", help="Go on though many products have gone.")
    ] = False,
    photo_host: options.PhotoHosts = (),
    as_json: options.AsJson = False,
) -> None:
    """Read and index a Shopify or WooCommerce shop, and show or write its products' links."""
    found = goeswith.sync(
        folder,
        shop,
        write=write,
        restore=restore,
        k=k,
        orders=orders,
        accept_shrinking=accept_shrinking,
        photo_hosts=photo_host,
    )
    changes = found["changes"]

    def named(*handles: str) -> str:
        return ", ".join(found["titles"].get(each) or each for each in handles)

    def cells(change: "LinkChange") -> list[str]:
        gains, loses = named(*change["added"]), named(*change["removed"])
        own = named(change["product"]), gains or "a new order" * (not loses), loses
        return [shortened(each, 50) for each in own]

    if as_json:
        print_json(found)
    elif changes:
        print_table(("product", "gains", "loses"), map(cells, changes[:LISTED]))
        if changes[LISTED:]:
            log.info("And %s more, which --json lists.", f"{len(changes) - LISTED:,}")
    for handle in found["edited"]:
        log.warning(
            "%s: its links were edited meanwhile, so it waits for the next sync.",
            printable(named(handle)),
        )
    for each in found["failed"]:
        log.warning(
            "%s",
            printable(f"{named(each['product'])}: the shop refused its links: {each['cause']}"),
        )
    said = (
        f"{'Put back' if restore else 'Wrote'} the links of {len(changes):,}."
        if write
        else f"The links of {len(changes):,} would change; add --write to write them."
    )
    log.info(
        "Read %s products. %s",
        f"{found['products']:,}",
        said if changes or found["failed"] or found["edited"] else "No link needs to change.",
    )
    if found["failed"]:
        raise Exit(1)


def report(
    folder: options.Folder,
    days: Annotated[int, Option(help="The latest days to count.")] = 30,
    as_json: options.AsJson = False,
) -> None:
    """Tell how often the widget was seen, clicked and added from, and how the last sync went."""
    found = goeswith.Stylist.load(folder).report(days)
    if as_json:
        print_json(found)
        return
    if last := found.get("last_sync"):
        what = "put back the links of" if last.get("is_restored") else "wrote the links of"
        what = what if last.get("is_written") else "would have changed the links of"
        outcome = (
            f"failed: {last['error']}"
            if "error" in last
            else f"{what} {last['changes']:,} of {last['products']:,} products"
        )
        print(printable(f"The last sync of {last['shop']}, at {last['time']}, {outcome}.\n"))
    if not found["total"]["views"]:
        log.info("No view was counted in %s days. `serve --count` counts them.", days)
        return
    rows = [
        ("all products", found["total"]),
        *((e["title"] or e["product"], e) for e in found["products"][:LISTED]),
    ]
    _print_earnings("page", rows)
    if comparison := found["comparison"]:
        print()
        _print_earnings(
            "partners", [("ours", comparison["ours"]), ("random", comparison["random"])]
        )
        print(comparison["verdict"])


def _print_earnings(first: str, rows: list[tuple[str, "goeswith.Earnings"]]) -> None:
    def cells(name: str, own: "goeswith.Earnings") -> tuple[str, ...]:
        rates = (
            f"{each['count']:,} ({each['share']:.1%}, {each['low']:.1%} to {each['high']:.1%})"
            for each in (own["clicks"], own["adds"])
        )
        return shortened(name), f"{own['views']:,}", *rates, f"{own['value']:,.2f}"

    print_table(
        (first, "views", "clicks", "adds to cart", "value added"), (cells(*e) for e in rows)
    )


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
