"""TextCNN (Kim 2014): widths 2 to 5, 100 maps each, max-pooled to 400 values."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

WIDTHS = (2, 3, 4, 5)
MAPS = 100
TEXT_WIDTH = len(WIDTHS) * MAPS


class TextCNN(nn.Module):
    def __init__(self, vocabulary_size: int, dropout: float, embedding: int = 32) -> None:
        super().__init__()
        self.embedding = nn.Embedding(vocabulary_size + 1, embedding, padding_idx=0)
        self.filters = nn.ModuleList(nn.Linear(width * embedding, MAPS) for width in WIDTHS)
        self.dropout = dropout
        with torch.no_grad():
            self.embedding.weight *= 0.3

    def forward(self, words: Tensor) -> Tensor:
        if self.training:
            words = words * (torch.rand(words.shape, device=words.device) > self.dropout / 3)
        embedded = self.embedding(words)
        length = embedded.shape[1]
        pooled = []
        # A product over windows is the same convolution, and quicker at these lengths.
        for width, layer in zip(WIDTHS, self.filters, strict=True):
            windows = torch.cat(
                [embedded[:, at : length - width + 1 + at] for at in range(width)], -1
            )
            pooled.append(layer(windows).max(1).values)
        return F.dropout(torch.cat(pooled, 1).relu(), self.dropout, self.training)
