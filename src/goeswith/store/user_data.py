"""What the user made: corrections, verdicts, looks, garments, and the links that they exported."""

import json
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from goeswith.cache import digest
from goeswith.catalog.corrections import Corrections
from goeswith.catalog.items import ItemTable
from goeswith.store.exported_links import ExportedLinks, Links
from goeswith.store.garments import Garments
from goeswith.store.saved_looks import SavedLooks, check_room
from goeswith.store.user_files import UserFiles

CORRECTIONS, OPINIONS = "corrections.json", "opinions.json"
DECISIONS, EXPORTS = "decisions.json", "exports.json"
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
        self.files = UserFiles(model_folder)
        self.saved, self.garments = SavedLooks(self.files), Garments(self.files)

    def adopt(self, other: "UserData") -> None:
        """Take over another model's decisions, opinions and exports, where there are none here."""
        for name in (DECISIONS, OPINIONS, EXPORTS):
            if (theirs := other.files.read(name)).keys() - self.files.read(name):
                with self.files.editing(name) as own:
                    own.update(theirs | own)

    def corrections(self) -> Corrections:
        return {item_id: _as_fields(own) for item_id, own in self.files.read(CORRECTIONS).items()}

    def correct(self, item_id: str, cells: dict[str, str]) -> None:
        with self.files.editing(CORRECTIONS) as corrections:
            corrections[item_id] = _as_fields(corrections.get(item_id, {})) | cells

    def decisions(self) -> Decisions:
        return self.files.read(DECISIONS)

    def decide(self, item_id: str, verdicts: Mapping[str, bool | None], catalog: ItemTable) -> None:
        """None takes a decision back. A new one replaces any that it contradicts."""
        with self.files.editing(DECISIONS) as stored:
            decisions = under_todays_ids(stored, catalog)
            for partner, verdict in verdicts.items():
                if decisions[partner].get(item_id) is (verdict is False):
                    del decisions[partner][item_id]
            # Among approved pieces, the latest come first.
            own = {**verdicts, **decisions[item_id], **verdicts}
            decisions[item_id] = {partner: v for partner, v in own.items() if v is not None}
            stored.clear()
            stored.update({key: own for key, own in decisions.items() if own})

    def opinions(self) -> list[tuple[list[str], bool]]:
        """The looks that got a yes or a no, oldest first."""
        return [(each["items"], each["liked"]) for each in self.files.read(OPINIONS).values()]

    def opine(self, item_ids: list[str], is_liked: bool | None) -> None:
        """None takes an opinion back."""
        with self.files.editing(OPINIONS) as opinions:
            opinions.pop(key := digest(json.dumps(sorted(item_ids))), None)
            if is_liked is not None:
                check_room(opinions, "looks have a yes or a no")
                opinions[key] = {"items": item_ids, "liked": is_liked}

    def verdicts(self) -> list[tuple[list[str], bool]]:
        """Decisions and opinions alike."""
        pairs = [([i, p], v) for i, own in self.decisions().items() for p, v in own.items()]
        return pairs + self.opinions()

    def exports(self) -> ExportedLinks:
        return ExportedLinks(self.files.read(EXPORTS))

    def note_export(self, imported: Links, written: Mapping[str, list[str]]) -> None:
        with self.files.editing(EXPORTS, indent=None) as record:
            ExportedLinks(record).note(imported, written)
