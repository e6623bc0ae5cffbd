"""What `train` and `index` share. They differ only in where the weights come from."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from goeswith import hardware
from goeswith.api.arguments import as_path, as_texts
from goeswith.api.stylist import Stylist
from goeswith.catalog.corrections import corrected, merged
from goeswith.catalog.items import ItemTable
from goeswith.catalog.outfits import OutfitList
from goeswith.features.cached import Vectors
from goeswith.features.describing.offline import settled
from goeswith.features.extraction import Features
from goeswith.features.spec import FeatureSpec
from goeswith.features.twins import TWINS, twins
from goeswith.readers.cleaning import is_url
from goeswith.readers.photo_set import Photo, PhotoSet, with_photos
from goeswith.rules.rule_file import Rules
from goeswith.search import approximate
from goeswith.store.contents import Version
from goeswith.store.encoded import EncodedCatalog, Thumbnails
from goeswith.store.publishing import Destination, rules_in, rules_to_keep
from goeswith.store.user_data import UserData
from goeswith.training.trained import STARTER, TrainedModel


class Build:
    """One run, with what it inherits from the model it starts from and the folder it writes."""

    def __init__(
        self, out: str | Path | None, source: Stylist | None, rules: Rules | None = None
    ) -> None:
        self.source, self.given_rules = source, rules
        self.folder = None if out in (None, "") else as_path("out", out)
        own = source.version_in(self.folder) if source and self.folder else None
        self.destination = Destination(self.folder, own) if self.folder else None
        self.held = self.destination.held if self.destination else None
        # The folder's own rule file may be newer than what a stylist read from it.
        self.carried_rules = source.rules if source and not own else None
        self.earlier: list[Version | Stylist] = [each for each in (self.held, source) if each]
        self.rules: Rules | None = None
        self.own = UserData(self.folder)
        self.user = UserData(None)  # What the folder and the source know, together.
        for each in (self.own, *([source.user] if source else [])):
            self.user.adopt(each)
        self.corrections = merged(
            *(earlier.encoded.corrections for earlier in reversed(self.earlier)),
            self.own.corrections(),
        )

    def corrected(self, catalog: ItemTable) -> ItemTable:
        """The catalogue with added garments and corrections. A rule that does not fit fails now."""
        if added := self.own.garments.lacking_in(catalog):
            catalog = catalog.joined(settled(added))
        own = rules_in(self.folder) if self.folder else None
        catalog = corrected(catalog, self.corrections)
        self.rules = rules_to_keep(catalog, self.given_rules, own, self.carried_rules)
        return catalog

    def teaching(self, outfits: OutfitList, catalog: ItemTable) -> OutfitList:
        """These outfits with the user's verdicts, and without the links that we exported."""
        verdicts = self.user.verdicts() + [
            (look["items"], True) for look in self.own.saved.all().values()
        ]
        return replace(
            self.user.exports().removed_from(outfits, catalog.rows_by_product),
            approved=[pieces for pieces, is_approved in verdicts if is_approved],
            rejected=[pieces for pieces, is_approved in verdicts if not is_approved],
        )

    def with_photos(
        self, catalog: ItemTable, photo_hosts: str | Sequence[str]
    ) -> tuple[ItemTable, PhotoSet]:
        def last_good(row: int) -> Photo | None:
            for earlier in self.earlier:
                old, title = earlier.encoded, catalog.column("title")[row]
                at = old.catalog.row_of.get(catalog.ids[row])
                if at is None or not old.digests[at]:
                    continue
                # Another folder may be another shop's, whose ids only happen to be ours.
                if earlier is self.held or old.catalog.column("title")[at] == title:
                    return Photo(old.digests[at].decode(), old.thumbnails[at])
            return None

        return with_photos(catalog, as_texts("photo_hosts", photo_hosts), last_good)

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
    ) -> Stylist:
        catalog = corrected(catalog, self.corrections)  # A field that was emptied stays so.
        encoded = encode_catalog(trained, catalog, photo_set, features)
        encoded.corrections = self.corrections
        return Stylist(trained, encoded, self.rules)

    def publish(self, stylist: Stylist, *, may_follow_index: bool = False) -> Stylist:
        stylist.folder, stylist.user = self.folder, self.user
        if self.destination and hardware.is_main():
            stylist.version, stylist.rules = self.destination.publish(
                stylist.trained,
                stylist.encoded,
                self.given_rules,
                self.carried_rules,
                may_follow_index=may_follow_index,
            )
            # Only another folder's are brought along: its own may have changed meanwhile.
            stylist.user = self.source.user if self.source else UserData(None)
            stylist.move_into(self.destination.folder)
        return stylist


def stored_photos(encoded: EncodedCatalog) -> PhotoSet:
    """With no originals, since their vectors are known."""
    thumbnails = [encoded.thumbnails[row] for row in range(len(encoded.catalog))]
    return PhotoSet([""] * len(thumbnails), [key.decode() for key in encoded.digests], thumbnails)


def loaded(name: str, source: Stylist | str | Path | None) -> Stylist | None:
    """The model that an argument names, or None for none and for the starter."""
    if source is None or isinstance(source, Stylist):
        return source
    return None if str(source) == STARTER else Stylist.load(as_path(name, source))


def encode_catalog(
    trained: TrainedModel, catalog: ItemTable, photo_set: PhotoSet, features: Features
) -> EncodedCatalog:
    features = features | trained.style_of(catalog, features)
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
        Thumbnails.of(photo_set.thumbnails),
    )
    for slot, rows in enumerate(encoded.rows_of):
        if approximate.needs_index(len(rows)):
            encoded.search_indexes[slot] = approximate.SlotIndex.build(embeddings, rows).to_bytes()
    return encoded
