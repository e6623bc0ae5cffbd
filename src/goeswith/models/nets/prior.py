"""How often an item tends to be styled, against a typical one of its slot."""

import torch
from torch import Tensor, nn

from goeswith.catalog.slots import SLOTS

RIDGE = 200


class Prior(nn.Module):
    """ln(times styled / the slot's median).

    An item in no outfit gets an estimate from its features that averages zero, so the prior
    never buries what is new. A styled item gets no less, so it is never marked down for that.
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
        return torch.maximum((styled / self.typical[slots]).log(), estimate)
