"""The colour of each piece in a photo of somebody, from the pass that gave the photo's vector.

The whole photo's colour is often that of another piece. `scripts/build_colors.py` fits this.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from goeswith.cache import Cache, digest
from goeswith.catalog.slots import BOTTOM, DRESS, OUTERWEAR, TOP
from goeswith.catalog.values import COLORS
from goeswith.cutouts import segmenter
from goeswith.cutouts.pieces import FOUND_SLOTS
from goeswith.encoders import choice
from goeswith.encoders.activation import softmax
from goeswith.encoders.base import Glance
from goeswith.encoders.layers import Layers
from goeswith.encoders.palette import shades_of
from goeswith.progress import for_each

WEIGHTS = Path(__file__).with_name("colors.safetensors")
MISTAKEN_FOR = {TOP: (OUTERWEAR, DRESS), BOTTOM: (DRESS,), DRESS: (TOP,), OUTERWEAR: (TOP, DRESS)}
MISTAKEN_SHARE = 0.1
SHARPNESS = 4  # Of a mask: what is surely the piece counts, and its rim hardly does.


def traces(glance: Glance) -> np.ndarray:
    """For each of `FOUND_SLOTS`, a histogram of its pixels, and the mean of its patches."""
    patches = segmenter.joined(glance.states)
    masks = softmax(segmenter.logits(patches)) @ _labels_of_slots()
    (height, width, _), (rows, columns, _) = masks.shape, patches.shape
    masks = masks**SHARPNESS + 1e-12
    masks /= masks.sum((0, 1))
    pixels = glance.pixels.reshape(3, height, -1, width, glance.pixels.shape[2] // width)
    shades = shades_of(pixels.sum(2, np.float32).sum(3).reshape(3, -1) / pixels[0, 0, :, 0].size)
    by_patch = masks.reshape(rows, segmenter.DETAIL, columns, segmenter.DETAIL, -1).sum((1, 3))
    means = np.tensordot(by_patch, patches, ([0, 1], [0, 1]))
    return np.hstack([np.sqrt(masks.reshape(height * width, -1).T @ shades), means])


def note(glance: Glance) -> None:
    """While a catalogue is encoded, and before its slots are known."""
    if segmenter.shows_somebody(glance.vector[None])[0]:
        _notes().put(_key(glance.vector), _evidence(glance))


def mended(
    belief: np.ndarray,
    vectors: np.ndarray,
    thumbnails: Sequence[bytes],
    slots: np.ndarray,
    keep: bool,
) -> np.ndarray:
    """Whole photos' beliefs in the colours, with that of the item itself where it is worn."""

    def evidence(row: int) -> np.ndarray:
        if (stored := _notes().get(key := _key(vectors[row]))) is None:
            stored = _evidence(choice.patch_encoder().glance(thumbnails[row]))
            if keep:
                _notes().put(key, stored)
        by_slot = np.frombuffer(stored, np.float16).reshape(-1, len(COLORS))
        return by_slot[FOUND_SLOTS.index(slots[row])]

    belief = belief.copy()
    rows = np.flatnonzero(segmenter.shows_somebody(vectors) & np.isin(slots, FOUND_SLOTS))
    if len(rows):
        logits = for_each(evidence, rows.tolist(), "Reading worn pieces' colours")
        belief[rows] = softmax(np.array(logits, np.float32))
    return belief


def _evidence(glance: Glance) -> bytes:
    """Each slot's logits: by its own part of the photo, and by captions such as "red shoes"."""
    by_captions = _reader().weights["captions"] @ glance.vector.astype(np.float32)
    return (_reader().linear(traces(glance), "color") + by_captions).astype(np.float16).tobytes()


@cache
def _labels_of_slots() -> np.ndarray:
    table = np.zeros((segmenter.LABELS, len(FOUND_SLOTS)), np.float32)
    for at, slot in enumerate(FOUND_SLOTS):
        table[np.array(MISTAKEN_FOR.get(slot, ()), int) + 1, at] = MISTAKEN_SHARE
        table[slot + 1, at] = 1
    return table


def _key(vector: np.ndarray) -> str:
    return digest(vector.astype(np.float16).tobytes())


def _notes() -> Cache:
    return Cache(f"own colours {_version()}")


@cache
def _version() -> str:
    return digest(segmenter.WEIGHTS.read_bytes() + WEIGHTS.read_bytes())


@cache
def _reader() -> Layers:
    return Layers.read(WEIGHTS)
