"""Copying a model folder while it is in use."""

from pathlib import Path

from goeswith.api.arguments import as_path
from goeswith.store.backup import write_backup


def backup(folder: str | Path, out: str | Path) -> None:
    """Write the model, its rules and all of your own data to one file, also while it is served.

    To restore it, unzip it into an empty folder, which is then a model folder.

    Args:
        folder: A model folder.
        out: A .zip file. Only an earlier backup is replaced.
    """
    write_backup(as_path("folder", folder), as_path("out", out))
