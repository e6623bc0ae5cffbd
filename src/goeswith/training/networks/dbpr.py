"""DBPR, the student of AKD-DBPR (Song et al., SIGIR 2018). The teacher is in `rules`."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from goeswith.encoders.spec import FeatureSpec
from goeswith.models.settings import EncoderSettings, redefault, setting
from goeswith.training.networks.base import ItemTensors
from goeswith.training.networks.frozen import FrozenFeatureModel
from goeswith.training.networks.layers.text_cnn import TEXT_WIDTH, TextCNN


class DBPRSettings(EncoderSettings):
    epochs: int = redefault("epochs", 6)
    negatives: int = redefault("negatives", 32)
    rule_strength: float = redefault("rule_strength", 0.5)
    learning_rate: float = redefault("learning_rate", 2e-3)
    layers: int = setting(1, "K: sigmoid layers in each tower.", 1, 8)
    hidden: int = setting(256, "Values in each layer.", 1, 8192)
    dropout: float = setting(0.1, "Dropout on the joined features.", 0, 0.9)


class DBPR(FrozenFeatureModel):
    Settings = DBPRSettings
    settings: DBPRSettings

    def __init__(
        self, settings: DBPRSettings, spec: FeatureSpec, directions: list[list[int]]
    ) -> None:
        super().__init__(settings, spec, directions)
        self.blocks = {"photo and text": settings.hidden}
        self.text = TextCNN(len(spec.vocabulary), settings.dropout)
        self.towers = nn.ModuleList(self._tower() for _ in range(2))

    def _tower(self) -> nn.Sequential:
        """Eq. 4.1."""
        tower, inputs = nn.Sequential(), self.feature_width + TEXT_WIDTH
        for _ in range(self.settings.layers):
            tower.extend([nn.Linear(inputs, self.settings.hidden), nn.Sigmoid()])
            inputs = self.settings.hidden
        return tower

    def vectors(self, items: ItemTensors) -> tuple[Tensor, Tensor]:
        frozen = F.dropout(self.features(items), self.settings.dropout, self.training)
        joined = torch.cat([frozen, self.text(items["words"])], 1)
        # Centred, or the candidate's sum drowns its product with the query.
        query, candidate = (tower(joined) - 0.5 for tower in self.towers)
        return query, candidate
