"""What the user made: corrections and saved looks. Training and indexing only read it."""

import json
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from goeswith import layout
from goeswith.catalog.corrections import Corrections
from goeswith.errors import InputError, NotFoundError, TooLargeError
from goeswith.files import write_atomically

CORRECTIONS, LOOKS = "corrections.json", "looks.json"
MAX_LOOKS = 10_000


def _as_fields(correction: str | dict[str, str]) -> dict[str, str]:
    """Format 1 kept a slot alone."""
    return {"slot": correction} if isinstance(correction, str) else correction


class UserData:
    def __init__(self, model_folder: Path) -> None:
        self.folder = model_folder / layout.USER

    def corrections(self) -> Corrections:
        return {item_id: _as_fields(own) for item_id, own in self._read(CORRECTIONS).items()}

    def correct(self, item_id: str, cells: dict[str, str]) -> None:
        with self._editing(CORRECTIONS) as corrections:
            corrections[item_id] = _as_fields(corrections.get(item_id, {})) | cells

    def looks(self) -> dict[str, dict[str, Any]]:
        return self._read(LOOKS)

    def save_look(self, item_ids: list[str], name: str) -> str:
        """Saving the same pieces again renames the look."""
        with self._editing(LOOKS) as looks:
            same = (key for key, look in looks.items() if set(look["items"]) == set(item_ids))
            key = next(same, f"look-{uuid.uuid4().hex[:10]}")
            if key not in looks and len(looks) >= MAX_LOOKS:
                raise TooLargeError(f"{MAX_LOOKS:,} looks are saved already; delete some")
            looks[key] = {"name": name or looks.get(key, {}).get("name", ""), "items": item_ids}
        return key

    def delete_look(self, key: str) -> None:
        with self._editing(LOOKS) as looks:
            if looks.pop(key, None) is None:
                raise NotFoundError(f"there is no saved look {key!r}")

    def _read(self, name: str) -> dict[str, Any]:
        try:
            return {**json.loads((self.folder / name).read_bytes())}
        except (FileNotFoundError, NotADirectoryError):
            return {}
        except (ValueError, TypeError) as error:
            raise InputError(
                f"{self.folder / name}: it is damaged ({error}); mend or move it"
            ) from error

    @contextmanager
    def _editing(self, name: str) -> Iterator[dict[str, Any]]:
        from filelock import FileLock

        self.folder.mkdir(exist_ok=True)
        with FileLock(self.folder / layout.LOCK):
            content = self._read(name)
            yield content
            write_atomically(self.folder / name, json.dumps(content, indent=1))
