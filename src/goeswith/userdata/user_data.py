"""All that the user made in one model folder, and bringing it to another."""

from collections.abc import Mapping
from pathlib import Path

from goeswith.catalog.items import ItemTable
from goeswith.userdata import corrections, kinds
from goeswith.userdata.database import Database
from goeswith.userdata.exported_links import ExportedLinks, Links
from goeswith.userdata.garments import Garments
from goeswith.userdata.kinds import CORRECTION, DECISION, EXPORT, NOTE, OPINION, PAGE, Json, Kind
from goeswith.userdata.new_photos import NewPhotos
from goeswith.userdata.records import Record, Records
from goeswith.userdata.saved_looks import SavedLooks
from goeswith.userdata.verdicts import Verdicts

# What a model takes along to another folder. Saved looks, the wear log and photos do not go.
_CARRIED = (CORRECTION, DECISION, PAGE, OPINION, EXPORT, kinds.SYNCED, NOTE)
ADOPTED = "adopted"  # The topic of a note, so that what was taken back here does not come again.
LINKS_SEEN = {"topic": "links", "text": "Shopify's export has had complementary products"}


class UserData:
    def __init__(self, model_folder: Path | None) -> None:
        """With no folder it is held in memory, until a folder adopts it."""
        self.database = Database(model_folder)
        self.saved, self.garments = SavedLooks(self.database), Garments(self.database)
        self.photos = NewPhotos(self.database)

    def values(self, kind: Kind) -> list[Json]:
        return self.database.values(kind)

    def verdicts(self, catalog: ItemTable) -> Verdicts:
        return self.database.read(lambda records: Verdicts(catalog, records), Verdicts(catalog))

    def with_own_columns(self, catalog: ItemTable) -> ItemTable:
        return corrections.with_own_columns(catalog, self.values(NOTE))

    def copy_into(
        self, records: Records, items: Mapping[str, str], products: Mapping[str, str]
    ) -> None:
        """What a model takes along, under the other folder's keys. What is there already stands."""
        for kind, (value, time, _) in self._carried():
            value = kinds.with_keys(value, items, products)
            note = {"topic": ADOPTED, "text": f"{kind.name} {kind.key_of(value)} {time}"}
            if value.get("topic") != ADOPTED and not records.has(NOTE, note):
                records.put(NOTE, note)
                if not records.has(kind, value):
                    records.put(kind, value, time)

    def in_memory(self) -> "UserData":
        """A copy of what a model takes along, which can be changed without a trace."""
        copy = UserData(None)
        with copy.database.writing() as records:
            for kind, (value, time, _) in self._carried():
                records.put(kind, value, time)
        return copy

    def _carried(self) -> list[tuple[Kind, Record]]:
        return [(kind, record) for kind in _CARRIED for record in self.database.all(kind)]

    def exports(self, catalog: ItemTable) -> ExportedLinks:
        return _exports(self.values(EXPORT), catalog)

    def note_export(
        self, catalog: ItemTable, imported: Links, written: Mapping[str, list[str]]
    ) -> None:
        keys = catalog.identity.product_keys
        with self.database.writing() as records:
            exports = _exports(records.values(EXPORT), catalog)
            before = dict(exports.record)
            exports.note(imported, written)
            for handle, lists in exports.record.items():
                if lists != before.get(handle):
                    export = {"product": handle, "links": lists}
                    records.put(EXPORT, kinds.with_keys(export, {}, keys))


def _exports(stored: list[Json], catalog: ItemTable) -> ExportedLinks:
    """By today's handles."""
    keys = catalog.identity.product_keys
    # A product that has gone must not be taken for the one that has its handle now.
    handles = {handle: f"{handle} (gone)" for handle in keys}
    handles |= {key: handle for handle, key in keys.items()}
    found = (kinds.with_keys(each, {}, handles) for each in stored)
    return ExportedLinks({each["product"]: each["links"] for each in found})
