"""How often an item tends to be styled, against a typical one of its slot."""

import torch
from torch import Tensor, nn

from goeswith.catalog.slots import SLOTS

RIDGE = 200


class Prior(nn.Module):
    """An estimate from an item's features, plus ln(times styled / the slot's median) above zero.

    The estimate averages zero, so what is new is not buried, and being styled only ever adds.
    """

    typical: Tensor
    centre: Tensor
    slope: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        self.register_buffer("typical", torch.ones(len(SLOTS)))
        self.register_buffer("centre", torch.zeros(len(SLOTS), width))
        self.register_buffer("slope", torch.zeros(len(SLOTS), width))

    def fit(self, features: Tensor, slots: Tensor, styled: Tensor) -> None:
        for slot in slots.unique():
            own, counts = features[slots == slot], styled[slots == slot]
            self.typical[slot], self.centre[slot] = counts.median(), own.mean(0)
            own = own - own.mean(0)
            spread = own.T @ own + RIDGE * torch.eye(own.shape[1], device=own.device)
            self.slope[slot] = torch.linalg.solve(spread, own.T @ counts.log())

    def forward(self, features: Tensor, slots: Tensor, styled: Tensor) -> Tensor:
        estimate = ((features - self.centre[slots]) * self.slope[slots]).sum(1) * features.any(1)
        return estimate + (styled / self.typical[slots]).clamp(min=1).log()
