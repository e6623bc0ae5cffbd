"""Filling every field that the shop left empty, from the encoders' view of its words and photo."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from goeswith.attributes import colors, word_net
from goeswith.attributes.captions import Sight
from goeswith.attributes.features import Features
from goeswith.attributes.kin import Kin
from goeswith.attributes.slot_evidence import (
    THING,
    SlotEvidence,
    belief_in,
    by_slot,
    is_sure,
    with_weaker,
)
from goeswith.attributes.style import codes_of
from goeswith.attributes.traits import guess_traits
from goeswith.attributes.wear import with_guessed_wear
from goeswith.catalog.items import FAMILY, FIELDS, UNSURE, ItemTable
from goeswith.catalog.slots import OTHER, SLOTS
from goeswith.catalog.values import COLORS
from goeswith.catalog.wearers import ADULT, CHILD
from goeswith.cutouts import own_colors
from goeswith.encoders.choice import is_siglip
from goeswith.encoders.palette import palettes
from goeswith.encoders.spec import DEFAULT_PHOTO_ENCODER, FeatureSpec, PhotoEncoderSpec
from goeswith.encoders.vectors import photo_vectors
from goeswith.readers.photo_set import PhotoSet

# An item joins looks if its best slot has this share of the belief, and `other` no more than that.
LIKELY, MOST_DOUBT = 0.35, 0.35
PLAINLY_A_THING = 0.99


def caption_reader(spec: FeatureSpec) -> PhotoEncoderSpec | None:
    """The model's own photo encoder, if it reads captions too."""
    own = spec.photo_encoder
    return own if own and (spec.has_default_photo_encoder or is_siglip(own)) else None


def guessed(
    catalog: ItemTable,
    photo_set: PhotoSet,
    spec: FeatureSpec,
    content: Features,
    keep: bool = True,
    may_be_worn: bool = True,
    only: Sequence[int] | None = None,
) -> ItemTable:
    """`catalog` is what `settled` gave. `keep=False` writes nothing to the cache.

    `only` are the rows to guess, in whole products.
    """
    cells = {name: list(catalog.column(name)) for name in FIELDS}
    marks = {name: catalog.is_guessed(name) for name in (*FIELDS, UNSURE)}
    families = list(catalog.column(FAMILY))
    kin, has_lines = Kin(catalog), any(catalog.column("gender"))
    chosen, shifts = range(len(catalog)) if only is None else only, np.zeros((len(catalog), 2), "f")
    for rows, part in colors.in_parts(catalog, chosen):
        is_open = np.array([not slot for slot in part.column("slot")])
        sentences = None
        if spec.has_default_text_encoder and any(part.texts):
            sentences = content["sentence"][rows] * is_open[:, None]
        evidence = SlotEvidence(part, sentences)
        photos = photo_set.take(rows.tolist())
        sight = _sight(spec, photos, content, rows, is_open, keep)
        slots, unsure = _slots(evidence, sight, is_open, kin)
        leaders = colors.leaders(part, "slot", np.where(unsure, "", slots.astype(str)).tolist())
        slots, marks[UNSURE][rows] = slots[leaders], unsure[leaders]
        is_worn = may_be_worn and spec.has_default_photo_encoder
        by_photo = partial(_colors, photos, slots if is_worn else None, keep)
        is_unread = _has_unread_color(part, photos)
        guesses, shifts[rows] = guess_traits(evidence, slots, sight, has_lines, by_photo, is_unread)
        for at in np.flatnonzero(is_unread).tolist():
            families[rows[at]] = families[rows[at]] or guesses["color"][at]
        for row, slot in zip(rows.tolist(), slots.tolist(), strict=True):
            cells["slot"][row] = SLOTS[slot]
        for name, own in guesses.items():
            _fill(cells[name], marks[name], rows, own, name)
    _undo_lone_children(catalog, cells)
    cells |= {FAMILY: families} if any(families) else {}
    named = colors.alike(catalog.with_columns(**cells).with_guessed(**marks))
    return with_guessed_wear(named, spec, content | {"shifts": shifts}, chosen)


def guessed_from_words(catalog: ItemTable) -> ItemTable:
    """The same with no encoder, and so with no download."""
    return guessed(catalog, PhotoSet.of_uploads([b""] * len(catalog)), FeatureSpec(), {})


def _has_unread_color(items: ItemTable, photos: PhotoSet) -> np.ndarray:
    """Such as Mud or Nutmeg. A photo that several colours share tells nothing of any."""
    pairs = list(zip(photos.digests, items.column("color"), strict=True))
    sharing = Counter(photo for photo, _ in set(pairs))
    is_own = np.array(
        [bool(color) and (not photo or sharing[photo] == 1) for photo, color in pairs]
    )
    return is_own & (codes_of(items)["color"] == len(COLORS))


def _fill(
    cells: list[str], marks: np.ndarray, rows: np.ndarray, guesses: list[str], name: str
) -> None:
    for row, guess in zip(rows.tolist(), guesses, strict=True):
        if name == "age":  # It always has a value by now.
            is_open = marks[row]
        else:
            is_open = not cells[row] and (name != "gender" or marks[row])
        if guess and is_open:
            cells[row], marks[row] = guess, True


def _sight(
    spec: FeatureSpec,
    photos: PhotoSet,
    content: Features,
    rows: np.ndarray,
    is_open: np.ndarray,
    keep: bool,
) -> Sight | None:
    if not any(photos.digests):
        return None
    if encoder := caption_reader(spec):
        sight = Sight(encoder, content["photo"][rows])
    else:  # Only a slot is worth running a second encoder for.
        digests = [key * bool(own) for key, own in zip(photos.digests, is_open, strict=True)]
        if not any(digests):
            return None
        encoder, photos = PhotoEncoderSpec(DEFAULT_PHOTO_ENCODER), replace(photos, digests=digests)
        sight = Sight(encoder, photo_vectors(encoder, photos, {}, keep))
    # Before a photo is left out as no garment, it is encoded again with every patch.
    every: dict[str, Any] = {"fewer": "all", "merged": "whole"}
    doubt = by_slot(sight.classes)[:, OTHER] * is_open * sight.seen
    again = np.flatnonzero((doubt > MOST_DOUBT - 0.1) & (doubt < PLAINLY_A_THING)).tolist()
    if encoder.patches not in every or not again:
        return sight
    thorough = replace(encoder, patches=every[encoder.patches])
    sight.vectors[again] = photo_vectors(thorough, photos.take(again), {}, keep)
    return Sight(encoder, sight.vectors)


def _colors(
    photos: PhotoSet, worn_as: np.ndarray | None, keep: bool, sight: Sight, wanted: np.ndarray
) -> np.ndarray:
    """`worn_as` are the items' slots, where somebody may be wearing them among other pieces."""
    thumbnails = [small * bool(own) for small, own in zip(photos.thumbnails, wanted, strict=True)]
    belief = sight.trait("color", palettes(thumbnails))
    if worn_as is None:
        return belief
    return own_colors.mended(
        belief, sight.vectors, thumbnails, np.where(wanted, worn_as, OTHER), keep
    )


def _undo_lone_children(stated: ItemTable, cells: dict[str, list[str]]) -> None:
    """A piece that was only taken for a child's needs others like it, or it would be in no look."""
    children = [row for row, age in enumerate(cells["age"]) if age == CHILD]
    slots = {cells["slot"][row] for row in children}
    if not {"top", "bottom", "shoes"}.intersection(cells["slot"]) <= slots:
        for row in children:
            cells["age"][row] = stated.column("age")[row] or ADULT


def _slots(
    evidence: SlotEvidence, sight: Sight | None, is_open: np.ndarray, kin: Kin
) -> tuple[np.ndarray, np.ndarray]:
    """Each item's slot, and whether it is `other` only for want of evidence."""
    items = evidence.items
    slots, unsure = items.slots.copy(), np.zeros(len(items), bool)
    if is_open.any():
        belief = evidence.belief.copy()
        belief[:, THING] *= kin.thing_odds
        belief /= belief.sum(1, keepdims=True)
        descriptions = items.column("description")
        if told := [row for row in np.flatnonzero(is_open & ~is_sure(belief)) if descriptions[row]]:
            labels = word_net.read([descriptions[row] for row in told]).belief("kind")
            belief[told] = with_weaker(belief[told], belief_in(labels), 0.06, 1)
        if len(vague := np.flatnonzero(is_open & ~is_sure(belief))):
            by_kin = np.array([kin.belief(items.column("title")[row]) for row in vague])
            belief[vague] = with_weaker(belief[vague], by_kin, 0.08, 1)
        shares = by_slot(with_weaker(belief, sight.classes, 0.002, 0.2) if sight else belief)
        best = shares[:, :OTHER].argmax(1)
        is_garment = (shares[:, :OTHER].max(1) >= LIKELY) & (shares[:, OTHER] <= MOST_DOUBT)
        slots = np.where(is_open, np.where(is_garment, best, OTHER), slots)
        unsure = is_open & ~is_garment & (shares[:, OTHER] < 1 - MOST_DOUBT)
    if sight:  # A title may end in a garment's name and still be a bottle's cap.
        is_thing = sight.classes[:, THING] > PLAINLY_A_THING
        overruled = is_thing & items.is_guessed("slot") & (slots != OTHER)
        slots, unsure = np.where(overruled, OTHER, slots), unsure | overruled
    return slots, unsure
