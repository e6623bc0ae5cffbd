"""Outfits from photos of people. Their pieces join the catalogue only while it trains."""

from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from goeswith.attributes.stated import settled
from goeswith.attributes.style import codes_of
from goeswith.cache import digest
from goeswith.catalog.items import ItemTable
from goeswith.catalog.outfits import Outfit, OutfitList, Piece
from goeswith.catalog.problems import Problem
from goeswith.catalog.slots import SLOTS
from goeswith.cutouts.worn_photos import WornPhoto
from goeswith.errors import InputError
from goeswith.models.embeddings import widened
from goeswith.progress import for_each
from goeswith.readers import photos
from goeswith.readers.photo_set import PhotoSet
from goeswith.training.preparation import Prepared

SAME_GARMENT = 0.8  # The cosine from which a piece is taken for the catalogue's item.


@dataclass
class Lookbook:
    cut_outs: dict[str, bytes] = field(default_factory=dict)  # By an id that ends in the slot.

    @classmethod
    def of(cls, outfits: OutfitList) -> tuple["Lookbook", OutfitList]:
        """The pieces of their photos, and the same outfits with one for each photo."""
        lookbook, found, problems = cls(), list(outfits.outfits), list(outfits.problems)
        split = for_each(_split, outfits.photos, "Finding worn pieces")
        for path, pieces in zip(outfits.photos, split, strict=True):
            if isinstance(pieces, str):
                problems.append(Problem(path, None, "", f"{pieces}; this photo is left out"))
            elif not pieces.keys() <= lookbook.cut_outs.keys():  # A copy counts once.
                lookbook.cut_outs |= pieces
                found.append(Outfit([Piece(0, name) for name in pieces], file=path))
        return lookbook, replace(outfits, outfits=found, problems=problems, photos=[])

    def after(self, catalog: ItemTable) -> ItemTable:
        ids = list(self.cut_outs)
        slots = [each.rpartition("-")[2] for each in ids]
        cells = {"id": ids, "slot": slots, "title": [""] * len(ids)}
        return catalog.joined(settled(ItemTable(cells))) if ids else catalog

    def photos_after(self, photo_set: PhotoSet) -> PhotoSet:
        return photo_set.joined(PhotoSet.of_uploads(list(self.cut_outs.values())))

    def recognised(self, data: Prepared) -> dict[str, str]:
        """The catalogue's item for each piece that plainly is one."""
        own, item_of = len(data.catalog) - len(self.cut_outs), {}
        vectors, slots = data.features["photo"], data.catalog.slots
        colors = codes_of(data.catalog)["color"]
        for row in range(own, len(slots)) if data.spec.has_default_photo_encoder else ():
            rivals = np.flatnonzero((slots[:own] == slots[row]) & (colors[:own] == colors[row]))
            likeness = widened(vectors[rivals]) @ widened(vectors[row])
            if likeness.max(initial=0) >= SAME_GARMENT:
                item_of[data.catalog.ids[row]] = data.catalog.ids[rivals[likeness.argmax()]]
        return item_of


def renamed(outfits: OutfitList, item_of: dict[str, str]) -> OutfitList:
    def as_item(piece: Piece) -> Piece:
        return piece._replace(reference=item_of.get(piece.reference, piece.reference))

    found = [replace(each, pieces=list(map(as_item, each.pieces))) for each in outfits.outfits]
    return replace(outfits, outfits=found)


def _split(path: str) -> dict[str, bytes] | str:
    """Its pieces, or why it has none."""
    try:
        content = photos.read_photo(Path(path))
        photos.decode(content, 8)
    except InputError as error:
        return str(error)
    worn = WornPhoto.read(content, None)
    names = [f"worn-{digest(content)[:12]}-{SLOTS[piece.slot]}" for piece in worn.outfit]
    pieces = dict(zip(names, worn.cut_outs(worn.outfit), strict=True))
    return pieces or "nobody wears a whole outfit in it"
