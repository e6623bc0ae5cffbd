"""Encoding a photo or a line of text that is not in the catalogue. Nothing of it is kept."""

import io
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from goeswith.attributes.features import Features, content_features, learned_features
from goeswith.attributes.guesses import caption_reader, guessed
from goeswith.attributes.history import ItemHistory
from goeswith.attributes.stated import settled
from goeswith.attributes.style import scale_offsets
from goeswith.catalog.items import DESCRIPTIVE, UNSURE, ItemTable
from goeswith.catalog.lookup import Column, Columns
from goeswith.catalog.slots import OTHER, SLOTS
from goeswith.catalog.wearers import CHILD, MEN, WOMEN, lines_of
from goeswith.catalog.words import words
from goeswith.encoders.pixels import pixel_features
from goeswith.encoders.vectors import Vectors
from goeswith.errors import InputError
from goeswith.models.general import student_of
from goeswith.query.pieces import NOT_IN_CATALOG, Garment, PieceMaker, Pieces
from goeswith.query.view import as_item
from goeswith.readers import photos
from goeswith.readers.photo_set import PhotoSet
from goeswith.rules.sides import RuleSides
from goeswith.store.encoded import EncodedCatalog

NEIGHBOURS_PER_SLOT = 200
MAX_TEXT = 1000


class Worn(NamedTuple):
    """What the rest of its photo tells of a piece that was cut out."""

    wearer: dict[str, list[str]]  # The gender and the age.
    in_context: dict[str, np.ndarray]  # Features that describe it better than its own do.


def photo_bytes(image: str | Path | bytes | Image.Image) -> bytes:
    if isinstance(image, bytes):
        return image
    if isinstance(image, Image.Image):
        image.save(buffer := io.BytesIO(), "TIFF", exif=image.getexif())
        return buffer.getvalue()
    if not isinstance(image, str | os.PathLike):
        given = type(image).__name__
        raise InputError(f"each of images must be a path, bytes or a Pillow image, not {given}")
    try:
        content = photos.read_photo(Path(image))
        photos.decode(content, 8)
    except InputError as error:
        raise type(error)(f"{image}: {error}") from error
    return content


def new_piece(
    maker: PieceMaker,
    item_id: str,
    photo: bytes,
    text: str,
    slot: int | None,
    known_photos: Vectors | None = None,
    worn: Worn | None = None,
) -> Pieces:
    trained, spec = maker.trained, maker.trained.spec
    if photo and not (spec.photo_encoder or spec.reads_pixels):
        raise InputError("this model reads no photos; ask by an item's id or by text")
    if not photo and (not words(text) or len(text) > MAX_TEXT):
        raise InputError(
            f"describe the garment in 1 to {MAX_TEXT} characters, as in 'red wool sweater'"
        )
    photo_set = PhotoSet.of_uploads([photo])
    named = "" if slot is None else SLOTS[slot]
    catalog = ItemTable({"id": [item_id], "title": [text], "slot": [named]})
    features = content_features(spec, catalog, photo_set, known_photos, keep=False)
    features |= learned_features(spec, catalog, ItemHistory())
    if not photo and not (spec.text_encoder or trained.general or features["words"].any()):
        raise InputError(
            f"this model knows none of the words in {text!r}; use the catalogue's words, or a photo"
        )
    seen = features | worn.in_context if worn else features
    described = _described(catalog, maker, photo_set, seen, may_be_worn=not worn)
    described = described.with_columns(**worn.wearer) if worn else described
    features |= {"slot": described.slots} | trained.style_of(described, features)
    cells = described.item(0)
    new = Garment(as_item(cells, bool(photo)), photo_set.thumbnails[0], cells, features)
    embeddings = trained.encode(features, maker.encoded.features)
    lines, offsets = _line(cells, maker), scale_offsets(described)
    hard, soft = _sides(maker.hard, new), _sides(maker.soft, new)
    student = student_of(features, [0])
    return Pieces(maker, [NOT_IN_CATALOG], embeddings, lines, offsets, student, hard, soft, [new])


def adopted(maker: PieceMaker, pieces: Pieces) -> Pieces:
    """Pieces that were made before a change, or under other rules."""
    found = maker.of_rows([])
    for at, item in enumerate(pieces.items()):
        if new := pieces.new_item(at):
            embeddings = maker.trained.encode(pieces.features(at), maker.encoded.features)
            found += replace(pieces.take([at]), embeddings=embeddings, hard=_sides(maker.hard, new))
        else:
            found += maker.of_rows([maker.view.row(item["id"])])
    return found


def _sides(like: RuleSides, new: Garment) -> RuleSides:
    """A typed line or a photo's name has no columns, so rules seek their words in all of it."""
    columns = Columns({name: [cell] for name, cell in new.cells.items()})
    return RuleSides.of(like.rules, _Searched([new.item["title"]], columns))


def _described(
    catalog: ItemTable,
    maker: PieceMaker,
    photo_set: PhotoSet,
    features: Features,
    may_be_worn: bool,
) -> ItemTable:
    """Somebody asks about it, so where its slot is unclear it is taken for a garment."""
    spec = maker.trained.spec
    # A query does not wait for a second encoder.
    seen = photo_set if caption_reader(spec) else PhotoSet.of_uploads([b""])
    described = guessed(settled(catalog), seen, spec, features, False, may_be_worn)
    if described.is_guessed(UNSURE)[0]:
        slot = _nearest_slot(maker.encoded, features, photo_set.thumbnails[0])
        return _described(
            catalog.with_columns(slot=[slot]), maker, photo_set, features, may_be_worn
        )
    return described


def _line(cells: dict[str, str], maker: PieceMaker) -> np.ndarray:
    """Unless it says otherwise, it is for the age that most of the catalogue is for."""
    gender = np.array([cells.get("gender", "")])
    children = maker.encoded.columns["age"].equals([CHILD])
    # Among adults' clothes alone, a photo that looks like a child's is likelier misread.
    is_childs = maker.encoded.usual_age == CHILD or (
        cells["age"] == CHILD and ("title" in cells or children.any())
    )
    return lines_of(gender == MEN, gender == WOMEN, np.array([is_childs]))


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


def _nearest_slot(encoded: EncodedCatalog, features: Features, thumbnail: bytes) -> str:
    """The slot of the likest catalogue item, for what neither words nor SigLIP could name."""
    usable = encoded.features["has_photo" if thumbnail else "has_text"]
    rows = np.concatenate([r[usable[r]][:NEIGHBOURS_PER_SLOT] for r in encoded.rows_of[:OTHER]])
    name = "photo" if thumbnail else "sentence"
    if not len(rows) or not (thumbnail or features[name].size):
        raise InputError("cannot tell what kind of garment that is; name it, or give --query-slot")
    if features[name].size:
        ours, theirs = features[name].astype(np.float32), encoded.features[name][rows]
    else:
        small = pixel_features([thumbnail, *(encoded.thumbnails[row] for row in rows)], 16)
        shapes = np.abs(small - np.median(small[..., :1, :], (2, 3), keepdims=True)).max(1) > 20
        ours, theirs = np.split(shapes.reshape(len(small), -1).astype(np.float32), [1])
    return SLOTS[encoded.embeddings.slot[rows[np.square(theirs - ours).sum(1).argmin()]]]
