"""From a catalogue and outfits to what the loop needs."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from goeswith.attributes.description import describe
from goeswith.attributes.features import Features, learn_spec, learn_vocabulary
from goeswith.attributes.history import ItemHistory
from goeswith.cache import digest
from goeswith.catalog.items import ItemTable
from goeswith.catalog.outfits import OutfitList
from goeswith.catalog.splits import OutfitRows
from goeswith.encoders.spec import FeatureSpec
from goeswith.encoders.vectors import Vectors
from goeswith.errors import InputError, NotApplicableError
from goeswith.models.settings import Settings
from goeswith.readers.photo_set import PhotoSet


@dataclass
class Prepared:
    catalog: ItemTable
    photo_set: PhotoSet
    outfit_rows: OutfitRows
    spec: FeatureSpec
    features: Features
    history: ItemHistory

    def fingerprint(self, *rest: Any) -> str:
        # Company follows from the outfits, but its last bits also from the number of threads.
        arrays = [array for name, array in self.features.items() if name != "company"]
        sums = [zlib.crc32(np.ascontiguousarray(array).data) for array in arrays]
        cohorts, rows = self.catalog.column("cohort"), self.outfit_rows
        return digest(str([sums, cohorts, rows.looks, rows.splits, rows.rejected, rest]))


def matched(catalog: ItemTable, outfits: OutfitList) -> ItemTable:
    """The catalogue with the outfits' problems. It is refused if there is nothing to learn."""
    outfit_rows, problems = outfits.match(catalog)
    if not outfit_rows.of("train"):
        hint = "".join(f" ({cause})" for cause in [*problems, *outfits.notes[::-1]][:1])
        raise InputError(f"{outfits.file}: no training outfit has two items of the catalogue{hint}")
    return replace(
        catalog, problems=catalog.problems + problems, notes=catalog.notes + outfits.notes
    )


def prepare(
    catalog: ItemTable,
    photo_set: PhotoSet,
    outfits: OutfitList,
    settings: Settings,
    inherited: FeatureSpec | None = None,
    known_photos: Callable[[FeatureSpec], Vectors] = lambda spec: {},
    earlier: ItemTable | None = None,
) -> Prepared:
    """`inherited` is the spec of a model that training starts from; see `describe` too."""
    if settings.needs_photos() and not any(photo_set.digests):
        raise NotApplicableError(
            f"{catalog.file}: this model needs photos and no item has one; use the default model"
        )
    if settings.needs_text() and not any(catalog.texts):
        raise NotApplicableError(
            f"{catalog.file}: this model needs text and no item has any; use the default model"
        )
    spec = replace(inherited) if inherited else settings.spec()
    if not inherited:
        learn_spec(spec, catalog, photo_set)
    described = describe(spec, catalog, photo_set, known_photos(spec), earlier)
    spec.photo_width = described.content["photo"].shape[1]
    spec.sentence_width = described.content["sentence"].shape[1]
    # Only now, since the split depends on which items are tops and bottoms.
    outfit_rows = outfits.match(described.catalog)[0]
    if spec.reads_words and not inherited:
        learn_vocabulary(spec, [catalog.texts[row] for row in np.flatnonzero(outfit_rows.counts)])
    history = ItemHistory.of(catalog.keys, outfit_rows, with_company=spec.reads_history)
    features = described.features(spec, history)
    return Prepared(described.catalog, photo_set, outfit_rows, spec, features, history)
