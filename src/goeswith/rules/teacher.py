"""AKD-DBPR's teacher, which any model can be distilled from."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from goeswith.models.base import Batch, Step, margins
from goeswith.rules.attention import HIDDEN, confidences, pull


def teacher_share(epoch: int, schedule: float) -> float:
    """rho, for epochs counted from 1."""
    return 1 - schedule**epoch


class Teacher(nn.Module):
    def __init__(self, rules: int, item_width: int, strength: float, uniform: bool) -> None:
        super().__init__()
        self.strength = strength
        self.weights = nn.ParameterDict(
            {"projection": torch.randn(item_width, 3 * HIDDEN) / item_width**0.5}
        )
        if not uniform:
            self.weights.update(
                {"rules": torch.randn(rules, HIDDEN) * 0.1, "output": torch.zeros(HIDDEN)}
            )

    def belief(self, margin: Tensor, i: Tensor, j: Tensor, k: Tensor, sides: Tensor) -> Tensor:
        """q(j beats k), from the student's margin m_ij - m_ik and the projected items."""
        confidence = confidences(torch, dict(self.weights), i, j, k, sides)
        return torch.sigmoid(margin + pull(confidence, sides, self.strength))

    def forward(self, step: Step, batch: Batch, sides: Tensor) -> Tensor:
        """Cross-entropy(q, p) over the usable triplets.

        The student is held still inside q, so it learns through p and the attention through q.
        """
        margin = margins(step.scores)
        pair, negative = ((sides != 0).any(-1) & batch.usable).nonzero(as_tuple=True)
        items = step.candidates.detach().float() @ self.weights["projection"]
        i, j, k = batch.query[pair], batch.choices[pair, 0], batch.choices[pair, negative + 1]
        i, j, k = (items.index_select(0, rows) for rows in (i, j, k))
        taught = self.belief(margin.detach()[pair, negative], i, j, k, sides[pair, negative])
        q = margin.detach().sigmoid().index_put((pair, negative), taught.float())
        losses = F.binary_cross_entropy_with_logits(margin, q, reduction="none")
        return (losses * batch.usable).sum() / batch.usable.sum().clamp(min=1)
