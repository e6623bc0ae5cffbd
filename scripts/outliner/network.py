"""The outliner: a head on the encoder's patches says what is where, and pixels place the edges."""

from itertools import pairwise
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from goeswith.cutouts.outliner import PARTS, SIDE

GRID, PATCH_WIDTH, HEAD = SIDE // 32, 2304, 128
WIDTHS = (16, 32, 64, 96)  # At a half of the side, a quarter, and so on.
DROPOUT = 0.3


def layer(inputs: int, outputs: int, stride: int = 1) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class Outliner(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.down = nn.ModuleList(
            nn.Sequential(layer(a, b, 2), *([layer(b, b)] * (a > 3)))
            for a, b in pairwise((3, *WIDTHS))
        )
        self.read = nn.Sequential(nn.Conv2d(PATCH_WIDTH, HEAD, 1), nn.BatchNorm2d(HEAD))
        self.near = nn.ModuleList(layer(HEAD, HEAD) for _ in range(2))
        self.far, self.turn = nn.Conv2d(HEAD, HEAD, 1), nn.Linear(HEAD, 4)
        self.spread = nn.Conv2d(HEAD, 4 * WIDTHS[-1], 1)
        self.middle = nn.ModuleList(layer(WIDTHS[-1], WIDTHS[-1]) for _ in range(3))
        steps = list(pairwise(WIDTHS[::-1]))
        self.narrow = nn.ModuleList(nn.Conv2d(a, b, 1) for a, b in steps)
        self.up = nn.ModuleList(layer(b, b) for _, b in steps)
        self.out = nn.ModuleList(nn.Conv2d(width, len(PARTS), 1) for width in WIDTHS[::-1])
        self.finest = nn.Conv2d(WIDTHS[0], 4 * len(PARTS), 1)

    def forward(self, pixels: Tensor, patches: Tensor) -> tuple[Tensor, Tensor]:
        """Logits of each of `PARTS`, and of the quarter turns that it was given.

        Both inputs have their channels last, and the pixels are bytes.
        """
        maps, seen = pixels.permute(0, 3, 1, 2).float() / 64 - 2, []
        for down in self.down:
            seen.append(maps := down(maps))
        if self.training:
            patches = patches * (torch.rand_like(patches[:, :1, :1]) > DROPOUT) / (1 - DROPOUT)
        head = self.read(patches.permute(0, 3, 1, 2))
        head = head + self.near[0](head)
        head = head + self.near[1](head + self.far(head.mean((2, 3), keepdim=True)))
        maps = seen.pop() + F.pixel_shuffle(self.spread(head), 2)
        for middle in self.middle:
            maps = maps + middle(maps)
        logits = self.out[0](maps).float()
        for narrow, up, out in zip(self.narrow, self.up, self.out[1:], strict=True):
            maps = up(seen.pop() + F.interpolate(narrow(maps), scale_factor=2.0))
            logits = out(maps) + F.interpolate(logits, scale_factor=2.0, mode="bilinear")
        finest = self.finest(maps) + logits.repeat_interleave(4, 1)
        return F.pixel_shuffle(finest, 2), self.turn(head.mean((2, 3))).float()


def export(network: Outliner, path: Path) -> None:
    pixels = torch.zeros(1, SIDE, SIDE, 3, dtype=torch.uint8)
    example = pixels, torch.zeros(1, GRID, GRID, PATCH_WIDTH)
    names = {"input_names": ["pixels", "patches"], "output_names": ["logits", "turns"]}
    torch.onnx.export(network.eval(), example, path, opset_version=20, dynamo=False, **names)
