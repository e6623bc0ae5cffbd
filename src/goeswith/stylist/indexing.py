"""Applying a trained model to a catalogue."""

import logging
from dataclasses import replace
from pathlib import Path

import numpy as np

from goeswith import hardware, layout
from goeswith.data.album import Album, gather
from goeswith.data.catalog import Catalog
from goeswith.data.cleaning import is_url
from goeswith.data.problems import report
from goeswith.data.splits import Styled
from goeswith.encoders.features import Features, extract
from goeswith.encoders.naming import named
from goeswith.errors import InputError
from goeswith.stylist import approximate, storage
from goeswith.stylist.shelf import Shelf, Thumbnails
from goeswith.stylist.stylist import Stylist, rules_in
from goeswith.stylist.trained import STARTER, Trained
from goeswith.stylist.user_data import UserData

log = logging.getLogger(__name__)


def index(
    catalog: Catalog | str | Path,
    out: str | Path | None = None,
    *,
    source: Stylist | str | Path | None = None,
) -> Stylist:
    """Put a catalogue under `source`'s model, or the starter. Only new photos are encoded."""
    folder = Path(out) if out else None
    if folder:
        layout.check_writable(folder)
        if source is None:
            _refuse_to_replace_training(folder)
    if source is not None and str(source) != STARTER and not isinstance(source, Stylist):
        source = Stylist.load(source)
    catalog = catalog if isinstance(catalog, Catalog) else Catalog.read(catalog)
    styled, known, rules = Styled([], [], len(catalog)), {}, None
    corrections = UserData(folder).corrections() if folder else {}
    if isinstance(source, Stylist):
        trained, old, rules = source.trained, source.shelf, source.rules
        styled, corrections = old.styled.moved(old.catalog, catalog), old.corrections | corrections
        known = dict(zip(old.digests.astype(str).tolist(), old.features["photo"], strict=True))
    else:
        trained = Trained.starter()
    catalog, album = with_photos(catalog)
    features = extract(trained.recipe, catalog, album, styled, known)
    catalog = named(catalog, album, trained.recipe, features["photo"]).with_slots(corrections)
    shelf = shelve(trained, catalog, album, styled, features, corrections)
    if rules:
        rules.check_columns(catalog.columns)
    own_rules = rules_in(folder, shelf) if folder else None
    stylist = Stylist(trained, shelf, own_rules or rules, folder)
    if folder and hardware.is_main():
        storage.save(folder, trained, shelf, rules.text if rules and not own_rules else None)
    return stylist


def _refuse_to_replace_training(folder: Path) -> None:
    if (folder / layout.POINTER).exists() and not storage.load(folder)[0].facts.get("is_starter"):
        raise InputError(
            f"{folder}: it holds a trained model; add --from {folder} to keep that model, "
            f"or --from {STARTER} to replace it"
        )


def with_photos(catalog: Catalog) -> tuple[Catalog, Album]:
    """Read the photos and report every problem, before the long work starts."""
    album, problems = gather(catalog)
    catalog = replace(catalog, problems=catalog.problems + problems)
    report(catalog.problems)
    if not any(album.digests) and not any(catalog.texts):
        raise InputError(
            f"{catalog.file}: no item has a usable photo or any text; add an image or title column"
        )
    return catalog, album


def shelve(
    trained: Trained,
    catalog: Catalog,
    album: Album,
    styled: Styled,
    features: Features,
    corrections: dict[str, str],
) -> Shelf:
    features = features | {"slot": catalog.slots}
    codes = trained.network.to(hardware.device()).encode(features)
    if "image" in catalog.columns:  # A folder that is passed on should not tell where it was made.
        catalog = catalog.with_columns(
            image=[cell if is_url(cell) else "" for cell in catalog.columns["image"]]
        )
    features.pop("pixels", None)
    digests, thumbnails = np.array(album.digests, "S32"), Thumbnails.of(album.thumbnails)
    shelf = Shelf(catalog, styled, codes, features, digests, thumbnails, corrections)
    for slot, rows in enumerate(shelf.rows_of):
        if len(rows) > approximate.EXACT_UP_TO:
            shelf.search_indexes[slot] = approximate.SlotIndex.build(codes, rows).to_bytes()
    return shelf
