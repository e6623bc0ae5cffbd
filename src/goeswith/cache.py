"""A store of derived bytes (features, thumbnails, downloads), shared between processes."""

import hashlib
import os
import re
import zlib
from functools import cached_property
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from goeswith.files import write_atomically


def digest(content: bytes | str) -> str:
    raw = content.encode() if isinstance(content, str) else content
    return hashlib.sha256(raw).hexdigest()[:32]


def without_derived(owner: object) -> dict[str, Any]:
    """An object's state for a pickle. Its cached properties are worked out again."""
    return {
        name: value
        for name, value in vars(owner).items()
        if not isinstance(getattr(type(owner), name, None), cached_property)
    }


def cache_root() -> Path:
    return Path(os.environ.get("GOESWITH_CACHE") or user_cache_path("goeswith"))


class Cache:
    """One file an entry, ending in a checksum, so that a damaged entry reads as a missing one."""

    def __init__(self, name: str) -> None:
        readable = re.sub(r"\W+", "-", name)[:60].strip("-")
        self.folder = cache_root() / f"{readable}-{digest(name)[:8]}"

    def get(self, key: str) -> bytes | None:
        try:
            stored = self._path(key).read_bytes()
        except FileNotFoundError:
            return None
        content = stored[:-4]
        return content if content and stored[-4:] == _checksum(content) else None

    def put(self, key: str, content: bytes) -> None:
        write_atomically(self._path(key), content + _checksum(content), durable=False)

    def discard(self, key: str) -> None:
        self._path(key).unlink(missing_ok=True)

    def _path(self, key: str) -> Path:
        return self.folder.joinpath(key[-2:], key)


def _checksum(content: bytes) -> bytes:
    return zlib.crc32(content).to_bytes(4, "big")
