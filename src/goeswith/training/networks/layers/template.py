"""The default model's template: a prediction of the partner's features, with several modes."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from goeswith.catalog.slots import SLOTS
from goeswith.models.pretrained_numpy import MODE_WIDTH
from goeswith.training.networks.layers.heads import Parallel, PerSlot, dropped

ROUNDS, MOST_ITEMS, LEAST_IN_A_MODE = 15, 3000, 6
UNUSED = -1e4  # The log share of a mode that a slot has too few items for.


class Template(nn.Module):
    """A mixture of Gaussians over each slot. The query gives the modes' odds and moves them all.

    How much likelier a candidate is under that mixture than under its slot's usual one is, as a
    logarithm and but for the query's own constant, code(query) . match(candidate). So one stored
    query vector serves every wanted slot.
    """

    CODE, SPACE, MODES = 48, 96, 24
    centre: Tensor
    modes: Tensor
    log_shares: Tensor

    def __init__(self, photo: int, sentence: int, hidden: int, dropout: float) -> None:
        super().__init__()
        self.dropout, self.width = dropout, max(min(photo or sentence, self.SPACE), 1)
        self.read, self.slot = Parallel(1, photo + sentence, hidden), PerSlot(1, hidden)
        self.write = nn.Linear(hidden, self.CODE)
        self.towards = nn.Parameter(
            torch.randn(self.width, self.CODE).repeat(len(SLOTS), 1, 1) * 0.05
        )
        self.odds = nn.Parameter(torch.randn(len(SLOTS), self.MODES, self.CODE) * 0.02)
        self.register_buffer("centre", torch.zeros(len(SLOTS), self.width))
        self.register_buffer("modes", torch.zeros(len(SLOTS), self.MODES, self.width))
        self.register_buffer("log_shares", torch.zeros(len(SLOTS), self.MODES))

    def fit(self, appearance: Tensor, slot: Tensor) -> None:
        leading, present = self._leading(appearance)
        for each in slot[present].unique():
            places = leading[present & (slot == each)]
            self.centre[each] = places.mean(0)
            count = min(max(len(places) // LEAST_IN_A_MODE, 1), self.MODES)
            modes, shares = _clusters(places - self.centre[each], count)
            self.modes[each, : len(modes)] = modes
            self.log_shares[each] = F.pad(shares.log(), (0, self.MODES - len(modes)), value=UNUSED)

    def code(self, photo: Tensor, sentence: Tensor, slot: Tensor) -> Tensor:
        inputs = dropped(torch.cat([photo, sentence], 1), self.dropout, self.training)
        hidden = F.gelu(self.read(inputs) + self.slot(slot))[0]
        return self.write(dropped(hidden, self.dropout, self.training))

    def match(self, appearance: Tensor, slot: Tensor) -> Tensor:
        leading, present = self._leading(appearance)
        matches = leading.new_zeros(len(slot), self.CODE)
        for each in slot[present].unique():
            rows = present & (slot == each)
            places, modes = leading[rows] - self.centre[each], self.modes[each]
            nearness = (places @ modes.T - modes.square().sum(1) / 2) / MODE_WIDTH
            belonging = (nearness + self.log_shares[each]).softmax(1)
            within = (places - belonging @ modes) @ self.towards[each] / self.width**0.5
            matches[rows] = within + (belonging - self.log_shares[each].exp()) @ self.odds[each]
        return matches

    def forward(self, code: Tensor, wanted: int) -> tuple[Tensor, Tensor]:
        """The template itself: each mode's log odds against the usual, and how they all move."""
        odds = code @ self.odds[wanted].T
        odds = odds - (odds @ self.log_shares[wanted].exp())[:, None]
        return odds, code @ self.towards[wanted].T / self.width**0.5

    def surprise(self, code: Tensor, match: Tensor, wanted: Tensor) -> Tensor:
        """For each pair, the partner's negative log-likelihood, less that with no query."""
        normaliser = code.new_zeros(len(code))
        for each in wanted.unique().tolist():
            odds, shift = self(code[wanted == each], each)
            mass = (odds + self.log_shares[each].log_softmax(0)).logsumexp(1)
            normaliser[wanted == each] = mass + shift.square().sum(1) / 2
        return normaliser - (code * match).sum(1)

    def _leading(self, appearance: Tensor) -> tuple[Tensor, Tensor]:
        leading = appearance[:, : self.width]
        leading = F.pad(leading, (0, self.width - leading.shape[1]))
        return leading, (leading != 0).any(1)


def _clusters(points: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """K-means: the centres, and the share of the points that each has."""
    points = points[torch.randperm(len(points))[:MOST_ITEMS]]
    centres = points[:count]
    for _ in range(ROUNDS):
        members = F.one_hot(torch.cdist(points, centres).argmin(1), len(centres)).T.float()
        members = members[members.any(1)]
        centres = members @ points / members.sum(1, keepdim=True)
    return centres, members.mean(1)
