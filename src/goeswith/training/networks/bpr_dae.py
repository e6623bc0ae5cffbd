"""BPR-DAE (Song et al. 2017), end to end as AT-GCM's authors ran it."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from goeswith.encoders.spec import FeatureSpec
from goeswith.models.settings import setting
from goeswith.training.networks.base import Batch, ItemTensors, Model, Step, bpr_step
from goeswith.training.networks.layers import images
from goeswith.training.networks.layers.projection import scaled_linear
from goeswith.training.networks.layers.text_cnn import TEXT_WIDTH, TextCNN
from goeswith.training.networks.pixel_settings import PixelSettings

VISUAL_WIDTH = 256


class BPRDAESettings(PixelSettings):
    reconstruction_weight: float = setting(0.1, "Weight of the autoencoders' squared error.")
    consistency_weight: float = setting(0.1, "Weight of agreement between photo and text.")


def alexnet(width: int, side: int, dropout: float) -> nn.Sequential:
    """AlexNet's plan at our size: five convolutions, three poolings, a dense layer."""

    def convolution(inputs: int, outputs: int, size: int = 3, stride: int = 1) -> list[nn.Module]:
        return [
            nn.Conv2d(inputs, outputs, size, stride, size // 2),
            nn.BatchNorm2d(outputs),
            nn.ReLU(),
        ]

    return nn.Sequential(
        *convolution(3, width, 5, 2),
        nn.MaxPool2d(2),
        *convolution(width, 2 * width, 5),
        nn.MaxPool2d(2),
        *convolution(2 * width, 4 * width),
        *convolution(4 * width, 4 * width),
        *convolution(4 * width, 2 * width),
        nn.MaxPool2d(2),
        nn.Flatten(),
        nn.Dropout(dropout),
        nn.Linear(2 * width * (side // 16) ** 2, VISUAL_WIDTH),
        nn.ReLU(),
    )


class BPRDAE(Model):
    Settings = BPRDAESettings
    settings: BPRDAESettings

    def __init__(
        self, settings: BPRDAESettings, spec: FeatureSpec, directions: list[list[int]]
    ) -> None:
        super().__init__(settings, spec, directions)
        latent, widths = settings.latent, (VISUAL_WIDTH, TEXT_WIDTH)
        self.blocks = {"photo": latent, "text": latent}
        self.cnn = alexnet(settings.width, settings.size, settings.dropout)
        self.text = TextCNN(len(spec.vocabulary), settings.dropout)
        # Four autoencoders: photo and text, of the query and of the candidate.
        self.encoders = nn.ModuleList(scaled_linear(width, latent) for width in widths * 2)
        self.decoders = nn.ModuleList(nn.Linear(latent, width) for width in widths * 2)

    def rate_factor(self, parameter: str) -> float:
        return 1.0 if parameter.startswith("cnn") else self.settings.head_rate

    def _latents(self, items: ItemTensors) -> tuple[list[Tensor], list[Tensor]]:
        inputs = [self.cnn(images.as_input(items["pixels"])), self.text(items["words"])] * 2
        return inputs, [layer(x).sigmoid() for layer, x in zip(self.encoders, inputs, strict=True)]

    def _joined(self, latents: list[Tensor]) -> tuple[Tensor, Tensor]:
        share = self.settings.visual_share
        query = torch.cat([share * latents[0], (1 - share) * latents[1]], 1)
        return query, torch.cat(latents[2:], 1)

    def vectors(self, items: ItemTensors) -> tuple[Tensor, Tensor]:
        return self._joined(self._latents(items)[1])

    def forward(self, batch: Batch) -> Step:
        inputs, latents = self._latents(batch.items)
        step = bpr_step(*self._joined(latents), batch)
        errors = [
            F.mse_loss(layer(latent), given.detach())
            for layer, latent, given in zip(self.decoders, latents, inputs, strict=True)
        ]
        agreement = torch.stack(
            [F.cosine_similarity(latents[at], latents[at + 1]) for at in (0, 2)]
        )
        step.other_losses = {
            "reconstruction": self.settings.reconstruction_weight * torch.stack(errors).sum(),
            "consistency": self.settings.consistency_weight * F.softplus(-agreement).mean(),
        }
        return step
