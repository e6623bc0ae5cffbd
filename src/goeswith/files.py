"""Writing files so that a crash or a second process never leaves half of one."""

import os
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from goeswith.errors import InputError

T = TypeVar("T")
PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.8)  # Seconds.


def patiently(action: Callable[[], T]) -> T:
    """Windows refuses to replace a file while another process reads it, and the reverse."""
    for pause in PAUSES:
        with suppress(PermissionError):
            return action()
        time.sleep(pause)
    return action()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft beside `path`, which takes its place only if all went well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        yield draft
        patiently(lambda: draft.replace(path))
    finally:
        draft.unlink(missing_ok=True)


def check_replaceable(path: Path, kind: str, is_of_kind: Callable[[Path], bool]) -> None:
    """Refuse, before any work, to write over anything but an earlier output of the same kind."""
    if path.exists() and not (path.is_file() and (not path.stat().st_size or is_of_kind(path))):
        raise InputError(
            f"{path}: this exists and is not {kind}, so it is left alone; give another name"
        )


def write_atomically(path: Path, content: bytes | str, *, durable: bool = True) -> None:
    """Replace `path` in one step. `durable=False` skips the flush, for what can be rebuilt."""
    with replacing(path) as draft:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
        if durable:
            flush(draft)


def flush(path: Path) -> None:
    with path.open("rb+") as file:
        os.fsync(file.fileno())


def stamp(path: Path) -> tuple[int, int]:
    """It changes whenever the file is written or replaced."""
    try:
        found = path.stat()
    except FileNotFoundError:
        return 0, 0
    return found.st_mtime_ns, found.st_ino
