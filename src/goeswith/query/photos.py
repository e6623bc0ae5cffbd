"""A photo as a query: its pieces if it shows an outfit, and otherwise the one garment."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from goeswith.attributes.captions import Sight
from goeswith.attributes.traits import wearer_of
from goeswith.cache import digest
from goeswith.catalog.slots import SLOTS
from goeswith.cutouts import worn_photos
from goeswith.cutouts.pieces import WornPiece, in_pixels
from goeswith.cutouts.worn_photos import WornPhoto
from goeswith.encoders.vectors import Vectors
from goeswith.query.new_items import Worn, new_piece
from goeswith.query.pieces import PieceMaker, Pieces
from goeswith.readers import photos


def photo_pieces(
    maker: PieceMaker, item_id: str, content: bytes, slot: int | None, dismissed: Collection[int]
) -> Pieces:
    """`slot` picks a piece, or corrects the only one that is left. With none, it is taken whole."""
    if not (reader := worn_photos.reader_of(maker.trained.spec)):
        return new_piece(maker, item_id, content, "", slot)
    worn = WornPhoto.read(content, reader)
    kept = [piece for piece in worn.outfit if piece.slot not in dismissed]
    if slot is not None:
        own = [piece for piece in worn.outfit if piece.slot == slot]
        kept = [replace(kept[0], slot=slot)] if len(kept) == 1 else own
    return _of_pieces(maker, item_id, worn, kept) if kept else _whole(maker, item_id, worn, slot)


def _whole(maker: PieceMaker, item_id: str, worn: WornPhoto, slot: int | None) -> Pieces:
    is_own = worn.encoder == maker.trained.spec.photo_encoder
    known = {digest(worn.content): worn.vector} if is_own else {}
    return new_piece(maker, item_id, worn.content, "", slot, known)


def _of_pieces(maker: PieceMaker, item_id: str, worn: WornPhoto, pieces: list[WornPiece]) -> Pieces:
    found, wearer = maker.of_rows([]), wearer_of(Sight(worn.encoder, worn.vector[None]))
    cut_outs = worn.cut_outs(pieces)
    known: Vectors = {}
    in_context: list[dict[str, np.ndarray]] = [{} for _ in pieces]
    if worn.encoder == maker.trained.spec.photo_encoder:
        own, wider = worn.vectors_of(pieces, cut_outs)
        known = dict(zip(map(digest, cut_outs), own, strict=True))
        in_context = [{"photo": vector[None]} for vector in wider]
    for piece, content, seen in zip(pieces, cut_outs, in_context, strict=True):
        own_id = f"{item_id}-{SLOTS[piece.slot]}" if len(pieces) > 1 else item_id
        found += new_piece(maker, own_id, content, "", piece.slot, known, Worn(wearer, seen))
    new_items = [new._replace(is_of_outfit=len(pieces) > 1) for new in found.new_items]
    return replace(found, new_items=new_items)


def boxed_pieces(maker: PieceMaker, content: bytes) -> tuple[Pieces, list[list[int]]]:
    """A photo's pieces, each with its box in the upright photo's pixels."""
    worn = WornPhoto.read(content, worn_photos.reader_of(maker.trained.spec))
    if pieces := worn.outfit:
        found, boxes = _of_pieces(maker, "photo", worn, pieces), [piece.box for piece in pieces]
    else:
        found = _whole(maker, "photo", worn, None)
        own = (piece.box for piece in worn.pieces if piece.slot == found.slots[0])
        boxes = [next(own, (0, 0, 1, 1))]
    return found, [list(in_pixels(box, photos.upright_size(content))) for box in boxes]
