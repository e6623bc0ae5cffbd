"""Commands that show how items were understood, and mend that."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

import goeswith
from goeswith.cli import options
from goeswith.cli.output import print_json, print_table, printable, shortened
from goeswith.errors import InputError

if TYPE_CHECKING:
    from goeswith.catalog.items import ItemTable

log = logging.getLogger(__name__)
_SHOWN = ("slot", "gender", "age", "kind", "color", "pattern", "material", "warmth", "formality")
EXAMPLES = 3


def items(
    folder: options.Folder, where: options.Where = (), as_json: options.AsJson = False
) -> None:
    """Show every item as it was understood, and what was guessed."""
    found = goeswith.Stylist.load(folder).items(where)
    if as_json:
        print_json({"items": found})
        return
    print_table(
        ("id", "title", *_SHOWN, "styles", "layer", "dress codes", "price", ""), map(_as_row, found)
    )
    log.info("Items: %s. A ? marks a guess, which `goeswith correct` fixes.", f"{len(found):,}")


def _as_row(item: "goeswith.Description") -> list[str]:
    values = {name: "" if value is None else value for name, value in item.items()}
    cells = {n: f"{v:.2f}" if isinstance(v, float) else str(v) for n, v in values.items()}
    fields = [
        shortened(cells[name], 20) + "?" * bool(cells[name] and name in item["guessed"])
        for name in _SHOWN
    ]
    states = {
        "unsure": item["unsure"],
        "sold out": not item["in_stock"],
        "unpublished": not item["published"],
        f"corrected: {' '.join(item['corrections'])}": bool(item["corrections"]),
    }
    state = ", ".join(name for name, holds in states.items() if holds)
    styles = sorted(item["styles"].items(), key=lambda each: -each[1])[:2]
    marks = {
        name: "?" * (name in item["guessed"]) for name in (*item["styles"], "layer", "rainproof")
    }
    style = " ".join(name + marks[name] for name, share in styles if share >= 0.5)
    layer = [item["layer"] + marks["layer"]] * bool(item["layer"])
    layer += ["rainproof" + marks["rainproof"]] * item["rainproof"]
    return [
        item["id"],
        shortened(item["title"]),
        *fields,
        style,
        " ".join(layer),
        " ".join(item["dress_codes"])
        + "?" * bool(item["dress_codes"] and "dress_codes" in item["guessed"]),
        cells["price"],
        state,
    ]


def correct(
    folder: options.Folder,
    ids: Annotated[
        list[str], Option("--item", metavar="ID", help="An item to correct. Repeat for several.")
    ],
    slot: Annotated[str | None, Option("--slot", metavar="SLOT", help="Its right slot.")] = None,
    fields: Annotated[
        options.Many,
        Option("--set", metavar="FIELD=VALUE", help="Any field or new column, as in gender=men."),
    ] = (),
    withdraw: Annotated[
        options.Many, Option(metavar="FIELD", help="Take back a field's correction, or `all`.")
    ] = (),
) -> None:
    """Correct items' slots or any other fields, or take corrections back."""
    stylist, cells = goeswith.Stylist.load(folder), options.assignments(fields, "--set")
    if not withdraw:
        change = stylist.correct(ids, slot, cells)
        log.info("%s. It holds after every later index or training.", printable(change["label"]))
    elif cells or slot:
        raise InputError("--withdraw cannot stand beside --slot or --set; run one after the other")
    else:
        change = stylist.withdraw(ids, [] if "all" in map(str.lower, withdraw) else withdraw)
        log.info("%s.", printable(change["label"]))


def tag(
    folder: options.Folder,
    ids: options.Ids = (),
    add: Annotated[options.Many, Option(metavar="TAG", help="A tag to give them.")] = (),
    remove: Annotated[options.Many, Option(metavar="TAG", help="A tag to take away.")] = (),
) -> None:
    """Give items tags of your own, which searches and filters then find."""
    stylist = goeswith.Stylist.load(folder)
    stylist.tag(ids, add, remove)
    shown = map(stylist.description, filter(stylist.has, ids))  # A handle names several.
    print_table(
        ("id", "title", "tags"),
        ((e["id"], shortened(e["title"]), ", ".join(e["tags"])) for e in shown),
    )


def cutout(
    folder: options.Folder,
    item: Annotated[str, Option("--item", metavar="ID", help="The item to cut out.")],
    out: options.OutFile,
    close: Annotated[
        bool, Option("--close", help="Crop it to the garment, and turn it upright.")
    ] = False,
) -> None:
    """Write an item's photo with no backdrop."""
    from goeswith.pages.picture_files import CUTOUT

    CUTOUT.check(out, [])
    stylist = goeswith.Stylist.load(folder)
    CUTOUT.write(out, stylist.cutout(item, close=close))
    log.info("Wrote %s", out)
    if reason := stylist.why_whole(item):
        log.warning("It is the whole photo, since %s.", reason)


def log_summary(catalog: "ItemTable", folder: Path) -> None:
    """What was guessed, and what stays out of looks."""
    import numpy as np

    from goeswith.catalog.items import UNSURE
    from goeswith.catalog.slots import OTHER

    def is_filled(name: str, cell: str = "") -> np.ndarray:
        return np.array([each != cell for each in catalog.column(name)])

    def some(chosen: np.ndarray) -> str:
        rows, titles = np.flatnonzero(chosen), catalog.column("title")
        names = [repr(shortened(titles[row] or catalog.ids[row])) for row in rows[:EXAMPLES]]
        return f"{len(rows):,} ({', '.join(names)}{', ...' * (len(rows) > EXAMPLES)})"

    is_garment, is_unsure = catalog.slots != OTHER, catalog.is_guessed(UNSURE)
    counts = {
        name: (
            catalog.is_guessed(name) & is_garment & is_filled(name) & is_filled(name, "adult")
        ).sum()
        for name in _SHOWN
    }
    if guesses := ", ".join(f"{name} of {count:,}" for name, count in counts.items() if count):
        log.info("Guessed the %s. See them with: goeswith items %s", guesses, folder)
    reasons = {
        "as no garment": (~is_garment & ~is_unsure, "slot=other"),
        "as unsure": (is_unsure, f"guessed={UNSURE}"),
        "as sold out": (is_garment & ~is_filled("in_stock", "false"), "in_stock=no"),
        "as unpublished": (is_garment & ~catalog.published, "published=no"),
    }
    for reason, (chosen, where) in reasons.items():
        if chosen.any():
            log.info(
                "Left out %s: %s. List them: goeswith items %s --where %s",
                reason,
                some(chosen),
                folder,
                where,
            )
