"""The state of a run after an epoch, in one file that is replaced whole."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import nn

from goeswith.errors import InputError
from goeswith.files import write_atomically


@dataclass
class TrainingLog:
    epochs: list[dict[str, float]] = field(default_factory=list)
    best_epoch: int = 0
    stopped: str = ""  # Why training ended before its last epoch.


@dataclass
class Checkpoint:
    path: Path
    fingerprint: str  # Of the data, rules, settings and seed.

    def save(
        self, networks: nn.Module, optimizer: torch.optim.Optimizer, history: TrainingLog
    ) -> None:
        tensors = {f"network/{name}": value for name, value in networks.state_dict().items()}
        for number, state in optimizer.state_dict()["state"].items():
            tensors |= {f"optimizer/{number}/{name}": value for name, value in state.items()}
        notes = {"fingerprint": self.fingerprint, "history": json.dumps(asdict(history))}
        write_atomically(self.path, save({k: v.contiguous() for k, v in tensors.items()}, notes))

    def restore(self, networks: nn.Module, optimizer: torch.optim.Optimizer) -> TrainingLog:
        """Load the last finished epoch, if there was one."""
        if not self.path.exists():
            return TrainingLog()
        try:
            with safe_open(self.path, "pt") as file:
                notes = file.metadata()
                tensors = {name: file.get_tensor(name).clone() for name in list(file.keys())}
        except SafetensorError as error:
            raise InputError(f"{self.path}: it is damaged; train again without --resume") from error
        if notes["fingerprint"] != self.fingerprint:
            raise InputError(
                f"{self.path}: that run had other data, rules, settings or seed; "
                "repeat its command with --resume, or start afresh without"
            )
        weights: dict[str, torch.Tensor] = {}
        state: dict[int, dict[str, Any]] = {}
        for name, value in tensors.items():
            kind, *place = name.split("/")
            if kind == "network":
                weights[place[0]] = value
            else:
                state.setdefault(int(place[0]), {})[place[1]] = value
        networks.load_state_dict(weights)
        optimizer.load_state_dict(optimizer.state_dict() | {"state": state})
        for weight, moments in optimizer.state.items():
            for name in moments.keys() - {"step"}:  # Fused AdamW needs them laid out as the weight.
                moments[name] = torch.empty_like(weight).copy_(moments[name])
        return TrainingLog(**json.loads(notes["history"]))
