"""Fitting what reads a worn piece's colour, by logistic regression.

Myntra's photos have the shop's own colours. A street piece has the one that the encoder gives
its true cut-out.
"""

import csv
import random
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from finder.somebody import ENCODER, vectors_of
from finder.street import photos_of, recoloured
from PIL import Image
from torch.nn import functional as F

from goeswith.attributes.captions import SHARPNESS, Sight, label_vectors
from goeswith.attributes.style import codes_of
from goeswith.cache import digest
from goeswith.catalog.items import ItemTable
from goeswith.catalog.slots import SHOES, SLOTS
from goeswith.catalog.values import COLORS
from goeswith.cutouts import own_colors, segmenter
from goeswith.cutouts.pieces import (
    FOUND_SLOTS,
    WornPiece,
    box_of,
    cut_out,
    in_pixels,
    window_around,
)
from goeswith.encoders import choice
from goeswith.encoders.base import unit
from goeswith.encoders.palette import CELLS
from goeswith.encoders.vectors import caption_vectors
from goeswith.progress import for_each
from goeswith.readers import photos

PENALTIES = 3.0, 1000.0  # On the histogram's weights and on the patches'. Chosen on validation.
FORMS = ("a photo of a {}.", "{}", "a person wearing a {}.")
NOUNS = {"top": ("top", "shirt"), "bottom": ("pants", "shorts", "skirt"), "dress": ("dress",)}
NOUNS |= {"outerwear": ("jacket", "coat"), "shoes": ("shoes",), "bag": ("bag",)}


class Piece(NamedTuple):
    photo: bytes
    slot: int
    color: np.ndarray  # A belief.


def shop_pieces(myntra: Path, split: str) -> list[Piece]:
    """Three fifths are for training, and a fifth each for validation and test."""
    with (myntra / "labels.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    cells = {"id": [row["image"] for row in rows], "color": [row["color"] for row in rows]}
    pieces = [
        Piece((myntra / row["image"]).read_bytes(), slot, np.eye(len(COLORS))[code])
        for row, code in zip(rows, codes_of(ItemTable(cells))["color"], strict=True)
        if code < len(COLORS)
        and (slot := SLOTS.index(row["slot"])) in FOUND_SLOTS
        and {0: "valid", 1: "test"}.get(int(digest(row["image"]), 16) % 5, "train") == split
    ]
    is_worn = segmenter.shows_somebody(vectors_of([piece.photo for piece in pieces]))
    return [piece for piece, worn in zip(pieces, is_worn, strict=True) if worn]


def street_pieces(street: Path, split: str) -> list[Piece]:
    found = list(_cut_outs(street, split))
    beliefs = Sight(ENCODER, vectors_of([own for _, _, own in found])).belief("color")
    return [Piece(*each[:2], belief) for each, belief in zip(found, beliefs, strict=True)]


def _cut_outs(street: Path, split: str) -> Iterator[tuple[bytes, int, bytes]]:
    """The figure fills the picture, as in a shop. Every other one for training is dyed."""
    draw = random.Random(0)
    for number, (path, mask) in enumerate(photos_of(street, split)):
        if not mask.getbbox():
            continue
        photo = Image.open(path).convert("RGB")
        if split == "train" and number % 2:
            photo, mask = recoloured(photo, mask, draw)
        else:
            box = in_pixels(window_around(np.asarray(mask) > 0), photo.size)
            photo, mask = photo.crop(box), mask.crop(box)
        for slot in FOUND_SLOTS:
            if (own := np.asarray(mask) == slot + 1).mean() > (0.006 if slot == SHOES else 0.03):
                left, top, right, bottom = in_pixels(box_of(own), photo.size)
                piece = cut_out(photo, WornPiece(slot, box_of(own), own[top:bottom, left:right]))
                yield photos.encode(photo, "JPEG"), slot, photos.encode(piece, "JPEG")


def _captions() -> np.ndarray:
    """(2, slots, colours, width): the captions for any garment, and those that name the slot's."""

    def of_slot(nouns: tuple[str, ...]) -> np.ndarray:
        said = [form.format(f"{c} {noun}") for form in FORMS for noun in nouns for c in COLORS]
        vectors = caption_vectors(ENCODER, said).astype(np.float32)
        return unit(vectors.reshape(-1, len(COLORS), vectors.shape[1]).sum(0))

    own = np.stack([of_slot(NOUNS[SLOTS[slot]]) for slot in FOUND_SLOTS])
    both = np.stack(np.broadcast_arrays(label_vectors(ENCODER)["color"], own))
    return SHARPNESS * (both - both.mean(2, keepdims=True))


def examples(pieces: list[Piece]) -> list[np.ndarray]:
    def look(photo: bytes) -> tuple[np.ndarray, np.ndarray]:
        glance = choice.patch_encoder().glance(photo)
        return own_colors.traces(glance), (captions @ glance.vector).transpose(1, 2, 0)

    distinct, captions = list(dict.fromkeys(piece.photo for piece in pieces)), _captions()
    seen = dict(zip(distinct, for_each(look, distinct, "Looking"), strict=True))
    own = [[each[FOUND_SLOTS.index(p.slot)] for each in seen[p.photo]] + [p.color] for p in pieces]
    return [np.array(column, np.float32) for column in zip(*own, strict=True)]


def fit(data: list[np.ndarray]) -> dict[str, np.ndarray]:
    traces, likeness, colors = map(torch.tensor, data)
    mean = traces.mean(0)
    scale = torch.where(torch.arange(len(mean)) < CELLS, *PENALTIES) ** -0.5
    shapes = (len(COLORS), len(mean)), len(COLORS), 2
    weight, bias, shares = parameters = [torch.zeros(each, requires_grad=True) for each in shapes]
    optimizer = torch.optim.LBFGS(parameters, max_iter=400, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        logits = (traces - mean) @ (weight * scale).T + bias + likeness @ shares
        value = F.cross_entropy(logits, colors, reduction="sum")
        (value := value + (weight.square().sum() + bias.square().sum()) / 2).backward()
        return value

    optimizer.step(loss)
    weight, bias, shares = (each.detach().numpy() for each in (weight * scale, bias, shares))
    captions = np.tensordot(shares, _captions(), 1)
    return {
        "color.weight": weight,
        "color.bias": bias - weight @ mean.numpy(),
        "captions": captions,
    }
