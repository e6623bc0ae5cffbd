"""Popularity. The paper counts the top's matches, which cannot rank bottoms; we count theirs."""

import torch
from torch import Tensor, nn

from goeswith.encoders.spec import FeatureSpec
from goeswith.models.settings import Settings, redefault
from goeswith.training.networks.base import ItemTensors, Model


class PopularitySettings(Settings):
    epochs: int = redefault("epochs", 1)
    pairs: str = redefault("pairs", "all")
    batch_size: int = redefault("batch_size", 2048)

    def spec(self) -> FeatureSpec:
        return FeatureSpec(reads_history=True)


class Popularity(Model):
    Settings = PopularitySettings
    any_slots = True

    def __init__(
        self, settings: PopularitySettings, spec: FeatureSpec, directions: list[list[int]]
    ) -> None:
        super().__init__(settings, spec, directions)
        self.blocks = {"popularity": 1}
        self.log_scale = nn.Parameter(torch.zeros(1))  # Sets the score's unit, never the order.

    def vectors(self, items: ItemTensors) -> tuple[Tensor, Tensor]:
        styled = items["styled"].log1p()[:, None]
        return self.log_scale.exp().expand_as(styled), styled
