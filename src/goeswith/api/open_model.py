"""A model, its catalogue and the user's data, as they are held in memory."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Self

from goeswith.models.trained import TrainedModel
from goeswith.query.view import View
from goeswith.ranking.ranker import Ranker
from goeswith.rules.rule_file import Rules
from goeswith.store import contents
from goeswith.store.contents import Version
from goeswith.store.destination import rules_in, rules_to_keep
from goeswith.store.encoded import EncodedCatalog
from goeswith.userdata import corrections
from goeswith.userdata.diary import Diary
from goeswith.userdata.kinds import CORRECTION, DECISION, NOTE, OPINION, PAGE
from goeswith.userdata.records import Records
from goeswith.userdata.user_data import UserData
from goeswith.userdata.verdicts import Verdicts
from goeswith.wardrobe.habits import with_habits


class OpenModel:
    def __init__(
        self, trained: TrainedModel, encoded: EncodedCatalog, rules: Rules | None = None
    ) -> None:
        self.trained, self.rules = trained, rules
        self.stored = self.encoded = encoded  # As it was made, and with today's corrections.
        self.folder: Path | None = None
        self.user = UserData(None)
        self.version: str | None = None  # The one in `folder` that this was read from or saved as.
        self.verdicts = Verdicts(encoded.catalog)
        self.revisions: dict[str, int] | None = None  # Of the user's data, when it was last read.

    @classmethod
    def open(cls, folder: Path, rules: Rules | None = None) -> Self:
        version = contents.load(folder)
        model = cls(version.trained, version.encoded)
        model.folder, model.version, model.user = folder, version.name, UserData(folder)
        model.refresh()
        model.rules = rules_to_keep(
            model.encoded.catalog, rules, None if rules else rules_in(folder)
        )
        return model

    @classmethod
    def of(cls, other: "OpenModel") -> Self:
        model = cls(other.trained, other.stored)
        vars(model).update(vars(other))
        return model

    def version_in(self, folder: Path) -> Version | None:
        if self.folder and self.version and self.folder.resolve() == folder.resolve():
            return Version(self.version, self.trained, self.stored)
        return None

    def new_ranker(
        self, public_columns: Collection[str] | None, diary: Diary | None = None
    ) -> Ranker:
        diary = diary or Diary(self.encoded.catalog)
        trained, encoded = with_habits(self.trained, self.encoded, diary)
        view, rules = (
            View(encoded, public_columns, diary.in_wash),
            self.rules.hard if self.rules else [],
        )
        return Ranker(trained, view, rules).deciding(self.verdicts)

    def refresh(self) -> None:
        self.user.database.read(self.take_up, set[str]())

    def take_up(self, records: Records) -> set[str]:
        """Follow the user's data. Returns the kinds of record that have changed."""
        now, before = records.revisions(), self.revisions or {}
        changed = {kind for kind in now | before if now.get(kind) != before.get(kind)}
        if self.revisions is None or CORRECTION.name in changed:
            stored = self.stored
            catalog = corrections.with_own_columns(stored.catalog, records.values(NOTE))
            stored = stored if catalog is stored.catalog else replace(stored, catalog=catalog)
            cells = corrections.cells_in(catalog, records.values(CORRECTION))
            self.encoded = stored.corrected(cells, self.trained)
        if changed & {CORRECTION.name, DECISION.name, PAGE.name, OPINION.name}:
            self.verdicts = Verdicts(self.encoded.catalog, records)
        self.revisions = now
        return changed
