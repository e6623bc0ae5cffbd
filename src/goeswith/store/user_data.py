"""What the user made: corrections, saved looks, decisions, and a record of exported links."""

import json
import uuid
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from goeswith import layout
from goeswith.catalog.corrections import Corrections
from goeswith.catalog.items import ItemTable
from goeswith.catalog.listing import Listings
from goeswith.catalog.outfits import OutfitList
from goeswith.errors import InputError, NotFoundError, TooLargeError
from goeswith.files import stamp, write_atomically
from goeswith.store.exported_links import ExportedLinks

CORRECTIONS, LOOKS = "corrections.json", "looks.json"
DECISIONS, EXPORTS = "decisions.json", "exports.json"
MAX_LOOKS = 10_000
Decisions = dict[str, dict[str, bool]]  # By item and partner: approved, or else rejected.


def _as_fields(correction: str | dict[str, str]) -> dict[str, str]:
    """Format 1 kept a slot alone."""
    return {"slot": correction} if isinstance(correction, str) else correction


def under_todays_ids(decisions: Decisions, catalog: ItemTable) -> Decisions:
    """An id that has heirs gives way to them. One that has none waits for its item to return."""
    heirs = catalog.heirs({*decisions, *(partner for own in decisions.values() for partner in own)})
    ids = {old: [catalog.ids[row] for row in rows] or [old] for old, rows in heirs.items()}
    found: Decisions = defaultdict(dict)
    for item_id, own in decisions.items():
        for heir in ids[item_id]:
            found[heir] |= {new: verdict for old, verdict in own.items() for new in ids[old]}
    return found


class UserData:
    def __init__(self, model_folder: Path | None) -> None:
        """With no folder it is held in memory, until `adopt` brings it to one."""
        self.folder = model_folder / layout.USER if model_folder else None
        self._unsaved: dict[str, dict[str, Any]] = {}

    def adopt(self, other: "UserData") -> None:
        """Take over another model's decisions and exports, for the items that have none here."""
        for name in (DECISIONS, EXPORTS):
            if (theirs := other._read(name)).keys() - self._read(name):
                with self._editing(name) as own:
                    own.update(theirs | own)

    def stamp(self, name: str) -> tuple[int, int]:
        return stamp(self.folder / name) if self.folder else (0, 0)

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

    def decisions(self) -> Decisions:
        return self._read(DECISIONS)

    def decide(self, item_id: str, verdicts: Mapping[str, bool | None], catalog: ItemTable) -> None:
        """None takes a decision back. A new one replaces any that it contradicts."""
        with self._editing(DECISIONS) as stored:
            decisions = under_todays_ids(stored, catalog)
            for partner, verdict in verdicts.items():
                if decisions[partner].get(item_id) is (verdict is False):
                    del decisions[partner][item_id]
            # Among approved pieces, the latest come first.
            own = {**verdicts, **decisions[item_id], **verdicts}
            decisions[item_id] = {partner: v for partner, v in own.items() if v is not None}
            stored.clear()
            stored.update({key: own for key, own in decisions.items() if own})

    def teaching(self, outfits: OutfitList) -> OutfitList:
        """These outfits with the decisions, and without the links that we exported."""
        pairs = [([i, p], v) for i, own in self.decisions().items() for p, v in own.items()]
        return replace(
            self.exports().removed_from(outfits),
            approved=outfits.approved + [pair for pair, is_approved in pairs if is_approved],
            rejected=outfits.rejected + [pair for pair, is_approved in pairs if not is_approved],
        )

    def exports(self) -> ExportedLinks:
        return ExportedLinks(self._read(EXPORTS))

    def note_export(self, listings: Listings, written: Mapping[str, list[str]]) -> None:
        with self._editing(EXPORTS) as record:
            ExportedLinks(record).note(listings, written)

    def _read(self, name: str) -> dict[str, Any]:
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
    def _editing(self, name: str) -> Iterator[dict[str, Any]]:
        from filelock import FileLock

        if self.folder is None:
            yield self._read(name)
            return
        self.folder.mkdir(exist_ok=True)
        with FileLock(self.folder / layout.LOCK):
            content = self._read(name)
            yield content
            write_atomically(
                self.folder / name, json.dumps(content, indent=None if name == EXPORTS else 1)
            )
