"""The names inside a model folder, and the guard on writing to one."""

from pathlib import Path

from goeswith.errors import InputError

MARKER = ".goeswith"
POINTER = "current"
VERSIONS = "versions"
USER_DATA = "userdata"
LOCK = ".lock"
TRAINING_LOCK = ".training"
RULES = "rules.toml"
UNFINISHED = "unfinished"
SET_ASIDE = "set-aside-"
CHECKPOINT = "checkpoint.safetensors"


def is_model_folder(folder: Path) -> bool:
    return (folder / MARKER).is_file() or (
        (folder / POINTER).is_file() and (folder / VERSIONS).is_dir()
    )


def is_empty(folder: Path) -> bool:
    """Or not there at all."""
    return not folder.exists() or (
        folder.is_dir() and all(p.name == ".DS_Store" for p in folder.iterdir())
    )


def _refuse_unless_empty(folder: Path, kind: str) -> None:
    if not is_empty(folder):
        raise InputError(
            f"{folder}: this exists and is not a {kind} folder, so it is left alone; "
            "give a new or empty folder"
        )


def check_writable(folder: Path) -> None:
    """Refuse, before any work, to write a model among files that are not a model's."""
    if not is_model_folder(folder):
        _refuse_unless_empty(folder, "model")


def claim(folder: Path) -> None:
    check_writable(folder)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / MARKER).touch()


def claim_for(command: str, folder: Path) -> None:
    """The same guard for the folders that demo, import and benchmark write."""
    marker = folder / f"{MARKER}-{command}"
    if not marker.is_file():
        _refuse_unless_empty(folder, f"goeswith {command}")
    folder.mkdir(parents=True, exist_ok=True)
    marker.touch()
