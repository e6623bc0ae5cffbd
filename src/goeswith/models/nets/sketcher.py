"""The default model's decoder: from a template in feature space to a picture.

It learns a codebook of prototypes per slot, each the average of many alike garments, in pixels
and in the template's space. A template is drawn as a blend of the prototypes that it scores best.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from goeswith.catalog.slots import BOTTOM, OTHER, SLOTS

PROTOTYPES = [44 if slot == BOTTOM else 2 if slot == OTHER else 18 for slot in range(len(SLOTS))]
LEAST_GARMENTS = 8  # In a prototype, where the slot has that many to spare.
MOST_GARMENTS = 3000
ROUNDS = 20
SHARPNESS = 4.0


def _evened(values: Tensor) -> Tensor:
    centred = values.flatten(1) - values.flatten(1).mean(0)
    return centred / (centred.square().sum(1).mean().sqrt() + 1e-6)


def _shapes(pixels: Tensor) -> Tensor:
    """Where each picture differs from its backdrop, whatever the garment's colour."""
    small = F.adaptive_avg_pool2d(pixels.float(), 16)
    backdrop = (small[..., :1] + small[..., -1:]) / 2
    difference = (small - backdrop).abs().mean(1).flatten(1)
    return (difference / (difference.quantile(0.85, 1, keepdim=True) + 2)).clamp(max=1)


def _cores(points: Tensor, count: int) -> Tensor:
    """K-means, as a (clusters, points) table of the more typical half of each cluster."""
    centres = points[torch.randperm(len(points))[:count]]
    least = min(LEAST_GARMENTS, max(len(points) // (2 * count), 1))
    for _ in range(ROUNDS):
        members = F.one_hot(torch.cdist(points, centres).argmin(1), len(centres)).T.float()
        members = members[members.sum(1) >= least]
        centres = members @ points / members.sum(1, keepdim=True)
    ranks = torch.cdist(centres, points).masked_fill(members == 0, torch.inf).argsort(1).argsort(1)
    return (ranks < (members.sum(1, keepdim=True) / 2).clamp(min=least)).float()


class Sketcher(nn.Module):
    pictures: Tensor
    places: Tensor
    slots: Tensor

    def __init__(self, width: int, side: int) -> None:
        super().__init__()
        total = sum(PROTOTYPES)
        self.register_buffer("pictures", torch.zeros(total, 3, side, side, dtype=torch.uint8))
        self.register_buffer("places", torch.zeros(total, width))
        self.register_buffer("slots", torch.full((total,), -1))

    def fit(self, places: Tensor, slots: Tensor, pixels: Tensor, has_photo: Tensor) -> None:
        for slot in slots[has_photo].unique().tolist():
            rows = (has_photo & (slots == slot)).nonzero()[:, 0]
            rows = rows[torch.randperm(len(rows))[:MOST_GARMENTS]]
            own = pixels[rows].float()
            views = (_shapes(own), F.adaptive_avg_pool2d(own, 8), places[rows])
            count = max(1, min(PROTOTYPES[slot], len(rows) // 3))
            members = _cores(torch.cat([_evened(view) for view in views], 1), count)
            shares = members / members.sum(1, keepdim=True)
            span = slice(start := sum(PROTOTYPES[:slot]), start + len(shares))
            self.pictures[span] = torch.tensordot(shares, own, 1).round().byte()
            self.places[span], self.slots[span] = shares @ places[rows], slot

    def forward(self, templates: Tensor, slot: int) -> Tensor:
        pictures, scores = (
            self.pictures[self.slots == slot],
            templates @ self.places[self.slots == slot].T,
        )
        scores = scores / (scores.std(1, correction=0, keepdim=True) + 1e-6)
        # Only prototypes shaped like the best one join it, or a skirt would ghost over trousers.
        unlike = torch.cdist(_shapes(pictures), _shapes(pictures)).square()
        weights = (SHARPNESS * scores - unlike[scores.argmax(1)]).softmax(1)
        drawn = torch.tensordot(weights, pictures / 127.5 - 1, 1)
        detail = drawn - F.avg_pool2d(drawn, 7, 1, 3, count_include_pad=False)
        # Deepening faint shadows brings out a pale garment's outline.
        return drawn + 0.2 * torch.tanh(12 * detail).clamp(max=0.15)
