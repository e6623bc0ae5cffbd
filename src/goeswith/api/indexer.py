"""Applying a trained model to a catalogue."""

import logging
from collections.abc import Sequence
from pathlib import Path

from goeswith import hardware
from goeswith.api.build import Build, loaded
from goeswith.api.garments import with_its_garments
from goeswith.api.inputs import Catalog, Tabular
from goeswith.api.stylist import Stylist
from goeswith.attributes.description import DescribedCatalog, describe
from goeswith.attributes.features import content_features
from goeswith.catalog.items import ItemTable
from goeswith.errors import ConflictError, InputError
from goeswith.models.trained import STARTER
from goeswith.readers.photo_set import PhotoSet, check
from goeswith.store import contents

log = logging.getLogger(__name__)


def index(
    catalog: Catalog | Tabular,
    out: str | Path | None = None,
    *,
    source: Stylist | str | Path | None = None,
    photo_hosts: str | Sequence[str] = (),
) -> Stylist:
    """Put a catalogue under a model, with no training. Only new photos are encoded.

    Args:
        catalog: A `Catalog`, or anything that `Catalog.read` takes.
        out: The model folder to write. With none, nothing is saved.
        source: A model folder, a `Stylist` or `"starter"`. With none, the starter is used, and
            an `out` that holds a trained model is refused.
        photo_hosts: Loopback or private hosts that photos may be fetched from.
    """
    items = catalog if isinstance(catalog, Catalog) else Catalog.read(catalog)
    while True:
        build = Build(out, loaded("source", source))
        if source is None:
            _refuse_to_replace_training(build)
        try:
            return _index(build, items, photo_hosts)
        except ConflictError:
            is_refresh = build.folder and build.source and build.source.version_in(build.folder)
            if not is_refresh or isinstance(source, Stylist) or hardware.processes()[1] > 1:
                raise
            log.info("%s was trained meanwhile; indexing again with its new weights", out)


def start_wardrobe(folder: Path) -> None:
    """A model folder with the starter and no items, for garments to be added to."""
    build, trained = Build(folder, None), contents.starter()
    catalog, photo_set = ItemTable({"id": [], "slot": [], "title": []}), PhotoSet([], [], [])
    features = DescribedCatalog(
        catalog, catalog, content_features(trained.spec, catalog, photo_set)
    )
    build.publish(
        build.encode(trained, catalog, photo_set, features.features(trained.spec, trained.history))
    )


def _index(build: Build, given: ItemTable, photo_hosts: str | Sequence[str]) -> Stylist:
    catalog, photo_set = build.with_photos(build.with_garments(given), photo_hosts)
    check(catalog, photo_set)
    trained = build.inherited(build.source.trained if build.source else contents.starter())
    described = describe(trained.spec, catalog, photo_set, build.known_photos(trained.spec))
    features = described.features(trained.spec, trained.history)
    model = build.encode(trained, described.catalog, photo_set, features)
    # One that was added or removed meanwhile is not in step yet.
    return Stylist.of(with_its_garments(build.publish(model, may_follow_index=True)))


def _refuse_to_replace_training(build: Build) -> None:
    if build.destination and build.destination.name is not None:
        folder = build.destination.folder
        if not (build.held and build.held.trained.is_starter and not build.held.trained.lesson):
            holds = "a trained model" if build.held else "a damaged model"
            keep = f"--from {folder} to keep that model, or " * bool(build.held)
            raise InputError(
                f"{folder}: it holds {holds}; add {keep}--from {STARTER} to replace it"
            )
