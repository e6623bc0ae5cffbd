"""The generator in PyTorch, for training. `goeswith.models.sketcher.generator` runs it in NumPy."""

import torch
from convolution import Convolution
from torch import Tensor, nn
from torch.nn import functional as F

from goeswith.catalog.slots import SLOTS
from goeswith.models.sketcher.generator import GRID, OUTPUT_SCALE
from goeswith.models.sketcher.space import FEATURES

STYLE, SEED = 384, 64
STAGES = ((256,), (128, 128), (64, 64), (32,))  # Each block's channels.


class Block(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.first, self.second = Convolution(width, width), Convolution(width, width)
        self.style = nn.Linear(STYLE, 2 * width)

    def forward(self, maps: Tensor, style: Tensor) -> Tensor:
        scale, shift = self.style(style)[..., None, None].chunk(2, 1)
        return maps + self.second(F.relu(torch.addcmul(shift, self.first(maps), 1 + scale)))


class Stage(nn.Module):
    def __init__(self, inputs: int, widths: tuple[int, ...]) -> None:
        super().__init__()
        self.enter = Convolution(inputs, widths[0], 1)
        self.blocks = nn.ModuleList(map(Block, widths))


class Generator(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.read = nn.Linear(FEATURES + len(SLOTS) + 3, STYLE)
        # For practice alone. Sketches that lean are rougher, and rank no better.
        self.lean = nn.Linear(FEATURES, STYLE, bias=False)
        nn.init.zeros_(self.lean.weight)
        self.think = nn.ModuleList(nn.Linear(STYLE, STYLE) for _ in range(2))
        self.seed = nn.Linear(STYLE, GRID[0] * GRID[1] * SEED)
        inputs = (SEED, *(widths[0] for widths in STAGES))
        self.stages = nn.ModuleList(map(Stage, inputs, STAGES))
        self.out = Convolution(inputs[-1], 16)

    def forward(self, features: Tensor, slots: Tensor, colors: Tensor, leans: Tensor) -> Tensor:
        """(garments, 4, height, width): each pixel's offset from the colour, and mask's logit."""
        given = [features, 3 * F.one_hot(slots, len(SLOTS)), 6 * (colors - 0.5)]
        style = F.relu(self.read(torch.cat(given, 1)) + self.lean(leans))
        for layer in self.think:
            style = style + F.relu(layer(style))
        maps = self.seed(style).unflatten(1, (*GRID, SEED)).permute(0, 3, 1, 2)
        for depth, stage in enumerate(self.stages):
            maps = stage.enter(maps)
            maps = F.interpolate(maps, scale_factor=2) if depth else maps
            for block in stage.blocks:
                maps = block(maps, style)
        drawn = F.pixel_shuffle(self.out(maps), 2).float()
        return drawn * drawn.new_tensor(OUTPUT_SCALE)[:, None, None]
