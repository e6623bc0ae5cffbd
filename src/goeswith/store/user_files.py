"""The files in a model folder's `user/`, each read whole and replaced under a lock."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from goeswith import layout
from goeswith.errors import InputError
from goeswith.files import stamp, write_atomically


class UserFiles:
    def __init__(self, model_folder: Path | None) -> None:
        """With no folder, they are held in memory."""
        self.folder = model_folder / layout.USER if model_folder else None
        self._unsaved: dict[str, dict[str, Any]] = {}

    def stamp(self, *names: str) -> list[tuple[int, int]]:
        return [stamp(self.folder / name) for name in names] if self.folder else []

    def path(self, name: str) -> Path:
        if self.folder is None:
            raise InputError("this needs a model folder; save the model first")
        return self.folder / name

    def read(self, name: str) -> dict[str, Any]:
        if self.folder is None:
            return self._unsaved.setdefault(name, {})
        try:
            return {**json.loads((self.folder / name).read_bytes())}
        except (FileNotFoundError, NotADirectoryError):
            return {}
        except (ValueError, TypeError) as error:
            raise InputError(
                f"{self.folder / name}: it is damaged ({error}); mend or move it"
            ) from error

    @contextmanager
    def editing(self, name: str, indent: int | None = 1) -> Iterator[dict[str, Any]]:
        from filelock import FileLock

        if self.folder is None:
            yield self.read(name)
            return
        self.folder.mkdir(exist_ok=True)
        with FileLock(self.folder / layout.LOCK):
            content = self.read(name)
            yield content
            write_atomically(self.folder / name, json.dumps(content, indent=indent))
