"""Linear maps that centre, turn and scale features."""

import torch
from torch import Tensor, nn


class Principal(nn.Module):
    """The leading principal components. `whitening` from 0 to 1 evens out their spread."""

    mean: Tensor
    basis: Tensor

    def __init__(self, inputs: int, outputs: int, whitening: float = 0.5) -> None:
        super().__init__()
        self.width, self.whitening = min(inputs, outputs), whitening
        self.register_buffer("mean", torch.zeros(inputs))
        self.register_buffer("basis", torch.zeros(inputs, self.width))

    def fit(self, vectors: Tensor) -> None:
        if len(vectors) < 2 or not self.width:
            return
        vectors = vectors.cpu().double()
        centred = vectors - vectors.mean(0)
        variance, directions = torch.linalg.eigh(centred.T @ centred / len(vectors))
        variance, directions = variance.flip(0)[: self.width], directions.flip(1)[:, : self.width]
        # The floor keeps directions that few items span from being blown up.
        scale = (variance + variance.mean() / 20 + 1e-12) ** (-self.whitening / 2)
        scale /= ((variance * scale**2).mean() + 1e-6).sqrt()
        self.mean.copy_(vectors.mean(0))
        self.basis.copy_(directions * scale)

    def forward(self, vectors: Tensor, present: Tensor) -> Tensor:
        """A missing vector becomes the average one."""
        return (vectors.float() - self.mean) @ self.basis * present[:, None]


def scaled_linear(inputs: int, outputs: int) -> nn.Sequential:
    """Still one linear map once trained. Pooled values vary little, and learn slowly unscaled."""
    return nn.Sequential(nn.BatchNorm1d(inputs, affine=False), nn.Linear(inputs, outputs))
