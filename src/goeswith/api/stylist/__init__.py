"""A model over a catalogue. Its methods are written in the files beside this one, by subject.

Those with a docstring are in the Python reference. The others serve the app.
"""

from collections.abc import Collection
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from goeswith.api.arguments import as_path
from goeswith.api.open_model import OpenModel
from goeswith.api.results import Gap
from goeswith.api.stylist import (
    catalogue,
    changes,
    cutouts,
    looks,
    matches,
    measures,
    plans,
    service,
    shop,
    sketches,
    user_looks,
    wardrobe,
    wear_log,
)
from goeswith.cache import digest, without_derived
from goeswith.catalog.items import SHOW_ORIGINAL
from goeswith.ranking.ranker import Ranker
from goeswith.ranking.reasons import Explainer
from goeswith.rules.rule_file import Rules
from goeswith.shop.product_looks import ProductLooks
from goeswith.store.card import lesson_in_words
from goeswith.store.destination import replace_rules
from goeswith.userdata.diary import Diary
from goeswith.userdata.kinds import PLANNED, WASH, WORN
from goeswith.userdata.records import Records

if TYPE_CHECKING:
    from goeswith.shop.review import Review


class Stylist(OpenModel):
    """A model over a catalogue, from `train`, `index` or `Stylist.load`."""

    public_columns: Collection[str] | None = None
    stamp: tuple[str, tuple[int, int]] | None = None  # Of its folder, just before it was loaded.

    @classmethod
    def load(cls, folder: str | Path, *, rules: str | Path | None = None) -> "Stylist":
        """Open a model folder of this or an earlier release.

        Args:
            folder: What `train` or `index` wrote.
            rules: A file whose `never`, `pin` and `boost` rules stand in for the folder's own.
        """
        given = None if rules is None else Rules.read(as_path("rules", rules))
        stamp = service.folder_stamp(path := as_path("folder", folder))
        stylist = cls.open(path, given)
        stylist.stamp = stamp
        return stylist

    def save(self, folder: str | Path) -> None:
        """Write a new version. The folder keeps its saved looks, corrections, decisions and rules.

        Args:
            folder: A model folder, or a new or empty one. If this stylist came from it and
                another command has changed it since, it is refused.
        """
        from goeswith.api.build import Build

        self._become(Build(as_path("folder", folder), self, self.rules).saved(self))

    def set_rules(self, path: str | Path) -> None:
        """Replace the `never`, `pin` and `boost` rules at once, in the folder too.

        Args:
            path: A rule file.
        """
        rules = Rules.read(as_path("path", path))
        rules.check_columns(self.encoded.catalog.columns)
        if self.folder:
            replace_rules(self.folder, rules, self.version)
        self.rules = rules
        self._forget()

    query, recommend, pieces = matches.query, matches.recommend, matches.pieces
    hidden, understood = matches.hidden, matches.understood
    outfit, judge, picture, standing = looks.outfit, looks.judge, looks.picture, looks.standing
    capsule, pack, worth = wardrobe.capsule, wardrobe.pack, wardrobe.worth
    wear, forget_worn, worn = wear_log.wear, wear_log.forget_worn, wear_log.worn
    wash, laundry, stats = wear_log.wash, wear_log.laundry, wear_log.stats
    plan, planned, unplan = plans.plan, plans.planned, plans.unplan
    place, find_places, set_place = plans.place, plans.find_places, plans.set_place
    outlook = plans.outlook
    ideas, sketch, sketchable = sketches.ideas, sketches.sketch, sketches.sketchable
    items, item, description = catalogue.items, catalogue.item, catalogue.description
    has, thumbnail = catalogue.has, catalogue.thumbnail
    cutout, why_whole = cutouts.cutout, cutouts.why_whole
    search, search_by_meaning = catalogue.search, catalogue.search_by_meaning
    correct, withdraw, tag = catalogue.correct, catalogue.withdraw, catalogue.tag
    save_look, saved_looks = user_looks.save_look, user_looks.saved_looks
    saved_count, saved_outfits = user_looks.saved_count, user_looks.saved_outfits
    delete_look, like, opinions = user_looks.delete_look, user_looks.like, user_looks.opinions
    decide, export, product_page = shop.decide, shop.export, shop.product_page
    report, counted, store_counts = shop.report, shop.counted, shop.store_counts
    review_queue, review_sheet = shop.review_queue, shop.review_sheet
    undo, history = changes.undo, changes.history
    score, embeddings, evaluate = measures.score, measures.embeddings, measures.evaluate
    updated, restrict, prepared = service.updated, service.restrict, service.prepared
    warm_up, health, facets = service.warm_up, service.health, service.facets

    @property
    def names(self) -> str:
        """It changes whenever an id comes to mean another item."""
        return self.stored.catalog.identity.stamp

    @cached_property
    def photos_stamp(self) -> str:
        """It changes when an item's picture does, though not for a garment that is merely added."""
        encoded, catalog = self.encoded, self.encoded.catalog
        sizes, digests = np.diff(encoded.outlines.offsets).tolist(), encoded.digests.astype(str)
        each = zip(catalog.ids, digests.tolist(), sizes, strict=True)
        shown = [(photo, size) for name, photo, size in each if name != f"added-{photo[:10]}"]
        chosen = [
            (n, own.get("slot"), own.get(SHOW_ORIGINAL)) for n, own in catalog.corrections.items()
        ]
        return digest(ascii([shown, sorted(each for each in chosen if any(each[1:]))]))[:8]

    @property
    def is_quick(self) -> bool:
        """Whether a ranking is one product of vectors, with no templates to compare."""
        return not self.trained.scoring.template_weight

    @property
    def last_lesson(self) -> str:
        return lesson_in_words(self.trained.facts)

    @cached_property
    def ranker(self) -> Ranker:
        return self.new_ranker(self.public_columns, self.diary)

    @cached_property
    def diary(self) -> Diary:
        """The public's is empty."""
        catalog, empty = self.encoded.catalog, Diary(self.encoded.catalog)
        if self.public_columns is not None:
            return empty
        return self.user.database.read(lambda records: Diary(catalog, records), empty)

    @cached_property
    def gaps(self) -> list[Gap]:
        from goeswith.wardrobe.gaps import gaps

        return gaps(self.ranker)

    @cached_property
    def explainer(self) -> Explainer:
        return Explainer(self.ranker)

    @cached_property
    def product_looks(self) -> ProductLooks:
        return ProductLooks(self.ranker)

    @cached_property
    def review(self) -> "Review":
        from goeswith.shop.review import Review

        return Review(self.product_looks)

    def take_up(self, records: Records) -> set[str]:
        encoded, verdicts, changed = self.encoded, self.verdicts, super().take_up(records)
        if PLANNED.name in changed:
            vars(self).pop("diary", None)
        if self.encoded is not encoded or changed & {WORN.name, WASH.name}:
            self._forget()
        elif self.verdicts is not verdicts and "ranker" in vars(self):
            self.product_looks = self.product_looks.deciding(self.verdicts)
            self.ranker = self.product_looks.ranker
            vars(self).pop("explainer", None)
            vars(self).pop("gaps", None)
            if "review" in vars(self):
                self.review = self.review.following(self.product_looks)
        return changed

    def __copy__(self) -> "Stylist":
        other = object.__new__(type(self))
        vars(other).update(vars(self))
        return other

    def __getstate__(self) -> dict[str, Any]:
        return without_derived(self)

    def _become(self, model: OpenModel) -> None:
        vars(self).update(vars(model))
        self._forget()

    def _forget(self) -> None:
        for name in vars(self).keys() - without_derived(self):
            del vars(self)[name]
