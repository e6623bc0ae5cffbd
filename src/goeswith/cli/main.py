"""The `goeswith` command."""

import atexit
import gc
import io
import logging
import os
import sys
from typing import Annotated

import typer

from goeswith import __version__, hardware
from goeswith.cli import (
    days,
    items,
    models,
    queries,
    research,
    rules,
    server,
    shop,
    user_data,
    wardrobe,
)
from goeswith.errors import InputError

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for command in (
    *(models.demo, models.check, models.train, models.index, items.items, items.correct, items.tag),
    *(queries.recommend, queries.outfit, queries.judge, queries.sketch, queries.pieces),
    *(
        queries.score,
        shop.export,
        shop.sync,
        shop.report,
        days.wear,
        days.wash,
        days.plan,
        days.place,
        days.stats,
    ),
    *(wardrobe.capsule, wardrobe.pack, wardrobe.worth, wardrobe.add, wardrobe.remove),
    *(items.cutout, wardrobe.teach, user_data.undo, user_data.backup, models.download),
    *(server.serve, research.evaluate, research.benchmark, models.models),
):
    app.command()(command)
app.command("import")(research.import_release)
app.add_typer(rules.app, name="rules")


def _print_version(asked: bool) -> None:
    if asked:
        print(__version__)
        raise typer.Exit


@app.callback()
def _start(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True)
    ] = False,
) -> None:
    """What goes with this? Sketches, ranks and explains partners for clothes."""
    hardware.asked_device()  # A slip there must not wait for a command that could use a GPU.


def main() -> None:
    # NumPy's own threads spin while they wait. Work that is worth several cores has ours.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(200_000)  # Most objects are made at the start, and stay.
    atexit.register(gc.freeze)  # Or they would all be searched once more for garbage.
    if isinstance(sys.stdout, io.TextIOWrapper):  # A title must not crash a narrow encoding.
        sys.stdout.reconfigure(errors="backslashreplace")
    log = logging.getLogger("goeswith")
    log.handlers = [logging.StreamHandler(sys.stderr)]
    log.setLevel(logging.INFO if hardware.is_main() else logging.ERROR)
    try:
        app(prog_name="goeswith")
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
    except OSError as error:  # A full disk, a folder that cannot be written, a port in use.
        place = f"{error.filename2 or error.filename}: " if error.filename else ""
        print(f"error: {place}{error.strerror or error}", file=sys.stderr)
        sys.exit(2)
