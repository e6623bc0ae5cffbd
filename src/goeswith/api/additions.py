"""Adding garments to a model folder from their photos, replacing a photo, and removing them."""

import logging
from itertools import compress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from goeswith.api.arguments import as_list, as_path, as_text, as_texts
from goeswith.api.garments import with_its_garments, without_photos
from goeswith.api.open_model import OpenModel
from goeswith.api.queries import Photos, Texts, as_slot
from goeswith.api.results import Change
from goeswith.attributes.shreds import are_recognisable
from goeswith.cache import digest
from goeswith.catalog.problems import first_few
from goeswith.catalog.slots import SLOTS
from goeswith.cutouts import worn_photos
from goeswith.cutouts.worn_photos import WornPhoto
from goeswith.errors import InputError
from goeswith.looks.reviewed import name_of
from goeswith.query.new_items import photo_bytes
from goeswith.query.view import View
from goeswith.readers import photos
from goeswith.userdata import corrections, garments
from goeswith.userdata.kinds import GARMENT
from goeswith.userdata.records import Records

if TYPE_CHECKING:
    from PIL.Image import Image

log = logging.getLogger(__name__)
KEPT_SIDE = 1280


class Added(NamedTuple):
    ids: list[str]
    already: list[str]  # Those of them that were there before.
    notes: list[str]


def add(folder: str | Path, images: Photos, slot: str | None = None) -> list[str]:
    """Add garments that outlive every index and training, and return their ids.

    They are private: no public server, widget or file for a shop shows them. A photo that is
    there already is not added again, and its item's id is returned.

    Args:
        folder: A model folder. It keeps a copy of each photo, with no metadata.
        images: Photos, as paths, bytes or Pillow images. One of a whole outfit adds each of its
            pieces, cut out.
        slot: That of the garments, also of one that is there already. With none, it is guessed.
            Of an outfit, it picks one piece.
    """
    added = add_garments(as_path("folder", folder), images, slot)
    for item_id in added.already:
        log.warning("That photo is there already, as %r; if it was retired, it is back.", item_id)
    for note in added.notes:
        log.warning("%s", note)
    return added.ids


def add_garments(folder: Path, images: Photos, slot: str | None) -> Added:
    model, wanted = OpenModel.open(folder), as_slot(slot)
    _check_reads_photos(model)
    contents, added = map(photo_bytes, as_list(images)), Added([], [], [])
    found = [
        each for content in contents for each in _garments_in(content, model, wanted, added.notes)
    ]
    jpegs = [photos.thumbnail(content, KEPT_SIDE) for content, _ in found]
    catalog = model.encoded.catalog
    shown = model.encoded.digests.astype(str).tolist()
    digests = [*shown, *model.user.photos.as_indexed(shown)]
    by_photo = dict(zip(digests[::-1], catalog.ids[::-1] * 2, strict=True))
    with model.user.database.writing(f"Added {_counted(len(found))}") as records:
        for (content, own), jpeg in zip(found, jpegs, strict=True):
            item_id = by_photo.get(digest(content)) or by_photo.get(
                digest(jpeg), garments.id_of(jpeg)
            )
            is_indexed = item_id in catalog.row_of and item_id not in catalog.added
            if not (is_indexed or records.has(GARMENT, {"id": item_id})):
                model.user.garments.add(records, jpeg, own)
            elif item_id not in added.ids:
                added.already.append(item_id)
            added.ids.append(item_id)
    model = with_its_garments(model)
    with model.user.database.writing("Changed a garment by adding its photo again") as records:
        _as_added_again(records, model, added.ids, wanted)
    return added


def _as_added_again(records: Records, model: OpenModel, ids: list[str], slot: int | None) -> None:
    """An earlier retirement or slot gives way."""
    catalog = model.encoded.catalog
    rows = [catalog.row_of[each] for each in ids if each in catalog.row_of]
    corrections.withdraw(
        records, catalog, [r for r in rows if not catalog.published[r]], ["published"]
    )
    if slot is not None and (moved := [row for row in rows if catalog.slots[row] != slot]):
        corrections.correct(records, catalog, moved, {"slot": SLOTS[slot]})


def _garments_in(
    content: bytes, model: OpenModel, slot: int | None, notes: list[str]
) -> list[tuple[bytes, str]]:
    reader = worn_photos.reader_of(model.trained.spec)
    worn = reader and WornPhoto.read(content, reader)
    if not (worn and (pieces := [piece for piece in worn.outfit if slot in (None, piece.slot)])):
        return [(content, "" if slot is None else SLOTS[slot])]
    cut_outs = worn.cut_outs(pieces, KEPT_SIDE)
    found = dict(
        zip((SLOTS[piece.slot] for piece in pieces), worn.kept(pieces, KEPT_SIDE), strict=True)
    )
    if shreds := list(compress(found, ~are_recognisable(worn, pieces, cut_outs))):
        names = " and ".join(f"the {name}" for name in shreds)
        notes.append(f"Too little shows of {names}; add a closer photo of each garment.")
    if len(shreds) == len(found):
        raise InputError(notes[-1])
    return [(cut_out, name) for name, cut_out in found.items() if name not in shreds]


def replace_photo(folder: str | Path, item: str, image: "str | Path | bytes | Image") -> Change:
    """Give a piece another photo. It keeps its id, its history and its corrections.

    What was guessed is guessed anew. The photo holds through every index, until the catalogue's
    own photo of the piece changes.

    Args:
        folder: A model folder. It keeps a copy of the photo, with no metadata.
        item: The piece's id.
        image: A path, bytes or a Pillow image. Of a whole outfit, the piece is cut out.
    """
    model = OpenModel.open(as_path("folder", folder))
    encoded, row = model.encoded, model.encoded.catalog.row(as_text("item", item))
    _check_reads_photos(model)
    if encoded.catalog.column("handle")[row] or encoded.catalog.column("image")[row]:
        raise InputError("this piece's photo is the shop's; change it there, and index again")
    content, _ = _garments_in(photo_bytes(image), model, int(encoded.embeddings.slot[row]), [])[0]
    jpeg, label = (
        photos.thumbnail(content, KEPT_SIDE),
        f"Replaced the photo of {_named(model, row)}",
    )
    with model.user.database.writing(label) as records:
        present = encoded.digests[row].decode(), encoded.thumbnails[row]
        model.user.photos.put(records, encoded.catalog.keys[row], jpeg, *present)
    with_its_garments(model)
    return Change(action=records.action, label=label, notes=[])


def _check_reads_photos(model: OpenModel) -> None:
    if not (model.trained.spec.photo_encoder or model.trained.spec.reads_pixels):
        raise InputError("this model reads no photos; add the garment to your catalogue instead")


def _named(model: OpenModel, row: int) -> str:
    return name_of(View(model.encoded, None), row)


def remove(folder: str | Path, items: Texts) -> None:
    """Delete garments that were added, with their photos. `undo` cannot bring a photo back.

    Their corrections, decisions and saved looks are kept, and hold if the photo is added again.

    Args:
        folder: A model folder.
        items: The ids that `add` gave.
    """
    model = OpenModel.open(as_path("folder", folder))
    catalog = model.encoded.catalog
    if not (ids := [catalog.ids[catalog.row(each)] for each in as_texts("items", items)]):
        raise InputError("say which garment to remove: give --item ID")
    for item_id in (each for each in ids if each not in catalog.added):
        raise InputError(
            f"{item_id!r} is of the catalogue, and was not added; take it out of your photos or "
            "table and index again, or retire it with `goeswith correct --set published=no`"
        )
    with model.user.database.writing() as records:
        for item_id in ids:
            records.delete(GARMENT, {"id": item_id})
            records.forget_actions_on(GARMENT, {"id": item_id})
        records.mark_as_final(f"Removed {first_few([_named(model, catalog.row(e)) for e in ids])}")
    without_photos(model, ids)


def _counted(count: int) -> str:
    return "a garment" if count == 1 else f"{count} garments"
