"""What a stylist can be told. Each change is one transaction, and can be taken back."""

import logging
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from typing import Any

from goeswith.api.adviser import Adviser
from goeswith.api.arguments import as_mapping, as_text, as_texts, as_whole_number
from goeswith.api.open_model import OpenModel
from goeswith.api.queries import Texts
from goeswith.api.results import Change
from goeswith.catalog.corrections import as_cells, stated_cell
from goeswith.catalog.items import PRODUCT_FIELDS
from goeswith.catalog.problems import first_few
from goeswith.errors import InputError
from goeswith.looks.reviewed import name_of
from goeswith.looks.score import prohibitions
from goeswith.query.view import View
from goeswith.ranking.ranker import Ranker
from goeswith.readers.headers import own_name
from goeswith.shop.decisions import Deciding, Decision
from goeswith.shop.product_looks import ProductLooks
from goeswith.userdata import corrections, garments, saved_looks
from goeswith.userdata.kinds import OPINION
from goeswith.userdata.records import Records

log = logging.getLogger(__name__)


class Editor(OpenModel, Adviser):
    public_columns: Collection[str] | None = None  # Set before the first query.

    @cached_property
    def ranker(self) -> Ranker:
        view, rules = View(self.encoded, self.public_columns), self.rules.hard if self.rules else []
        return Ranker(self.trained, view, rules).deciding(self.verdicts)

    @cached_property
    def product_looks(self) -> ProductLooks:
        return ProductLooks(self.ranker)

    def take_up(self, records: Records) -> bool:
        encoded, verdicts, has_changed = self.encoded, self.verdicts, super().take_up(records)
        if self.encoded is not encoded:
            self._forget()
        elif self.verdicts is not verdicts and "ranker" in vars(self):
            self.product_looks = self.product_looks.deciding(self.verdicts)
            self.ranker = self.product_looks.ranker
        return has_changed

    def correct(
        self, item: Texts, slot: str | None = None, fields: Mapping[str, Any] | None = None
    ) -> Change:
        """Mend items, from now on and after every later index or training.

        The slot, kind, gender and age belong to the product, and so change in all of its colours.

        Args:
            item: One id or several. A handle stands for all of its product's colours.
            slot: The right slot.
            fields: Any others, as in `{"gender": "men", "warmth": 0.8}`. A new name, such as
                `tags`, makes a new column.
        """
        rows, columns = self._rows("item", item), self.encoded.catalog.columns
        typed = {
            own_name(name, columns): "" if value is None else str(value)
            for name, value in as_mapping("fields", fields).items()
        }
        if slot is not None:
            typed["slot"] = as_text("slot", slot)
        if not typed:
            raise InputError("say what to correct: give --slot SLOT or --set FIELD=VALUE")
        cells = as_cells(typed, columns)
        named, has_colors = self._named(rows), len(self.encoded.catalog.colors_of(rows[0])) > 1
        rest = " and its other colours" * (
            has_colors and not rows[1:] and cells.keys() <= {*PRODUCT_FIELDS}
        )
        label = f"Corrected the {', '.join(cells)} of {named}{rest}"
        if list(cells) == ["published"]:
            label = f"{'Retired' if cells['published'] == 'false' else 'Brought back'} {named}"
        with self._changing(label) as (records, change):
            corrections.correct(records, self.encoded.catalog, rows, cells)
        return change

    def withdraw(self, item: Texts, fields: Texts = ()) -> Change:
        """Take corrections back, so that the catalogue's cells or the guesses hold again.

        Args:
            item: One id or several. A handle stands for all of its product's colours.
            fields: The fields whose corrections go. With none, all of them.
        """
        rows, catalog = self._rows("item", item), self.encoded.catalog
        names = [own_name(each, catalog.columns) for each in as_texts("fields", fields)]
        with self._changing(f"Withdrew a correction of {self._named(rows)}") as (records, change):
            catalog = self.encoded.catalog
            gone = {each["field"] for each in corrections.withdraw(records, catalog, rows, names)}
            if not gone or not gone.issuperset(names):
                lacking = "".join(f" of the {name}" for name in set(names) - gone)
                raise InputError(f"there is no correction{lacking} of {self._named(rows)}")
            if any(stated_cell(catalog, row, name) is None for row in rows for name in gone):
                change["notes"].append("The catalogue's own value comes back at the next index.")
        return change

    def decide(
        self,
        item: str,
        approve: Texts = (),
        reject: Texts = (),
        undo: Texts = (),
        *,
        narrow: bool = False,
        whole: bool | None = None,
    ) -> Change:
        """Review an item's partners. It holds at once, and the next training learns from it.

        The rest of the item's look stays as it is. Once all of its pieces are approved, it is that
        product's whole look. The result's `notes` tell of any conflict with other decisions.

        Args:
            item: Its id or its handle.
            approve: Partners that go first with it.
            reject: Partners that never go with it.
            undo: Partners whose approval or rejection is taken back.
            narrow: Decide for these very colours, and not for all colours of both products.
            whole: The partners in `approve` are its whole look, with no others. By default they
                are so if they are just the pieces that it shows.
        """
        with self._changing() as (records, change):
            row = self._product("item", item, narrow)
            given = {"approve": approve, "reject": reject, "undo": undo}
            yes, no, back = (
                [self._product(name, each, narrow) for each in as_texts(name, partners)]
                for name, partners in given.items()
            )
            named, catalog = [*yes, *no, *back], self.encoded.catalog
            if (
                not named
                or not set(named).isdisjoint(catalog.colors_of(row))
                or (whole and not yes)
            ):
                raise InputError("say which other items to approve, to reject or to undo")
            if len(set(named)) < len(named):
                raise InputError("name each partner once")
            for partner in yes:
                if found := prohibitions(self.ranker, self.ranker.query([row, partner])):
                    pair = f"{self._named([partner])} cannot be approved for {self._named([row])}"
                    raise InputError(f"{pair}: {found[0]}")
            decision = Decision(row, yes, no, back, bool(narrow), whole)
            change["notes"] += Deciding(self.product_looks, records, decision).record()
        return change

    def like(self, items: Texts, liked: bool | None = True) -> Change:
        """Say yes or no to a look. A no is not offered again, and training learns from both.

        Args:
            items: The ids of its pieces.
            liked: True for yes and False for no. None takes that back.
        """
        rows, catalog = self._look(items), self.encoded.catalog
        said = "Took back a yes or no" if liked is None else "Said yes" if liked else "Said no"
        with self._changing(f"{said} to a look with {self._named(rows[:1])}") as (records, change):
            for each in records.values(OPINION):
                if saved_looks.has_these(each, catalog, rows):
                    records.delete(OPINION, each)
            if liked is not None:
                saved_looks.check_room(records, OPINION, "looks have a yes or a no")
                records.put(
                    OPINION, {"items": [catalog.keys[r] for r in rows], "liked": bool(liked)}
                )
        return change

    def save_look(
        self, items: Texts, name: str = "", *, replace: str | None = None, copy: bool = False
    ) -> tuple[str, Change]:
        self.user.database.file("")  # Saved looks stay in their own folder, so it needs one.
        rows, catalog = self._look(items), self.encoded.catalog
        with self._changing() as (records, change):
            if replace is None:
                replace = saved_looks.add(records, catalog, rows, name, copy)["id"]
            else:
                saved_looks.change(records, replace, [catalog.keys[row] for row in rows], name)
        return replace, change

    def delete_look(self, look: str) -> Change:
        with self._changing() as (records, change):
            saved_looks.delete(records, look)
        return change

    def undo(self, action: int | None = None) -> Change:
        """Take a change back, so that all is exactly as it was before. The last 1,000 are kept.

        Args:
            action: The `action` of a change. With none, the latest change in the folder.
        """
        number = None if action is None else as_whole_number("action", action, 1)
        with self._changing() as (records, change):
            undone, made = records.undo(number)
        if made is None:
            raise InputError(
                f"{undone.label}: that cannot be undone, since the photo was deleted; add it "
                "again. Undoing once more takes back the change before that"
            )
        if added := garments.among(made):
            from goeswith.api.garments import without_photos

            self._become(without_photos(self, added))
            change["notes"].append(f"Deleted with its photo: {first_few(list(map(repr, added)))}.")
            log.warning("%s", change["notes"][-1])
        return {**change, "label": undone.label}

    @contextmanager
    def _changing(self, label: str = "") -> Iterator[tuple[Records, Change]]:
        change = Change(action=None, label="", notes=[])
        with self.user.database.writing(label) as records:
            self.take_up(records)  # Another process may have changed something.
            yield records, change
            change["action"], change["label"] = records.action, records.label
        self.refresh()
        for note in change["notes"]:
            log.warning("%s", note)

    def _become(self, model: OpenModel) -> None:
        vars(self).update(vars(model))
        self._forget()

    def _forget(self) -> None:
        for name in ("ranker", "product_looks"):
            vars(self).pop(name, None)

    def _rows(self, name: str, references: Texts) -> list[int]:
        catalog, rows = self.encoded.catalog, list[int]()
        for each in as_texts(name, references):
            is_handle = each not in catalog.row_of and each in catalog.rows_by_product
            rows += catalog.rows_by_product[each] if is_handle else [catalog.row(each)]
        if not rows:
            raise InputError("say which item: give --item ID")
        return list(dict.fromkeys(rows))

    def _product(self, name: str, reference: str, is_narrow: bool) -> int:
        """A handle stands for its first colour that is on sale."""
        rows = self._rows(name, as_text(name, reference))
        if is_narrow:
            return self.encoded.catalog.only(reference, rows)
        return (self.product_looks.colors(rows) or rows)[0]

    def _look(self, items: Texts) -> list[int]:
        rows = list(dict.fromkeys(map(self.encoded.catalog.row, as_texts("items", items))))
        if len(rows) < 2:
            raise InputError("a look needs two different items or more")
        return rows

    def _named(self, rows: list[int]) -> str:
        return name_of(self.ranker, rows[0]) if len(rows) == 1 else f"{len(rows):,} items"
