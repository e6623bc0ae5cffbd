"""Commands that read a catalogue or make a model folder."""

import logging
import os
import shutil
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import goeswith
from goeswith import extras, hardware
from goeswith.cli import options
from goeswith.cli.items import log_summary
from goeswith.cli.output import print_json, print_table, printable
from goeswith.models.registry import DEFAULT_MODEL, MODELS, entry

log = logging.getLogger(__name__)


def demo(out: options.OutFolder = Path("goeswith-demo"), changes: options.Changes = ()) -> None:
    """Train on a drawn sample wardrobe and write a gallery. Downloads nothing."""
    extras.require("train", "the demo")
    from goeswith.demo.run import run_demo

    figures = run_demo(out, options.assignments(changes, "--set"))
    # `make demo` runs us from an environment that is not on the PATH.
    command = "goeswith" if shutil.which("goeswith") else os.path.relpath(sys.argv[0])
    print(
        f"On unseen garments of the synthetic sample: AUC {figures['auc']:.3f} "
        f"(popularity {figures['popularity']['auc']:.3f}).\n"
        f"See the gallery:  {out / 'gallery.html'}\n"
        f"Open the app:     {command} serve {out / 'model'}"
    )


def check(
    path: options.CatalogPath,
    outfits: options.MaybeOutfits = None,
    columns: options.Columns = (),
    inventory: options.Inventory = None,
    encoding: options.Encoding = None,
    photo_hosts: options.PhotoHosts = (),
    as_json: options.AsJson = False,
) -> None:
    """Count a catalogue's items and list every problem. Uses no network."""
    from goeswith.catalog.problems import grouped
    from goeswith.readers.photo_set import read_photos

    catalog = goeswith.Catalog.read(
        path, options.assignments(columns, "--column"), inventory, encoding
    )
    given = goeswith.Outfits.read(outfits, encoding=encoding) if outfits else goeswith.Outfits()
    problems = catalog.problems + read_photos(catalog, photo_hosts, download=False)[1]
    problems = sorted(problems, key=lambda problem: problem.row or 0)
    count, unmatched = given.counted(catalog) if given else (0, given.problems)
    problems += unmatched
    slots = catalog.slot_counts()
    if as_json:
        listed = [asdict(problem) for problem in problems]
        print_json(
            {
                "items": len(catalog),
                "slots": slots,
                "outfits": count,
                "photos_outside": catalog.photos_outside,
                "notes": catalog.notes + given.notes,
                "problems": listed,
            }
        )
        return
    for note in catalog.notes + given.notes:
        print(printable(note))
    counts = {"item": len(catalog)} | ({"outfit": count} if outfits else {})
    print(", ".join(f"{n:,} {noun}{'s' * (n != 1)}" for noun, n in counts.items()))
    print_table(("slot", "items"), slots.items())
    if "unknown" in slots:
        print("Unknown slots are decided by train and index, whose encoders read words and photos.")
    if catalog.photos_outside:
        print(f"Photos outside the table's folder: {catalog.photos_outside:,}")
    print(f"Problems: {len(problems) or 'none'}", *map(printable, grouped(problems)), sep="\n")


def train(
    path: options.CatalogPath,
    out: options.OutFolder,
    outfits: Annotated[
        list[Path] | None,
        Option(
            "--outfits",
            metavar="FILE",
            help="Outfits, Shopify orders, an export with pairs, or a folder of worn photos. "
            "Repeat for several.",
        ),
    ] = None,
    model: Annotated[
        str, Option(metavar="NAME", help="`goeswith models` lists them.")
    ] = DEFAULT_MODEL,
    rules: Annotated[Path | None, Option(metavar="FILE", help="Styling rules, as TOML.")] = None,
    seed: int = 0,
    changes: options.Changes = (),
    resume: Annotated[bool, Option("--resume", help="Continue a run that was stopped.")] = False,
    start_from: Annotated[
        str | None,
        Option(metavar="DIR", help="A model to build on, or `none`. Default: `starter`."),
    ] = None,
    columns: options.Columns = (),
    inventory: options.Inventory = None,
    encoding: options.Encoding = None,
    photo_hosts: options.PhotoHosts = (),
) -> None:
    """Learn what goes together from styled outfits, and from your looks in the app.

    Every model takes --set epochs=N. `goeswith models NAME` explains its other settings.
    """
    extras.require("train", "training")
    entry(model)
    catalog = goeswith.Catalog.read(
        path, options.assignments(columns, "--column"), inventory, encoding
    )
    given = goeswith.Outfits.read(*outfits, encoding=encoding) if outfits else None
    settings = options.assignments(changes, "--set")
    stylist = goeswith.train(
        catalog,
        given,
        out,
        model=model,
        rules=rules,
        seed=seed,
        settings=settings,
        resume=resume,
        start_from=start_from,
        photo_hosts=photo_hosts,
    )
    log_summary(stylist.encoded.catalog, out)
    log.info("Saved. Try: goeswith serve %s", out)


def index(
    path: options.CatalogPath,
    out: options.OutFolder,
    source: Annotated[
        str | None, Option("--from", metavar="DIR", help="A trained model. Default: the starter.")
    ] = None,
    columns: options.Columns = (),
    inventory: options.Inventory = None,
    encoding: options.Encoding = None,
    photo_hosts: options.PhotoHosts = (),
) -> None:
    """Apply a model to a catalogue, with no outfits and no training."""
    catalog = goeswith.Catalog.read(
        path, options.assignments(columns, "--column"), inventory, encoding
    )
    stylist = goeswith.index(catalog, out, source=source, photo_hosts=photo_hosts)
    counts = stylist.encoded.catalog.slot_counts()
    slots = ", ".join(f"{count:,} {slot}" for slot, count in counts.items())
    log.info("Indexed %s. Try: goeswith serve %s", slots, out)
    log_summary(stylist.encoded.catalog, out)


def download(
    folder: Annotated[
        Path | None, Argument(metavar="[DIR]", help="A model whose own encoders to fetch too.")
    ] = None,
) -> None:
    """Fetch the encoders now, so that no later command needs a network for them."""
    for name, path in goeswith.download(folder).items():
        print(printable(f"{name}: {path}"))


def models(
    name: Annotated[str | None, Argument(help="A model whose settings to explain.")] = None,
) -> None:
    """List the models, or one model's settings."""
    if name is None:
        print_table(("model", "what it is"), ((key, each.summary) for key, each in MODELS.items()))
    else:
        extras.require("train", "listing a model's settings")
        settings = entry(name).settings(hardware.device().type)
        print_table(("setting", "default", "meaning"), settings.explained())
