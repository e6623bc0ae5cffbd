"""Adding garments to a model folder from their photos."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from goeswith.api.arguments import as_list, as_path
from goeswith.api.building import Build, stored_photos
from goeswith.api.querying import Photos, as_slot
from goeswith.api.stylist import Stylist
from goeswith.catalog.slots import SLOTS
from goeswith.errors import ChangedMeanwhileError, InputError
from goeswith.features.describing.described import describe
from goeswith.features.describing.offline import settled
from goeswith.features.worn import splitting
from goeswith.features.worn.splitting import WornPhoto
from goeswith.readers import photos
from goeswith.readers.photo_set import with_photos
from goeswith.search.new_items import photo_bytes

KEPT_SIDE = 1280


def add(folder: str | Path, images: Photos, slot: str | None = None) -> list[str]:
    """Add garments that outlive every index and training, and return their ids.

    Args:
        folder: A model folder. It keeps a copy of each photo, with no metadata.
        images: Photos, as paths, bytes or Pillow images. One of a whole outfit adds each of its
            pieces, cut out.
        slot: That of the garments. With none, it is guessed. Of an outfit, it picks one piece.
    """
    folder = as_path("folder", folder)
    stylist = Stylist.load(folder)
    if not (stylist.trained.spec.photo_encoder or stylist.trained.spec.reads_pixels):
        raise InputError("this model reads no photos; add the garment to your catalogue instead")
    contents = map(photo_bytes, as_list(images))
    found = [each for content in contents for each in _garments_in(content, stylist, as_slot(slot))]
    jpegs = [(photos.thumbnail(content, KEPT_SIDE), own) for content, own in found]
    ids = [stylist.user.garments.add(jpeg, own) for jpeg, own in jpegs]
    for retired in (
        each for each in ids if "published" in stylist.encoded.corrections.get(each, ())
    ):
        stylist.user.correct(retired, {"published": "true"})
    with_its_garments(stylist)
    return ids


def _garments_in(content: bytes, stylist: Stylist, slot: int | None) -> list[tuple[bytes, str]]:
    if reader := splitting.reader_of(stylist.trained.spec):
        worn = WornPhoto.read(content, reader)
        if pieces := [piece for piece in worn.outfit if slot in (None, piece.slot)]:
            return list(zip(worn.cut_outs(pieces), [SLOTS[p.slot] for p in pieces], strict=True))
    return [(content, "" if slot is None else SLOTS[slot])]


def with_its_garments(stylist: Stylist) -> Stylist:
    """Its folder's model, with any garments that its catalogue lacks. Only those are encoded."""
    while (
        stylist.version
        and stylist.folder
        and stylist.user.garments.lacking_in(stylist.encoded.catalog)
    ):
        with suppress(ChangedMeanwhileError):
            return _taken_in(stylist)
        stylist = Stylist.load(stylist.folder)
    return stylist


def _taken_in(stylist: Stylist) -> Stylist:
    build, old = Build(stylist.folder, stylist), stylist.encoded
    trained = replace(stylist.trained, spec=replace(stylist.trained.spec))  # It may yet be pinned.
    added, photo_set = with_photos(settled(stylist.user.garments.lacking_in(old.catalog)))
    described = describe(trained.spec, added, photo_set, {})
    new, known = (
        described.features(trained.spec, trained.history),
        old.features_of(range(len(old.catalog)), trained),
    )
    features = {name: np.concatenate([known[name], new[name]]) for name in new if name in known}
    catalog = build.corrected(old.catalog.joined(described.catalog))
    return build.publish(
        build.encode(trained, catalog, stored_photos(old).joined(photo_set), features)
    )
