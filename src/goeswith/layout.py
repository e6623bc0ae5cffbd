"""The names inside a model folder, and the guard on writing to one."""

from pathlib import Path

from goeswith.errors import InputError

MARKER = ".goeswith"
POINTER = "current"
VERSIONS = "versions"
USER = "user"
LOCK = ".lock"
RULES = "rules.toml"
UNFINISHED = "unfinished"
CHECKPOINT = "checkpoint.safetensors"


def is_model_folder(folder: Path) -> bool:
    return (folder / MARKER).is_file() or (
        (folder / POINTER).is_file() and (folder / VERSIONS).is_dir()
    )


def check_writable(folder: Path) -> None:
    """Refuse, before any work, to write among files that are not a model's."""
    if not folder.exists() or is_model_folder(folder):
        return
    if not folder.is_dir() or any(path.name != ".DS_Store" for path in folder.iterdir()):
        raise InputError(
            f"{folder}: this exists and is not a model folder, so it is left alone; "
            "give a new or empty folder"
        )


def claim(folder: Path) -> None:
    check_writable(folder)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / MARKER).touch()
