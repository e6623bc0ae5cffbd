"""Versions of a model folder: written whole, and checked when read."""

import json
import shutil
import time
import uuid
import zlib
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from goeswith import layout
from goeswith.errors import DamagedError, InputError
from goeswith.files import flush, patiently, write_atomically
from goeswith.migrations import FORMAT_VERSION
from goeswith.migrations.versions import migrate

MANIFEST = "manifest.json"
CHECKSUM_UP_TO = 32_000_000  # Larger files are mapped, not read, so only their size is checked.


def current(folder: Path) -> str:
    if not layout.is_model_folder(folder):
        raise InputError(
            f"{folder}: this is not a model folder; "
            "make one with `goeswith train` or `goeswith index`"
        )
    try:
        return patiently((folder / layout.POINTER).read_bytes).decode(errors="replace").strip()
    except FileNotFoundError:
        raise InputError(
            f"{folder}: it holds no finished model; "
            "run its command again (for train, with --resume)"
        ) from None


def current_or_none(folder: Path) -> str | None:
    return current(folder) if (folder / layout.POINTER).is_file() else None


def new_name() -> str:
    return f"{time.strftime('%Y%m%d-%H%M%S')}-{uuid.uuid4().hex[:6]}"


def write(folder: Path, name: str, files: Mapping[str, bytes | np.ndarray]) -> None:
    version = folder / layout.VERSIONS / name
    manifest = {file: _write(version / file, content) for file, content in files.items()}
    write_atomically(version / MANIFEST, json.dumps(manifest, indent=1))


def remove_all_but(folder: Path, *names: str | None) -> None:
    for old in (folder / layout.VERSIONS).glob("*"):
        if old.name not in names:
            shutil.rmtree(old, ignore_errors=True)


def _write(path: Path, content: bytes | np.ndarray) -> dict[str, int]:
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, bytes):
        path.write_bytes(content)
    else:
        np.save(path, content, allow_pickle=False)
    flush(path)
    return _stamp(path)


def _stamp(path: Path) -> dict[str, int]:
    size = path.stat().st_size
    return {"bytes": size} | (
        {"crc32": zlib.crc32(path.read_bytes())} if size <= CHECKSUM_UP_TO else {}
    )


def read(folder: Path, name: str) -> tuple[dict[str, bytes], dict[str, np.ndarray]]:
    """A version's files and arrays, in today's format. They stay readable if it is removed."""
    version = folder / layout.VERSIONS / name
    files, arrays = {}, {}
    file = "config.json"
    try:
        _check_format((version / file).read_bytes(), folder)
        file = MANIFEST
        for file, stamp in json.loads((version / MANIFEST).read_bytes()).items():
            path = version / file
            if ".." in Path(file).parts or Path(file).is_absolute() or _stamp(path) != stamp:
                raise ValueError(file)
            if file.endswith(".npy"):
                arrays[file.removesuffix(".npy")] = np.asarray(np.load(path, mmap_mode="r"))
            else:
                files[file] = path.read_bytes()
    except InputError:
        raise
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise DamagedError(
            f"{folder}: the model is damaged ({file} is missing or changed); "
            "copy the folder again, or train or index it anew"
        ) from error
    migrate(files, arrays)
    return files, arrays


def _check_format(config: bytes, folder: Path) -> None:
    version = json.loads(config)["format_version"]
    if version > FORMAT_VERSION:
        raise InputError(
            f"{folder}: this model has format version {version}, newer than the "
            f"{FORMAT_VERSION} that this goeswith reads; upgrade goeswith"
        )
