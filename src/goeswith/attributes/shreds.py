"""Telling a piece that was cut out of a photo from a shred of one."""

import numpy as np

from goeswith.attributes.captions import Sight
from goeswith.attributes.slot_evidence import by_slot
from goeswith.cutouts.pieces import WornPiece
from goeswith.cutouts.worn_photos import WornPhoto
from goeswith.encoders.vectors import photo_vectors
from goeswith.readers import photos
from goeswith.readers.photo_set import PhotoSet

LEAST_PIXELS = 1500
# So much of a photo is plainly a garment, even if it might pass for one of another slot.
LARGE, LARGE_PIXELS = 0.055, 8000


def are_recognisable(worn: WornPhoto, pieces: list[WornPiece], cut_outs: list[bytes]) -> np.ndarray:
    """The encoder must see in each cut-out alone what it was taken for in the whole photo."""
    areas = np.array([piece.area for piece in pieces])
    pixels = areas * np.prod(photos.upright_size(worn.content))
    vectors = photo_vectors(worn.encoder, PhotoSet.of_uploads(cut_outs), {}, keep=False)
    beliefs = by_slot(Sight(worn.encoder, vectors).classes)
    is_seen = beliefs[range(len(pieces)), [piece.slot for piece in pieces]] > 0.5
    return (is_seen & (pixels > LEAST_PIXELS)) | ((areas > LARGE) & (pixels > LARGE_PIXELS))
