"""Making a change, which is one transaction, and taking it back."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from goeswith.api.arguments import as_texts, as_whole_number
from goeswith.api.queries import Texts
from goeswith.api.results import Change
from goeswith.errors import InputError
from goeswith.looks.reviewed import name_of
from goeswith.userdata import garments
from goeswith.userdata.records import Action, Records

if TYPE_CHECKING:
    from goeswith.api.stylist import Stylist

log = logging.getLogger(__name__)


def undo(self: "Stylist", action: int | None = None) -> Change:
    """Take a change back, so that all is exactly as it was before. The last 1,000 are kept.

    Args:
        action: The `action` of a change. With none, the latest change in the folder.
    """
    number = None if action is None else as_whole_number("action", action, 1)
    with changing(self) as (records, change):
        undone, made = records.undo(number)
    if made is None:
        raise InputError(
            f"{undone.label}: that cannot be undone, since the photo was deleted; add it "
            "again. Undoing once more takes back the change before that"
        )
    if added := garments.among(made):
        from goeswith.api.garments import without_photos

        self._become(without_photos(self, added))
        change["notes"].append(
            "Its photo was deleted." if len(added) == 1 else "Their photos were deleted."
        )
        log.warning("%s", change["notes"][-1])
    elif self.user.photos.lacking_in(self.stored.catalog, self.stored.digests):
        from goeswith.api.garments import with_its_garments

        self._become(with_its_garments(self))
    return {**change, "label": undone.label}


def history(self: "Stylist", limit: int) -> list[Action]:
    return self.user.database.read(lambda records: records.actions(limit), list[Action]())


@contextmanager
def changing(self: "Stylist", label: str = "") -> Iterator[tuple[Records, Change]]:
    change = Change(action=None, label="", notes=[])
    with self.user.database.writing(label) as records:
        self.take_up(records)  # Another process may have changed something.
        yield records, change
        change["action"], change["label"] = records.action, records.label
    self.refresh()
    for note in change["notes"]:
        log.warning("%s", note)


def rows_named(self: "Stylist", name: str, references: Texts) -> list[int]:
    catalog, rows = self.encoded.catalog, list[int]()
    for each in as_texts(name, references):
        is_handle = each not in catalog.row_of and each in catalog.rows_by_product
        rows += catalog.rows_by_product[each] if is_handle else [catalog.row(each)]
    if not rows:
        raise InputError("say which item: give --item ID")
    return list(dict.fromkeys(rows))


def label_of(self: "Stylist", rows: list[int]) -> str:
    return name_of(self.ranker.view, rows[0]) if len(rows) == 1 else f"{len(rows):,} items"
