"""The catalogue's items: finding them, seeing how they were understood, and correcting them."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from goeswith.api.arguments import as_mapping, as_text, as_texts
from goeswith.api.queries import Texts, as_filters, as_slot, request_of
from goeswith.api.results import Change, Description, Item, ItemPage
from goeswith.api.stylist.changes import changing, label_of, rows_named
from goeswith.catalog.corrections import as_cells, read_cell, stated_cell
from goeswith.catalog.items import PRODUCT_FIELDS
from goeswith.catalog.tags import TAGS, tags_in
from goeswith.errors import InputError, NotFoundError
from goeswith.query.descriptions import description_of, descriptions
from goeswith.query.filters import passing
from goeswith.query.hidden import hidden
from goeswith.query.search import quickly, thoroughly
from goeswith.query.understanding import understood
from goeswith.readers.headers import own_name
from goeswith.userdata import corrections

if TYPE_CHECKING:
    from goeswith.api.stylist import Stylist


def items(self: "Stylist", where: Texts = ()) -> list[Description]:
    """Every item as it was understood, hidden ones too.

    Args:
        where: Filters, such as `"guessed=slot"`. All must hold.
    """
    return descriptions(self.ranker.view, request_of(self.ranker, where).where)


def item(self: "Stylist", reference: str) -> Item:
    return self.ranker.view.item(self.ranker.view.row(reference))


def description(self: "Stylist", reference: str) -> Description:
    from goeswith.query.cutouts import possible_cutout

    described = description_of(self.ranker.view, row := self.ranker.view.row(reference))
    return described | {"has_cutout": possible_cutout(self.encoded, row) is not None}


def has(self: "Stylist", reference: str) -> bool:
    return self.ranker.view.has(reference)


def thumbnail(self: "Stylist", reference: str) -> bytes:
    # Also of a saved look's piece that has left the catalogue.
    view, saved = self.ranker.view, self.user.saved
    is_gone = not (view.is_public or view.has(reference))
    if is_gone and (kept := saved.picture(saved.gone_by_id(self.encoded.catalog).get(reference))):
        return kept
    if not self.encoded.features["has_photo"][row := view.row(reference)]:
        raise NotFoundError(f"the item {reference!r} has no photo")
    return self.encoded.thumbnails[row]


def search(
    self: "Stylist", words: str, slot: str | None, where: Texts, page: slice
) -> ItemPage | None:
    # None if that takes an encoder.
    rows = quickly(self.ranker.view, words)
    return None if rows is None else _page(self, rows, slot, where, page)


def search_by_meaning(
    self: "Stylist", words: str, slot: str | None, where: Texts, page: slice
) -> ItemPage:
    rows, reading, by_meaning = thoroughly(self.trained, self.ranker.view, words)
    found: ItemPage = {**_page(self, rows, slot, where, page), "by_meaning": by_meaning}
    if reading:
        found["understood"] = understood(reading)
    return found


def _page(
    self: "Stylist", rows: np.ndarray, slot: str | None, where: Texts, page: slice
) -> ItemPage:
    view, filters, wanted = self.ranker.view, as_filters(where), as_slot(slot)
    rows = rows if wanted is None else rows[self.encoded.embeddings.slot[rows] == wanted]
    shown = rows[passing(view, filters)[rows]]
    return {
        "total": len(shown),
        "items": list(map(view.item, shown[page].tolist())),
        "hidden": hidden(view, filters)(rows),
        "by_meaning": False,
        "notes": self.ranker.eligibility.remarks(filters),
    }


def correct(
    self: "Stylist", item: Texts, slot: str | None = None, fields: Mapping[str, Any] | None = None
) -> Change:
    """Correct items, from now on and after every later index or training.

    The slot, kind, gender and age belong to the product, and so change in all of its colours.

    Args:
        item: One id or several. A handle stands for all of its product's colours.
        slot: The right slot.
        fields: Any others, as in `{"gender": "men", "warmth": 0.8}`. A new name, such as
            `tags`, makes a new column.
    """
    rows, columns = rows_named(self, "item", item), self.encoded.catalog.columns
    typed = {
        own_name(name, columns): "" if value is None else str(value)
        for name, value in as_mapping("fields", fields).items()
    }
    if slot is not None:
        typed["slot"] = as_text("slot", slot)
    if not typed:
        raise InputError("say what to correct: give --slot SLOT or --set FIELD=VALUE")
    cells = as_cells(typed, columns)
    named, has_colors = label_of(self, rows), len(self.encoded.catalog.colors_of(rows[0])) > 1
    rest = " and its other colours" * (
        has_colors and not rows[1:] and cells.keys() <= {*PRODUCT_FIELDS}
    )
    label = f"Corrected the {', '.join(cells)} of {named}{rest}"
    if list(cells) == ["published"]:
        label = f"{'Retired' if cells['published'] == 'false' else 'Brought back'} {named}"
    with changing(self, label) as (records, change):
        corrections.correct(records, self.encoded.catalog, rows, cells)
    return change


def tag(self: "Stylist", item: Texts, add: Texts = (), remove: Texts = ()) -> Change:
    """Give items tags of your own, or take some away. Their other tags stay.

    Args:
        item: One id or several.
        add: Tags, such as `"work"`. `where="tags=work"` then finds these items.
        remove: Tags to take away.
    """
    rows = rows_named(self, "item", item)
    new, old = (
        tags_in(",".join(as_texts(n, own))) for n, own in (("add", add), ("remove", remove))
    )
    if not (new or old):
        raise InputError("say which tag to add or to remove")
    with changing(self, f"Changed the tags of {label_of(self, rows)}") as (records, change):
        catalog, gone = self.encoded.catalog, {each.casefold() for each in old}
        for row in rows:
            own = tags_in(catalog.column(TAGS)[row])
            tags = [each for each in tags_in(",".join(own + new)) if each.casefold() not in gone]
            if tags != own:
                corrections.correct(records, catalog, [row], read_cell(TAGS, ", ".join(tags)))
    return change


def withdraw(self: "Stylist", item: Texts, fields: Texts = ()) -> Change:
    """Take corrections back, so that the catalogue's cells or the guesses hold again.

    Args:
        item: One id or several. A handle stands for all of its product's colours.
        fields: The fields whose corrections go. With none, all of them.
    """
    rows, catalog = rows_named(self, "item", item), self.encoded.catalog
    names = [own_name(each, catalog.columns) for each in as_texts("fields", fields)]
    with changing(self, f"Withdrew a correction of {label_of(self, rows)}") as (records, change):
        catalog = self.encoded.catalog
        gone = {each["field"] for each in corrections.withdraw(records, catalog, rows, names)}
        if not gone or not gone.issuperset(names):
            lacking = "".join(f" of the {name}" for name in set(names) - gone)
            raise InputError(f"there is no correction{lacking} of {label_of(self, rows)}")
        if any(stated_cell(catalog, row, name) is None for row in rows for name in gone):
            change["notes"].append("The catalogue's own value comes back at the next index.")
    return change
