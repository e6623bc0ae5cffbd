"""The base of models that read frozen pretrained features."""

from typing import Any

import torch
from torch import Tensor

from goeswith.encoders.spec import FeatureSpec
from goeswith.training.networks.base import ItemTensors, Model
from goeswith.training.networks.layers.projection import Principal

PHOTO_COMPONENTS = 256
SENTENCE_COMPONENTS = 128


class FrozenFeatureModel(Model):
    def __init__(self, settings: Any, spec: FeatureSpec, directions: list[list[int]]) -> None:
        super().__init__(settings, spec, directions)
        self.photo = Principal(spec.photo_width, PHOTO_COMPONENTS)
        self.sentence = Principal(spec.sentence_width, SENTENCE_COMPONENTS)
        self.feature_width = self.photo.width + self.sentence.width

    def prepare(self, items: ItemTensors) -> None:
        self.photo.fit(items["photo"][items["has_photo"]])
        self.sentence.fit(items["sentence"][items["has_text"]])

    def features(self, items: ItemTensors) -> Tensor:
        photo = self.photo(items["photo"], items["has_photo"])
        return torch.cat([photo, self.sentence(items["sentence"], items["has_text"])], 1)
