"""A whole model folder as one zip file, taken while it is in use."""

import json
import tempfile
import zipfile
from contextlib import suppress
from pathlib import Path

from goeswith import layout
from goeswith.errors import InputError
from goeswith.files import check_replaceable, flush, replacing
from goeswith.store import contents, versions
from goeswith.userdata import database
from goeswith.userdata.database import Database

MARK = b"goeswith backup"
MOST_TRIES = 5


def write_backup(folder: Path, path: Path) -> None:
    """Unpacked, it is a model folder. A new version meanwhile makes it begin again."""
    if path.suffix.lower() != ".zip":
        raise InputError(f"{path}: a backup is a zip file; end its name in .zip")
    check_replaceable(path, "an earlier backup", _is_backup)
    for _ in range(MOST_TRIES):
        name = contents.load(folder).name  # A damaged model must not replace a good backup.
        with suppress(_Changed), replacing(path) as draft:
            with zipfile.ZipFile(
                draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
            ) as archive:
                _write(archive, folder, name)
            flush(draft)
            return
    raise InputError(f"{folder}: it kept changing; try again when its index or training has ended")


class _Changed(Exception):
    pass


def _write(archive: zipfile.ZipFile, folder: Path, name: str) -> None:
    archive.comment, user = MARK, Database(folder)
    with tempfile.TemporaryDirectory() as scratch:
        user.copy_to(copy := Path(scratch, database.FILE))
        archive.write(copy, f"{layout.USER_DATA}/{database.FILE}")
    version = Path(layout.VERSIONS, name)
    try:
        listed = json.loads((folder / version / versions.MANIFEST).read_bytes())
        files = {version / each: folder / version / each for each in (*listed, versions.MANIFEST)}
        files |= {Path(layout.USER_DATA, each): path for each, path in user.files().items()}
        if (folder / layout.RULES).exists():
            files[Path(layout.RULES)] = folder / layout.RULES
        for inside, path in files.items():
            is_packed = path.suffix in (".npy", ".jpg", ".png", ".safetensors")
            archive.write(path, inside, zipfile.ZIP_STORED if is_packed else None)
    except FileNotFoundError as error:
        raise _Changed from error
    if versions.current(folder) != name:
        raise _Changed
    archive.writestr(layout.POINTER, name)
    archive.writestr(layout.MARKER, "")


def _is_backup(path: Path) -> bool:
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        return archive.comment == MARK
    return False
