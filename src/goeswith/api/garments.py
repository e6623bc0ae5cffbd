"""Keeping a folder's catalogue in step with the garments that were added to it and removed."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

import numpy as np

from goeswith.api.build import Build, stored_photos
from goeswith.api.open_model import OpenModel
from goeswith.attributes.description import describe
from goeswith.attributes.stated import settled
from goeswith.cache import digest
from goeswith.errors import ChangedMeanwhileError
from goeswith.readers.photo_set import thumbnail_cache, with_photos
from goeswith.userdata.garments import photo_name


def with_its_garments(model: OpenModel) -> OpenModel:
    """Its folder's model, with today's added garments. Only new ones are encoded."""
    lacking, removed = model.user.garments.lacking_in, model.user.garments.removed_from
    while model.version and model.folder and (lacking(own := model.stored.catalog) or removed(own)):
        with suppress(ChangedMeanwhileError):
            return _brought_in_step(model)
        model = OpenModel.open(model.folder)
    return model


def without_photos(model: OpenModel, ids: Iterable[str]) -> OpenModel:
    """Once these garments' records are gone: delete every copy of their photos."""
    for path in (model.user.database.file(photo_name(each)) for each in ids):
        with suppress(FileNotFoundError):
            thumbnail_cache().discard(digest(path.read_bytes()))
            path.unlink()
    return with_its_garments(OpenModel.open(model.folder) if model.folder else model)


def _brought_in_step(model: OpenModel) -> OpenModel:
    build, old, garments = Build(model.folder, model), model.stored, model.user.garments
    trained = replace(model.trained, spec=replace(model.trained.spec))  # It may yet be pinned.
    removed = garments.removed_from(old.catalog)
    if removed:  # Training's own pictures may show them.
        trained.files = {n: f for n, f in trained.files.items() if not n.startswith("templates/")}
    kept = np.flatnonzero(~old.catalog.mask(removed)).tolist()
    catalog, photo_set = old.catalog.without(removed), stored_photos(old).take(kept)
    features = old.features_of(kept, trained)
    if lacking := garments.lacking_in(catalog):
        added, photos = with_photos(settled(lacking))
        described = describe(trained.spec, added, photos, {})
        new = described.features(trained.spec, trained.history)
        new |= trained.style_of(described.catalog, new)
        features = {n: np.concatenate([features[n], new[n]]) for n in new if n in features}
        catalog, photo_set = catalog.joined(described.catalog), photo_set.joined(photos)
    # The earlier version has a removed garment's thumbnail.
    return build.publish(
        build.encode(trained, catalog, photo_set, features), keep_earlier=not removed
    )
