"""A photo as a query: its pieces if it shows an outfit, and otherwise the one garment."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from goeswith.attributes.captions import Sight
from goeswith.attributes.traits import wearer_of
from goeswith.cache import digest
from goeswith.catalog.slots import OTHER, SLOTS
from goeswith.cutouts import worn_photos
from goeswith.cutouts.pieces import WornPiece, in_pixels
from goeswith.cutouts.worn_photos import WornPhoto
from goeswith.encoders.vectors import Vectors
from goeswith.query.filters import Where
from goeswith.query.new_items import Worn, as_query
from goeswith.query.pieces import Query
from goeswith.query.results import SeenPiece
from goeswith.ranking.likeness import alike
from goeswith.ranking.ranker import Ranker
from goeswith.readers import photos


def photo_query(
    ranker: Ranker, item_id: str, content: bytes, slot: int | None, dismissed: Collection[int]
) -> Query:
    """`slot` picks a piece. If that leaves none, the photo is taken whole."""
    if not (reader := worn_photos.reader_of(ranker.trained.spec)):
        return as_query(ranker, item_id, content, "", slot)
    worn = WornPhoto.read(content, reader)
    kept = [p for p in worn.outfit if p.slot == slot or (slot is None and p.slot not in dismissed)]
    return _of_pieces(ranker, item_id, worn, kept) if kept else _whole(ranker, item_id, worn, slot)


def _whole(ranker: Ranker, item_id: str, worn: WornPhoto, slot: int | None) -> Query:
    is_own = worn.encoder == ranker.trained.spec.photo_encoder
    known = {digest(worn.content): worn.vector} if is_own else {}
    return as_query(ranker, item_id, worn.content, "", slot, known)


def _of_pieces(ranker: Ranker, item_id: str, worn: WornPhoto, pieces: list[WornPiece]) -> Query:
    query, wearer = ranker.query([]), wearer_of(Sight(worn.encoder, worn.vector[None]))
    cut_outs = worn.cut_outs(pieces)
    known: Vectors = {}
    in_context: list[dict[str, np.ndarray]] = [{} for _ in pieces]
    if worn.encoder == ranker.trained.spec.photo_encoder:
        own, wider = worn.vectors_of(pieces, cut_outs)
        known = dict(zip(map(digest, cut_outs), own, strict=True))
        in_context = [{"photo": vector[None]} for vector in wider]
    for piece, content, seen in zip(pieces, cut_outs, in_context, strict=True):
        own_id = f"{item_id}-{SLOTS[piece.slot]}" if len(pieces) > 1 else item_id
        query += as_query(ranker, own_id, content, "", piece.slot, known, Worn(wearer, seen))
    new_items = [new._replace(is_of_outfit=len(pieces) > 1) for new in query.new_items]
    return replace(query, new_items=new_items)


def seen_pieces(ranker: Ranker, content: bytes, count: int, where: Where) -> list[SeenPiece]:
    worn = WornPhoto.read(content, worn_photos.reader_of(ranker.trained.spec))
    if pieces := worn.outfit:
        query, boxes = _of_pieces(ranker, "photo", worn, pieces), [piece.box for piece in pieces]
    else:
        query = _whole(ranker, "photo", worn, None)
        own = (piece.box for piece in worn.pieces if piece.slot == query.slots[0])
        boxes = [next(own, (0, 0, 1, 1))]
    ids, size = ranker.encoded.catalog.ids, photos.upright_size(content)
    return [
        {
            "slot": SLOTS[slot],
            "box": list(in_pixels(box, size)),
            "color": query.new_item(at).cells.get("color", ""),
            "alike": [ids[row] for row in alike(ranker, query.take([at]), count, where)],
        }
        for at, (slot, box) in enumerate(zip(query.slots, boxes, strict=True))
        if slot != OTHER
    ]
