"""Commands that look after what the user made."""

import logging
from pathlib import Path
from typing import Annotated

from typer import Option

import goeswith
from goeswith.cli import options
from goeswith.cli.output import printable

log = logging.getLogger(__name__)


def undo(folder: options.Folder) -> None:
    """Take back your latest change, such as a correction or a worn look. Repeat for more."""
    log.info("Undone: %s.", printable(goeswith.Stylist.load(folder).undo()["label"]))


def backup(
    folder: options.Folder,
    out: Annotated[Path, Option(metavar="FILE.zip", help="The file to write.")],
) -> None:
    """Copy the model and all of your own data into one file, also while it is being served."""
    goeswith.backup(folder, out)
    log.info("Wrote %s. To restore it, unzip it into an empty folder.", out)
