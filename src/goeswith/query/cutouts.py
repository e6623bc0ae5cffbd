"""The cut-out of an item or of a piece, unless its owner would rather see the photo."""

from goeswith.catalog.items import SHOW_ORIGINAL
from goeswith.cutouts import outlines
from goeswith.cutouts.pictures import Cutout, cutout_of
from goeswith.query.pieces import Pieces
from goeswith.store.encoded import EncodedCatalog


def cutout_in(encoded: EncodedCatalog, row: int) -> Cutout | None:
    return None if shows_original(encoded, row) else possible_cutout(encoded, row)


def shows_original(encoded: EncodedCatalog, row: int) -> bool:
    return encoded.catalog.column(SHOW_ORIGINAL)[row] == "true"


def possible_cutout(encoded: EncodedCatalog, row: int) -> Cutout | None:
    slot = int(encoded.embeddings.slot[row])
    return cutout_of(encoded.thumbnails[row], encoded.outlines[row], slot)


def cutout_at(pieces: Pieces, at: int) -> Cutout | None:
    if not (new := pieces.new_item(at)):
        return cutout_in(pieces.maker.encoded, pieces.rows[at])
    if not (new.thumbnail and pieces.maker.trained.spec.has_default_photo_encoder):
        return None
    return cutout_of(new.thumbnail, outlines.of_photo(new.thumbnail), pieces.slots[at])
