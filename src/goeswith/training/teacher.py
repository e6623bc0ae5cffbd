"""AKD-DBPR's teacher, which any model can be distilled from."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from goeswith.rules.attention import HIDDEN, confidences, pull
from goeswith.training.networks.base import Batch, Step, masked_mean, pick


def teacher_share(epoch: int, schedule: float) -> float:
    """rho, for epochs counted from 1."""
    return 1 - schedule**epoch


class Teacher(nn.Module):
    """`among_negatives` also teaches which of two wrong partners is the better.

    A rule that the outfits never show needs this: against the true partner the student is
    already sure, and a teacher that starts from its belief hardly differs from it.
    """

    def __init__(
        self,
        rules: int,
        item_width: int,
        strength: float,
        uniform: bool,
        among_negatives: bool = False,
    ) -> None:
        super().__init__()
        self.strength, self.among_negatives = strength, among_negatives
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

    def forward(self, step: Step, batch: Batch, rewards: Tensor) -> Tensor:
        """Cross-entropy(q, p) over the usable triplets. `rewards` is per pair, choice and rule."""
        columns = torch.arange(1, batch.choices.shape[1], device=rewards.device)
        loss, _ = self._distil(step, batch, rewards, 0 * columns, columns)
        if self.among_negatives:
            more, ruled_share = self._distil(step, batch, rewards, columns.roll(1), columns)
            loss = loss + more / max(ruled_share, 0.01) ** 0.5  # Or a narrow rule is drowned out.
        return loss

    def _distil(
        self, step: Step, batch: Batch, rewards: Tensor, j: Tensor, k: Tensor
    ) -> tuple[Tensor, float]:
        """The loss on columns `j` against `k`, and the share of them that a rule decides.

        The student is held still inside q, so it learns through p, and attention through q.
        """
        margin, sides = step.scores[:, j] - step.scores[:, k], rewards[:, j] - rewards[:, k]
        usable = F.pad(batch.usable, (1, 0), value=True)
        usable = usable[:, j] & usable[:, k]
        ruled = pair, column = ((sides != 0).any(-1) & usable).nonzero(as_tuple=True)
        items = step.candidates.detach().float() @ self.weights["projection"]
        rows = batch.query[pair], batch.choices[pair, j[column]], batch.choices[pair, k[column]]
        query, first, second = (pick(items, each) for each in rows)
        taught = self.belief(margin.detach()[ruled], query, first, second, sides[ruled])
        q = margin.detach().sigmoid().index_put(ruled, taught.float())
        losses = F.binary_cross_entropy_with_logits(margin, q, reduction="none")
        return masked_mean(losses, usable), len(pair) / usable.numel()
