"""From a catalogue and its photos to all that a model reads of it."""

from dataclasses import dataclass

from goeswith.attributes.features import Features, content_features, learned_features, pin_encoders
from goeswith.attributes.guesses import guessed
from goeswith.attributes.history import ItemHistory
from goeswith.catalog.items import ItemTable
from goeswith.encoders.spec import FeatureSpec
from goeswith.encoders.vectors import Vectors
from goeswith.readers.photo_set import PhotoSet


@dataclass
class DescribedCatalog:
    stated: ItemTable  # Models read this one, so that a guess is never taken for the user's text.
    catalog: ItemTable  # With every empty field guessed.
    content: Features

    def features(self, spec: FeatureSpec, history: ItemHistory) -> Features:
        learned = learned_features(spec, self.stated, history)
        return self.content | learned | {"slot": self.catalog.slots}


def describe(
    spec: FeatureSpec,
    catalog: ItemTable,
    photo_set: PhotoSet,
    known_photos: Vectors,
    earlier: ItemTable | None = None,
) -> DescribedCatalog:
    """`earlier` is the same catalogue with its guesses, where those are to stand."""
    pin_encoders(spec, catalog, photo_set)
    content = content_features(spec, catalog, photo_set, known_photos)
    return DescribedCatalog(catalog, earlier or guessed(catalog, photo_set, spec, content), content)
