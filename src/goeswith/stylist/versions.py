"""Versions of a model folder: written whole, made current in one step, checked when read."""

import json
import shutil
import time
import uuid
import zlib
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from goeswith import layout
from goeswith.errors import InputError
from goeswith.files import flush, write_atomically
from goeswith.stylist.trained import check_format

MANIFEST = "manifest.json"
CHECKSUM_UP_TO = 32_000_000  # Larger files are mapped, not read, so only their size is checked.


def current(folder: Path) -> str:
    if not layout.is_model_folder(folder):
        raise InputError(
            f"{folder}: this is not a model folder; "
            "make one with `goeswith train` or `goeswith index`"
        )
    try:
        return (folder / layout.POINTER).read_text(errors="replace").strip()
    except FileNotFoundError:
        raise InputError(
            f"{folder}: it holds no finished model; "
            "run its command again (for train, with --resume)"
        ) from None


def publish(folder: Path, files: Mapping[str, bytes | np.ndarray], rules: str | None) -> None:
    from filelock import FileLock

    layout.claim(folder)
    pointer, versions = folder / layout.POINTER, folder / layout.VERSIONS
    name = f"{time.strftime('%Y%m%d-%H%M%S')}-{uuid.uuid4().hex[:6]}"
    with FileLock(folder / layout.LOCK):
        previous = current(folder) if pointer.exists() else ""
        try:
            manifest = {
                file: _write(versions / name / file, content) for file, content in files.items()
            }
            write_atomically(versions / name / MANIFEST, json.dumps(manifest, indent=1))
            if rules is not None:
                write_atomically(folder / layout.RULES, rules)
        except BaseException:
            shutil.rmtree(versions / name, ignore_errors=True)
            raise
        write_atomically(pointer, name)
        for old in versions.iterdir():
            if old.name not in (name, previous):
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


def read(folder: Path) -> tuple[dict[str, bytes], dict[str, np.ndarray]]:
    """The current version's files and arrays. They stay readable if it is later removed."""
    name = current(folder)
    version = folder / layout.VERSIONS / name
    files, arrays = {}, {}
    file = "config.json"
    try:
        check_format((version / file).read_bytes(), folder)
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
        if current(folder) != name:
            return read(folder)
        raise InputError(
            f"{folder}: the model is damaged ({file} is missing or changed); "
            "copy the folder again, or train or index it anew"
        ) from error
    return files, arrays
