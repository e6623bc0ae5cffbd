"""FARM (Lin et al. 2019) with no description of the bottom, as AT-GCM's authors ran it."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from goeswith.encoders.spec import FeatureSpec
from goeswith.models.settings import setting
from goeswith.training.networks.base import Batch, ItemTensors, Model, Step, bpr_step, pick
from goeswith.training.networks.layers import images
from goeswith.training.networks.layers.projection import scaled_linear
from goeswith.training.networks.layers.text_cnn import TEXT_WIDTH, TextCNN
from goeswith.training.networks.pixel_settings import PixelSettings


class FARMSettings(PixelSettings):
    pixel_weight: float = setting(10.0, "Weight of the drawn partner's squared error.")
    kl_weight: float = setting(0.01, "Weight of the latent's divergence from a unit normal.")


class FARM(Model):
    """The score is visual match + text match + the drawn partner's latent against the candidate."""

    Settings = FARMSettings
    settings: FARMSettings
    can_draw = True

    def __init__(
        self, settings: FARMSettings, spec: FeatureSpec, directions: list[list[int]]
    ) -> None:
        super().__init__(settings, spec, directions)
        latent, width = settings.latent, settings.width
        self.blocks = dict.fromkeys(("photo", "text", "template"), latent)
        self.encoder = images.encoder(width)
        self.visual = scaled_linear(4 * width, 5 * latent)
        self.text = nn.Sequential(
            TextCNN(len(spec.vocabulary), settings.dropout), scaled_linear(TEXT_WIDTH, 2 * latent)
        )
        self.decoder = images.vector_decoder(latent, width, settings.size)

    def rate_factor(self, parameter: str) -> float:
        return self.settings.head_rate if parameter.startswith(("visual", "text")) else 1.0

    def _read(self, items: ItemTensors) -> tuple[Tensor, Tensor, Tensor]:
        pooled = self.encoder(images.as_input(items["pixels"])).mean((2, 3))
        query, candidate, mean, match, log_variance = self.visual(pooled).chunk(5, 1)
        query_text, candidate_text = self.text(items["words"]).sigmoid().chunk(2, 1)
        share = self.settings.visual_share
        queries = [share * query.sigmoid(), (1 - share) * query_text, mean]
        candidates = [candidate.sigmoid(), candidate_text, match / self.settings.latent**0.5]
        return torch.cat(queries, 1), torch.cat(candidates, 1), log_variance.clamp(-8, 4)

    def vectors(self, items: ItemTensors) -> tuple[Tensor, Tensor]:
        return self._read(items)[:2]

    def draw(self, template: Tensor, items: ItemTensors, wanted: int) -> Tensor:
        return self.decoder(template[:, -self.settings.latent :])

    def forward(self, batch: Batch) -> Step:
        query, candidate, log_variance = self._read(batch.items)
        step = bpr_step(query, candidate, batch)
        mean = pick(query, batch.query)[:, -self.settings.latent :]
        log_variance = pick(log_variance, batch.query)
        drawn = self.decoder(mean + torch.randn_like(mean) * (log_variance / 2).exp())
        truth = images.as_input(batch.items["pixels"][batch.choices[:, 0]])
        divergence = (mean**2 + log_variance.exp() - log_variance - 1).mean() / 2
        step.other_losses["pixel"] = self.settings.pixel_weight * F.mse_loss(drawn, truth)
        step.other_losses["divergence"] = self.settings.kl_weight * divergence
        return step
