"""What `train`, `index`, `teach`, `add` and `save` share, from a catalogue to a published model."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from goeswith import hardware
from goeswith.api.arguments import as_path, as_texts
from goeswith.api.inheritance import Inheritance
from goeswith.api.open_model import OpenModel
from goeswith.attributes.features import Features
from goeswith.attributes.guesses import guessed
from goeswith.attributes.stated import settled
from goeswith.attributes.twins import TWINS, twins
from goeswith.attributes.wear import SCALES
from goeswith.catalog.corrections import corrected, with_uncorrected
from goeswith.catalog.items import FIELDS, ItemTable
from goeswith.catalog.outfits import OutfitList
from goeswith.cutouts import outlines
from goeswith.encoders.spec import FeatureSpec
from goeswith.encoders.vectors import Vectors
from goeswith.errors import InputError
from goeswith.models.trained import STARTER, TrainedModel
from goeswith.ranking import faiss_index
from goeswith.readers.cleanup import is_url
from goeswith.readers.photo_set import Photo, PhotoSet, read_photos
from goeswith.rules.rule_file import Rules
from goeswith.shop.decisions import keep_approved_looks
from goeswith.shop.product_looks import ProductLooks
from goeswith.store.contents import Version
from goeswith.store.destination import Destination, rules_in, rules_to_keep
from goeswith.store.encoded import EncodedCatalog, Pictures
from goeswith.userdata.kinds import CORRECTION, OPINION, ORDERS
from goeswith.userdata.user_data import UserData


class Build:
    """One run, with what it inherits from the model it starts from and the folder it writes."""

    def __init__(
        self, out: str | Path | None, source: OpenModel | None, rules: Rules | None = None
    ) -> None:
        self.source, self.given_rules = source, rules
        self.folder = None if out in (None, "") else as_path("out", out)
        own = source.version_in(self.folder) if source and self.folder else None
        self.destination = Destination(self.folder, own) if self.folder else None
        self.held = self.destination.held if self.destination else None
        other = None if own else source
        # The folder's own rule file may be newer than what a stylist read from it.
        self.carried_rules = other.rules if other else None
        self.earlier: list[Version | OpenModel] = [each for each in (self.held, other) if each]
        self.rules = source.rules if source else None
        self.own = UserData(self.folder)
        self.own.database.check()
        self.inheritance = Inheritance(self.own, self.held.encoded if self.held else None, other)
        self.uncorrected: ItemTable | None = None  # The new catalogue, as the shop has it.

    def with_garments(self, catalog: ItemTable) -> ItemTable:
        """The catalogue with the added garments. A rule that does not fit fails now."""
        if added := self.own.garments.lacking_in(catalog):
            catalog = catalog.joined(settled(added))
        users = [self.own, *([self.source.user] if self.source else [])]
        shown = catalog.with_columns(
            **{e["field"]: [] for u in users for e in u.values(CORRECTION)}
        )
        for user in users:
            shown = user.with_own_columns(shown)
        own = rules_in(self.folder) if self.folder else None
        self.rules = rules_to_keep(shown, self.given_rules, own, self.carried_rules)
        return catalog

    def with_photos(
        self, catalog: ItemTable, photo_hosts: str | Sequence[str]
    ) -> tuple[ItemTable, PhotoSet]:
        """With its photos it is known again, and gets the user's corrections."""

        def last_good(row: int) -> Photo | None:
            for earlier in self.earlier:
                old, item_id = earlier.encoded, catalog.ids[row]
                at = old.catalog.row_of.get(item_id)
                if at is None or not old.digests[at]:
                    continue
                cells = old.catalog.item(at) | old.catalog.uncorrected.get(item_id, {})
                # Another folder may be another shop's, whose ids only happen to be ours.
                if earlier is self.held or cells.get("title", "") == catalog.column("title")[row]:
                    return Photo(old.digests[at].decode(), old.thumbnails[at])
            return None

        hosts = as_texts("photo_hosts", photo_hosts)
        photo_set, problems = read_photos(catalog, hosts, last_good=last_good)
        private = [catalog.ids[row] for row in photo_set.private]
        catalog = replace(catalog, problems=catalog.problems + problems, private_photos=private)
        self.uncorrected = self.inheritance.identified(
            catalog, photo_set.digests, photo_set.thumbnails
        )
        return self.inheritance.corrected(self.uncorrected), photo_set

    def inherited(self, trained: TrainedModel) -> TrainedModel:
        """The model that this run starts from, with its outfits under this folder's keys."""
        history = trained.history.under(self.inheritance.keys)
        spec = replace(trained.spec)  # A copy, since it may yet be pinned.
        return replace(trained, history=history, spec=spec)

    def teaching(self, outfits: OutfitList, catalog: ItemTable) -> OutfitList:
        """These outfits with the user's verdicts, and without the links that we exported."""
        user, keys = self.inheritance.user, catalog.keys
        decided, opinions = user.verdicts(catalog), user.values(OPINION)
        approved = [[keys[row], keys[partner]] for row, partner in decided.chosen]
        approved += [each["items"] for each in opinions if each["liked"]]
        approved += [look for each in self.own.values(ORDERS) for look in each["items"]]
        rejected = [[keys[r], keys[p]] for r, own in decided.rejected.items() for p in own if r < p]
        return replace(
            user.exports(catalog).removed_from(outfits, catalog.rows_by_product),
            approved=approved + [look["items"] for look in self.own.saved.all()],
            # A look that was wrong for one kind of day may be right for another.
            rejected=rejected + [e["items"] for e in opinions if not (e["liked"] or "day" in e)],
        )

    def known_photos(self, spec: FeatureSpec) -> Vectors:
        """The vectors that this very encoder has already given, by their photo's digest."""
        return {
            key.decode(): vector
            for earlier in self.earlier
            if earlier.trained.spec.photo_encoder == spec.photo_encoder
            for key, vector in zip(
                earlier.encoded.digests, earlier.encoded.features["photo"], strict=True
            )
        }

    def encode(
        self, trained: TrainedModel, catalog: ItemTable, photo_set: PhotoSet, features: Features
    ) -> OpenModel:
        catalog = corrected(catalog, catalog.corrections)  # A field that was emptied stays so.
        # What would have been guessed is kept, so that a correction can be withdrawn.
        named = (each for each, own in catalog.corrections.items() if own.keys() & set(FIELDS))
        rows = sorted({row for each in named for row in catalog.colors_of(catalog.row_of[each])})
        if rows and self.uncorrected:
            plain = guessed(self.uncorrected, photo_set, trained.spec, features, only=rows)
            catalog = with_uncorrected(catalog, plain, rows)
        known = {
            key.decode(): outline
            for earlier in self.earlier
            for row, key in enumerate(earlier.encoded.digests)
            if (outline := earlier.encoded.outlines[row])
        }
        vectors = features["photo"] if trained.spec.has_default_photo_encoder else None
        drawn = Pictures.of(outlines.of_catalog(photo_set, vectors, known))
        encoded = replace(encode_catalog(trained, catalog, photo_set, features), outlines=drawn)
        return OpenModel(trained, encoded, self.rules)

    def publish(
        self, model: OpenModel, *, may_follow_index: bool = False, keep_earlier: bool = True
    ) -> OpenModel:
        catalog = model.stored.catalog
        model.folder, model.user = self.folder, self.own
        if not self.destination:
            self.inheritance.store(self.own, catalog)
        elif hardware.is_main():
            model.version, model.rules = self.destination.publish(
                model.trained,
                model.stored,
                self.given_rules,
                self.carried_rules,
                lambda: self._store_user_data(catalog),
                may_follow_index=may_follow_index,
                keep_earlier=keep_earlier,
            )
        else:
            return model
        model.refresh()
        self.inheritance.report(catalog, self.own, model.rules)
        return model

    def _store_user_data(self, catalog: ItemTable) -> None:
        """While the earlier version is still the current one."""
        decided = self.own.verdicts(self.held.encoded.catalog) if self.held else None
        if self.folder and decided and (rows := decided.approved.keys() - decided.pages.keys()):
            with suppress(InputError), self.own.database.writing() as records:
                ranker = OpenModel.open(self.folder).new_ranker(None)
                keep_approved_looks(ProductLooks(ranker), records, rows)
        self.inheritance.store(self.own, catalog)

    def saved(self, model: OpenModel) -> OpenModel:
        """Publish the model that this run starts from, as it is."""
        encoded, trained = model.encoded, model.trained
        if self.inheritance.source:
            photos = encoded.digests.astype(str).tolist()
            catalog = self.inheritance.identified(encoded.catalog, photos, encoded.thumbnails)
            encoded, trained = replace(encoded, catalog=catalog), self.inherited(trained)
        saved = self.publish(OpenModel(trained, encoded, model.rules))
        if self.inheritance.source:
            self.own.garments.adopt(model.user.garments)
        return saved


def stored_photos(encoded: EncodedCatalog) -> PhotoSet:
    """With no originals, since their vectors are known."""
    thumbnails = [encoded.thumbnails[row] for row in range(len(encoded.catalog))]
    return PhotoSet([""] * len(thumbnails), [key.decode() for key in encoded.digests], thumbnails)


def loaded(name: str, source: OpenModel | str | Path | None) -> OpenModel | None:
    """The model that an argument names, or None for none and for the starter."""
    if source is None or isinstance(source, OpenModel):
        return source
    return None if str(source) == STARTER else OpenModel.open(as_path(name, source))


def encode_catalog(
    trained: TrainedModel, catalog: ItemTable, photo_set: PhotoSet, features: Features
) -> EncodedCatalog:
    features = features | ({} if SCALES in features else trained.style_of(catalog, features))
    embeddings = trained.encode(features)
    photos = features["photo"] if trained.spec.has_default_photo_encoder else None
    features[TWINS] = twins(catalog, photo_set.digests, photos)
    if "image" in catalog.columns:  # A folder that is passed on should not tell where it was made.
        catalog = catalog.with_columns(
            image=[cell if is_url(cell) else "" for cell in catalog.columns["image"]]
        )
    encoded = EncodedCatalog(
        catalog,
        trained.history.rows_in(catalog),
        embeddings,
        {name: array for name, array in features.items() if name != "pixels"},
        np.array(photo_set.digests, "S32"),
        Pictures.of(photo_set.thumbnails),
        Pictures.of([b""] * len(catalog)),
    )
    for slot, rows in enumerate(encoded.rows_of):
        if faiss_index.needs_index(len(rows)):
            encoded.search_indexes[slot] = faiss_index.SlotIndex.build(embeddings, rows).to_bytes()
    return encoded
