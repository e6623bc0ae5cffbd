"""Popularity. The paper counts the top's matches, which cannot rank bottoms; we count theirs."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from goeswith.encoders.recipe import Recipe
from goeswith.models.base import Items, Model
from goeswith.models.settings import Settings


@dataclass(frozen=True)
class PopularitySettings(Settings):
    epochs: int = 1
    pairs: str = "all"
    batch_size: int = 2048

    def recipe(self) -> Recipe:
        return Recipe(reads_history=True)


class Popularity(Model):
    Settings = PopularitySettings
    any_slots = True

    def __init__(
        self, settings: PopularitySettings, recipe: Recipe, directions: list[list[int]]
    ) -> None:
        super().__init__(settings, recipe, directions)
        self.blocks = {"popularity": 1}
        self.log_scale = nn.Parameter(torch.zeros(1))  # Sets the score's unit, never the order.

    def vectors(self, items: Items) -> tuple[Tensor, Tensor]:
        styled = items["styled"].log1p()[:, None]
        return self.log_scale.exp().expand_as(styled), styled
