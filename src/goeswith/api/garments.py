"""Keeping a folder's catalogue in step with the garments and photos that the user added."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

import numpy as np

from goeswith.api.build import Build, stored_photos
from goeswith.api.open_model import OpenModel
from goeswith.attributes.description import describe
from goeswith.attributes.stated import settled
from goeswith.cache import digest
from goeswith.catalog.corrections import stated_cell
from goeswith.catalog.items import FAMILY, GUESSED, ItemTable
from goeswith.cutouts import outlines
from goeswith.errors import ChangedMeanwhileError
from goeswith.readers.photo_set import thumbnail_cache, with_photos
from goeswith.userdata.garments import photo_name
from goeswith.userdata.kinds import PHOTO


def with_its_garments(model: OpenModel) -> OpenModel:
    """Its folder's model, with today's added garments and photos. Only new ones are encoded."""
    while model.version and model.folder and not _is_in_step(model):
        with suppress(ChangedMeanwhileError):
            return _brought_in_step(model)
        model = OpenModel.open(model.folder)
    return model


def without_photos(model: OpenModel, ids: Iterable[str]) -> OpenModel:
    """Once these garments' records are gone: delete every copy of their photos."""
    user, catalog = model.user, model.stored.catalog
    for item_id in ids:
        key = catalog.identity.keys.get(item_id, item_id)
        if item_id in catalog.row_of:
            outlines.forget(model.stored.features["photo"][catalog.row_of[item_id]])
        with user.database.writing() as records:
            records.delete(PHOTO, {"item": key})
            records.forget_actions_on(PHOTO, {"item": key})
        for path in (user.database.file(photo_name(item_id)), *user.photos.files_of(key)):
            with suppress(FileNotFoundError):
                thumbnail_cache().discard(digest(path.read_bytes()))
                path.unlink()
    return with_its_garments(OpenModel.open(model.folder) if model.folder else model)


def _is_in_step(model: OpenModel) -> bool:
    user, own = model.user, model.stored.catalog
    has_garments = not (user.garments.lacking_in(own) or user.garments.removed_from(own))
    return has_garments and not user.photos.lacking_in(own, model.stored.digests)


def _brought_in_step(model: OpenModel) -> OpenModel:
    build, old, garments = Build(model.folder, model), model.stored, model.user.garments
    trained = replace(model.trained, spec=replace(model.trained.spec))  # It may yet be pinned.
    removed = garments.removed_from(old.catalog)
    if removed:  # Training's own pictures may show them.
        trained.files = {n: f for n, f in trained.files.items() if not n.startswith("templates/")}
    anew = _with_other_photos(old.catalog, model.user.photos.lacking_in(old.catalog, old.digests))
    kept = np.flatnonzero(~old.catalog.mask(leaving := [*removed, *anew.ids])).tolist()
    catalog, photo_set = old.catalog.without(leaving), stored_photos(old).take(kept)
    features = old.features_of(kept, trained)
    if lacking := anew.without(removed).joined(garments.lacking_in(old.catalog)):
        added, photos = with_photos(replace(settled(lacking), identity=catalog.identity))
        described = describe(trained.spec, added, photos, {})
        # One photo says too little of whose clothes these are, and a wrong age bars every look.
        pairs = zip(added.column("age"), added.texts, strict=True)
        ages = [own if text else model.encoded.usual_age for own, text in pairs]
        described.catalog = described.catalog.with_columns(age=ages)
        new = described.features(trained.spec, trained.history)
        new |= trained.style_of(described.catalog, new)
        features = {n: np.concatenate([features[n], new[n]]) for n in new if n in features}
        catalog, photo_set = catalog.joined(described.catalog), photo_set.joined(photos)
        places = [old.catalog.row_of.get(each, len(old.catalog)) for each in catalog.ids]
        order = np.argsort(places, kind="stable").tolist()
        catalog, photo_set = (
            replace(catalog, columns=catalog.take(order).columns),
            photo_set.take(order),
        )
        features = {name: array[order] for name, array in features.items()}
    # The earlier version has a removed garment's thumbnail.
    return build.publish(
        build.encode(trained, catalog, photo_set, features), keep_earlier=not removed
    )


def _with_other_photos(catalog: ItemTable, photos: dict[int, str]) -> ItemTable:
    """These rows as the catalogue stated them. Their corrections are applied as the model opens."""
    names = {*catalog.columns, "slot", "title"} - {GUESSED, FAMILY}
    columns = {n: [stated_cell(catalog, row, n) or "" for row in photos] for n in sorted(names)}
    added = [each for each in columns["id"] if each in catalog.added]
    return ItemTable(columns | {"image": list(photos.values())}, "the added photos", added=added)
