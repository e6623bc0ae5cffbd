"""The one training loop."""

import copy
import logging
import math
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

import torch
from accelerate import Accelerator, DistributedDataParallelKwargs
from torch import nn

from goeswith import hardware
from goeswith.attributes.features import Features
from goeswith.errors import InputError
from goeswith.progress import duration, track
from goeswith.rules.sides import RuleSides
from goeswith.training.checkpoint import Checkpoint, TrainingLog
from goeswith.training.networks.base import Model
from goeswith.training.objective import Objective
from goeswith.training.sampler import Draw, Sampler
from goeswith.training.validation import Validation

log = logging.getLogger(__name__)
WARM_UP = 0.05  # Share of the steps over which the rate rises.
SETTLING = 1 / 3  # Share of the epochs before one can be kept as the best.


@dataclass
class TrainingData:
    """What a model is trained on."""

    features: Features
    sampler: Sampler
    validation: Validation
    soft_rules: RuleSides
    seed: int


class Trainer:
    def __init__(self, objective: Objective, data: TrainingData) -> None:
        self.data, self.settings = data, objective.model.settings
        self.accelerator = Accelerator(
            cpu=hardware.cpu_only(),
            mixed_precision="no",  # We choose it: a launcher's fp16 would scale every gradient.
            kwargs_handlers=[DistributedDataParallelKwargs(find_unused_parameters=True)],
        )
        self.device = self.accelerator.device
        objective.to(self.device)
        layout = hardware.convolution_layout(self.device)
        for layer in objective.modules():
            if isinstance(layer, nn.Conv2d | nn.ConvTranspose2d):
                layer.weight.data = layer.weight.data.contiguous(memory_format=layout)
        self.live, self.average, self.best = objective, *(copy.deepcopy(objective) for _ in "ab")
        self.optimizer = _optimizer(objective)
        self.items = {
            name: torch.as_tensor(array).to(self.device)
            for name, array in data.features.items()
            if name != "pixels" or objective.model.spec.reads_pixels
        }

    def run(
        self, checkpoint: Checkpoint | None, resume: bool, on_epoch: Callable[[int, Model], None]
    ) -> TrainingLog:
        """Train until validation stops improving. The result is `self.best`."""
        networks = nn.ModuleList([self.live, self.average, self.best])
        history = (
            checkpoint.restore(networks, self.optimizer) if checkpoint and resume else TrainingLog()
        )
        if len(set(hardware.from_every_process(len(history.epochs)))) > 1:
            raise InputError("--resume needs an --out folder that every machine can read")
        if history.epochs:
            log.info("Resuming after epoch %d", len(history.epochs))
        shared = self.accelerator.prepare_model(self.live)
        while len(history.epochs) < self.settings.epochs and not history.stopped:
            number, started = len(history.epochs) + 1, time.monotonic()
            record = self._epoch(shared, number)
            if not all(map(math.isfinite, record.values())):
                _stop_for_divergence(history, number)
                break
            auc = self.data.validation.auc(self.average.model, self.data.features)
            if (auc := hardware.from_every_process(auc)[0]) is not None:
                record["valid_auc"] = auc
            history.epochs.append(record | {"seconds": time.monotonic() - started})
            self._keep_if_best(history)
            if hardware.is_main():
                on_epoch(number, self.average.model)
                if checkpoint:
                    checkpoint.save(networks, self.optimizer, history)
            left = duration((self.settings.epochs - number) * (time.monotonic() - started))
            scored = "" if auc is None else f", validation AUC {auc:.3f}"
            log.info(
                "Epoch %d/%d: ranking loss %.3f%s, at most %s left",
                *(number, self.settings.epochs, record["ranking"], scored, left),
            )
        return history

    @hardware.as_a_neighbour()
    def _epoch(self, shared: nn.Module, number: int) -> dict[str, float]:
        sampler, seed = self.data.sampler, self.data.seed
        # Seeding each epoch afresh is what lets a resumed run match an unbroken one.
        torch.manual_seed(hash((seed, number, hardware.processes()[0])))
        shared.train()
        totals: dict[str, torch.Tensor] = defaultdict(lambda: torch.zeros((), device=self.device))
        draws = track(sampler.epoch(seed, number), sampler.steps, f"Epoch {number}")
        for step, draw in enumerate(draws, (number - 1) * sampler.steps):
            for name, loss in self.step(shared, draw, number, step).items():
                totals[name] += loss.detach()
            if not self._is_finite(totals, step):
                return {"ranking": math.nan}
        weights = torch.stack([weight.detach().sum() for weight in self.live.parameters()])
        if not weights.isfinite().all():
            return {"ranking": math.nan}
        every = hardware.from_every_process({name: float(total) for name, total in totals.items()})
        return {
            name: sum(each[name] for each in every) / len(every) / sampler.steps for name in totals
        }

    def _is_finite(self, totals: dict[str, torch.Tensor], step: int) -> bool:
        """Checked now and then only, because reading a loss makes a GPU wait."""
        if step % 20:
            return True
        return all(hardware.from_every_process(math.isfinite(sum(totals.values()))))

    def step(self, shared: nn.Module, draw: Draw, epoch: int, step: int) -> dict[str, torch.Tensor]:
        settings, steps = self.settings, self.data.sampler.steps
        done = (step + 1) / (steps * settings.epochs + 1)
        rate = settings.learning_rate * min(done / WARM_UP, (1 + math.cos(math.pi * done)) / 2)
        for group in self.optimizer.param_groups:
            group["lr"] = rate * group["factor"]
        with hardware.fast_precision(self.device, self.live.model.spec.reads_pixels):
            losses = shared(
                self.items, draw.share(*hardware.processes()), self.data.soft_rules, epoch
            )
        self.optimizer.zero_grad()
        self.accelerator.backward(sum(losses.values()))
        for group in self.optimizer.param_groups if self.live.model.clips_gradients else ():
            nn.utils.clip_grad_norm_(group["params"], 1.0)
        self.optimizer.step()
        self._update_average(1 / max(1, min(settings.averaging * steps, (step + 1) / 4)))
        return losses

    @torch.no_grad()
    def _update_average(self, share: float) -> None:
        average, live = (
            [t for t in (*each.parameters(), *each.buffers()) if t.is_floating_point()]
            for each in (self.average, self.live)
        )
        torch._foreach_lerp_(average, live, share)

    def _keep_if_best(self, history: TrainingLog) -> None:
        number, epochs = len(history.epochs), history.epochs
        if (
            not self.data.validation.decides
            or number <= math.ceil(self.settings.epochs * SETTLING)
            or epochs[-1]["valid_auc"] >= epochs[history.best_epoch - 1]["valid_auc"]
        ):
            history.best_epoch = number
            self.best.load_state_dict(self.average.state_dict())
        elif number - history.best_epoch >= self.settings.patience:
            history.stopped = f"validation did not improve after epoch {history.best_epoch}"


def _optimizer(objective: Objective) -> torch.optim.AdamW:
    model, groups = objective.model, defaultdict(list)
    for name, weight in objective.named_parameters():
        groups[model.rate_factor(name.removeprefix("model."))].append(weight)
    return torch.optim.AdamW(
        [{"params": weights, "factor": factor} for factor, weights in groups.items()],
        betas=model.betas,
        weight_decay=model.settings.weight_decay,
        fused=model.device.type == "cuda",
        foreach=model.device.type == "cpu",
    )


def _stop_for_divergence(history: TrainingLog, number: int) -> None:
    history.stopped = f"the loss became NaN in epoch {number}"
    if not history.best_epoch:
        raise InputError(f"{history.stopped}, so no model was made; try a lower learning_rate")
    log.warning("Stopping: %s. Epoch %d is kept.", history.stopped, history.best_epoch)
