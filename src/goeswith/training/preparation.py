"""From a catalogue and outfits to what the loop needs."""

import zlib
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from goeswith.cache import digest
from goeswith.data.album import Album
from goeswith.data.catalog import Catalog
from goeswith.data.outfits import Outfits
from goeswith.data.splits import Styled
from goeswith.encoders.features import (
    Features,
    content_features,
    learn_recipe,
    learn_vocabulary,
    learned_features,
)
from goeswith.encoders.naming import named
from goeswith.encoders.pixels import pixel_features
from goeswith.encoders.recipe import Recipe
from goeswith.errors import InputError, NotApplicableError
from goeswith.models.settings import Settings
from goeswith.stylist.indexing import with_photos


@dataclass
class Prepared:
    catalog: Catalog
    album: Album
    styled: Styled
    recipe: Recipe
    features: Features

    def fingerprint(self, *rest: Any) -> str:
        sums = [zlib.crc32(np.ascontiguousarray(array).data) for array in self.features.values()]
        return digest(
            str([sums, self.catalog.column("cohort"), self.styled.looks, self.styled.splits, rest])
        )


def prepare(
    catalog: Catalog,
    outfits: Outfits,
    settings: Settings,
    corrections: dict[str, str],
    inherited: Recipe | None,
) -> Prepared:
    """`inherited` is the recipe of a model that training starts from."""
    catalog = catalog.with_slots(corrections)
    styled, problems = outfits.match(catalog)
    if not styled.of("train"):
        hint = f" ({problems[0]})" if problems else ""
        raise InputError(f"{outfits.file}: no training outfit has two items of the catalogue{hint}")
    recipe = inherited or settings.recipe()
    catalog, album = with_photos(replace(catalog, problems=catalog.problems + problems))
    if settings.needs_photos() and not any(album.digests):
        raise NotApplicableError(
            f"{catalog.file}: this model needs photos and no item has one; use the default model"
        )
    if settings.needs_text() and not any(catalog.texts):
        raise NotApplicableError(
            f"{catalog.file}: this model needs text and no item has any; use the default model"
        )
    if not inherited:
        learn_recipe(recipe, catalog, album)
    features = content_features(recipe, catalog, album)
    recipe.photo_width, recipe.sentence_width = (
        features["photo"].shape[1],
        features["sentence"].shape[1],
    )
    given = catalog
    catalog = named(catalog, album, recipe, features["photo"])
    if (
        catalog.slots != given.slots
    ).any():  # The split depends on which items are tops and bottoms.
        styled = outfits.match(catalog)[0]
    if recipe.reads_words and not inherited:
        learn_vocabulary(recipe, [given.texts[row] for row in np.flatnonzero(styled.counts)])
    features |= learned_features(recipe, given, styled) | {"slot": catalog.slots}
    if recipe.picture_side and "pixels" not in features:
        features["pixels"] = pixel_features(album.thumbnails, recipe.picture_side)
    return Prepared(catalog, album, styled, recipe, features)
