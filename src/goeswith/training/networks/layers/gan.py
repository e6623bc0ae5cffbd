"""Generators, discriminators and the least-squares game between them."""

import torch
from torch import Tensor, nn
from torch.func import functional_call

from goeswith.catalog.slots import SLOTS
from goeswith.training.networks.layers import images

RESIDUAL_BLOCKS = 6


class Residual(nn.Module):
    """AT-GCM eq. 3."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        inner = channels // 2
        self.change = nn.Sequential(
            nn.Conv2d(channels, inner, 3, 1, 1, bias=False),
            nn.BatchNorm2d(inner),
            nn.ReLU(inplace=True),
            nn.Conv2d(inner, channels, 3, 1, 1),
        )

    def forward(self, code: Tensor) -> Tensor:
        return code + self.change(code)


class Generator(nn.Module):
    """Encoder, transformer and decoder, as in AT-GCM's figure 2."""

    def __init__(self, width: int, side: int, text_width: int = 0) -> None:
        super().__init__()
        self.encoder = images.encoder(width)
        self.transformer = nn.Sequential(*(Residual(4 * width) for _ in range(RESIDUAL_BLOCKS)))
        self.decoder = images.decoder(width)
        self.shape = 4 * width, side // images.SHRINK, side // images.SHRINK
        # A learned map per wanted slot also tells the convolutions where in the picture they are.
        self.wanted = nn.Embedding(len(SLOTS), 4 * width * self.shape[1] ** 2)
        nn.init.normal_(self.wanted.weight, std=0.3)
        self.text = nn.Linear(text_width, 4 * width) if text_width else None

    def transform(self, code: Tensor, wanted: Tensor, text: Tensor | None = None) -> Tensor:
        code = code + self.wanted(wanted).unflatten(1, self.shape)
        if self.text is not None:
            code = code + self.text(text)[..., None, None]
        return self.transformer(code)

    def render(self, template: Tensor, source: Tensor | None) -> Tensor:
        return self.decoder(template)

    def forward(self, source: Tensor, wanted: Tensor) -> Tensor:
        return self.render(self.transform(self.encoder(source), wanted), source)


class UNet(Generator):
    """pix2pix's generator (Isola et al. 2017). Its bottleneck is the template code."""

    def __init__(self, width: int, side: int, text_width: int = 0) -> None:
        super().__init__(width, side, text_width)
        self.transformer = nn.Sequential(
            images.down(4 * width, 8 * width), images.up(8 * width, 4 * width)
        )
        self.decoder = nn.Sequential(
            images.up(4 * width, 2 * width),
            images.up(4 * width, width),
            images.to_picture(2 * width),
        )

    def render(self, template: Tensor, source: Tensor | None) -> Tensor:
        near = self.encoder[0](source)
        far = self.encoder[1](near)
        rising = self.decoder[1](torch.cat([self.decoder[0](template), far], 1))
        return self.decoder[2](torch.cat([rising, near], 1))


class Discriminator(nn.Module):
    """Judges patches, and the whole picture, for each slot."""

    def __init__(self, width: int, side: int, channels: int = 3) -> None:
        super().__init__()
        self.body = nn.Sequential()
        for inputs, outputs in ((channels, width), (width, 2 * width), (2 * width, 4 * width)):
            self.body.extend([nn.Conv2d(inputs, outputs, 4, 2, 1), nn.LeakyReLU(0.2, inplace=True)])
        self.patches = nn.Conv2d(4 * width, len(SLOTS), 1)
        self.whole = nn.Linear(4 * width * (side // images.SHRINK) ** 2, len(SLOTS))

    def forward(self, pictures: Tensor, slots: Tensor) -> Tensor:
        maps = self.body(pictures)
        verdicts = self.patches(maps).flatten(2) + self.whole(maps.flatten(1))[..., None]
        return verdicts.take_along_dim(slots[:, None, None], 1).float()


def generator_loss(fake: Tensor) -> Tensor:
    """AT-GCM eqs. 4 and 7 with t = 1."""
    return ((fake - 1) ** 2).mean() / 2


def discriminator_loss(real: Tensor, fake: Tensor) -> Tensor:
    """AT-GCM eqs. 4 and 7 with t = 0."""
    return ((real - 1) ** 2).mean() / 2 + (fake**2).mean() / 2


def adversarial_losses(
    discriminator: Discriminator, real: Tensor, fake: Tensor, slots: Tensor
) -> tuple[Tensor, Tensor]:
    """The generator's and the discriminator's loss. Each reaches only its own player's weights."""
    frozen = {name: weight.detach() for name, weight in discriminator.named_parameters()}
    fooled = generator_loss(functional_call(discriminator, frozen, (fake, slots)))
    verdicts = discriminator(torch.cat([real, fake.detach()]), slots.repeat(2))
    return fooled, discriminator_loss(*verdicts.chunk(2))
