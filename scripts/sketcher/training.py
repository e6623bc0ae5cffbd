"""Training the generator: to redraw garments, then to pass for photos, then to be read back."""

import copy
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import torch
from sketcher.cutouts import Cutouts
from sketcher.network import Generator
from sketcher.reading import Reader
from sketcher.templates import Practice, Templates
from torch import Tensor, nn
from torch.nn import functional as F
from transformers import ResNetModel

from goeswith.catalog.slots import ACCESSORY, BOTTOM, OTHER, SHOES, SLOTS

EYE = "microsoft/resnet-18"
LEADING = 64  # Of the features, those that the critic is told.
BATCH, BESIDE_TEMPLATES, NOISE, DYED = 16, 6, 0.35, 0.35
ATTENTION = {BOTTOM: 1.8, SHOES: 1.6, ACCESSORY: 0.6, OTHER: 0.2}
# Likeness is that of what the eye sees, place by place. Texture is the same over whole patches, so
# that a print is drawn even though nothing tells where its flowers are.
WEIGHTS = {"pixels": 2.0, "mask": 1.0, "likeness": 0.8, "texture": 1.2, "critic": 0.25}
# More weight on ranking lifts that figure, but draws pockets on skirts and ripples on hems.
WEIGHTS |= {"ranking": 1.2, "resemblance": 2.0, "naming": 0.08, "outline": 3.0}
RATE, READING_RATE, CRITIC_RATE, AVERAGING = 2e-3, 6e-4, 6e-4, 0.995

Batch = tuple[Tensor, Tensor, Tensor, Tensor]  # Features, slots, colours and pictures.


def batches(cutouts: Cutouts, features: np.ndarray) -> Iterator[Batch]:
    """Rare kinds come up more often. Pale garments are dyed, so that any kind takes any colour."""
    chances = np.bincount(cutouts.kind)[cutouts.kind].clip(10) ** -0.4
    chances *= [ATTENTION.get(slot, 1) for slot in cutouts.slot.tolist()]
    colors = torch.tensor(cutouts.colors).float()
    vividness = colors.amax(1) - colors.amin(1)
    while True:
        rows = torch.multinomial(torch.tensor(chances), BATCH)
        pictures = torch.tensor(cutouts.pictures[rows]).permute(0, 3, 1, 2) / 255
        own, dyes = colors[rows], colors[torch.multinomial(vividness**2, BATCH)]
        is_dyed = (own.amin(1) > 0.7) & (torch.rand(BATCH) < DYED)
        wanted = torch.where(is_dyed[:, None], dyes, own)
        pictures[:, :3] = (pictures[:, :3] * (wanted / own)[..., None, None]).clamp(max=1)
        given = torch.tensor(features[rows])
        given += NOISE * torch.rand(BATCH, 1) * 2 * torch.randn_like(given)
        yield given, torch.tensor(cutouts.slot[rows]).long(), wanted, pictures


class Eye(nn.Module):
    """A frozen ResNet's first three stages."""

    def __init__(self) -> None:
        super().__init__()
        resnet = ResNetModel.from_pretrained(EYE).eval()
        for layer in [each for each in resnet.modules() if hasattr(each, "normalization")]:
            layer.convolution = nn.utils.fuse_conv_bn_eval(layer.convolution, layer.normalization)
            layer.normalization = nn.Identity()
        self.stem, self.stages = resnet.embedder.embedder, resnet.encoder.stages[:3]
        self.requires_grad_(False).to(torch.bfloat16, memory_format=torch.channels_last)

    def forward(self, pictures: Tensor) -> list[Tensor]:
        pixels = ((pictures - 0.45) / 0.226).to(torch.bfloat16, memory_format=torch.channels_last)
        seen = [self.stem(pixels)]
        maps = F.max_pool2d(seen[0], 3, 2, 1)
        for stage in self.stages:
            seen.append(maps := stage(maps))
        return seen


class Critic(nn.Module):
    """Judges patches of what the eye sees, at each depth (Sauer et al., NeurIPS 2021)."""

    def __init__(self) -> None:
        super().__init__()

        def head(inputs: int, width: int, side: int, stride: int) -> nn.Module:
            layers = nn.Conv2d(inputs, width, side, stride), nn.Conv2d(width, width, 3, 1, 1)
            first, second = map(nn.utils.parametrizations.spectral_norm, layers)
            return nn.Sequential(first, nn.LeakyReLU(0.2), second, nn.LeakyReLU(0.2))

        plans = (64, 64, 4, 4), (64, 96, 2, 2), (128, 128, 2, 2), (256, 192, 1, 1)
        self.heads = nn.ModuleList(head(*plan) for plan in plans)
        self.expects = nn.ModuleList(nn.Linear(LEADING + len(SLOTS), plan[1]) for plan in plans)

    def forward(self, seen: list[Tensor], features: Tensor, slots: Tensor) -> list[Tensor]:
        """Logits for each depth. What it expects depends on what was asked for."""
        asked = torch.cat([0.15 * features[:, :LEADING], F.one_hot(slots, len(SLOTS))], 1)
        return [
            (head(maps) * expects(asked)[..., None, None]).sum(1).float()
            for head, expects, maps in zip(self.heads, self.expects, seen, strict=True)
        ]


def doubt(verdicts: list[Tensor], are_real: bool) -> Tensor:
    return sum(F.softplus(-each if are_real else each).mean() for each in verdicts) / len(verdicts)


def distance(seen: list[Tensor], real: list[Tensor]) -> Tensor:
    return sum(F.l1_loss(a, b) / b.mean() for a, b in zip(seen, real, strict=True)) / len(seen)


def patches(seen: list[Tensor]) -> list[Tensor]:
    return [F.avg_pool2d(maps, (maps.shape[2] // 4, maps.shape[3])).float() for maps in seen]


def staged(offsets: Tensor, alpha: Tensor, colors: Tensor) -> Tensor:
    """On a ground that it stands out from, with folds and seams made stronger."""
    colors = colors[..., None, None]
    ground = torch.where(colors.mean(1, keepdim=True) > 0.6, 0.45, 0.9)
    return torch.lerp(ground, 0.12 + 0.76 * colors + 1.6 * offsets, alpha)


class Training:
    def __init__(self) -> None:
        torch.manual_seed(0)
        self.generator, self.eye = Generator(), Eye()
        self.critic = Critic().to(memory_format=torch.channels_last)
        self.average = copy.deepcopy(self.generator).requires_grad_(False)
        named = dict(self.generator.named_parameters())
        inner = [
            named.pop(name)
            for name in list(named)
            if name.endswith("weight") and not name.startswith(("out", "seed"))
        ]
        self.optimizers = [
            torch.optim.Muon(inner, weight_decay=0.05, adjust_lr_fn="match_rms_adamw", ns_steps=4),
            torch.optim.AdamW(named.values(), betas=(0.9, 0.99), fused=True),
        ]
        self.critic_optimizer = torch.optim.Adam(
            self.critic.parameters(), CRITIC_RATE, (0.0, 0.99), fused=True
        )

    def step(
        self, batch: Batch, templates: Templates | None, rate: float, has_critic: bool
    ) -> dict[str, float]:
        """Templates have no photo, so only the critic and the reader judge them."""
        own = slice(BESIDE_TEMPLATES if templates else BATCH)
        *given, pictures = (each[own] for each in batch)
        given.append(torch.zeros_like(given[0]))  # A photo leans nowhere.
        features, slots, colors, leans = (
            map(torch.cat, zip(given, templates, strict=False)) if templates else given
        )
        offsets, alpha = pictures[:, :3] - colors[own, :, None, None], pictures[:, 3:]
        with torch.autocast("cpu", torch.bfloat16):
            drawn, logits = self.generator(features, slots, colors, leans).split(3, 1)
        seen = self.eye(staged(drawn, logits.sigmoid(), colors))
        real, redrawn = self.eye(staged(offsets, alpha, colors[own])), [maps[own] for maps in seen]
        losses = {
            "pixels": ((drawn[own] - offsets).abs() * alpha).mean(),
            "mask": F.binary_cross_entropy_with_logits(logits[own], alpha),
            "likeness": distance(redrawn, real),
            "texture": distance(patches(redrawn), patches(real)),
        }
        if templates:
            cloth = drawn[own.stop :] + templates.shades[..., None, None]
            outlines = logits[own.stop :]
            with torch.autocast("cpu", torch.bfloat16):
                held = self.earlier(*templates[:3], 0 * templates.leans)[:, 3:].sigmoid()
            losses["outline"] = F.binary_cross_entropy_with_logits(outlines, held)
            # Given a say in outlines, the reader blurs a skirt into shorts to be near both.
            losses |= self.reader.losses(cloth, outlines.detach(), templates)
        if has_critic:
            with torch.autocast("cpu", torch.bfloat16):
                on_drawn = self.critic(seen, features, slots)
                on_real = self.critic(real, features[own], slots[own])
            losses["critic"] = doubt(on_drawn, are_real=True)
            mistakes = doubt(on_drawn, are_real=False) + doubt(on_real, are_real=True)
            mistakes.backward(inputs=list(self.critic.parameters()), retain_graph=True)
        total = sum(WEIGHTS[name] * loss for name, loss in losses.items())
        total.backward(inputs=list(self.generator.parameters()))
        nn.utils.clip_grad_norm_(self.generator.parameters(), 1)
        for optimizer in self.optimizers:
            optimizer.param_groups[0]["lr"] = rate
        for optimizer in (*self.optimizers, self.critic_optimizer):
            optimizer.step()
            optimizer.zero_grad()
        with torch.no_grad():
            for kept, now in zip(
                self.average.parameters(), self.generator.parameters(), strict=True
            ):
                kept.lerp_(now, 1 - AVERAGING)
        return {name: loss.item() for name, loss in losses.items()}

    def redraw(
        self, source: Iterator[Batch], steps: int, plain_steps: int, checkpoint: Path
    ) -> None:
        def step(number: int, share: float) -> dict[str, float]:
            return self.step(next(source), None, share * RATE, number > plain_steps)

        self._run(step, steps, checkpoint)

    def practise(
        self, source: Iterator[Batch], practice: Practice, steps: int, checkpoint: Path
    ) -> None:
        self.reader, self.earlier = Reader(practice.spreads), copy.deepcopy(self.average)

        def step(_: int, share: float) -> dict[str, float]:
            return self.step(next(source), practice.batch(), share * READING_RATE, has_critic=True)

        self._run(step, steps, checkpoint)

    def _run(
        self, step: Callable[[int, float], dict[str, float]], steps: int, checkpoint: Path
    ) -> None:
        """It goes on from the checkpoint, if there is one."""
        parts = [self.generator, self.average, self.critic, *self.optimizers, self.critic_optimizer]
        first, states = torch.load(checkpoint) if checkpoint.exists() else (0, [])
        for part, state in zip(parts, states, strict=False):
            part.load_state_dict(state)
        torch.manual_seed(first)
        started, recent = time.monotonic(), []
        for number in range(first + 1, steps + 1):
            recent.append(step(number, min(number / 100, 1.03 - number / steps)))
            if number % 200 == 0 or number == steps:
                means = {
                    n: round(np.mean([r.get(n, 0) for r in recent]).item(), 4) for n in recent[-1]
                }
                print(f"step {number}, {time.monotonic() - started:.0f} s: {means}", flush=True)
                torch.save((number, [part.state_dict() for part in parts]), checkpoint)
                recent = []
