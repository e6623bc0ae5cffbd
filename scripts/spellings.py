"""`word_net.Spellings`, for training."""

from collections.abc import Callable

import numpy as np
import torch
from safetensors.numpy import save
from torch import nn

from goeswith.attributes.word_net import runs


class Spellings(nn.Module):
    def __init__(self, known_runs: list[str], width: int) -> None:
        super().__init__()
        self.number_of = {run: at for at, run in enumerate(known_runs)}
        self.numbers: dict[str, list[int]] = {}
        self.table = nn.EmbeddingBag(len(known_runs), width, mode="sum", sparse=True)
        nn.init.normal_(self.table.weight, std=0.05)

    def forward(self, distinct: list[str]) -> torch.Tensor:
        for token in distinct:
            if token not in self.numbers:
                self.numbers[token] = [self.number_of.get(run, 0) for run in runs(token)]
        counts = torch.tensor([len(self.numbers[token]) for token in distinct])
        numbers = torch.tensor([number for token in distinct for number in self.numbers[token]])
        # Runs are dropped at random, so that a word still reads with a slip or another ending.
        kept = (numbers > 0) & (torch.rand(len(numbers)) > 0.1)
        sums = self.table(numbers, counts.cumsum(0) - counts, kept / 0.9)
        return sums / counts.clamp(1).sqrt()[:, None]


def stepper(net: nn.Module, rate: float, decay: float, steps: int) -> Callable[[], None]:
    """What takes a step, for a network that has `spellings`. The rate rises, and then falls."""
    dense = [weight for name, weight in net.named_parameters() if not name.startswith("spellings")]
    optimisers = [
        torch.optim.AdamW(dense, rate, weight_decay=decay),
        torch.optim.SparseAdam(list(net.spellings.parameters()), 2e-2),
    ]
    schedules = [
        torch.optim.lr_scheduler.LambdaLR(each, lambda step: min(step / 100, 1 - step / steps))
        for each in optimisers
    ]

    def step() -> None:
        for optimiser, schedule in zip(optimisers, schedules, strict=True):
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()

    return step


def as_file(weights: dict[str, torch.Tensor], spellings: Spellings) -> bytes:
    """A network's weights in half precision, and its table in integers."""
    own = {n: w.detach().numpy() for n, w in weights.items() if not n.startswith("spellings")}
    table = spellings.table.weight.detach().numpy().copy()
    table[0], scale = 0, np.quantile(np.abs(table), 0.9999) / 127
    stored = {name: weight.astype(np.float16) for name, weight in own.items()} | {
        "table": (table / scale).round().clip(-127, 127).astype(np.int8),
        "scale": np.array([scale], np.float32),
        "runs": np.frombuffer("\n".join(spellings.number_of).encode(), np.uint8),
    }
    return save(stored)
