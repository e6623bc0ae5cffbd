"""Which photos are looked at for pieces, and their pieces as photos of their own."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from goeswith.cache import digest
from goeswith.cutouts import segmenter
from goeswith.cutouts.pieces import (
    WornPiece,
    are_an_outfit,
    as_kept,
    cut_out,
    pieces_in,
    shown,
    surroundings,
)
from goeswith.encoders.base import unit
from goeswith.encoders.spec import DEFAULT_PHOTO_ENCODER, FeatureSpec, PhotoEncoderSpec
from goeswith.encoders.vectors import photo_vectors
from goeswith.readers import photos
from goeswith.readers.photo_set import PhotoSet

REMEMBERED = 8


def reader_of(spec: FeatureSpec) -> PhotoEncoderSpec | None:
    """The model's photo encoder, if its vectors tell at no cost whether somebody is in a photo."""
    return spec.photo_encoder if spec.has_default_photo_encoder else None


@dataclass
class WornPhoto:
    content: bytes
    encoder: PhotoEncoderSpec
    vector: np.ndarray  # Of the whole photo.
    pieces: list[WornPiece]  # None unless somebody wears them.

    @classmethod
    def read(cls, content: bytes, encoder: PhotoEncoderSpec | None) -> "WornPhoto":
        """`encoder` is what `reader_of` gave. With none, the default one is run."""
        encoder = encoder or PhotoEncoderSpec(DEFAULT_PHOTO_ENCODER)
        vectors = photo_vectors(encoder, PhotoSet.of_uploads([content]), {}, keep=False)
        pieces = _pieces_of(content) if segmenter.shows_somebody(vectors)[0] else []
        return cls(content, encoder, vectors[0], pieces)

    @property
    def outfit(self) -> list[WornPiece]:
        """Its pieces, unless it is a photo of one garment or of none."""
        return self.pieces if are_an_outfit(self.pieces) else []

    def cut_outs(self, pieces: list[WornPiece], side: int = photos.THUMBNAIL_SIDE) -> list[bytes]:
        photo = photos.decode(self.content, side)
        return [photos.encode(cut_out(photo, piece), "JPEG") for piece in pieces]

    def kept(self, pieces: list[WornPiece], side: int) -> list[bytes]:
        """As they are added to a wardrobe."""
        photo = photos.decode(self.content, side)
        return [photos.encode(as_kept(photo, piece), "JPEG") for piece in pieces]

    def vectors_of(
        self, pieces: list[WornPiece], cut_outs: list[bytes]
    ) -> tuple[np.ndarray, np.ndarray]:
        """Of the cut-outs; and with what is around each, which tells its kind but not its style."""
        photo = photos.decode(self.content, photos.THUMBNAIL_SIDE)
        around = [photos.encode(surroundings(photo, piece), "JPEG") for piece in pieces]
        both = photo_vectors(self.encoder, PhotoSet.of_uploads(cut_outs + around), {}, keep=False)
        own, wider = np.split(both.astype(np.float32), 2)
        return unit(own), unit(own + wider)


@dataclass
class _Found:
    """Outlines, and no pixels: one page of the app asks about the same photo several times."""

    pieces: list[WornPiece] | None = None


@lru_cache(REMEMBERED)
def _remembered(key: str) -> _Found:
    return _Found()


def _pieces_of(content: bytes) -> list[WornPiece]:
    found = _remembered(digest(content))
    if found.pieces is None:
        found.pieces = shown(pieces_in(photos.decode(content, photos.THUMBNAIL_SIDE)))
    return found.pieces
