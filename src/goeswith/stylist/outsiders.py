"""Encoding a photo or a line of text that is not in the catalogue. Nothing of it is kept."""

import io
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image

from goeswith.data import photos, values
from goeswith.data.album import Album
from goeswith.data.catalog import DESCRIPTIVE, Catalog
from goeswith.data.lookup import Column, Columns
from goeswith.data.slots import SLOTS, slot_from_text, slot_number
from goeswith.data.splits import Styled
from goeswith.data.words import words
from goeswith.encoders.features import Features, extract
from goeswith.encoders.naming import can_name, name_photos
from goeswith.encoders.pixels import pixel_features
from goeswith.errors import InputError
from goeswith.rules.matching import Matches
from goeswith.stylist.query import LINES, OUTSIDE, Query
from goeswith.stylist.ranking import Ranker
from goeswith.stylist.shelf import Shelf, item_card

NEIGHBOURS_PER_SLOT = 200
MAX_TEXT = 1000


def photo_bytes(image: str | Path | bytes | Image.Image) -> bytes:
    if isinstance(image, bytes):
        return image
    if isinstance(image, Image.Image):
        image.save(buffer := io.BytesIO(), "TIFF", exif=image.getexif())
        return buffer.getvalue()
    try:
        content = photos.read_photo(Path(image))
        photos.decode(content, 8)
    except InputError as error:
        raise type(error)(f"{image}: {error}") from error
    return content


def from_outside(ranker: Ranker, photo: bytes, text: str, slot: str | None) -> Query:
    trained, recipe = ranker.trained, ranker.trained.recipe
    if photo and not (recipe.photo_encoder or recipe.reads_pixels):
        raise InputError("this model reads no photos; ask by an item's id or by text")
    if not photo and (not words(text) or len(text) > MAX_TEXT):
        raise InputError(
            f"describe the garment in 1 to {MAX_TEXT} characters, as in 'red wool sweater'"
        )
    album = Album.of_uploads([photo])
    cells = {"id": "photo" if photo else "text", "title": text, "gender": values.gender(text)}
    catalog = Catalog({name: [cell] for name, cell in cells.items()})
    features = extract(recipe, catalog, album, Styled([], [], 1), keep=False)
    if not photo and not (recipe.text_encoder or features["words"].any()):
        raise InputError(
            f"this model knows none of the words in {text!r}; use the catalogue's words, or a photo"
        )
    cells["slot"], cells["color"] = slot_from_text("", text) or "", values.color_in(text)
    if photo and can_name(recipe):
        cells["slot"], cells["category"], cells["color"] = name_photos(
            recipe.photo_encoder, features["photo"]
        )[0]
    if slot and cells["slot"] != SLOTS[slot_number(slot)]:
        cells["slot"], cells["category"] = SLOTS[slot_number(slot)], ""
    cells["slot"] = cells["slot"] or _nearest_slot(ranker.shelf, features, album.thumbnails[0])
    features["slot"] = np.array([SLOTS.index(cells["slot"])])
    card = item_card({name: cell for name, cell in cells.items() if cell})
    card["has_photo"] = bool(photo)
    # A typed line, or a photo's name, has no columns, so rules look for their words in all of it.
    columns = Columns({name: [cell] for name, cell in cells.items()})
    searched = _Searched([card["title"]], columns)
    return Query(
        [OUTSIDE],
        trained.network.encode(features),
        np.array([LINES[cells["gender"]]]),
        Matches.of(ranker.hard.rules, searched),
        Matches.of(ranker.soft.rules, searched),
        [(card, album.thumbnails[0], features)],
    )


class _Searched(Columns):
    def __init__(self, text: Sequence[str], exact: Columns) -> None:
        super().__init__(exact.cells)
        for name in DESCRIPTIVE:
            self[name] = _Described(text, exact[name])


class _Described(Column):
    """Has whatever the description has; equals another item only by its own value."""

    def __init__(self, text: Sequence[str], exact: Column) -> None:
        super().__init__(text)
        self.identities = exact.identities

    equals = Column.has


def _nearest_slot(shelf: Shelf, features: Features, thumbnail: bytes) -> str:
    """The slot of the likest catalogue item, for what neither words nor SigLIP could name."""
    usable = shelf.features["has_photo" if thumbnail else "has_text"]
    rows = np.concatenate([r[usable[r]][:NEIGHBOURS_PER_SLOT] for r in shelf.rows_of])
    name = "photo" if thumbnail else "sentence"
    if not len(rows) or not (thumbnail or features[name].size):
        raise InputError("cannot tell what kind of garment that is; name it, or give --query-slot")
    if features[name].size:
        ours, theirs = features[name].astype(np.float32), shelf.features[name][rows]
    else:
        small = pixel_features([thumbnail, *(shelf.thumbnails[row] for row in rows)], 16)
        shapes = np.abs(small - np.median(small[..., :1, :], (2, 3), keepdims=True)).max(1) > 20
        ours, theirs = np.split(shapes.reshape(len(small), -1).astype(np.float32), [1])
    return SLOTS[shelf.codes.slot[rows[np.square(theirs - ours).sum(1).argmin()]]]
