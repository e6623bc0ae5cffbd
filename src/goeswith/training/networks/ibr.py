"""IBR (McAuley et al. 2015): distance in a linear style space. IBR-VC adds a TextCNN."""

from dataclasses import replace

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from goeswith.encoders.spec import FeatureSpec
from goeswith.models.settings import EncoderSettings, redefault, setting
from goeswith.training.networks.base import ItemTensors
from goeswith.training.networks.frozen import FrozenFeatureModel
from goeswith.training.networks.layers.text_cnn import TEXT_WIDTH, TextCNN


class IBRSettings(EncoderSettings):
    epochs: int = redefault("epochs", 12)
    learning_rate: float = redefault("learning_rate", 3e-3)
    text: bool = setting(False, "Add a style space over a TextCNN (IBR-VC).")
    latent: int = setting(64, "Dimensions of each style space.", 1, 4096)
    dropout: float = setting(0.3, "Dropout on the features.", 0, 0.9)

    def spec(self) -> FeatureSpec:
        return replace(super().spec(), text_encoder=None, reads_words=self.text)

    def needs_photos(self) -> bool:
        return True


def as_inner_product(point: Tensor) -> tuple[Tensor, Tensor]:
    """Vectors whose inner product is minus the squared distance between two points."""
    squared = point.square().sum(1, keepdim=True)
    one = torch.ones_like(squared)
    return torch.cat([2 * point, -one, -squared], 1), torch.cat([point, squared, one], 1)


class IBR(FrozenFeatureModel):
    Settings = IBRSettings
    settings: IBRSettings

    def __init__(
        self, settings: IBRSettings, spec: FeatureSpec, directions: list[list[int]]
    ) -> None:
        super().__init__(settings, spec, directions)
        self.blocks = dict.fromkeys(["photo", "text"][: 1 + settings.text], settings.latent + 2)
        self.photo_style = nn.Linear(self.feature_width, settings.latent, bias=False)
        if settings.text:
            self.text_style = nn.Sequential(
                TextCNN(len(spec.vocabulary), settings.dropout),
                nn.Linear(TEXT_WIDTH, settings.latent, bias=False),
            )

    def vectors(self, items: ItemTensors) -> tuple[Tensor, Tensor]:
        frozen = F.dropout(self.features(items), self.settings.dropout, self.training)
        points = [self.photo_style(frozen)]
        if self.settings.text:
            points.append(self.text_style(items["words"]))
        scale = self.settings.latent**-0.5
        queries, candidates = zip(
            *(as_inner_product(point * scale) for point in points), strict=True
        )
        return torch.cat(queries, 1), torch.cat(candidates, 1)
