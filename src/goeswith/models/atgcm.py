"""AT-GCM (Liu et al., IJCAI 2020), end to end from pixels. docs/models.md lists departures."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from goeswith.encoders.recipe import Recipe
from goeswith.errors import InputError
from goeswith.models.base import Batch, Items, Model, Step, bpr_loss, inner_products, pick
from goeswith.models.nets import images
from goeswith.models.nets.gan import Discriminator, Generator, UNet, adversarial_losses
from goeswith.models.nets.text_cnn import TEXT_WIDTH, TextCNN
from goeswith.models.pixel_settings import PixelSettings
from goeswith.models.settings import setting

GENERATORS = {"resnet": Generator, "pix2pix": UNet, "cyclegan": Generator}


@dataclass(frozen=True)
class ATGCMSettings(PixelSettings):
    template: bool = setting(True, "Draw a template and score by it.")
    template_weight: float = setting(1.0, "alpha in training; validation then rescales it.", 1e-6)
    template_text: bool = setting(False, "Let the query's text guide the template too.")
    generator: str = setting("resnet", "resnet (the paper's), pix2pix or cyclegan.")
    cycle: bool = setting(True, "Redraw the query from its template.")
    cycle_weight: float = setting(10.0, "beta, on the mean absolute error.")
    pixel_weight: float = setting(10.0, "gamma, on the mean absolute error.")

    def recipe(self) -> Recipe:
        if self.generator not in GENERATORS:
            raise InputError(f"generator={self.generator}: choose from {', '.join(GENERATORS)}")
        return super().recipe() if self.needs_photos() else Recipe(reads_words=True)

    def needs_photos(self) -> bool:
        return self.template or self.visual_share > 0

    def needs_text(self) -> bool:
        return not self.needs_photos()


def item_template_score(template: Tensor, maps: Tensor) -> Tensor:
    """Eq. 11, negated so that a likelier partner scores higher. One template, many maps."""
    return -(template[:, None] - maps).float().abs().flatten(2).mean(2)


class ATGCM(Model):
    Settings = ATGCMSettings
    settings: ATGCMSettings
    betas = (0.5, 0.999)
    calibration: ClassVar = {"template": (1, 0.25, 0.5, 2, 4, 8)}
    alpha: Tensor

    def __init__(
        self, settings: ATGCMSettings, recipe: Recipe, directions: list[list[int]]
    ) -> None:
        super().__init__(settings, recipe, directions)
        width, side, latent = settings.width, settings.size, settings.latent
        shares = {"photo": settings.visual_share, "text": 1 - settings.visual_share}
        self.shares = {name: share for name, share in shares.items() if share}
        self.blocks = dict.fromkeys(self.shares, latent)
        inputs = {"photo": 4 * width, "text": TEXT_WIDTH}
        # Eq. 9, for the query and the candidate at once.
        self.heads = nn.ModuleDict(
            {name: nn.Linear(inputs[name], 2 * latent) for name in self.shares}
        )
        self.text = TextCNN(len(recipe.vocabulary), settings.dropout)
        self.register_buffer("alpha", torch.tensor(settings.template_weight))
        self.can_draw = settings.template
        if settings.template:
            text_width = TEXT_WIDTH if settings.template_text else 0
            self.generator = GENERATORS[settings.generator](width, side, text_width)
            self.partner_judge = Discriminator(
                width, side, 6 if settings.generator == "pix2pix" else 3
            )
            if settings.cycle:
                self.inverse, self.query_judge = Generator(width, side), Discriminator(width, side)
        elif settings.needs_photos():
            self.encoder = images.encoder(width)

    def template_weight(self) -> float:
        return float(self.alpha) if self.settings.template else 0.0

    def reweigh(self, weights: Mapping[str, float]) -> None:
        self.alpha *= weights.get("template", 1)

    def rate_factor(self, parameter: str) -> float:
        return self.settings.head_rate if parameter.startswith(("heads", "text")) else 1.0

    def _read(self, items: Items) -> dict[str, Tensor]:
        read = {"text": self.text(items["words"])}
        if self.settings.needs_photos():
            encoder = self.generator.encoder if self.settings.template else self.encoder
            read["pictures"] = images.as_input(items["pixels"])
            read["maps"] = encoder(read["pictures"])
            read["photo"] = read["maps"].mean((2, 3))
        return read

    def _item_item(self, read: dict[str, Tensor]) -> tuple[Tensor, Tensor]:
        """Eq. 10 as one inner product: mu and 1 - mu scale the query's two halves."""
        halves = {name: head(read[name]).sigmoid().chunk(2, 1) for name, head in self.heads.items()}
        query = torch.cat([halves[name][0] * share for name, share in self.shares.items()], 1)
        return query, torch.cat([candidate for _, candidate in halves.values()], 1)

    def codes(self, items: Items) -> dict[str, Tensor]:
        read = self._read(items)
        codes = dict(zip(("query", "candidate"), self._item_item(read), strict=True))
        if self.settings.template:
            maps = codes["maps"] = read["maps"].flatten(1)
            wanted = sorted({slot for _, slot in self.directions})
            codes["templates"] = maps.new_zeros(len(maps), len(wanted), maps.shape[1])
            for source, slot in self.directions:
                rows = items["slot"] == source
                slots = torch.full_like(items["slot"][rows], slot)
                template = self.generator.transform(read["maps"][rows], slots, read["text"][rows])
                codes["templates"][rows, wanted.index(slot)] = template.flatten(1)
        return codes

    def draw(self, template: Tensor, items: Items, wanted: int) -> Tensor:
        code = template.unflatten(1, self.generator.shape)
        return self.generator.render(code, images.as_input(items["pixels"]))

    def forward(self, batch: Batch) -> Step:
        read = self._read(batch.items)
        query, candidate = self._item_item(read)
        scores, losses = inner_products(query, candidate, batch), {}
        if self.settings.template:
            wanted = batch.items["slot"][batch.choices[:, 0]]
            source, text = pick(read["maps"], batch.query), pick(read["text"], batch.query)
            template = self.generator.transform(source, wanted, text)
            scores = scores + self.alpha * item_template_score(
                template, pick(read["maps"], batch.choices)
            )
            losses = self._drawing_losses(batch, read, template)
        return Step(scores, bpr_loss(scores, batch.usable), candidate, losses)

    def _drawing_losses(
        self, batch: Batch, read: dict[str, Tensor], code: Tensor
    ) -> dict[str, Tensor]:
        settings, slot, partner = self.settings, batch.items["slot"], batch.choices[:, 0]
        source, truth = read["pictures"][batch.query], read["pictures"][partner]
        template = self.generator.render(code, source)
        # A pair with no photo still trains the ranking; its blank must not be learned as a garment.
        seen = (batch.items["has_photo"][batch.query] & batch.items["has_photo"][partner]).view(
            -1, 1, 1, 1
        )
        template = torch.where(seen, template, truth)
        losses = {"pixel": settings.pixel_weight * F.l1_loss(template, truth)}
        real, fake = truth, template
        if settings.generator == "pix2pix":
            real, fake = torch.cat([source, truth], 1), torch.cat([source, template], 1)
        losses["generator"], losses["discriminator"] = adversarial_losses(
            self.partner_judge, real, fake, slot[partner]
        )
        if settings.cycle:
            redrawn = judged = torch.where(seen, self.inverse(template, slot[batch.query]), source)
            cycle = F.l1_loss(redrawn, source)
            if settings.generator == "cyclegan":
                judged = self.inverse(truth, slot[batch.query])
                text = pick(read["text"], batch.query)
                back = self.generator.transform(self.generator.encoder(judged), slot[partner], text)
                cycle = cycle + F.l1_loss(self.generator.render(back, judged), truth)
            losses["cycle"] = settings.cycle_weight * cycle
            losses["inverse generator"], losses["inverse discriminator"] = adversarial_losses(
                self.query_judge, source, judged, slot[batch.query]
            )
        return losses
