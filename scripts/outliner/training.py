"""Fitting the outliner to scenes."""

import random
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch
from PIL import Image
from torch import Tensor
from torch.nn import functional as F

from goeswith.cutouts import segmenter
from goeswith.cutouts.outliner import GARMENT, LOWER_PART, SIDE
from outliner.network import GRID, Outliner
from outliner.scenes import HUNG, Scene, from_afar, pasted, reframed, turned

BATCH, RATE, NO_TURN = 12, 3e-3, -100
MORE_OF = {"shoes": 3, "bag": 2, "accessory": 2}  # Phone photos have few of these.


class Example(NamedTuple):
    pixels: Tensor
    patches: Tensor
    mask: Tensor
    part: Tensor
    turns: Tensor


def example(scene: Scene) -> Example:
    pixels = np.array(scene.photo.resize((SIDE, SIDE), Image.Resampling.BILINEAR))
    mask = np.array(scene.mask.resize((SIDE, SIDE), Image.Resampling.BILINEAR))
    patches = torch.tensor(segmenter.patches_of(scene.photo, (GRID, GRID))).bfloat16()
    turns = scene.turns if scene.slot in (*HUNG, "bottom") and scene.part == GARMENT else NO_TURN
    return Example(torch.tensor(pixels), patches, *map(torch.tensor, (mask, scene.part, turns)))


def variants(scene: Scene, backdrops: list[Scene], draw: random.Random) -> Iterator[Scene]:
    if scene.part != GARMENT:
        # Legs alone are often not taken for somebody.
        part = GARMENT if scene.part == LOWER_PART and draw.random() < 0.5 else scene.part
        yield draw.choice([from_afar, from_afar, reframed])(scene._replace(part=part), draw)
        return
    for _ in range(MORE_OF.get(scene.slot, 1)):
        for each in (reframed(scene, draw), pasted(scene, draw.choice(backdrops), draw)):
            yield turned(each, draw.choice([0, 0, 0, 1, 2, 3]))


def batch_of(examples: list[Example]) -> Example:
    """Half are mirrored. The patches stay as they are under a change of light."""
    mirrored = [
        Example(
            *(each.flip(1) for each in own[:3]),
            own.part,
            own.turns.where(own.turns < 0, -own.turns % 4),
        )
        for own in examples[::2]
    ]
    batch = Example(*map(torch.stack, zip(*mirrored, *examples[1::2], strict=True)))
    gain = 1 + 0.15 * torch.randn(BATCH, 1, 1, 1) + 0.04 * torch.randn(BATCH, 1, 1, 3)
    return batch._replace(pixels=(batch.pixels * gain).clamp_(0, 255))


def loss_of(logits: Tensor, turns: Tensor, batch: Example) -> Tensor:
    """A small garment counts as much as a large one, and an edge or a hanger more than its size."""
    logits = logits[torch.arange(BATCH), batch.part]
    truth, belief = batch.mask / 255, logits.sigmoid()
    both = (belief * truth).sum((1, 2))
    overlap = (both + 1) / ((belief + truth).sum((1, 2)) - both + 1)
    upright = F.cross_entropy(turns, batch.turns, reduction="sum", ignore_index=NO_TURN) / BATCH
    around = F.avg_pool2d(F.avg_pool2d(truth[:, None], 8), 5, 1, 2, count_include_pad=False)
    weights = 1 + 8 * (F.interpolate(around, SIDE)[:, 0] - truth).abs()
    entropy = F.binary_cross_entropy_with_logits(logits, truth, weights)
    return entropy + 1 - overlap.mean() + 0.03 * upright


def trained(examples: list[Example], steps: int, network: Outliner | None = None) -> Outliner:
    torch.manual_seed(0)
    draw = random.Random(0)
    network = (network or Outliner()).to(memory_format=torch.channels_last).train()
    optimizer = torch.optim.AdamW(network.parameters(), RATE, (0.9, 0.98), weight_decay=0.05)
    for step in range(steps):
        optimizer.param_groups[0]["lr"] = RATE * min((step + 1) / 60, 1.5 * (1 - step / steps), 1)
        batch = batch_of(draw.sample(examples, BATCH))
        with torch.autocast("cpu", torch.bfloat16):
            logits, turns = network(batch.pixels, batch.patches)
        loss_of(logits, turns, batch).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimizer.step()
        optimizer.zero_grad()
    return network.eval()
