"""Training the head that labels a photo's patches."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import torch
from backdrops import on_backdrop
from convolution import Convolution
from finder.street import View, photos_of, recoloured, views
from PIL import Image
from torch import Tensor, nn
from torch.nn import functional as F

from goeswith.cutouts import segmenter
from goeswith.cutouts.segmenter import COARSE, DETAIL, FINE, LABELS, Grid
from goeswith.encoders.layers import Layers
from goeswith.encoders.pixels import garment_box

WIDTH, BLOCKS, DROPOUT = 128, 4, 0.4
STEPS, BATCH, RATE = 3000, 12, 1.5e-3
UNWORN = 260
LABEL_WEIGHTS = torch.tensor([0.4, 1.5, 1, 1, 1, 2, 2, 1, 1, 1])
Examples = dict[Grid, tuple[Tensor, Tensor]]


def worn_views(street: Path) -> Iterator[tuple[View, tuple[Grid, ...]]]:
    draw = random.Random(0)
    for path, mask in photos_of(street, "train"):
        yield from views(Image.open(path).convert("RGB"), mask, draw)


def harder_views(street: Path, flat_photos: list[Path]) -> Iterator[tuple[View, tuple[Grid, ...]]]:
    """Bright clothes, and those that nobody wears, which are all backdrop."""
    draw, noise = random.Random(1), np.random.default_rng(0)
    for path, mask in photos_of(street, "train"):
        yield recoloured(Image.open(path).convert("RGB"), mask, draw), FINE
    for path in draw.sample(flat_photos, UNWORN):
        photo = Image.open(path).convert("RGB")
        if draw.random() < 0.6:
            photo = on_backdrop(
                path, noise.uniform(60, 200) + noise.normal(0, 20, 3), 40 ** noise.random(2), noise
            )
        if draw.random() < 0.6:
            photo = photo.crop(garment_box(photo, margin=0.05))
        yield (photo, Image.new("L", photo.size)), draw.choice([COARSE, FINE])


def examples(shown: Iterable[tuple[View, tuple[Grid, ...]]]) -> Examples:
    found = defaultdict(list)
    for (photo, labels), grids in shown:
        grid = segmenter.grid_for(photo, grids)
        small = labels.resize((DETAIL * grid[1], DETAIL * grid[0]), Image.Resampling.NEAREST)
        patches = torch.tensor(segmenter.patches_of(photo, grid)).bfloat16()
        found[grid].append((patches, torch.tensor(np.asarray(small))))
    return {grid: tuple(map(torch.stack, zip(*own, strict=True))) for grid, own in found.items()}


class Block(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.near, self.far = Convolution(WIDTH, WIDTH), nn.Linear(WIDTH, WIDTH)

    def forward(self, maps: Tensor) -> Tensor:
        return maps + F.relu(self.near(maps) + self.far(maps.amax((2, 3)))[..., None, None])


class Head(nn.Module):
    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.read, self.out = nn.Linear(inputs, WIDTH), Convolution(WIDTH, LABELS * DETAIL**2)
        self.blocks = nn.Sequential(*(Block() for _ in range(BLOCKS)))

    def forward(self, patches: Tensor) -> Tensor:
        maps = self.blocks(self.read(patches).permute(0, 3, 1, 2))
        return F.pixel_shuffle(self.out(maps), DETAIL).float()


def loss_of(logits: Tensor, labels: Tensor) -> Tensor:
    """Dice's term makes a small piece count as much as a large one."""
    beliefs, truth = logits.softmax(1), F.one_hot(labels, LABELS).permute(0, 3, 1, 2)
    dice = (2 * (beliefs * truth).sum((2, 3)) + 10) / ((beliefs + truth).sum((2, 3)) + 10)
    return F.cross_entropy(logits, labels, LABEL_WEIGHTS) + (1 - dice).mean()


def trained(data: Examples) -> Head:
    torch.manual_seed(0)
    draw, grids = random.Random(0), list(data)
    sample = torch.cat([patches[:30].flatten(0, 2) for patches, _ in data.values()]).float()
    mean, spread = sample.mean(0), sample.std(0)
    head = Head(len(mean))
    inner = [each for each in head.blocks.parameters() if each.dim() == 2] + [head.read.weight]
    rest = [each for each in head.parameters() if not any(each is other for other in inner)]
    optimizers = (
        torch.optim.Muon(inner, weight_decay=0.3, adjust_lr_fn="match_rms_adamw", ns_steps=4),
        torch.optim.AdamW(rest, fused=True),
    )
    for step, grid in enumerate(draw.choices(grids, [len(data[g][0]) for g in grids], k=STEPS)):
        rows = torch.randint(len(data[grid][0]), (BATCH,))
        patches, labels = (each[rows] for each in data[grid])
        kept = (torch.rand(BATCH, 1, 1, len(mean)) > DROPOUT) / (1 - DROPOUT) / spread
        with torch.autocast("cpu", torch.bfloat16):
            logits = head((patches - mean.bfloat16()) * kept.bfloat16())
        loss_of(logits, labels.long()).backward()
        for optimizer in optimizers:
            optimizer.param_groups[0]["lr"] = RATE * min((step + 1) / 100, 1 - step / STEPS)
            optimizer.step()
            optimizer.zero_grad()
    head.requires_grad_(False).read.weight.div_(spread)
    head.read.bias -= head.read.weight @ mean
    return head


def weights_of(head: Head, patches: Tensor) -> dict[str, np.ndarray]:
    """Once NumPy is seen to give the same on these patches."""
    weights = {name: value.numpy() for name, value in head.state_dict().items()}
    run = segmenter.logits(patches.float().numpy(), Layers(weights))
    np.testing.assert_allclose(run, head(patches.float()[None])[0].permute(1, 2, 0), atol=1e-2)
    return weights
