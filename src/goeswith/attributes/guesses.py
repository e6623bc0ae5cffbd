"""Filling every field that the shop left empty, from the encoders' view of its words and photo."""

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
from goeswith.attributes.traits import guess_traits
from goeswith.catalog.items import FIELDS, UNSURE, ItemTable
from goeswith.catalog.slots import OTHER, SLOTS
from goeswith.cutouts import own_colors, segmenter
from goeswith.encoders.choice import is_siglip
from goeswith.encoders.spec import DEFAULT_PHOTO_ENCODER, FeatureSpec, PhotoEncoderSpec
from goeswith.encoders.vectors import photo_vectors
from goeswith.readers.photo_set import PhotoSet

# An item joins looks if its best slot has this share of the belief, and `other` no more than that.
LIKELY, MOST_DOUBT = 0.35, 0.35
CLEAR_PHOTO = 0.7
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
    kin, has_lines = Kin(catalog), any(catalog.column("gender"))
    for rows, part in colors.in_parts(catalog, range(len(catalog)) if only is None else only):
        is_open = np.array([not slot for slot in part.column("slot")])
        sentences = None
        if spec.has_default_text_encoder and any(part.texts):
            sentences = content["sentence"][rows] * is_open[:, None]
        evidence = SlotEvidence(part, sentences)
        sight = _sight(spec, photo_set, content, rows, is_open, keep)
        slots, unsure = _slots(evidence, sight, is_open, kin)
        leaders = colors.leaders(part, "slot", np.where(unsure, "", slots.astype(str)).tolist())
        slots, marks[UNSURE][rows] = slots[leaders], unsure[leaders]
        closer = None
        if sight and may_be_worn and spec.has_default_photo_encoder:
            seen = content["photo"][rows], photo_set.take(rows.tolist())
            closer = partial(_own_colors, sight, *seen, slots, keep)
        guesses = guess_traits(evidence, slots, sight, has_lines, closer)
        for row, slot in zip(rows.tolist(), slots.tolist(), strict=True):
            cells["slot"][row] = SLOTS[slot]
        for name, own in guesses.items():
            _fill(cells[name], marks[name], rows, own, name)
    return colors.alike(catalog.with_columns(**cells).with_guessed(**marks))


def guessed_from_words(catalog: ItemTable) -> ItemTable:
    """The same with no encoder, and so with no download."""
    return guessed(catalog, PhotoSet.of_uploads([b""] * len(catalog)), FeatureSpec(), {})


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
    photo_set: PhotoSet,
    content: Features,
    rows: np.ndarray,
    is_open: np.ndarray,
    keep: bool,
) -> Sight | None:
    photos = photo_set.take(rows.tolist())
    if not any(photos.digests):
        return None
    if encoder := caption_reader(spec):
        sight = Sight(encoder, content["photo"][rows])
    else:  # Only a slot is worth running a second encoder for.
        photos.digests = [key * bool(own) for key, own in zip(photos.digests, is_open, strict=True)]
        if not any(photos.digests):
            return None
        encoder = PhotoEncoderSpec(DEFAULT_PHOTO_ENCODER)
        sight = Sight(encoder, photo_vectors(encoder, photos, {}, keep))
    # Where the slot is in doubt, the photo is encoded again with every patch.
    every: dict[str, Any] = {"fewer": "all", "merged": "whole"}
    is_doubtful = is_open & sight.seen & (by_slot(sight.classes).max(1) < CLEAR_PHOTO)
    if encoder.name == DEFAULT_PHOTO_ENCODER:  # There the doubt is which piece is for sale.
        is_doubtful &= ~segmenter.shows_somebody(sight.vectors)
    if encoder.patches in every and (again := np.flatnonzero(is_doubtful).tolist()):
        thorough = replace(encoder, patches=every[encoder.patches])
        sight.vectors[again] = photo_vectors(thorough, photos.take(again), {}, keep)
    return sight


def _own_colors(
    sight: Sight,
    vectors: np.ndarray,
    photo_set: PhotoSet,
    slots: np.ndarray,
    keep: bool,
    wanted: np.ndarray,
) -> np.ndarray:
    slots = np.where(wanted, slots, OTHER)
    return own_colors.mended(sight.likeness("color"), vectors, photo_set.thumbnails, slots, keep)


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
