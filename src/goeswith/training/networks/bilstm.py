"""Bi-LSTM (Han et al. 2017) for outfits of two: each item predicts the other."""

import torch
from torch import Tensor, nn

from goeswith.encoders.spec import FeatureSpec
from goeswith.models.settings import EncoderSettings, redefault, setting
from goeswith.training.networks.base import Batch, ItemTensors, Step, inner_products, softmax_loss
from goeswith.training.networks.frozen import FrozenFeatureModel


class BiLSTMSettings(EncoderSettings):
    epochs: int = redefault("epochs", 12)
    negatives: int = redefault("negatives", 32)
    learning_rate: float = redefault("learning_rate", 1e-3)
    latent: int = setting(128, "Values in an item's embedding and in each LSTM.", 1, 4096)
    dropout: float = setting(0.3, "Dropout on the embedding.", 0, 0.9)


class BiLSTM(FrozenFeatureModel):
    Settings = BiLSTMSettings

    def __init__(
        self, settings: BiLSTMSettings, spec: FeatureSpec, directions: list[list[int]]
    ) -> None:
        super().__init__(settings, spec, directions)
        latent = settings.latent
        self.blocks = {"photo and text": 2 * latent}
        self.words = nn.EmbeddingBag(len(spec.vocabulary) + 1, latent, padding_idx=0)
        self.embed = nn.Linear(self.feature_width + latent, latent)
        self.dropout = nn.Dropout(settings.dropout)
        self.onward, self.backward = nn.LSTMCell(latent, latent), nn.LSTMCell(latent, latent)

    def vectors(self, items: ItemTensors) -> tuple[Tensor, Tensor]:
        joined = torch.cat([self.features(items), self.words(items["words"])], 1)
        item = self.embed(self.dropout(joined))
        expects_next, expects_previous = self.onward(item)[0], self.backward(item)[0]
        return torch.cat([expects_next, item], 1), torch.cat([item, expects_previous], 1)

    def forward(self, batch: Batch) -> Step:
        query, candidate = self.vectors(batch.items)
        scores = inner_products(query, candidate, batch)
        return Step(scores, softmax_loss(scores, batch.usable).mean(), candidate)
